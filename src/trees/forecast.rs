//! Prepares a regression whose rows have times, so that its model suits the days after the last of them.

use super::boost::{self, MORE_ROUNDS, SizeLimit};
use super::options::Options;
use super::problem::{Learner, Problem};
use super::trend::TrendPlan;
use super::validate::stopping::RunSummary;
use crate::dataset::{Dataset, Kind};
use crate::exec::Job;
use crate::model::trees::Tree;
use crate::support::error::Result;
use crate::support::math::exp;
use crate::support::sort::sorted_values;
use std::sync::Arc;

/// The newest rows weigh e to this power times as much as the oldest.
const RECENCY: f64 = 2.0;
/// Beside a trend, trees see the time as this many eras. That lets a pattern change, while no leaf is left to carry
/// the accidents of the last few days into the future.
const ERAS: usize = 4;
/// Forward folds are noisy, so the trend or the slow parts are dropped only if the cost then falls to this
/// share.
const CLEARLY_BETTER: f64 = 0.9;

/// The places of a date's month, day and day of the year after its time. Trees can take them for any feature that
/// drifts.
const SLOW_PARTS: [usize; 3] = [1, 4, 5];
const PROBE_RATE: f64 = 0.25;
/// The most rounds times learning rate that random folds can ask for. They flatter long runs, which remember days.
const LONGEST_LENGTH: f64 = 10.0;

/// Gives newer rows more weight. The total stays about the same.
pub fn favour_recent(data: &mut Dataset) {
    let times = data.structure.times();
    let order = sorted_values(times);
    let factor = |time: &f64| {
        let rank = order.partition_point(|other| other < time) as f64 / order.len() as f64;
        exp(RECENCY * rank) * RECENCY / (exp(RECENCY) - 1.0)
    };
    data.labels.weights =
        Some(times.iter().enumerate().map(|(row, time)| data.labels.weight(row) * factor(time)).collect());
}

/// The features of the time's `SLOW_PARTS`, if it is a date.
pub fn slow_parts(data: &Dataset, time_feature: usize) -> Vec<usize> {
    let parts = data.cuts[time_feature + 1..].iter().take_while(|cuts| cuts.kind == Kind::Calendar).count();
    SLOW_PARTS.iter().filter(|&&part| part <= parts).map(|part| time_feature + part).collect()
}

/// A quick boosted run with the problem's loss, if there are rows to hold out.
async fn probe(job: &Job, problem: &Problem, rounds: Option<usize>) -> Result<Option<RunSummary>> {
    let Options { loss, quantile, tweedie_power, .. } = problem.given;
    let (learning_rate, early_stopping) = (Some(PROBE_RATE), rounds.map(|rounds| rounds / 4));
    let given = Options {
        loss,
        quantile,
        tweedie_power,
        learning_rate,
        rounds,
        early_stopping,
        ..Options::default()
    };
    let quick = Problem { given, metric: None, holdout: None, ..problem.clone() };
    Ok(if quick.stops() { Some(boost::probe(job, &quick, "trying a trend").await?) } else { None })
}

/// Forward folds often stop at once, on a surprise in the level that no tree could have known, or because their
/// rows do not yet span a year. Random folds show how much the trend has left to learn.
async fn length_to_learn(job: &Job, problem: &Problem) -> Result<f64> {
    let mut data = problem.data.copy();
    data.structure.times = None;
    let shuffled = Problem { data: Arc::new(data), trend: None, ..problem.clone() };
    let run = probe(job, &shuffled, Some((LONGEST_LENGTH / PROBE_RATE) as usize)).await?;
    Ok(run.map_or(0.0, |run| run.kept_round as f64 * PROBE_RATE * MORE_ROUNDS))
}

/// A copy of `problem` in which each of `features` has at most `most` bins.
fn coarsened(problem: &Problem, features: &[usize], most: usize) -> (Dataset, Option<Dataset>) {
    let coarse = |data: &Arc<Dataset>| {
        let mut copy = data.copy();
        features.iter().for_each(|&feature| copy.merge_bins(feature, most));
        copy
    };
    (coarse(&problem.data), problem.validation.as_ref().map(coarse))
}

fn with_data(problem: &Problem, data: Dataset, validation: Option<Dataset>) -> Problem {
    Problem { data: Arc::new(data), validation: validation.map(Arc::new), ..problem.clone() }
}

async fn forward_cost(job: &Job, problem: &Problem) -> Result<f64> {
    Ok(probe(job, problem, None).await?.map_or(f64::INFINITY, |run| run.cost))
}

/// Changes `problem` to that of learning what a trend leaves, and returns the trend's tree, unless the table is
/// better off without or the `limit` has no room for one.
pub async fn add_trend(
    job: &Job,
    problem: &mut Problem,
    time_feature: usize,
    learner: Learner,
    limit: Option<SizeLimit>,
) -> Result<Option<Tree>> {
    // A GAM's terms have one feature each, so its series share a trend.
    let by_series = learner != Learner::Gam;
    let mut plan = TrendPlan::new(problem, time_feature, by_series);
    let (mut data, mut validation) = coarsened(problem, &[time_feature], ERAS);
    let tree = loop {
        let tree = plan.fit(&mut data, validation.as_mut());
        if limit.is_none_or(|limit| limit.beside(problem, std::slice::from_ref(&tree)).is_some()) {
            break tree;
        } else if !plan.merge_series() {
            return Ok(None);
        }
    };
    let mut best = Problem { trend: Some(plan), ..with_data(problem, data, validation) };
    let mut cost = forward_cost(job, &best).await?;

    let slow_parts = slow_parts(&problem.data, time_feature);
    if slow_parts.iter().any(|&part| problem.data.features[part].varies()) {
        let (data, validation) = coarsened(&best, &slow_parts, 1);
        let undated = with_data(&best, data, validation);
        let own_cost = forward_cost(job, &undated).await?;
        if own_cost < CLEARLY_BETTER * cost {
            (best, cost) = (undated, own_cost);
        }
    }
    if forward_cost(job, problem).await? < CLEARLY_BETTER * cost {
        return Ok(None);
    }
    *problem = best;
    if learner == Learner::Boosted && problem.given.rounds.is_none() && problem.chooses_folds() {
        let length = length_to_learn(job, problem).await?;
        problem.trend.iter_mut().for_each(|plan| plan.least_length = length);
    }
    Ok(Some(tree))
}
