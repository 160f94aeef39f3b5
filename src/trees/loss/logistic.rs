//! Log loss, four rows at a time. The exponentials are `f32`, as the gradients are.

use super::{Gradient, Piece};
use wide::f32x4;

/// Past this, a probability is 0 or 1 to any precision that matters, and its square would be a slow denormal.
const SATURATED: f32 = 40.0;

/// Four values from `from`, as `f32`; 0 past the end.
#[inline(always)]
fn four(values: &[f64], from: usize) -> f32x4 {
    match values[from..].first_chunk() {
        Some(&four) => narrowed(four),
        None => last_few(&values[from..]),
    }
}

#[cold]
fn last_few(values: &[f64]) -> f32x4 {
    narrowed(std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0)))
}

#[inline(always)]
fn narrowed(values: [f64; 4]) -> f32x4 {
    #[cfg(target_feature = "simd128")]
    {
        use std::arch::wasm32::{f32x4_demote_f64x2_zero as demote, f64x2, i64x2_shuffle, v128};
        let [a, b, c, d] = values;
        let four = i64x2_shuffle::<0, 2>(demote(f64x2(a, b)), demote(f64x2(c, d)));
        // SAFETY: both types are 16 bytes, and every bit pattern is valid in each.
        unsafe { std::mem::transmute::<v128, f32x4>(four) }
    }
    #[cfg(not(target_feature = "simd128"))]
    f32x4::from_array(values.map(|value| value as f32))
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

/// `ln(1 + x)` for `x` from 0 to 1, by the series of the inverse hyperbolic tangent.
#[inline(always)]
fn ln_1p(x: f32x4) -> f32x4 {
    let z = x / (x + 2.0);
    let square = z * z;
    let high = (square * (2.0 / 11.0) + 2.0 / 9.0) * square + 2.0 / 7.0;
    z * (((high * square + 2.0 / 5.0) * square + 2.0 / 3.0) * square + 2.0)
}

/// Calls `losses(from, weights)` for each four rows, and returns the weighted sum of what it gives.
#[inline(always)]
fn sum_fours(piece: &Piece, unit: f64, mut losses: impl FnMut(usize, f32x4) -> f32x4) -> f64 {
    /// Rows summed in `f32` before the sum moves to `f64`.
    const RUN: usize = 128;
    let (rows, mut total, mut weights) = (piece.target.len(), 0.0, [(1.0 / unit) as f32; RUN]);
    for start in (0..rows).step_by(RUN) {
        let length = RUN.min(rows - start);
        if let Some(given) = piece.weights {
            weights
                .iter_mut()
                .zip(&given[start..])
                .for_each(|(weight, given)| *weight = (given / unit) as f32);
        }
        if length < RUN {
            weights[length..].fill(0.0);
        }
        let mut sum = f32x4::ZERO;
        for (index, &weight) in weights.as_chunks().0[..length.div_ceil(4)].iter().enumerate() {
            let weight = f32x4::from_array(weight);
            sum += losses(start + 4 * index, weight) * weight;
        }
        total += sum.to_array().into_iter().map(f64::from).sum::<f64>();
    }
    total * unit
}

pub fn binary(piece: &Piece, weight_unit: f64, out: &mut [Gradient]) -> f64 {
    let (margins, target) = (piece.margins[0], piece.target);
    sum_fours(piece, weight_unit, |from, weight| {
        // Signed so that a positive margin is a wrong one, which keeps small errors exact.
        let sign = four(target, from) * -2.0 + 1.0;
        let wrongness = four(margins, from) * sign;
        let tail = decay(wrongness.abs());
        let likelier = 1.0 / (tail + 1.0);
        let unlikelier = tail * likelier;
        let error = wrongness.simd_gt(f32x4::ZERO).select(likelier, unlikelier);
        store(error * sign * weight, likelier * unlikelier * weight, out, from);
        wrongness.fast_max(f32x4::ZERO) + ln_1p(tail)
    })
}

/// The hessian is the diagonal's, times `k / (k - 1)`, since all `k` classes step at once.
pub fn softmax(piece: &Piece, weight_unit: f64, out: &mut [&mut [Gradient]]) -> f64 {
    let classes = piece.margins.len();
    let mut terms = vec![f32x4::ZERO; classes];
    sum_fours(piece, weight_unit, |from, weight| {
        let mut largest = f32x4::splat(f32::MIN);
        for (term, margins) in terms.iter_mut().zip(&piece.margins) {
            *term = four(margins, from);
            largest = largest.fast_max(*term);
        }
        let target = four(piece.target, from);
        let is_class = |class: usize| target.simd_eq(f32x4::splat(class as i32 as f32));
        let (mut excess, mut own, mut others) = (f32x4::ZERO, f32x4::ZERO, f32x4::ZERO);
        for (class, term) in terms.iter_mut().enumerate() {
            excess += is_class(class) & (largest - *term);
            *term = decay(largest - *term);
            own += is_class(class) & *term;
            others += is_class(class).select(f32x4::ZERO, *term);
        }
        let share = 1.0 / (own + others);
        let curve_weight = weight * (classes as f32 / (classes - 1) as f32);
        for (class, (term, out)) in terms.iter().zip(out.iter_mut()).enumerate() {
            let probability = *term * share;
            let complement = is_class(class).select(others * share, 1.0 - probability);
            let gradient = is_class(class).select(-complement, probability);
            store(gradient * weight, (probability * complement).abs() * curve_weight, out, from);
        }
        let rest = own - 1.0 + others;
        excess + rest.simd_lt(f32x4::ONE).select(ln_1p(rest), (rest + 1.0).ln())
    })
}
