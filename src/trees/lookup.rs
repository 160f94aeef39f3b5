//! Builds balanced trees that look a value up, for the parts of a model that are not grown.

use crate::model::trees::{Child, Leaf, Rule, Split, Tree};
use std::ops::Range;

/// A subtree, with the sum of its leaves' covers and their mean value.
#[derive(Clone, Copy)]
pub struct Node {
    child: Child,
    cover: f64,
    mean: f64,
}

/// Given the entries that are to go left, the rule that sends them there, and whether a missing value goes too.
pub type RuleFor<'a> = &'a dyn Fn(Range<usize>) -> (Rule, bool);

/// Builds the subtree of the entry or side with this number.
pub type Subtree<'a> = &'a dyn Fn(&mut LookupBuilder, usize) -> Node;

#[derive(Default)]
pub struct LookupBuilder {
    pub tree: Tree,
}

impl LookupBuilder {
    pub fn leaf(&mut self, value: f64, cover: f64) -> Node {
        self.tree.leaves.push(Leaf { value, cover });
        Node { child: Child::Leaf(self.tree.leaves.len() as u32 - 1), cover, mean: value }
    }

    /// Splits on `feature` until one of `entries` is left, whose subtree `entry` then builds.
    pub fn search(
        &mut self,
        feature: usize,
        entries: Range<usize>,
        rule_for: RuleFor,
        entry: Subtree,
    ) -> Node {
        if entries.len() == 1 {
            return entry(self, entries.start);
        }
        let middle = entries.start + entries.len() / 2;
        let sides = [entries.start..middle, middle..entries.end];
        self.split(feature, rule_for(sides[0].clone()), &|builder, side| {
            builder.search(feature, sides[side].clone(), rule_for, entry)
        })
    }

    /// `side` builds the left subtree for 0, and the right for 1. A tree's gains add up to its values' weighted sum
    /// of squares, which `importance` reports.
    pub fn split(&mut self, feature: usize, (rule, missing_left): (Rule, bool), side: Subtree) -> Node {
        let (index, unset) = (self.tree.splits.len(), Child::Leaf(0));
        self.tree.splits.push(Split {
            feature: feature as u32,
            rule,
            missing_left,
            left: unset,
            right: unset,
            gain: 0.0,
        });
        let (left, right) = (side(self, 0), side(self, 1));
        let (cover, gap, split) =
            (left.cover + right.cover, left.mean - right.mean, &mut self.tree.splits[index]);
        let share = |side: Node| side.cover / cover.max(f64::MIN_POSITIVE);
        (split.left, split.right) = (left.child, right.child);
        split.gain = gap * gap * left.cover * share(right);
        Node { child: Child::Split(index as u32), cover, mean: right.mean + gap * share(left) }
    }
}
