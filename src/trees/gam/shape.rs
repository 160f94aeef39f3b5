//! Writes a shape as a balanced tree on its one feature, so that a GAM is predicted, explained and exported
//! like any other ensemble.

use crate::dataset::{Cuts, Kind};
use crate::model::trees::{Leaf, Rule, Tree};
use crate::trees::lookup::LookupBuilder;
use std::ops::Range;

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
    let rule_for = |left: Range<usize>| match cuts.kind {
        Kind::Category => (Rule::OneOf(left.map(|at| segments[at].0 as u32).collect()), false),
        _ => (Rule::AtMost(cuts.value_in(segments[left.end - 1].0)), false),
    };
    let (all, mut builder) = (0..segments.len(), LookupBuilder::default());
    let present = if cuts.kind == Kind::Category {
        rule_for(all.clone())
    } else {
        (Rule::AtMost(f64::INFINITY), false)
    };
    builder.split(feature, present, &|builder, side| match side {
        0 => builder.search(feature, all.clone(), &rule_for, &|builder, at| {
            builder.leaf(segments[at].1.value, segments[at].1.cover)
        }),
        _ => builder.leaf(missing.value, missing.cover),
    });
    Tree { output: output as u32, ..builder.tree }
}
