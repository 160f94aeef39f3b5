//! Tracks which rows are in each leaf. A leaf's rows are kept adjacent and ascending.

use super::compact::compact;
use crate::dataset::column::{LeftCodes, LeftMask};
use crate::dataset::{Dataset, Kind};
use crate::exec::Parallelism;
use crate::model::trees::{Child, Rule, Split, Tree};
use std::ops::Range;

/// Threads split a leaf in chunks of at least this many rows, and in no more than `MOST_CHUNKS` of them.
const LEAST_CHUNK: usize = 1 << 12;
const MOST_CHUNKS: usize = 32;
/// Passes over all leaves take this many of the table's rows at a time, which then stay cached for every
/// leaf.
const BLOCK_ROWS: usize = 1 << 15;

pub struct RowPartition {
    parallelism: Parallelism,
    /// This is twice as long as the rows. A split moves its rows to the same offset in the other half, so
    /// that nothing has to be copied back.
    rows: Vec<u32>,
    /// Where each leaf's rows are.
    pub leaves: Vec<Range<usize>>,
    sides: LeftCodes,
    /// A bit for each row of the leaf that is being split, set if it goes left.
    marks: Vec<LeftMask>,
}

impl RowPartition {
    pub fn new(parallelism: Parallelism) -> Self {
        Self {
            parallelism,
            rows: Vec::new(),
            leaves: Vec::new(),
            sides: LeftCodes::default(),
            marks: Vec::new(),
        }
    }

    /// Starts again with one leaf, of the `sample` or else of every row.
    pub fn reset(&mut self, data: &Dataset, sample: Option<&[u32]>) {
        let count = sample.map_or(data.rows(), <[u32]>::len);
        self.rows.resize(2 * count, 0);
        self.parallelism.for_each(self.rows[..count].chunks_mut(BLOCK_ROWS).enumerate(), |(block, rows)| {
            match sample {
                Some(sample) => rows.copy_from_slice(&sample[block * BLOCK_ROWS..][..rows.len()]),
                None => {
                    rows.iter_mut().zip((block * BLOCK_ROWS) as u32..).for_each(|(slot, row)| *slot = row)
                }
            }
        });
        self.marks.resize(count.div_ceil(16), 0);
        self.leaves.clear();
        self.leaves.push(0..count);
    }

    /// Splits the rows in `range`, and returns where those of the left and of the right side now are.
    pub fn split(&mut self, data: &Dataset, range: Range<usize>, split: &Split) -> [Range<usize>; 2] {
        if range.is_empty() {
            return [range.clone(), range];
        }
        let index = split.feature as usize;
        let (feature, cuts, column) = (&data.features[index], &data.cuts[index], data.column_of(index));
        match &split.rule {
            // Searching a long set for each of thousands of codes would take longer than moving the rows.
            Rule::OneOf(levels) if cuts.kind == Kind::Category && feature.location.first_code.is_none() => {
                let known = levels.iter().copied().take_while(|&level| level < cuts.missing_bin.into());
                let missing = split.missing_left.then_some(cuts.missing_bin.into());
                self.sides.set_listed(column.codes(), known.chain(missing));
            }
            _ => {
                let value_of = |code: u16| cuts.value_in(feature.bin_of(code) as usize);
                self.sides.set(column.codes(), |code| split.goes_left(value_of(code)));
            }
        }
        let half = self.rows.len() / 2;
        let start = (range.start + half) % (2 * half);
        let [rows, parted] = self.rows.get_disjoint_mut([range.clone(), start..start + range.len()]).unwrap();
        let mark = |rows: &[u32], marks: &mut [LeftMask]| {
            column.mark(rows, &self.sides, marks);
            marks.iter().map(|marks| marks.count_ones() as usize).sum::<usize>()
        };
        let place = |rows: &[u32], marks: &[LeftMask], (left, right): (&mut [u32], &mut [u32])| {
            compact(rows, marks, 0, left);
            compact(rows, marks, LeftMask::MAX, right);
        };
        let marks = &mut self.marks[..rows.len().div_ceil(16)];
        let chunks = (rows.len() / LEAST_CHUNK).min(MOST_CHUNKS) / 2 * 2;
        let lefts = if chunks == 0 || !self.parallelism.0 {
            let lefts = mark(rows, marks);
            place(rows, marks, parted.split_at_mut(lefts));
            lefts
        } else {
            let words = marks.len().div_ceil(chunks);
            let chunks = || rows.chunks(16 * words);
            let lefts = self
                .parallelism
                .map(chunks().zip(marks.chunks_mut(words)), |(rows, marks)| mark(rows, marks));
            let total = lefts.iter().sum();
            let (mut left, mut right) = parted.split_at_mut(total);
            let moves = chunks().zip(marks.chunks(words)).zip(lefts).map(|((rows, marks), lefts)| {
                (
                    rows,
                    marks,
                    left.split_off_mut(..lefts).zip(right.split_off_mut(..rows.len() - lefts)).unwrap(),
                )
            });
            self.parallelism.for_each(moves, |(rows, marks, places)| place(rows, marks, places));
            total
        };
        [start..start + lefts, start + lefts..start + range.len()]
    }

