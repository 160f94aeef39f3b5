//! Thins out a table that has more numeric columns than rows. Among so many, most splits would fit noise, and
//! searching them all is slow. Only those that say most on their own are kept (Fan and Lv 2008, "Sure
//! independence screening for ultrahigh dimensional feature space").

use crate::dataset::{Dataset, Kind};
use crate::exec::{self, Parallelism};
use crate::support::sort::sorted_values;
use crate::trees::loss::Gradient;
use crate::trees::loss::Loss;
use crate::trees::margins::MarginTracker;
use crate::trees::problem::Problem;
use std::sync::Arc;

/// A column of fewer bins costs little to search, and one column alone says little of it.
const LEAST_BINS: u32 = 16;
const LEAST_KEPT: usize = 100;
/// A column's bins are merged into this many ranges.
const RANGES: usize = 6;

/// The gain of the best split between two ranges, summed over the outputs.
fn gain(data: &Dataset, feature: usize, gradients: &[Vec<Gradient>]) -> f64 {
    let (bins, count) = (data.bins_of(feature), data.features[feature].bins as usize);
    let mut gains = [0.0; RANGES];
    for gradients in gradients {
        // Each entry ends as the sums over its range and those before it.
        let mut sums = [[0.0; 2]; RANGES];
        for (&bin, pair) in bins.iter().zip(gradients) {
            for sum in &mut sums[usize::from(bin) * RANGES / count..] {
                *sum = [sum[0] + f64::from(pair[0]), sum[1] + f64::from(pair[1])];
            }
        }
        let [gradient, hessian] = sums[RANGES - 1];
        let score = |gradient: f64, own_hessian: f64| {
            gradient * gradient / (own_hessian + hessian / 100.0).max(f64::MIN_POSITIVE)
        };
        for (gain, left) in gains.iter_mut().zip(sums) {
            *gain += score(left[0], left[1]) + score(gradient - left[0], hessian - left[1]);
        }
    }
    gains.into_iter().fold(0.0, f64::max)
}

/// Whether each feature is kept. It looks only at `data`, so that a fold's held-out score stays honest.
pub fn kept_features(problem: &Problem, data: &Arc<Dataset>) -> Vec<bool> {
    let mut kept = vec![true; data.features.len()];
    let is_candidate = |&feature: &usize| {
        let (kind, stored) = (data.cuts[feature].kind, data.features[feature]);
        kind == Kind::Number
            && stored.bins >= LEAST_BINS
            && 2 * stored.off_default as usize > problem.data.rows()
    };
    let candidates: Vec<usize> = (0..kept.len()).filter(is_candidate).collect();
    let most = LEAST_KEPT.max(problem.data.rows() / 2);
    if candidates.len() <= 2 * most || problem.objective.loss == Loss::LambdaRank {
        return kept;
    }
    let mut tracker = MarginTracker::new(problem, data, &problem.base(&data.labels), Parallelism(true));
    tracker.update_gradients(&problem.objective, Parallelism(true));
    let gains = exec::map(&candidates, |&feature| gain(data, feature, &tracker.gradients));
    let least = sorted_values(&gains)[gains.len() - most];
    candidates.into_iter().zip(gains).for_each(|(feature, gain)| kept[feature] = gain >= least);
    kept
}
