//! How a forecast's errors grow with the horizon, which is the time since the last training row. Their variance is
//! taken to be that of a steady noise plus that of a drift.

use crate::dataset::Dataset;
use crate::model::trees::{Ensemble, Rule};
use crate::support::math::{exp, ln};
use crate::trees::lookup::LookupBuilder;
use crate::trees::metrics::ranked;
use crate::trees::problem::Problem;
use std::ops::Range;

/// The drift's variance at a horizon: that of a random walk with an uncertain slope, or of a wrong slope alone.
const SHAPES: [fn(f64) -> f64; 2] = [|ahead| ahead + ahead * ahead / 2.0, |ahead| ahead * ahead];
/// What a drift must add to the log likelihood, and more for each row, since rows close in time err alike.
const LEAST_GAIN: [f64; 2] = [2.0, 0.002];
/// The folds show only a few courses of the drift, so its variance counts this many times in a forecast. The square
/// of Student's t over the normal quantile is 1.7 to 2 for three or four of them, at 90%.
const CAUTION: f64 = 2.0;
/// The steps go on for this many training spans, and then the width holds.
const REACH: f64 = 10.0;

/// How many independent errors each one is worth, if that is under a half: (1 - r) / (1 + r), where r is the
/// correlation of neighbours in time.
pub fn persistent_worth(sample: &Dataset, predictions: &[f64]) -> Option<f64> {
    let error = |row: usize| sample.labels.target[row] - predictions[row];
    let errors: Vec<f64> = ranked(sample.structure.times()).into_iter().map(error).collect();
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    let spread: f64 = errors.iter().map(|error| (error - mean) * (error - mean)).sum();
    let jumps: f64 = errors.windows(2).map(|pair| (pair[1] - pair[0]) * (pair[1] - pair[0])).sum();
    Some(jumps / (4.0 * spread - jumps)).filter(|&worth| worth < 0.5)
}

/// `sizes` are those of the errors of `sample` at `horizons`, and average 1. If they grow, returns a factor for each
/// that leaves that mean as it is, and a model of the factor by time that takes at most `most_bytes`.
pub fn fit(
    problem: &Problem,
    time_feature: usize,
    sample: &Dataset,
    horizons: &[f64],
    sizes: &[f64],
    most_bytes: f64,
) -> Option<(Vec<f64>, Ensemble)> {
    let labels = &sample.labels;
    let fold = Some(2.0 * labels.mean_of(|row| horizons[row])).filter(|&length| length > 0.0)?;
    let growth =
        |(shape, drift): (usize, f64), ahead: f64| (1.0 + drift * SHAPES[shape](ahead / fold)).sqrt();
    let scale_of = |curve| labels.mean_of(|row| sizes[row] / growth(curve, horizons[row]));
    // This is the mean negative log likelihood of an exponential distribution.
    let cost_of = |curve| ln(scale_of(curve)) + labels.mean_of(|row| ln(growth(curve, horizons[row])));
    let curves = (0..SHAPES.len()).flat_map(|shape| (0..10).map(move |at| (shape, f64::from(1 << at) / 8.0)));
    let (cost, curve) = curves.map(|curve| (cost_of(curve), curve)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let least_gain = LEAST_GAIN[0] / sizes.len() as f64 + LEAST_GAIN[1];
    let scale = (cost < cost_of((0, 0.0)) - least_gain).then(|| scale_of(curve))?;

    let times = problem.data.structure.times();
    let last = times.iter().copied().fold(f64::MIN, f64::max);
    let span = last - times.iter().copied().fold(last, f64::min);
    let (nearest, farthest) = (fold / 32.0, REACH * span.max(fold));
    let model_of = |steps: usize| {
        let end = |step: f64| nearest * exp(ln(farthest / nearest) * step / (steps - 1) as f64);
        let rule_for = |left: Range<usize>| (Rule::AtMost(last + end((left.end - 1) as f64)), true);
        let mut builder = LookupBuilder::default();
        builder.search(time_feature, 0..steps, &rule_for, &|builder, step| {
            let factor = scale * growth((curve.0, CAUTION * curve.1), end(step as f64 - 0.5));
            builder.leaf((ln(factor) * 32.0).round() / 32.0 + 0.0, 1.0)
        });
        // Round values and equal gains pack best.
        builder.tree.splits.iter_mut().for_each(|split| split.gain = 1.0);
        super::error_trees::model_of(sample, vec![builder.tree])
    };
    let model =
        [32, 16, 8].into_iter().map(model_of).find(|own| own.to_bytes().len() as f64 <= most_bytes)?;
    Some((horizons.iter().map(|&ahead| scale * growth(curve, ahead)).collect(), model))
}
