//! Log loss, four rows at a time. The exponentials are `f32`, as the gradients are.

use super::{Gradient, Piece};
use crate::math::ln;
use wide::f32x4;

/// Past this, a probability is 0 or 1 to any precision that matters, and `f32` would soon underflow.
const SATURATED: f32 = 80.0;

/// Four values from `from`, as `f32`; `filler` past the end.
#[inline(always)]
fn four(values: &[f64], from: usize, filler: f32) -> f32x4 {
    match values.get(from..from + 4) {
        Some(&[a, b, c, d]) => f32x4::from_array([a as f32, b as f32, c as f32, d as f32]),
        _ => f32x4::from_array(std::array::from_fn(|lane| {
            values.get(from + lane).map_or(filler, |&value| value as f32)
        })),
    }
}

#[inline(always)]
fn store(gradient: f32x4, hessian: f32x4, out: &mut [Gradient], from: usize) {
    let pairs: [Gradient; 4] =
        bytemuck::cast([gradient.interleave_low(hessian), gradient.interleave_high(hessian)]);
    match out.get_mut(from..from + 4) {
        Some(out) => out.copy_from_slice(&pairs),
        None => out[from..].iter_mut().zip(pairs).for_each(|(out, pair)| *out = pair),
    }
}

/// `e^-x` for `x >= 0`: a power of two times a short series.
#[inline(always)]
fn decay(x: f32x4) -> f32x4 {
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.fast_min(f32x4::splat(SATURATED));
    let shifted = x * -std::f32::consts::LOG2_E + ROUNDER;
    let halvings = shifted - ROUNDER;
    let r = halvings * 2.121_944_4e-4 - (halvings * 0.693_359_4 + x);
    let square = r * r;
    let high = r * (1.0 / 120.0) + 1.0 / 24.0 + square * (r * (1.0 / 5040.0) + 1.0 / 720.0);
    let series = (r + 1.0) + square * (r * (1.0 / 6.0) + 0.5 + square * high);
    let power: wide::i32x4 = (bytemuck::cast::<_, wide::i32x4>(shifted) + 127) << 23;
    series * bytemuck::cast::<_, f32x4>(power)
}

/// Sums `excess + ln(1 + rest)` over rows. Without weights, one logarithm serves a product of many rows.
struct LossSum<'a> {
    weights: Option<&'a [f64]>,
    rows: usize,
    total: f64,
    product: f64,
}

impl<'a> LossSum<'a> {
    fn new(piece: &Piece<'a>) -> Self {
        Self { weights: piece.weights, rows: piece.target.len(), total: 0.0, product: 1.0 }
    }

    #[inline(always)]
    fn add(&mut self, from: usize, excess: f32x4, rest: f32x4) {
        let (excess, factors) =
            (excess.to_array().map(f64::from), rest.to_array().map(|rest| 1.0 + f64::from(rest)));
        if self.weights.is_some() || from + 4 > self.rows {
            for lane in 0..4.min(self.rows - from) {
                self.total += self.weights.map_or(1.0, |weights| weights[from + lane])
                    * (excess[lane] + ln(factors[lane]));
            }
            return;
        }
        self.total += (excess[0] + excess[1]) + (excess[2] + excess[3]);
        self.product *= (factors[0] * factors[1]) * (factors[2] * factors[3]);
        if self.product > 1e200 {
            self.total += ln(std::mem::replace(&mut self.product, 1.0));
        }
    }

    fn finish(self) -> f64 {
        self.total + ln(self.product)
    }
}

#[inline(always)]
fn weights(piece: &Piece, from: usize, unit: f64) -> f32x4 {
    match piece.weights {
        Some(weights) => f32x4::from_array(std::array::from_fn(|lane| {
            weights.get(from + lane).map_or(0.0, |w| (w / unit) as f32)
        })),
        None => f32x4::splat((1.0 / unit) as f32),
    }
}

pub fn binary(piece: &Piece, weight_unit: f64, out: &mut [Gradient]) -> f64 {
    let (margins, mut loss) = (piece.margins[0], LossSum::new(piece));
    for from in (0..margins.len()).step_by(4) {
        // Signed so that a positive margin is a wrong one, which keeps small errors exact.
        let sign = four(piece.target, from, 0.0) * -2.0 + 1.0;
        let wrongness = four(margins, from, 0.0) * sign;
        let tail = decay(wrongness.abs());
        let likelier = 1.0 / (tail + 1.0);
        let unlikelier = tail * likelier;
        let error = wrongness.simd_gt(f32x4::ZERO).select(likelier, unlikelier);
        let weight = weights(piece, from, weight_unit);
        store(error * sign * weight, likelier * unlikelier * weight, out, from);
        loss.add(from, wrongness.fast_max(f32x4::ZERO), tail);
    }
    loss.finish()
}

/// The hessian is the diagonal's, times `k / (k - 1)`, since all `k` classes step at once.
pub fn softmax(piece: &Piece, weight_unit: f64, out: &mut [&mut [Gradient]]) -> f64 {
    let classes = piece.margins.len();
    let (mut terms, mut loss) = (vec![f32x4::ZERO; classes], LossSum::new(piece));
    for from in (0..piece.target.len()).step_by(4) {
        terms.iter_mut().zip(&piece.margins).for_each(|(term, margins)| *term = four(margins, from, 0.0));
        let (target, largest) =
            (four(piece.target, from, 0.0), terms.iter().fold(terms[0], |a, &b| a.fast_max(b)));
        let is_class = |class: usize| target.simd_eq(f32x4::splat(class as f32));
        let (mut excess, mut own, mut others) = (f32x4::ZERO, f32x4::ZERO, f32x4::ZERO);
        for (class, term) in terms.iter_mut().enumerate() {
            excess += is_class(class) & (largest - *term);
            *term = decay(largest - *term);
            own += is_class(class) & *term;
            others += is_class(class).select(f32x4::ZERO, *term);
        }
        let (share, weight) = (1.0 / (own + others), weights(piece, from, weight_unit));
        let curve_weight = weight * (classes as f32 / (classes - 1) as f32);
        for (class, (term, out)) in terms.iter().zip(out.iter_mut()).enumerate() {
            let probability = *term * share;
            let complement = is_class(class).select(others * share, 1.0 - probability);
            let gradient = is_class(class).select(-complement, probability);
            store(gradient * weight, (probability * complement).abs() * curve_weight, out, from);
        }
        loss.add(from, excess, own - 1.0 + others);
    }
    loss.finish()
}
