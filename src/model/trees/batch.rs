//! Predicts many rows, 128 at a time, as the bits of one SIMD register.
//!
//! Each test is answered once for all of them. A split of a small tree then divides the rows that reach it
//! with two bit operations; large trees are walked. Nothing is built ahead of time.

use super::Predictor;
use super::predictor::{LANES, LaneWalk};
use super::stored::{NodeId, SMALL_TREE, StoredTree};
use crate::support::block::Block;
use bytemuck::{cast, cast_mut, cast_ref};
use std::ops::Range;
use wide::u64x2;

/// A set of rows. Row `r` is bit `r / 16` of byte `r % 16`, so that `transpose` gives bytes in row order.
type RowMask = u64x2;
const NONE: RowMask = u64x2::from_array([0; 2]);
const ALL: RowMask = u64x2::from_array([!0; 2]);

fn insert(rows: &mut RowMask, row: usize) {
    cast_mut::<_, [u8; 16]>(rows)[row % 16] |= 1 << (row / 16 % 8);
}

/// Swaps the `SHIFT`-bit fields that lie off the diagonal of each 8 x 8 matrix of bits.
#[inline(always)]
fn swap_fields<const SHIFT: u32>(planes: &mut [RowMask; 8], lows: [usize; 4], mask: u8) {
    let mask = u64x2::splat(u64::from_le_bytes([mask; 8]));
    for low in lows {
        let high = low + SHIFT as usize;
        let change = ((planes[low] >> SHIFT) ^ planes[high]) & mask;
        planes[high] ^= change;
        planes[low] ^= change << SHIFT;
    }
}

/// Turns eight bit planes into a byte for each row: plane `b` holds the rows whose byte has bit `b` set.
fn transpose(mut planes: [RowMask; 8]) -> [u8; LANES] {
    swap_fields::<1>(&mut planes, [0, 2, 4, 6], 0x55);
    swap_fields::<2>(&mut planes, [0, 1, 4, 5], 0x33);
    swap_fields::<4>(&mut planes, [0, 1, 2, 3], 0x0f);
    cast(planes)
}

struct BatchScorer<'a> {
    predictor: &'a Predictor,
    /// The rows in each slot of each test group.
    slots: Vec<RowMask>,
    /// The rows that each question sends right.
    right: Vec<[RowMask; 2]>,
    /// The rows that reach each node of the current tree, indexed by its `NodeId` modulo the length.
    reach: [RowMask; 2 * SMALL_TREE],
}

