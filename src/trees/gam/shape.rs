//! A shape as a balanced tree on its one feature, so that a GAM predicts, explains and exports as any ensemble.

use crate::dataset::{Cuts, Kind};
use crate::model::trees::{Child, Leaf, Rule, Split, Tree};

struct Planter<'a> {
    tree: Tree,
    feature: u32,
    cuts: &'a Cuts,
}

/// `bins` has a leaf for each bin that occurs. Values that never occurred, missing ones too, have no effect.
pub fn as_tree(output: usize, feature: usize, cuts: &Cuts, bins: &[Leaf]) -> Tree {
    let missing_bin = cuts.missing_bin as usize;
    let missing = bins.get(missing_bin).copied().unwrap_or(Leaf { value: 0.0, cover: 0.0 });
    // Each stretch is its last bin and its leaf.
    let mut stretches: Vec<(usize, Leaf)> = Vec::new();
    for (bin, &leaf) in bins.iter().enumerate().take(missing_bin) {
        match stretches.last_mut() {
            Some((end, last)) if cuts.kind != Kind::Category && last.value == leaf.value => {
                (*end, last.cover) = (bin, last.cover + leaf.cover);
            }
            _ => stretches.push((bin, leaf)),
        }
    }
    let tree = Tree { output: output as u32, splits: Vec::new(), leaves: Vec::new() };
    let mut planter = Planter { tree, feature: feature as u32, cuts };
    let present =
        if cuts.kind == Kind::Category { planter.rule(&stretches) } else { Rule::AtMost(f64::INFINITY) };
    planter.split(present, &stretches, &[(missing_bin, missing)]);
    planter.tree
}

fn total(stretches: &[(usize, Leaf)]) -> (f64, f64) {
    stretches
        .iter()
        .fold((0.0, 0.0), |(sum, cover), (_, leaf)| (sum + leaf.value * leaf.cover, cover + leaf.cover))
}

impl Planter<'_> {
    fn rule(&self, left: &[(usize, Leaf)]) -> Rule {
        match self.cuts.kind {
            Kind::Category => Rule::OneOf(left.iter().map(|&(bin, _)| bin as u32).collect()),
            _ => Rule::AtMost(self.cuts.value_in(left[left.len() - 1].0)),
        }
    }

    /// The gains add up to the shape's weighted sum of squares, which `importance` reports.
    fn split(&mut self, rule: Rule, left: &[(usize, Leaf)], right: &[(usize, Leaf)]) -> Child {
        let ((left_sum, left_cover), (right_sum, right_cover)) = (total(left), total(right));
        let gap = if left_cover > 0.0 && right_cover > 0.0 {
            left_sum / left_cover - right_sum / right_cover
        } else {
            0.0
        };
        let gain = gap * gap * left_cover * right_cover / (left_cover + right_cover).max(f64::MIN_POSITIVE);
        let (index, unset) = (self.tree.splits.len(), Child::Leaf(0));
        self.tree.splits.push(Split {
            feature: self.feature,
            rule,
            missing_left: false,
            left: unset,
            right: unset,
            gain,
        });
        self.tree.splits[index].left = self.node(left);
        self.tree.splits[index].right = self.node(right);
        Child::Split(index as u32)
    }

    /// Recurses 16 deep at most.
    fn node(&mut self, stretches: &[(usize, Leaf)]) -> Child {
        if let [(_, leaf)] = stretches {
            self.tree.leaves.push(*leaf);
            return Child::Leaf(self.tree.leaves.len() as u32 - 1);
        }
        let (left, right) = stretches.split_at(stretches.len() / 2);
        self.split(self.rule(left), left, right)
    }
}
