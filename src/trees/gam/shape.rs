//! Writes a shape as a balanced tree on its one feature, so that a GAM is predicted, explained and exported
//! like any other ensemble.

use crate::dataset::{Cuts, Kind};
use crate::model::trees::{Child, Leaf, Rule, Split, Tree};

struct ShapeTreeBuilder<'a> {
    tree: Tree,
    feature: u32,
    cuts: &'a Cuts,
}

/// `bins` has a leaf for each bin that occurs. Values that never occurred, missing ones too, have no effect.
pub fn as_tree(output: usize, feature: usize, cuts: &Cuts, bins: &[Leaf]) -> Tree {
    let missing_bin = cuts.missing_bin as usize;
    let missing = bins.get(missing_bin).copied().unwrap_or(Leaf { value: 0.0, cover: 0.0 });
    // A segment is a run of bins with one value, held as its last bin and its leaf.
    let mut segments: Vec<(usize, Leaf)> = Vec::new();
    for (bin, &leaf) in bins.iter().enumerate().take(missing_bin) {
        match segments.last_mut() {
            Some((end, last)) if cuts.kind != Kind::Category && last.value == leaf.value => {
                (*end, last.cover) = (bin, last.cover + leaf.cover);
            }
            _ => segments.push((bin, leaf)),
        }
    }
    let tree = Tree { output: output as u32, ..Tree::default() };
    let mut builder = ShapeTreeBuilder { tree, feature: feature as u32, cuts };
    let present =
        if cuts.kind == Kind::Category { builder.rule(&segments) } else { Rule::AtMost(f64::INFINITY) };
    builder.split(present, &segments, &[(missing_bin, missing)]);
    builder.tree
}

/// The sum of the values weighted by cover, and the sum of the covers.
fn total(segments: &[(usize, Leaf)]) -> (f64, f64) {
    segments
        .iter()
        .fold((0.0, 0.0), |(sum, cover), (_, leaf)| (sum + leaf.value * leaf.cover, cover + leaf.cover))
}

impl ShapeTreeBuilder<'_> {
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

    /// There are at most 2^16 bins, so this recurses at most 16 deep.
    fn node(&mut self, segments: &[(usize, Leaf)]) -> Child {
        if let [(_, leaf)] = segments {
            self.tree.leaves.push(*leaf);
            return Child::Leaf(self.tree.leaves.len() as u32 - 1);
        }
        let (left, right) = segments.split_at(segments.len() / 2);
        self.split(self.rule(left), left, right)
    }
}
