//! One row of a small model, without walking: QuickScorer's leaf masks, combined ahead of time.
//!
//! Every slot has a line with a bit for each leaf of the model. A split that sends the slot's values
//! right clears the leaves to its left. In the AND of a row's lines, each tree's first bit is its leaf.

use super::Predictor;
use wide::u64x2;

const MAX_BYTES: usize = 2 << 20;
const MAX_LEAVES: usize = 64;

/// What stays in registers while the lines are combined.
type Stretch = [u64x2; 4];

/// Where a tree's bits start, in bytes; its first leaf; and its output.
type Field = [u32; 3];

pub struct LeafTable {
    lines: Vec<Stretch>,
    fields: Vec<Field>,
    chosen: Vec<usize>,
    combined: Vec<Stretch>,
}

fn word_at(line: &[u8], byte: usize) -> u64 {
    line[byte..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
}

impl LeafTable {
    /// `None` where the table would be large, or slower than walking.
    pub fn new(predictor: &Predictor) -> Option<Self> {
        let Predictor { trees, nodes, scales, .. } = predictor;
        let mut fields = Vec::new();
        let mut bytes = 0;
        for tree in trees {
            fields.push([bytes as u32, tree.first_leaf as u32, tree.output]);
            bytes += tree.leaves().len().div_ceil(8);
        }
        let width = (bytes + size_of::<u64>()).div_ceil(size_of::<Stretch>());
        let stretches = width.saturating_mul(predictor.slot_count());
        let fits = trees.iter().all(|tree| tree.leaves().len() <= MAX_LEAVES)
            && stretches <= MAX_BYTES / size_of::<Stretch>()
            && width * scales.len() <= 16 * trees.len();
        if !fits {
            return None;
        }

        // For each scale, its splits: the question, the tree's byte, and the bits that survive going right.
        let mut splits: Vec<Vec<(u32, u32, u64)>> = scales.iter().map(|_| Vec::new()).collect();
        for (tree, field) in trees.iter().zip(&fields) {
            for node in &nodes[tree.splits.clone()] {
                let [from, to] = node.children.map(|mut place| {
                    while !place.is_leaf() {
                        place = nodes[place.index()].children[0];
                    }
                    1u64 << (place.index() - tree.first_leaf)
                });
                let scale = scales.partition_point(|scale| scale.tests.end <= node.test());
                splits[scale].push((node.question, field[0], !(to - from)));
            }
        }

        let mut lines = vec![[u64x2::splat(!0); 4]; stretches];
        let mut answers = vec![[0; 2]; predictor.test_count()];
        for (scale, splits) in scales.iter().zip(&splits) {
            for slot in scale.slots() {
                scale.answer(slot - scale.first_slot, &mut answers);
                let line: &mut [u8] = bytemuck::cast_slice_mut(&mut lines[slot * width..][..width]);
                for &(question, byte, kept) in splits {
                    if answers.as_flattened()[question as usize] == 1 {
                        let word = word_at(line, byte as usize) & kept;
                        line[byte as usize..][..8].copy_from_slice(&word.to_le_bytes());
                    }
                }
            }
        }
        Some(Self {
            lines,
            fields,
            chosen: vec![0; scales.len()],
            combined: vec![[u64x2::splat(!0); 4]; width],
        })
    }

    pub fn add_leaves(&mut self, predictor: &Predictor, row: &[f64], margins: &mut [f64]) {
        for (start, scale) in self.chosen.iter_mut().zip(&predictor.scales) {
            *start = (scale.first_slot + scale.slot(row[scale.feature as usize])) * self.combined.len();
        }
        for (index, combined) in self.combined.iter_mut().enumerate() {
            let mut bits = [u64x2::splat(!0); 4];
            for start in &self.chosen {
                let line = &self.lines[start + index];
                bits = [bits[0] & line[0], bits[1] & line[1], bits[2] & line[2], bits[3] & line[3]];
            }
            *combined = bits;
        }
        let line: &[u8] = bytemuck::cast_slice(&self.combined);
        let value = |&[byte, first_leaf, _]: &Field| {
            predictor.values[(first_leaf + word_at(line, byte as usize).trailing_zeros()) as usize]
        };
        match margins {
            [margin] => *margin = self.fields.iter().fold(*margin, |sum, field| sum + value(field)),
            _ => self.fields.iter().for_each(|field| margins[field[2] as usize] += value(field)),
        }
    }
}
