//! Predicts one row of a small model without walking its trees.
//!
//! The leaf masks are those of QuickScorer (Lucchese et al. 2015), combined ahead of time. Every slot of a
//! test group has a line with a word for each tree, and in that word a bit for each leaf. A split that sends
//! the slot's values right clears the leaves of its left subtree. In the AND of a row's lines, the lowest set
//! bit of each word is the leaf that the row reaches.

use super::Predictor;
use bytemuck::{cast_slice, cast_slice_mut};
use wide::u64x2;

const MAX_BYTES: usize = 2 << 20;
const ALL: u64x2 = u64x2::from_array([!0; 2]);

pub struct LeafTable {
    /// Whether a tree's word has 64 bits, and not 32.
    long_words: bool,
    lines: Vec<u64x2>,
    /// The leaf values of each tree, padded to the number of bits in its word.
    values: Vec<f64>,
    /// Where the current row's lines start. They are combined four in a pass.
    chosen: Vec<[usize; 4]>,
    combined: Vec<u64x2>,
}

/// For each test group, its splits: the question, the tree, and the leaves that going right rules out.
fn splits_by_group(Predictor { trees, nodes, groups, .. }: &Predictor) -> Vec<Vec<(usize, usize, u64)>> {
    let mut splits: Vec<Vec<_>> = groups.iter().map(|_| Vec::new()).collect();
    for (index, tree) in trees.iter().enumerate() {
        for node in &nodes[tree.splits.clone()] {
            let [from, to] = node.children.map(|mut id| {
                while !id.is_leaf() {
                    id = nodes[id.index()].children[0];
                }
                1u64 << (id.index() - tree.first_leaf)
            });
            let group = groups.partition_point(|group| group.tests.end <= node.test());
            splits[group].push((node.question as usize, index, to - from));
        }
    }
    splits
}

#[inline(always)]
fn add_values<const BITS: usize>(
    leaves: impl Iterator<Item = u32>,
    values: &[f64],
    predictor: &Predictor,
    margins: &mut [f64],
) {
    if let ([margin], true) = (&mut *margins, predictor.vectors.is_empty()) {
        let trees = values.as_chunks::<BITS>().0.iter().zip(leaves);
        *margin = trees.fold(*margin, |sum, (values, leaf)| sum + values[leaf as usize % BITS]);
        return;
    }
    for (tree, leaf) in predictor.trees.iter().zip(leaves) {
        predictor.each_value(tree, tree.first_leaf + leaf as usize, |output, value| margins[output] += value);
    }
}

impl LeafTable {
    /// `None` where the table would be large, or slower than walking.
    pub fn new(predictor: &Predictor) -> Option<Self> {
        let Predictor { trees, groups, .. } = predictor;
        let most_leaves = trees.iter().map(|tree| tree.leaves().len()).max()?;
        let bits = if most_leaves > 32 { 64 } else { 32 };
        let width = trees.len().div_ceil(128 / bits);
        // The values take as much room as 64 lines.
        let vectors = width.saturating_mul(predictor.slot_count() + 64);
        if most_leaves > 64 || vectors > MAX_BYTES / size_of::<u64x2>() || groups.len() * bits > 8192 {
            return None;
        }

        let mut lines = vec![ALL; width * (predictor.slot_count() + 1)];
        let mut answers = vec![[0; 2]; predictor.test_count()];
        for (group, splits) in groups.iter().zip(&splits_by_group(predictor)) {
            for slot in group.slots() {
                group.answer(slot - group.first_slot, &mut answers);
                let line: &mut [u64] = cast_slice_mut(&mut lines[slot * width..][..width]);
                for &(question, tree, ruled_out) in splits {
                    if answers.as_flattened()[question] == 1 {
                        line[tree * bits / 64] &= !(ruled_out << (tree * bits % 64));
                    }
                }
            }
        }
        let mut values = vec![0.0; trees.len() * bits];
        for (values, tree) in values.chunks_mut(bits).zip(trees) {
            values[..tree.leaves().len()].copy_from_slice(&predictor.values[tree.leaves()]);
        }
        // The last pass is filled up with the last line, which rules nothing out.
        let chosen = vec![[width * predictor.slot_count(); 4]; groups.len().div_ceil(4)];
        Some(Self { long_words: bits == 64, lines, values, chosen, combined: vec![ALL; width] })
    }

    pub fn add_leaves(&mut self, predictor: &Predictor, row: &[f64], margins: &mut [f64]) {
        let Self { long_words, lines, values, chosen, combined } = self;
        let width = combined.len();
        for (start, group) in chosen.as_flattened_mut().iter_mut().zip(&predictor.groups) {
            *start = (group.first_slot + group.slot(row[group.feature as usize])) * width;
        }
        combined.fill(ALL);
        for &[a, b, c, d] in &*chosen {
            let line = |start: usize| &lines[start..][..width];
            let (a, b, c, d) = (line(a), line(b), line(c), line(d));
            for (at, bits) in combined.iter_mut().enumerate() {
                *bits &= (a[at] & b[at]) & (c[at] & d[at]);
            }
        }
        if *long_words {
            let words: &[u64] = cast_slice(combined);
            add_values::<64>(words.iter().map(|word| word.trailing_zeros()), values, predictor, margins);
        } else {
            let words: &[u32] = cast_slice(combined);
            add_values::<32>(words.iter().map(|word| word.trailing_zeros()), values, predictor, margins);
        }
    }
}