impl BatchScorer<'_> {
    fn assign_slots(&mut self, block: &Block, rows: Range<usize>) {
        let groups = &self.predictor.groups;
        let groups_of = |feature: u32| {
            let first = groups.partition_point(|group| group.feature < feature);
            groups[first..].iter().take_while(move |group| group.feature == feature)
        };
        self.slots.fill(NONE);
        for matrix in &block.matrices {
            for (column, &feature) in matrix.features.iter().enumerate() {
                for group in groups_of(feature) {
                    let slots = &mut self.slots[group.slots()];
                    for (lane, row) in rows.clone().enumerate() {
                        let value = matrix.values.get(row * matrix.features.len() + column);
                        insert(&mut slots[group.slot(value)], lane);
                    }
                }
            }
        }
        let Some(entries) = &block.entries else { return };
        for (lane, row) in rows.enumerate() {
            for entry in entries.starts[row] as usize..entries.starts[row + 1] as usize {
                for group in groups_of(entries.features[entry]) {
                    insert(&mut self.slots[group.first_slot + group.slot(entries.values.get(entry))], lane);
                }
            }
        }
    }

    fn answer_tests(&mut self, absent: f64) {
        for group in &self.predictor.groups {
            let slots = &mut self.slots[group.slots()];
            let given = slots.iter().fold(NONE, |given, rows| given | *rows);
            slots[group.slot(absent)] |= !given;
            let missing = slots[group.missing_slot()];
            let right = &mut self.right[group.tests.clone()];
            let mut remaining = [ALL, !missing];
            if group.is_category() {
                right.fill(remaining);
                for (slot, &rows) in slots[..group.missing_slot()].iter().enumerate() {
                    for &test in if rows == NONE { &[] } else { group.members(slot) } {
                        let [a, b] = right[test as usize];
                        right[test as usize] = [a ^ rows, b ^ rows];
                    }
                }
            } else {
                for (right, &rows) in right.iter_mut().zip(&*slots) {
                    remaining = [remaining[0] ^ rows, remaining[1] ^ rows];
                    *right = remaining;
                }
            }
        }
    }

    /// The leaf that each row reaches, counted from the tree's first.
    #[inline(always)]
    fn small_tree_leaves(&mut self, tree: &StoredTree) -> [u8; LANES] {
        let (reach, sent_right) = (&mut self.reach, self.right.as_flattened());
        let at = |id: usize| id % (2 * SMALL_TREE);
        reach[at(tree.root().0 as usize)] = ALL;
        for (split, node) in tree.splits.clone().zip(&self.predictor.nodes[tree.splits.clone()]) {
            let rows = reach[at(2 * split)];
            let right = rows & sent_right[node.question as usize];
            reach[at(node.children[0].0 as usize)] = rows ^ right;
            reach[at(node.children[1].0 as usize)] = right;
        }

        // Plane `b` collects the rows whose leaf number has bit `b` set. Those are the rows in every second
        // run of `2^b` leaves, and each run's rows are then merged into the run before it for the next plane.
        let mut planes = [NONE; 8];
        let leaves = tree.leaves();
        let mut step = 1;
        for plane in &mut planes {
            let mut odd = leaves.start + step;
            while odd < leaves.end {
                let rows = reach[at(2 * odd + 1)];
                *plane |= rows;
                reach[at(2 * (odd - step) + 1)] |= rows;
                odd += 2 * step;
            }
            step *= 2;
        }
        transpose(planes)
    }

    fn add_small_tree(&mut self, tree: &StoredTree, rows: usize, margins: &mut [[f64; LANES]]) {
        let numbers = self.small_tree_leaves(tree);
        let Some(output) = tree.output else {
            for (lane, &number) in numbers[..rows].iter().enumerate() {
                let leaf = tree.first_leaf + usize::from(number);
                self.predictor.each_value(tree, leaf, |output, value| margins[output][lane] += value);
            }
            return;
        };
        let margins = &mut margins[output as usize];
        let values = &self.predictor.values[tree.first_leaf..][..SMALL_TREE];
        for (margins, numbers) in margins.as_chunks_mut::<8>().0.iter_mut().zip(numbers.as_chunks::<8>().0) {
            for (margin, &number) in margins.iter_mut().zip(numbers) {
                *margin += values[usize::from(number)];
            }
        }
    }

    fn add_large_tree(&self, tree: &StoredTree, rows: usize, margins: &mut [[f64; LANES]]) {
        let sent_right = self.right.as_flattened();
        let mut walks = std::array::from_fn(|lane| LaneWalk { lane: lane as u8, at: tree.root() });
        let mut ends = [NodeId::default(); LANES];
        self.predictor.descend(&mut walks, rows, &mut ends, |question, lane| {
            cast_ref::<_, [u8; 16]>(&sent_right[question])[usize::from(lane % 16)] >> (lane / 16 % 8)
        });
        for (lane, end) in ends[..rows].iter().enumerate() {
            self.predictor.each_value(tree, end.index(), |output, value| margins[output][lane] += value);
        }
    }
}

impl Predictor {
    /// The margins of every row, through the link.
    pub fn predictions(&self, block: &Block, absent: f64) -> Vec<f64> {
        let mut values = self.margins(block, absent);
        values.chunks_mut(self.outputs()).for_each(|row| self.link.apply(row));
        values
    }

    /// The margins, row by row. `absent` is the value of a feature that the block does not give.
    pub fn margins(&self, block: &Block, absent: f64) -> Vec<f64> {
        let (slots, right) = (vec![NONE; self.slot_count()], vec![[NONE; 2]; self.test_count()]);
        let mut batch = BatchScorer { predictor: self, slots, right, reach: [NONE; 2 * SMALL_TREE] };
        let mut sums = vec![[0.0; LANES]; self.outputs()];
        let mut margins = vec![0.0; block.rows * self.outputs()];
        for (index, margins) in margins.chunks_mut(LANES * self.outputs()).enumerate() {
            let rows = index * LANES..block.rows.min((index + 1) * LANES);
            batch.assign_slots(block, rows.clone());
            batch.answer_tests(absent);
            sums.iter_mut().zip(&self.base).for_each(|(sums, base)| sums.fill(*base));
            for tree in &self.trees {
                if tree.leaves().len() <= SMALL_TREE {
                    batch.add_small_tree(tree, rows.len(), &mut sums);
                } else {
                    batch.add_large_tree(tree, rows.len(), &mut sums);
                }
            }
            for (lane, margins) in margins.chunks_mut(self.outputs()).enumerate() {
                margins.iter_mut().zip(&sums).for_each(|(margin, sums)| *margin = sums[lane]);
            }
        }
        margins
    }
}
