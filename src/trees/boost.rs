//! Boosted trees from start to end: for the rounds that the user gave, or for those that held-out rows choose.

use super::booster::{Booster, Recipe, Shared};
use super::defaults::{self, knob};
use super::fitter::{Fitter, Fitters};
use super::folds::{self, Fold};
use super::histogram::Sources;
use super::problem::{Problem, Trained};
use super::settings::Options;
use super::stopping::{self, LEAST_TO_HOLD_OUT, Run, Schedule};
use crate::dataset::MEMORY_ADVICE;
use crate::error::Result;
use crate::exec::{self, Job, Spread, memory};
use crate::model::trees::Ensemble;
use crate::rng::mix;

/// Up to this many rows, whole trees go to the threads, which needs no barrier inside a tree.
const WHOLE_TREE_ROWS: usize = 100_000;
const FALLBACK_ROUNDS: usize = 100;
const MOST_ROUNDS: usize = 3000;

struct Attempt {
    recipe: Recipe,
    run: Run,
    /// One for each fold.
    models: Vec<Ensemble>,
}

async fn attempt(
    job: &Job,
    problem: &Problem,
    folds: &[Fold],
    recipe: Recipe,
    schedule: Schedule,
) -> Result<Attempt> {
    job.enter("indexing");
    let (rows, outputs) = (problem.data.rows(), problem.objective.loss.outputs());
    let is_small = rows <= WHOLE_TREE_ROWS;
    let by_fold = Spread(is_small && folds.len() > 1 && outputs <= folds.len());
    let by_class = Spread(is_small && outputs > 1 && !by_fold.0);
    let per_row = outputs as f64 * if problem.given.dropout.is_some() { 24.0 } else { 16.0 } + 8.0;
    let per_fold = Sources::bytes(&problem.data) + per_row * rows as f64;
    memory::check_room(per_fold * folds.len() as f64, "Training", MEMORY_ADVICE)?;
    let mut sources = Vec::new();
    for fold in folds {
        sources
            .push(Sources::new(&fold.train, |feature| problem.may_split(feature, recipe.tree.min_leaf_rows)));
        job.checkpoint().await;
    }
    let at_once = if by_fold.0 || by_class.0 { exec::threads().min(folds.len().max(outputs)) } else { 1 };
    let buffers = at_once as f64 * Fitter::bytes(&sources[0], rows, recipe.tree.leaves);
    memory::check_room(buffers + per_row * (rows * folds.len()) as f64, "Training", MEMORY_ADVICE)?;

    let fitters = Fitters::new(Spread(!by_fold.0 && !by_class.0));
    let shared = Shared { problem, recipe: &recipe, fitters: &fitters, spread: Spread(!by_fold.0), by_class };
    let earlier_trees = problem.previous.as_ref().map_or(0, |previous| previous.trees.len());
    let seed = |fold: usize| problem.seed ^ mix((earlier_trees as u64) << 32 | fold as u64);
    let mut boosters =
        by_fold.map(0..folds.len(), |fold| Booster::new(shared, &folds[fold], &sources[fold], seed(fold)));
    let run = stopping::run(job, problem, &mut boosters, schedule, by_fold).await;
    let models = boosters.into_iter().map(Booster::into_ensemble).collect();
    Ok(Attempt { recipe, run, models })
}

/// The mean of `models`, after the trees that they were all continued from.
fn mean_of(problem: &Problem, models: Vec<Ensemble>) -> Ensemble {
    let share = 1.0 / models.len() as f64;
    let mut mean = problem.previous.clone().unwrap_or_else(|| {
        let base = |output: usize| models.iter().map(|model| model.base[output] * share).sum();
        problem.empty_ensemble((0..models[0].base.len()).map(base).collect())
    });
    for mut tree in models.into_iter().flat_map(|model| model.trees) {
        tree.leaves.iter_mut().for_each(|leaf| leaf.value *= share);
        tree.splits.iter_mut().for_each(|split| split.gain *= share);
        mean.trees.push(tree);
    }
    mean
}

pub async fn train(job: &Job, problem: &Problem) -> Result<Trained> {
    let given = &problem.given;
    let has_validation = problem.validation.is_some() || problem.holdout.is_some();
    let can_hold_out = has_validation || folds::unit_count(&problem.data) >= LEAST_TO_HOLD_OUT;
    let stops = can_hold_out && (given.rounds.is_none() || given.early_stopping.is_some());
    let recipe = match given.rounds {
        None if stops => defaults::recipes(problem).remove(0),
        _ => defaults::plain_recipe(problem),
    };
    let schedule = Schedule {
        rounds: given.rounds.unwrap_or(if stops { MOST_ROUNDS } else { FALLBACK_ROUNDS }),
        patience: stops.then(|| {
            given.early_stopping.unwrap_or((2.5 / recipe.learning_rate).clamp(10.0, 500.0) as usize)
        }),
        tolerance: if given.early_stopping.is_some() { 0.0 } else { knob("TOL", 5e-4) },
        phase: if stops && !has_validation { "selecting" } else { "boosting" },
    };
    job.enter("indexing");
    let count = knob("FOLDS", 4.0) as usize;
    let folds = if stops && !has_validation {
        folds::cross(problem, count, count)?
    } else {
        vec![folds::as_asked(problem)?]
    };
    let Attempt { recipe, run, models } = attempt(job, problem, &folds, recipe, schedule).await?;
    let options = Options {
        rounds: Some(given.rounds.unwrap_or(run.kept_round)),
        learning_rate: Some(recipe.learning_rate),
        early_stopping: schedule.patience,
        metric: Some(problem.metric_name()),
        dropout: Some(given.dropout.unwrap_or(0.0)),
        query_sampling: given.query_sampling,
        ..recipe.tree.reported()
    };
    Ok(Trained {
        ensemble: mean_of(problem, models),
        options,
        history: run.history,
        best_iteration: stops.then_some(run.kept_round),
        finished_early: run.finished_early,
    })
}
