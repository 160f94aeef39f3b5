//! A sparse matrix that multiplies eight vectors at once.

use crate::dataset::Lists;
use crate::exec::Parallelism;
use crate::support::math::exclusive_prefix_sum;
use wide::f32x8;

/// One number for each of the problems that are solved side by side.
pub type Lanes = f32x8;
pub const LANES: usize = 8;

const CHUNK_ROWS: usize = 1024;
/// A product of fewer entries is over before another thread could help.
const PARALLEL_ENTRIES: usize = 1 << 16;

#[derive(Default)]
pub struct Sparse {
    /// The columns of each row's entries.
    pub rows: Lists,
    pub values: Vec<f32>,
}

impl Sparse {
    pub fn push(&mut self, column: usize, value: f32) {
        self.rows.items.push(column as u32);
        self.values.push(value);
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, f32)> {
        let range = self.rows.range(row);
        self.rows.items[range.clone()]
            .iter()
            .zip(&self.values[range])
            .map(|(&column, &value)| (column as usize, value))
    }

    pub fn transposed(&self, columns: usize) -> Self {
        // Each column's place moves on as it is filled, and so ends up as its end.
        let mut ends = vec![0u32; columns];
        self.rows.items.iter().for_each(|&column| ends[column as usize] += 1);
        exclusive_prefix_sum(&mut ends);
        let (mut items, mut values) = (vec![0; self.values.len()], vec![0.0; self.values.len()]);
        for row in 0..self.rows.count() {
            for (column, value) in self.row(row) {
                (items[ends[column] as usize], values[ends[column] as usize]) = (row as u32, value);
                ends[column] += 1;
            }
        }
        Self { rows: Lists { ends, items }, values }
    }

    #[inline(never)]
    fn add_rows(&self, first: usize, vector: &[Lanes], out: &mut [Lanes]) {
        let Lists { ends, items } = &self.rows;
        let mut start = self.rows.range(first).start;
        for (out, &end) in out.iter_mut().zip(&ends[first..]) {
            let (columns, values) = (&items[start..end as usize], &self.values[start..end as usize]);
            let (mut sum, mut at) = (*out, 0);
            while at < columns.len() {
                sum += vector[columns[at] as usize] * Lanes::splat(values[at]);
                at += 1;
            }
            (*out, start) = (sum, end as usize);
        }
    }

    /// Adds this matrix times `vector` to `out`.
    pub fn add_product(&self, vector: &[Lanes], out: &mut [Lanes], parallelism: Parallelism) {
        let chunks = out.chunks_mut(CHUNK_ROWS).enumerate();
        let parallelism = parallelism.when(self.values.len() >= PARALLEL_ENTRIES);
        parallelism.for_each(chunks, |(chunk, out)| self.add_rows(chunk * CHUNK_ROWS, vector, out));
    }

    pub fn product(&self, vector: &[Lanes], parallelism: Parallelism) -> Vec<Lanes> {
        let mut out = vec![Lanes::ZERO; self.rows.count()];
        self.add_product(vector, &mut out, parallelism);
        out
    }
}