    /// Sends rows that the tree was not grown on to its leaves.
    pub fn route(&mut self, data: &Dataset, sample: Option<&[u32]>, tree: &Tree) {
        self.reset(data, sample);
        let mut of_split = vec![self.leaves[0].clone(); tree.splits.len()];
        self.leaves.resize(tree.leaves.len(), 0..0);
        for (index, split) in tree.splits.iter().enumerate() {
            let sides = self.split(data, of_split[index].clone(), split);
            for (child, range) in [split.left, split.right].into_iter().zip(sides) {
                match child {
                    Child::Split(split) => of_split[split as usize] = range,
                    Child::Leaf(leaf) => self.leaves[leaf as usize] = range,
                }
            }
        }
    }

    pub fn rows_of(&self, leaf: usize) -> &[u32] {
        &self.rows[self.leaves[leaf].clone()]
    }

    /// A leaf's rows from `first` on.
    fn rows_from(&self, leaf: usize, first: usize) -> impl Iterator<Item = usize> {
        let rows = self.rows_of(leaf);
        rows[rows.partition_point(|&row| (row as usize) < first)..].iter().map(|&row| row as usize)
    }

    /// For each leaf, the sum of `values` over its rows. The order of addition does not depend on the number
    /// of threads, so neither does the rounding.
    pub fn sum_by_leaf<const N: usize>(
        &self,
        rows: usize,
        values: impl Fn(usize) -> [f64; N] + Sync,
    ) -> Vec<[f64; N]> {
        let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|lane| a[lane] + b[lane]);
        let blocks = self.parallelism.map(0..rows.div_ceil(BLOCK_ROWS), |block| {
            let sum = |leaf| {
                let rows = self.rows_from(leaf, block * BLOCK_ROWS);
                rows.take_while(|&row| row < (block + 1) * BLOCK_ROWS).map(&values).fold([0.0; N], add)
            };
            (0..self.leaves.len()).map(sum).collect::<Vec<_>>()
        });
        (0..self.leaves.len()).map(|leaf| blocks.iter().map(|sums| sums[leaf]).fold([0.0; N], add)).collect()
    }

    /// As `add_leaves` for a tree of either kind, with a vector of margins for each output.
    pub fn add_tree(&self, tree: &Tree, factor: f64, margins: &mut [Vec<f64>]) {
        if tree.vectors.is_empty() {
            return self.add_leaves(tree, factor, &mut margins[tree.output as usize]);
        }
        for (leaf, vector) in tree.vectors.iter().enumerate() {
            for &(output, value) in vector {
                let margins = &mut margins[output as usize];
                self.rows_of(leaf).iter().for_each(|&row| margins[row as usize] += value * factor);
            }
        }
    }

    /// Adds `factor` times each leaf's value to the margins of its rows.
    pub fn add_leaves(&self, tree: &Tree, factor: f64, margins: &mut [f64]) {
        self.parallelism.for_each(margins.chunks_mut(BLOCK_ROWS).enumerate(), |(block, margins)| {
            for (index, leaf) in tree.leaves.iter().enumerate() {
                let (value, first) = (leaf.value * factor, block * BLOCK_ROWS);
                for row in self.rows_from(index, first) {
                    let Some(margin) = margins.get_mut(row - first) else { break };
                    *margin += value;
                }
            }
        });
    }
}
