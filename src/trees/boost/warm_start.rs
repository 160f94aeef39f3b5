//! Continues training from an earlier model. Its trees are run on binned rows, which is exact only if each of
//! its thresholds is a boundary between bins.

use super::held_out;
use super::trial::{PreparedFold, Trial};
use crate::dataset::{BinPlan, Cuts, Dataset, Kind, MAX_BINS};
use crate::exec::Parallelism;
use crate::model::trees::{Ensemble, Link, Rule, Split, ZERO_BAND};
use crate::support::error::{Code, Error, Result};
use crate::support::sort::sorted_values;
use crate::trees::loss::Loss;
use crate::trees::margins::MarginTracker;
use crate::trees::options::Options;
use crate::trees::problem::{Problem, Trained};
use crate::trees::text_start::TextStart;

/// New trees must gain this many standard errors on the held-out rows, and more with few rows: `FEW_UNITS` of
/// them add one. The bar is high because the same rows chose the style and the round.
const LEAST_GAIN: f64 = 2.0;
const FEW_UNITS: f64 = 30.0;

fn splits(model: &Ensemble) -> impl Iterator<Item = &Split> {
    model.trees.iter().flat_map(|tree| &tree.splits)
}

fn thresholds(split: &Split) -> impl Iterator<Item = f64> {
    let thresholds = match split.rule {
        Rule::AtMost(threshold) => vec![threshold],
        Rule::NonZeroAtMost(threshold) => vec![threshold, (-ZERO_BAND).next_down(), ZERO_BAND],
        _ => Vec::new(),
    };
    thresholds.into_iter().filter(|&threshold| threshold < f64::INFINITY)
}

fn mismatch(what: &str) -> Error {
    Error::option(format!("The model in the option \"continueFrom\" does not fit: {what}"))
}

fn check_features(model: &Ensemble, features: usize) -> Result<()> {
    if model.features == features {
        return Ok(());
    }
    Err(mismatch(&format!("it has {} features, and this table has {features}.", model.features)))
}

/// Adds the model's thresholds to the cuts of a table that is about to be binned.
pub fn add_cuts(model: &Ensemble, plans: &mut [BinPlan]) -> Result<()> {
    check_features(model, plans.len())?;
    let mut extra = vec![Vec::new(); plans.len()];
    splits(model).for_each(|split| extra[split.feature as usize].extend(thresholds(split)));
    for (plan, mut all) in plans.iter_mut().zip(extra).filter(|(plan, _)| plan.cuts.kind != Kind::Category) {
        all.extend(&plan.cuts.thresholds);
        all = sorted_values(&all);
        all.dedup();
        if all.len() >= MAX_BINS {
            let message = format!(
                "With the thresholds of \"continueFrom\", a feature would have over {MAX_BINS} bins."
            );
            return Err(Error::new(Code::LimitExceeded, message));
        }
        plan.cuts = Cuts::at(plan.cuts.kind, all);
    }
    Ok(())
}

/// Refuses a model that does not suit the loss, or whose splits the dataset's bins cannot reproduce.
pub fn check(model: &Ensemble, data: &Dataset, link: Link, outputs: usize) -> Result<()> {
    check_features(model, data.features.len())?;
    if model.link != link || model.base.len() != outputs {
        return Err(mismatch("it was trained with another kind of loss, or for another number of classes."));
    }
    let is_exact = |split: &Split| match (&data.cuts[split.feature as usize], &split.rule) {
        (Cuts { kind: Kind::Category, .. }, _) => true,
        (_, Rule::OneOf(_) | Rule::TruncatedOneOf(_)) => false,
        (cuts, _) => {
            thresholds(split).all(|threshold| cuts.value_in(cuts.bin_of(threshold) as usize) == threshold)
        }
    };
    if splits(model).all(is_exact) {
        return Ok(());
    }
    Err(mismatch(
        "this Dataset was cut into bins at other values than the model splits at. Pass the table itself.",
    ))
}

/// How much `trial` lowers the loss of each held-out row, or of each unit of rows that belong together. In ranking,
/// where a row has no loss of its own, each query gets its fold's mean gain.
fn held_out_gains(problem: &Problem, base: &[f64], folds: &[PreparedFold], trial: &Trial) -> Vec<f64> {
    let mut gains = Vec::new();
    for (prepared, result) in folds.iter().zip(&trial.results) {
        let Some(data) = &prepared.fold.validation else { continue };
        let mut before = MarginTracker::new(problem, data, base, Parallelism(true));
        let mut after = MarginTracker::at_base(problem, data, base);
        after.margins.clone_from(&result.held_out);
        let mut objective = problem.objective;
        objective.adapt(&data.labels, &before.margins[0]);
        let [old, new] = [&mut before, &mut after]
            .map(|one| problem.cost_of(one.score(problem, &objective, Parallelism(true))));
        if objective.loss == Loss::LambdaRank {
            gains.extend(data.labels.queries().iter().map(|_| old - new));
            continue;
        }
        let mut by_unit: Vec<Option<f64>> = vec![None; data.rows().max(problem.data.rows())];
        for row in 0..data.rows() {
            // The change in loss is the integral of the gradient, by the trapezoid rule.
            let of_output = |at: usize| {
                let slope = f64::from(before.gradients[at][row][0] + after.gradients[at][row][0]);
                slope * (before.margins[at][row] - after.margins[at][row])
            };
            let unit = data.structure.units.as_ref().map_or(row, |units| units[row] as usize);
            *by_unit[unit].get_or_insert(0.0) += (0..base.len()).map(of_output).sum::<f64>();
        }
        gains.extend(by_unit.into_iter().flatten());
    }
    gains
}

/// The model that is being continued, as it was, unless the user gave the rounds or `trial` is clearly better.
pub(super) fn unless_improved(problem: &Problem, folds: &[PreparedFold], trial: &Trial) -> Option<Trained> {
    let model = problem.warm_start.as_ref().filter(|_| problem.given.rounds.is_none())?;
    let text = TextStart { margins: problem.text.inherited_margins.clone(), ..problem.text.clone() };
    let problem = &Problem { text, ..problem.clone() };
    let gains = held_out_gains(problem, &model.base, folds, trial);
    let count = gains.len() as f64;
    let mean = gains.iter().sum::<f64>() / count;
    let error = (gains.iter().map(|gain| (gain - mean) * (gain - mean)).sum::<f64>()
        / (count * (count - 1.0)))
        .sqrt();
    let can_judge = problem.objective.loss != Loss::LambdaRank || count >= FEW_UNITS;
    let is_better = can_judge && mean > error * (LEAST_GAIN + FEW_UNITS / count);
    (!is_better).then(|| Trained {
        ensemble: model.clone(),
        held_out: held_out::of_warm_start(problem, &model.base, folds),
        options: Options { rounds: Some(0), ..problem.given.clone() },
        history: trial.run.history.clone(),
        best_iteration: Some(0),
        finished_early: trial.run.finished_early,
    })
}
