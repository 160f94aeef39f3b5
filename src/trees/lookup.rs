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

#[derive(Default)]
pub struct LookupBuilder {
    pub tree: Tree,
}

impl LookupBuilder {
    /// `cover` must be above 0, since explanations divide by it.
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
        entry: &dyn Fn(&mut Self, usize) -> Node,
    ) -> Node {
        if entries.len() == 1 {
            return entry(self, entries.start);
        }
        let (middle, index) = (entries.start + entries.len() / 2, self.tree.splits.len());
        let ((rule, missing_left), unset) = (rule_for(entries.start..middle), Child::Leaf(0));
        self.tree.splits.push(Split {
            feature: feature as u32,
            rule,
            missing_left,
            left: unset,
            right: unset,
            gain: 0.0,
        });
        let left = self.search(feature, entries.start..middle, rule_for, entry);
        let right = self.search(feature, middle..entries.end, rule_for, entry);
        let (cover, gap, split) =
            (left.cover + right.cover, left.mean - right.mean, &mut self.tree.splits[index]);
        (split.left, split.right) = (left.child, right.child);
        split.gain = gap * gap * left.cover * (right.cover / cover);
        Node { child: Child::Split(index as u32), cover, mean: right.mean + gap * (left.cover / cover) }
    }
}
