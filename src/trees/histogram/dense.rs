//! The hot loop: byte columns stored row by row, so that a leaf's row costs one cache line.

use super::lane::{Fixed, Lane};
use crate::dataset::column::{Column, Rows};
use crate::exec;
use std::ops::Range;

pub const MAX_WIDTH: usize = 32;
/// Bins from one column's start to the next. The few spare ones keep equal codes out of one cache set.
pub const STRIDE: usize = 260;
/// Rows gathered at a time.
const BLOCK: usize = 256;
const MAX_PASS: usize = 8;

pub struct DensePanel {
    /// Row-major, and padded so that every row can be copied as `MAX_WIDTH` bytes.
    bytes: Vec<u8>,
    /// How many codes each column has.
    pub codes: Vec<usize>,
}

impl DensePanel {
    pub fn new(columns: &[&Column]) -> Self {
        const PIECE: usize = 4096;
        let (rows, width) = (columns[0].rows(), columns.len());
        let mut bytes = vec![0; rows * width + MAX_WIDTH];
        exec::for_each(bytes[..rows * width].chunks_mut(PIECE * width).enumerate(), |(piece, bytes)| {
            let mut codes = [0; PIECE];
            for (index, column) in columns.iter().enumerate() {
                column.decode(column.all_rows().part(piece * PIECE, PIECE), &mut codes);
                bytes.chunks_exact_mut(width).zip(&codes).for_each(|(row, &code)| row[index] = code as u8);
            }
        });
        Self { bytes, codes: columns.iter().map(|column| column.codes()).collect() }
    }

    /// Runs of columns to walk together, which cover the `wanted` ones (a bit each).
    pub fn passes(&self, wanted: u32) -> Vec<Range<usize>> {
        let (mut passes, mut left) = (Vec::new(), u64::from(wanted));
        while left != 0 {
            let (start, span) =
                (left.trailing_zeros(), u64::BITS - left.leading_zeros() - left.trailing_zeros());
            let even_width = span.div_ceil(span.div_ceil(MAX_PASS as u32));
            let taken = left & ((1 << (start + even_width)) - 1);
            passes.push(start as usize..(u64::BITS - taken.leading_zeros()) as usize);
            left &= !taken;
        }
        passes
    }

    pub fn add_up<L: Lane>(
        &self,
        rows: Rows,
        fixed: Fixed,
        passes: &[Range<usize>],
        bins: &mut [[L; STRIDE]],
    ) {
        let width = self.codes.len();
        let mut block = [[0; MAX_WIDTH]; BLOCK];
        let mut lanes = [L::default(); BLOCK];
        for from in (0..rows.count()).step_by(BLOCK) {
            let rows = rows.part(from, BLOCK);
            rows.zip(block.iter_mut(), |codes, row| {
                codes.copy_from_slice(&self.bytes[row * width..][..MAX_WIDTH])
            });
            fixed.gather(rows, &mut lanes);
            let (block, lanes) = (&block[..rows.count()], &lanes[..rows.count()]);
            for pass in passes {
                let walk = match pass.len() {
                    1 => walk::<L, 1>,
                    2 => walk::<L, 2>,
                    3 => walk::<L, 3>,
                    4 => walk::<L, 4>,
                    5 => walk::<L, 5>,
                    6 => walk::<L, 6>,
                    7 => walk::<L, 7>,
                    _ => walk::<L, MAX_PASS>,
                };
                walk(block, lanes, pass.start, &mut bins[pass.clone()]);
            }
        }
    }
}

/// Several columns a row: their updates overlap, and their bins still fit the first-level cache.
fn walk<L: Lane, const COLUMNS: usize>(
    block: &[[u8; MAX_WIDTH]],
    lanes: &[L],
    first: usize,
    bins: &mut [[L; STRIDE]],
) {
    let bins: &mut [[L; STRIDE]; COLUMNS] = bins.try_into().unwrap();
    assert!(first <= MAX_WIDTH - COLUMNS);
    for (codes, &lane) in block.iter().zip(lanes) {
        for (bins, &code) in bins.iter_mut().zip(&codes[first..first + COLUMNS]) {
            bins[code as usize] += lane;
        }
    }
}
