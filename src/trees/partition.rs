//! Keeps each leaf's rows together and ascending.

use crate::dataset::Dataset;
use crate::exec::Spread;
use crate::model::trees::{Child, Split, Tree};
use bytemuck::cast;
use std::ops::Range;
use wide::u8x16;

const CHUNK: usize = 1 << 14;
/// Work by leaf goes through the rows a stretch at a time, so that the stretch stays cached for every leaf.
const STRETCH: usize = 1 << 15;

pub struct Partition {
    spread: Spread,
    pub rows: Vec<u32>,
    /// Where each leaf's rows are.
    pub leaves: Vec<Range<usize>>,
    spare: Vec<u32>,
    goes_left: Vec<bool>,
}

fn copy_reversed(from: &[u32], to: &mut [u32]) {
    let ((odd, fours), (to_fours, to_odd)) = (from.as_rchunks::<4>(), to.as_chunks_mut::<4>());
    for (to, &four) in to_fours.iter_mut().zip(fours.iter().rev()) {
        const BACKWARDS: u8x16 = u8x16::from_array([12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3]);
        *to = cast(cast::<_, u8x16>(four).shuffle(BACKWARDS));
    }
    to_odd.iter_mut().zip(odd.iter().rev()).for_each(|(to, from)| *to = *from);
}

impl Partition {
    pub fn new(spread: Spread) -> Self {
        Self { spread, rows: Vec::new(), leaves: Vec::new(), spare: Vec::new(), goes_left: Vec::new() }
    }

    /// Starts again with one leaf, of the `sample` or else of every row.
    pub fn reset(&mut self, data: &Dataset, sample: Option<&[u32]>) {
        self.rows.resize(sample.map_or(data.rows(), <[u32]>::len), 0);
        self.spread.for_each(self.rows.chunks_mut(STRETCH).enumerate(), |(stretch, rows)| match sample {
            Some(sample) => rows.copy_from_slice(&sample[stretch * STRETCH..][..rows.len()]),
            None => rows.iter_mut().zip((stretch * STRETCH) as u32..).for_each(|(slot, row)| *slot = row),
        });
        self.spare.resize(self.rows.len(), 0);
        self.leaves.clear();
        self.leaves.push(0..self.rows.len());
    }

    /// Splits the rows in `range`, and returns where the right side starts.
    pub fn split(&mut self, data: &Dataset, range: Range<usize>, split: &Split) -> usize {
        if range.is_empty() {
            return range.start;
        }
        let index = split.feature as usize;
        let (feature, cuts, column) = (&data.features[index], &data.cuts[index], data.column_of(index));
        let side_of = |code: usize| split.goes_left(cuts.value_in(feature.bin_of(code as u16) as usize));
        self.goes_left.clear();
        self.goes_left.extend((0..column.codes()).map(side_of));
        let (rows, spare) = (&mut self.rows[range.clone()], &mut self.spare[range.clone()]);
        if rows.len() <= CHUNK {
            let left = column.partition(rows, &self.goes_left, spare);
            rows[..left].copy_from_slice(&spare[..left]);
            copy_reversed(&spare[left..], &mut rows[left..]);
            return range.start + left;
        }
        let chunk = rows.len().div_ceil(rows.len().div_ceil(CHUNK).next_multiple_of(2));
        let chunks = rows.chunks(chunk).zip(spare.chunks_mut(chunk));
        let lefts = self.spread.map(chunks, |(rows, parted)| column.partition(rows, &self.goes_left, parted));
        let left_total = lefts.iter().sum();
        let (mut to_left, mut to_right) = rows.split_at_mut(left_total);
        let moves = spare.chunks(chunk).zip(lefts).map(|(parted, left)| {
            let places = (to_left.split_off_mut(..left), to_right.split_off_mut(..parted.len() - left));
            (parted.split_at(left), places.0.unwrap(), places.1.unwrap())
        });
        self.spread.for_each(moves, |((left, right), to_left, to_right)| {
            to_left.copy_from_slice(left);
            copy_reversed(right, to_right);
        });
        range.start + left_total
    }

    /// Sends rows that the tree was not grown on to its leaves.
    pub fn route(&mut self, data: &Dataset, sample: Option<&[u32]>, tree: &Tree) {
        self.reset(data, sample);
        let mut of_split = vec![0..self.rows.len(); tree.splits.len()];
        self.leaves.resize(tree.leaves.len(), 0..0);
        for (index, split) in tree.splits.iter().enumerate() {
            let range = of_split[index].clone();
            let middle = self.split(data, range.clone(), split);
            for (child, range) in [(split.left, range.start..middle), (split.right, middle..range.end)] {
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

    fn rows_in_stretch(&self, leaf: usize, stretch: usize) -> &[u32] {
        let rows = self.rows_of(leaf);
        let before = |stretch: usize| rows.partition_point(|&row| (row as usize) < stretch * STRETCH);
        &rows[before(stretch)..before(stretch + 1)]
    }

    /// For each leaf, the sum of `values` over its rows, in an order that the data alone decides.
    pub fn sum_by_leaf<const N: usize>(
        &self,
        rows: usize,
        values: impl Fn(usize) -> [f64; N] + Sync,
    ) -> Vec<[f64; N]> {
        let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|lane| a[lane] + b[lane]);
        let stretches = self.spread.map(0..rows.div_ceil(STRETCH), |stretch| {
            let sum = |leaf| {
                self.rows_in_stretch(leaf, stretch)
                    .iter()
                    .map(|&row| values(row as usize))
                    .fold([0.0; N], add)
            };
            (0..self.leaves.len()).map(sum).collect::<Vec<_>>()
        });
        (0..self.leaves.len())
            .map(|leaf| stretches.iter().map(|sums| sums[leaf]).fold([0.0; N], add))
            .collect()
    }

    /// Adds `factor` times each leaf's value to the margins of its rows.
    pub fn add_leaves(&self, tree: &Tree, factor: f64, margins: &mut [f64]) {
        self.spread.for_each(margins.chunks_mut(STRETCH).enumerate(), |(stretch, margins)| {
            for (index, leaf) in tree.leaves.iter().enumerate() {
                let (value, first) = (leaf.value * factor, stretch * STRETCH);
                self.rows_in_stretch(index, stretch)
                    .iter()
                    .for_each(|&row| margins[row as usize - first] += value);
            }
        });
    }
}
