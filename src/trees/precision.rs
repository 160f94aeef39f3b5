//! Rounds a trained tree's numbers to the digits that matter, so that the file can pack them.

use crate::model::trees::{LARGEST_MULTIPLE, Tree};
use crate::support::math::power_of_two_below;
use crate::support::sort::sorted_values;

/// How many steps a small difference between two leaves is divided into, at least.
#[derive(Clone, Copy)]
pub struct Precision {
    steps: f64,
    /// The bits that are kept of the fraction of each gain.
    gain_bits: u32,
}

impl Precision {
    /// For one of many trees that are summed. Their rounding errors are independent, and tiny beside the noise.
    pub const COARSE: Self = Self { steps: 4.0, gain_bits: 3 };
    /// For a model that must reproduce the scores that were reported for it.
    pub const FINE: Self = Self { steps: 16_777_216.0, gain_bits: 20 };
    /// For a tree whose values people read.
    const SHAPE: Self = Self { steps: 256.0, gain_bits: 10 };

    /// For trees that are averaged: the fewer they are, the less their errors cancel.
    pub fn of_mean(trees: usize) -> Self {
        Self { steps: Self::COARSE.steps * (1.0 + 1000.0 / trees as f64 / trees as f64), ..Self::COARSE }
    }
}

/// The lower quartile of the `sizes` that are not 0. The largest would not do as a scale, since beside one
/// outlier all other leaves would be rounded to the same value.
fn small_size(sizes: impl Iterator<Item = f64>) -> Option<f64> {
    let sizes = sorted_values(&sizes.map(f64::abs).filter(|&size| size > 0.0).collect::<Vec<_>>());
    sizes.get(sizes.len() / 4).copied()
}

fn round_to(number: f64, step: f64) -> f64 {
    (number / step).round_ties_even() * step + 0.0
}

/// The finest step of which no one of `numbers` is too many for the file.
fn finest_step(numbers: impl Iterator<Item = f64>) -> f64 {
    let largest = numbers.fold(0.0, |largest: f64, number| largest.max(number.abs()));
    power_of_two_below((4.0 * largest / LARGEST_MULTIPLE).max(f64::MIN_POSITIVE))
}

/// Rounding keeps the order of the values, so a monotone tree stays monotone. A tree of one output whose
/// values span too many digits keeps them as they are.
pub fn round(tree: &mut Tree, precision: Precision) {
    let values: Vec<f64> =
        (0..tree.leaves.len()).flat_map(|leaf| tree.values_of(leaf)).map(|(_, value)| value).collect();
    let is_scalar = tree.vectors.is_empty();
    let differences = values.windows(2).map(|pair| pair[1] - pair[0]);
    let small = if is_scalar {
        small_size(differences)
    } else {
        // These are log odds, in which a value far below the largest does not matter.
        let sizes = || values.iter().map(|value| value.abs());
        small_size(sizes()).map(|small| small.max(sizes().fold(0.0, f64::max) / 32.0))
    };
    let step = small.map_or(0.0, |small| power_of_two_below(small / precision.steps));
    let finest = finest_step(values.into_iter());
    if is_scalar && step < finest {
        return;
    }
    tree.map_values(|value| round_to(value, step.max(finest)));

    let covers = || tree.leaves.iter().map(|leaf| leaf.cover);
    let least = covers().filter(|&cover| cover > 0.0).fold(f64::MAX, f64::min);
    let are_counts = covers().all(|cover| cover.fract() == 0.0 && cover <= LARGEST_MULTIPLE);
    if !are_counts {
        let step = power_of_two_below(least / (8.0 * precision.steps)).max(finest_step(covers()));
        for leaf in tree.leaves.iter_mut().filter(|leaf| leaf.cover > 0.0) {
            leaf.cover = round_to(leaf.cover, step).max(step);
        }
    }
    let dropped = 52 - precision.gain_bits;
    for split in &mut tree.splits {
        split.gain = f64::from_bits((split.gain.to_bits() + (1 << (dropped - 1))) >> dropped << dropped);
    }
}

/// Rounds the shapes of a GAM.
pub fn round_shapes(trees: &mut [Tree]) {
    trees.iter_mut().for_each(|tree| round(tree, Precision::SHAPE));
}
