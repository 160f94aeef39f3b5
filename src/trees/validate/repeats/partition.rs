//! A division of the rows into sets that agree on something.

use super::candidate::bits;
use crate::support::rng::mix;
use crate::support::sort::sorted;

/// A row's number fits in this many bits, since a dataset has at most `MAX_ROWS`.
const ROW_BITS: u32 = 27;
/// About this many pairs are enough to measure agreement.
const SAMPLE_PAIRS: usize = 4096;

#[derive(Clone)]
pub struct Partition {
    pub set_of_row: Vec<u32>,
    pub count: usize,
    /// Some of the rows that are not alone in their set, each with another row of it.
    pub pairs: Vec<[u32; 2]>,
    /// The probability that two different rows are in one set.
    pub collision_rate: f64,
    /// The effective number of sets with more than one row: one large set beside a few small ones counts as one.
    pub repeated_sets: f64,
}

/// The probability that two different rows are in the same one of sets with these `sizes`.
pub fn collision_rate(sizes: &[usize], rows: usize) -> f64 {
    let pairs = |size: usize| size as f64 * (size as f64 - 1.0);
    sizes.iter().map(|&size| pairs(size)).sum::<f64>() / pairs(rows).max(1.0)
}

pub fn agrees(values: &[f64], &[a, b]: &[u32; 2]) -> bool {
    bits(values[a as usize]) == bits(values[b as usize])
}

impl Partition {
    /// Rows with equal hashes form a set, unless there are more than `largest` of them.
    pub fn of(hashes: &[u64], largest: usize) -> Self {
        // The hash and the row share one integer, for the radix sort.
        let keyed = |(row, &hash): (u64, &u64)| mix(hash) << ROW_BITS | row;
        let order = sorted(&(0..).zip(hashes).map(keyed).collect::<Vec<_>>());
        let row_of = |key: u64| (key % (1 << ROW_BITS)) as u32;
        let (mut set_of_row, mut sizes, mut pairs) = (vec![0; hashes.len()], Vec::new(), Vec::new());
        for equal in order.chunk_by(|a, b| a >> ROW_BITS == b >> ROW_BITS) {
            for set in equal.chunks(if equal.len() > largest { 1 } else { equal.len() }) {
                set.iter().for_each(|&key| set_of_row[row_of(key) as usize] = sizes.len() as u32);
                sizes.push(set.len());
                // A row is paired with one far from it, since neighbours agree in any sorted table.
                let others = set.iter().cycle().skip(set.len() / 2);
                if set.len() > 1 {
                    pairs.extend(set.iter().zip(others).map(|(&a, &b)| [row_of(a), row_of(b)]));
                }
            }
        }
        let count = sizes.len();
        let pairs = pairs.iter().copied().step_by(pairs.len() / SAMPLE_PAIRS + 1).collect();
        sizes.retain(|&size| size > 1);
        let repeated: usize = sizes.iter().sum();
        let squares: f64 = sizes.iter().map(|&size| size as f64 * size as f64).sum();
        let repeated_sets = repeated as f64 * repeated as f64 / squares.max(1.0);
        Self { set_of_row, repeated_sets, count, pairs, collision_rate: collision_rate(&sizes, hashes.len()) }
    }

    pub fn divided_by(&self, columns: &[&[f64]]) -> Self {
        let hash = |(row, &set): (usize, &u32)| {
            columns.iter().fold(u64::from(set) + 1, |hash, values| mix(hash) ^ bits(values[row]))
        };
        Self::of(&self.set_of_row.iter().enumerate().map(hash).collect::<Vec<_>>(), usize::MAX)
    }

    /// The share of the pairs whose `values` are equal.
    pub fn agreement(&self, values: &[f64]) -> f64 {
        self.pairs.iter().filter(|pair| agrees(values, pair)).count() as f64 / self.pairs.len().max(1) as f64
    }
}
