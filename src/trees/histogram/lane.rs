//! The two widths at which the dense kernel can add a row to a bin.

use crate::dataset::column::{Rows, Sums};
use crate::trees::fixed::{Pair, Scale};
use std::ops::AddAssign;

/// The most rows that may be added to a `Narrow`.
pub const NARROW_ROWS: usize = 1 << 14;
const COUNT_BITS: u32 = 15;
const HESSIAN_BITS: u32 = 24;

pub trait Lane: Copy + Default + AddAssign {
    fn of(pair: Pair, scale: &Scale) -> Self;
}

impl Lane for Sums {
    #[inline]
    fn of(pair: Pair, scale: &Scale) -> Self {
        scale.sums(pair)
    }
}

/// A coarse gradient, hessian and count in one integer: half the memory of `Sums`, so twice the bins stay cached.
#[derive(Clone, Copy, Default)]
pub struct Narrow(i64);

impl Narrow {
    #[inline]
    pub fn widened(self, scale: &Scale) -> Sums {
        let hessian = self.0 >> COUNT_BITS & ((1 << HESSIAN_BITS) - 1);
        let count = self.0 & ((1 << COUNT_BITS) - 1);
        Sums::new(self.0 >> (COUNT_BITS + HESSIAN_BITS), hessian << scale.count_bits | count)
    }
}

impl AddAssign for Narrow {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Lane for Narrow {
    #[inline]
    fn of([gradient, hessian]: Pair, _: &Scale) -> Self {
        Self(i64::from(gradient) << (COUNT_BITS + HESSIAN_BITS) | i64::from(hessian) << COUNT_BITS | 1)
    }
}

/// One tree's gradients.
#[derive(Clone, Copy)]
pub struct Fixed<'a> {
    pub pairs: &'a [Pair],
    pub scale: Scale,
}

impl Fixed<'_> {
    #[inline]
    pub fn gather<L: Lane>(&self, rows: Rows, lanes: &mut [L]) {
        let Self { pairs, scale } = *self;
        rows.zip(lanes.iter_mut(), |lane, row| *lane = L::of(pairs[row], &scale));
    }
}
