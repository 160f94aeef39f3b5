//! A generalised additive model: an intercept, plus a shape (a function of one feature) for each feature.
//!
//! The shapes are learned by cyclic boosting of small trees, as in Lou, Caruana and Gehrke 2012,
//! "Intelligible models for classification and regression".

mod cycle;
mod shape;
mod step;
#[cfg(test)]
mod tests;

use crate::dataset::{Kind, MEMORY_ADVICE};
use crate::exec::{Job, Parallelism, memory};
use crate::model::trees::{Ensemble, Leaf};
use crate::support::error::Result;
use crate::trees::held_out::HeldOut;
use crate::trees::loss::Loss;
use crate::trees::options::Options;
use crate::trees::problem::{Problem, Trained};
use crate::trees::validate::folds::{self, Fold};
use crate::trees::validate::stopping::{self, Schedule};
use cycle::{CyclicBooster, FeatureBins, Shapes};
use step::StepRules;

const MOST_ROUNDS: usize = 3000;
const PATIENCE: usize = 40;
const TOLERANCE: f64 = 2e-4;

pub async fn train(job: &Job, problem: &Problem) -> Result<Trained> {
    job.enter("indexing");
    let Problem { data, given, objective, .. } = problem;
    let (rows, is_regression) = (data.rows(), objective.loss == Loss::Squared);
    let min_rows = (rows / 20).clamp(1, 4);
    let is_term = |&feature: &usize| problem.may_split(feature, min_rows);
    let terms: Vec<usize> = (0..data.features.len()).filter(is_term).collect();
    let folds = folds::for_problem(problem)?;
    let cells = |&term: &usize| {
        FeatureBins::skipped_bin(problem, term)
            .map_or(2.0 * rows as f64, |_| 12.0 * f64::from(data.features[term].off_default))
    };
    let per_fold =
        terms.iter().map(cells).sum::<f64>() + 16.0 * objective.loss.outputs() as f64 * rows as f64;
    memory::check_room(per_fold * folds.len() as f64, "Training", MEMORY_ADVICE)?;

    // With more rows, a step is less noisy and can be larger.
    let usual_rate = (0.002 * (rows as f64).sqrt()).clamp(0.05, 0.4) * if is_regression { 1.0 } else { 0.5 };
    let rate = given.learning_rate.unwrap_or(usual_rate);
    let row_hessian = objective.units.hessian * if is_regression { 1.0 } else { 0.2 };
    let rules = StepRules {
        l2: row_hessian * if is_regression { 1e-3 } else { 1.0 },
        single_bin_l2: row_hessian * (rows as f64 / 50.0).min(200.0),
        min_rows: min_rows as f64,
        max_output: if is_regression { f64::INFINITY } else { 4.0 },
    };
    let phase = if problem.holds_out_newest() { "selecting" } else { "boosting" };
    let schedule = Schedule::new(problem, phase, MOST_ROUNDS, PATIENCE, TOLERANCE);
    let by_fold = Parallelism(folds.len() > 1);
    let mut boosters = by_fold
        .map(&folds, |fold| CyclicBooster::new(problem, &terms, fold, rules, rate, Parallelism(!by_fold.0)));
    let run = stopping::run(job, problem, &mut boosters, schedule, by_fold).await;
    let mut held_out = HeldOut::default();
    folds
        .iter()
        .zip(&boosters)
        .for_each(|(fold, own)| held_out.add(&fold.held_rows, &own.kept_held_out, 1.0));
    let mut shapes: Vec<Shapes> = boosters.into_iter().map(|booster| booster.kept).collect();
    if problem.holds_out_newest() && !job.finishing_early() {
        let all_rows = Fold::whole(problem);
        let mut boosters = [CyclicBooster::new(problem, &terms, &all_rows, rules, rate, Parallelism(true))];
        let schedule = Schedule { rounds: run.kept_round, patience: None, phase: "boosting", ..schedule };
        if !stopping::run(job, problem, &mut boosters, schedule, Parallelism(false)).await.finished_early {
            shapes = boosters.map(|booster| booster.kept).into();
        }
    }
    let options =
        schedule.reported(problem, &run, Options { learning_rate: Some(rate), ..Options::default() });
    Ok(Trained {
        held_out,
        ensemble: centred_mean(problem, &terms, &shapes),
        options,
        history: run.history,
        best_iteration: problem.stops().then_some(run.kept_round),
        finished_early: run.finished_early || (problem.holds_out_newest() && job.finishing_early()),
    })
}

/// The mean of the folds' shapes. Each is moved to average 0 over the rows, and the intercept takes the rest.
fn centred_mean(problem: &Problem, terms: &[usize], folds: &[Shapes]) -> Ensemble {
    let (data, weight) = (&problem.data, problem.data.labels.total_weight());
    let mean = |value: &dyn Fn(&Shapes) -> f64| folds.iter().map(value).sum::<f64>() / folds.len() as f64;
    let outputs = 0..problem.objective.loss.outputs();
    let mut ensemble =
        problem.empty_ensemble(outputs.clone().map(|output| mean(&|fold| fold.intercepts[output])).collect());
    for (term, &feature) in terms.iter().enumerate() {
        let (mut covers, skipped) =
            (vec![0.0; data.features[feature].bins as usize], FeatureBins::skipped_bin(problem, feature));
        FeatureBins::of(data, feature, skipped).each(|row, bin| covers[bin] += data.labels.weight(row));
        if let Some(bin) = skipped {
            covers[bin as usize] = (weight - covers.iter().sum::<f64>()).max(0.0);
        }
        for output in outputs.clone() {
            let leaf = |(bin, &cover): (usize, &f64)| Leaf {
                value: mean(&|fold| fold.effects[output][term][bin]),
                cover,
            };
            let mut bins: Vec<Leaf> = covers.iter().enumerate().map(leaf).collect();
            let centre = bins.iter().map(|bin| bin.value * bin.cover).sum::<f64>() / weight;
            // A level that no row has, such as an unseen one, has the average effect.
            let is_category = data.cuts[feature].kind == Kind::Category;
            for bin in &mut bins {
                bin.value = if is_category && bin.cover == 0.0 { 0.0 } else { bin.value - centre };
            }
            ensemble.base[output] += centre;
            ensemble.trees.push(shape::as_tree(output, feature, &data.cuts[feature], &bins));
        }
    }
    ensemble
}
