//! Arithmetic that gives the same bits in every runtime. Never call the platform's `exp` or `ln`, which do
//! not.

pub use libm::{exp, lgamma, log as ln, log1p as ln_1p};

pub fn sigmoid(margin: f64) -> f64 {
    1.0 / (1.0 + exp(-margin))
}

/// The largest power of two that is at most `limit`, or 0 if that is not a normal number.
pub fn power_of_two_below(limit: f64) -> f64 {
    f64::from_bits(limit.to_bits() & 0x7ff << 52)
}

/// Turns margins into probabilities, in place.
pub fn softmax(margins: &mut [f64]) {
    let largest = margins.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut total = 0.0;
    for margin in margins.iter_mut() {
        *margin = exp(*margin - largest);
        total += *margin;
    }
    for margin in margins {
        *margin /= total;
    }
}

/// Replaces each count with the sum of those before it, which is where its bucket starts in a counting sort.
#[inline]
pub fn exclusive_prefix_sum<T: Copy + Default + std::ops::AddAssign>(counts: &mut [T]) {
    let mut sum = T::default();
    for count in counts {
        sum += std::mem::replace(count, sum);
    }
}
