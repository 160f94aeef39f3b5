//! Fits what depends on how wrong a model is on rows that it has not seen: a threshold between two classes, the
//! height of a far quantile, and intervals.

mod distribution;
mod error_trees;
mod horizon;
mod intervals;
mod knots;

use crate::dataset::Labels;
use crate::exec::Job;
use crate::support::error::{Error, Result};
use crate::support::math::sigmoid;
use crate::trees::loss::Loss;
use crate::trees::metrics::Curve;
use crate::trees::problem::{Problem, Trained};
use distribution::Distribution;
use intervals::{LEAST_BYTES, MOST_BYTES};

/// With fewer held-out rows than this, nothing is fitted to a regression's errors.
const LEAST_ROWS: usize = 10;
/// A continued model has intervals already, which only this many rows can improve on.
const LEAST_ROWS_TO_CONTINUE: usize = 50;
/// A quantile is far if it is at least this far from the median.
const FAR: f64 = 0.25;

pub struct Calibrating {
    /// The positive class, if its threshold is to be chosen.
    pub threshold_for: Option<usize>,
    /// Each class's true share, if the rows have been reweighted to balance them.
    pub class_shares: Option<Vec<f64>>,
    /// What the file may take besides its trees.
    pub spare_bytes: f64,
    /// In a forecast, the feature of the time and then its slow calendar parts.
    pub time_features: Vec<usize>,
}

#[derive(Default)]
pub struct Calibrated {
    pub threshold: Option<f64>,
    /// The body of a file's section.
    pub intervals: Option<Vec<u8>>,
}

/// What trees must leave of `maxBytes` for intervals, and what they should leave if they are made smaller anyway.
pub fn interval_bytes(problem: &Problem) -> [f64; 2] {
    let share = problem.given.max_bytes.unwrap_or(0.0) / 20.0;
    let has_intervals = problem.objective.loss.is_regression() && problem.stops();
    if has_intervals { [LEAST_BYTES, share.clamp(LEAST_BYTES, MOST_BYTES)] } else { [0.0; 2] }
}

/// The threshold with the best F1, among classes that are as common as they really are.
fn best_threshold(
    margins: &[f64],
    mut labels: Labels,
    positive: usize,
    shares: Option<Vec<f64>>,
) -> Result<f64> {
    if let (Some(weights), Some(shares)) = (&mut labels.weights, shares) {
        weights.iter_mut().zip(&labels.target).for_each(|(weight, &class)| *weight *= shares[class as usize]);
    }
    let sign = if positive == 1 { 1.0 } else { -1.0 };
    let chances: Vec<f64> = margins.iter().map(|margin| sigmoid(sign * margin)).collect();
    let problem = "The threshold \"f1\" is chosen on held-out rows, but none is of the positive class. Give more \
                   rows, or a number as the threshold.";
    Ok(Curve::new(&chances, &labels, positive).ok_or(Error::option(problem))?.best_threshold())
}

/// Trees fit the few rows beyond a far quantile too closely, so more new rows fall beyond it than should. Moving
/// it by that quantile of the held-out errors corrects this, as in Romano, Patterson and Candès 2019,
/// "Conformalized quantile regression".
fn quantile_shift(problem: &Problem, margins: &[f64], labels: &Labels) -> f64 {
    // The model that is being continued may have learned the rows of a fold.
    let are_unseen = problem.warm_start.is_none() || !problem.chooses_folds();
    let Loss::Quantile(level) = problem.objective.loss else { return 0.0 };
    if (level - 0.5).abs() < FAR || !are_unseen {
        return 0.0;
    }
    let errors: Vec<f64> =
        labels.target.iter().zip(margins).map(|(target, margin)| target - margin).collect();
    Distribution::new(&errors, &|row| labels.weight(row)).quantile(level)
}

/// May move the base of the trained model.
pub async fn calibrate(
    job: &Job,
    problem: &Problem,
    trained: &mut Trained,
    wanted: Calibrating,
) -> Result<Calibrated> {
    let (data, rows) = (problem.validation.as_ref().unwrap_or(&problem.data), trained.held_out.rows());
    let mut margins: Vec<f64> = rows.iter().map(|&row| trained.held_out.0[row as usize]).collect();
    if let Some(positive) = wanted.threshold_for {
        let threshold = best_threshold(&margins, data.labels.subset(&rows), positive, wanted.class_shares)?;
        return Ok(Calibrated { threshold: Some(threshold), intervals: None });
    }
    let least_rows = if problem.warm_start.is_some() { LEAST_ROWS_TO_CONTINUE } else { LEAST_ROWS };
    if !problem.objective.loss.is_regression() || rows.len() < least_rows {
        return Ok(Calibrated::default());
    }
    job.enter("calibrating");
    let shift = quantile_shift(problem, &margins, &data.labels.subset(&rows));
    trained.ensemble.base[0] += shift;
    margins.iter_mut().for_each(|margin| *margin += shift);
    trained.ensemble.link.apply(&mut margins);
    let intervals = intervals::fit(job, problem, data, &rows, &margins, &wanted).await;
    Ok(Calibrated { threshold: None, intervals })
}
