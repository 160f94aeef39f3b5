//! Amounts such as prices, whose noise grows with their size.
//!
//! The squared error would spend most splits on the few largest rows. So each row's gradient is divided by its
//! prediction, as in quasi-likelihood (Wedderburn 1974). Small rows then count as they would under a log target,
//! while the model still predicts the mean, and its margin is still its prediction.

use crate::trees::loss::{Gradient, Loss};
use crate::trees::problem::Problem;

const LEAST_SKEWNESS: f64 = 1.0;
/// A prediction counts as at least this share of the mean, which bounds a row's weight.
const LEAST_SHARE: f64 = 0.2;

/// Whether the loss is the squared error, and the target is never negative and has a long right tail.
pub fn is_skewed(problem: &Problem) -> bool {
    let labels = &problem.data.labels;
    if problem.objective.loss != Loss::Squared || labels.target.iter().any(|&target| target < 0.0) {
        return false;
    }
    let mean = labels.mean_target();
    let moment = |power: i32| {
        labels.mean_of(|row| (0..power).fold(1.0, |product, _| product * (labels.target[row] / mean - 1.0)))
    };
    moment(3) > LEAST_SKEWNESS * moment(2) * moment(2).sqrt()
}

/// Weighs each row by the `mean` of the target over its prediction.
pub fn temper(gradients: &mut [Gradient], margins: &[f64], mean: f64) {
    for (pair, margin) in gradients.iter_mut().zip(margins) {
        let weight = (1.0 / (margin / mean).max(LEAST_SHARE)) as f32;
        *pair = [pair[0] * weight, pair[1] * weight];
    }
}
