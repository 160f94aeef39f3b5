//! Makes the training and validation sets of a problem: folds, or the holdout that the user asked for.

use super::splitter::{RowSplit, Splitter};
use crate::dataset::{Dataset, MEMORY_ADVICE};
use crate::exec::memory;
use crate::support::error::{Error, Result};
use crate::trees::loss::Loss;
use crate::trees::problem::{Holdout, Problem};
use std::sync::Arc;

/// With fewer units than this, one fold alone would be too few of them to judge by, and too many to lose.
const MANY_UNITS: usize = 100;
/// The share of the rows in each forward fold.
const FORWARD_SHARE: f64 = 0.1;

/// In folds that the user did not choose, a held-out row weighs at most the table's weight divided by this.
const HELD_OUT_WEIGHT_PARTS: f64 = 20.0;

pub struct Fold {
    pub train: Arc<Dataset>,
    pub validation: Option<Arc<Dataset>>,
    /// The problem's rows that `validation` has, ascending. Empty if it is the user's own table.
    pub held_rows: Vec<u32>,
}

impl Fold {
    /// All rows to train on, with the user's validation table if there is one.
    pub fn whole(problem: &Problem) -> Self {
        Self { train: problem.data.clone(), validation: problem.validation.clone(), held_rows: Vec::new() }
    }

    fn of(problem: &Problem, rows: RowSplit, most_weight: f64) -> Result<Self> {
        let data = &problem.data;
        memory::check_room(data.bytes() + 16.0 * data.rows() as f64, "Holding out rows", MEMORY_ADVICE)?;
        let (mut train, mut held) = (data.subset(&rows.train), data.subset(&rows.held));
        held.labels.weights.iter_mut().flatten().for_each(|weight| *weight = weight.min(most_weight));
        // The trend of all rows has seen the held-out ones, so each fold gets its own.
        if let Some(plan) = &problem.trend {
            plan.fit(&mut train, Some(&mut held));
        }
        Ok(Self { train: Arc::new(train), validation: Some(Arc::new(held)), held_rows: rows.held })
    }
}

pub fn splitter(problem: &Problem) -> Splitter<'_> {
    Splitter::new(&problem.data, matches!(problem.objective.loss, Loss::Log(_)), problem.seed)
}

/// The most that a held-out row may weigh. Without a cap, one very heavy row would be the whole validation
/// score, and would stop training by chance. The cap is a share of the capped total, so it is found by
/// iteration.
fn held_out_weight_cap(weights: &[f64]) -> f64 {
    let lower =
        |cap: f64, _| weights.iter().map(|weight| weight.min(cap)).sum::<f64>() / HELD_OUT_WEIGHT_PARTS;
    (0..16).fold(f64::INFINITY, lower)
}

/// The one fold that the user asked for: with their holdout, their validation table, or no validation at all.
pub fn as_asked(problem: &Problem) -> Result<Fold> {
    let Some(Holdout { fraction, last }) = problem.holdout else { return Ok(Fold::whole(problem)) };
    let too_few = "There are too few rows (or queries) to hold any out. Leave out the option \"validation\".";
    Fold::of(problem, splitter(problem).holdout(fraction, last).ok_or(Error::data(too_few))?, f64::INFINITY)
}

/// The rows of the folds that stopping needs. They look forward in time or else are stratified.
fn chosen_splits(problem: &Problem) -> Vec<RowSplit> {
    let splitter = splitter(problem);
    // More folds make the held-out score less noisy. A large table can spare a tenth of its rows.
    let (count, used) = match problem.data.rows() {
        0..=100_000 if problem.has_many_classes() => (5, 2),
        0..=10_000 => (4, 4),
        100_001.. if splitter.units() >= MANY_UNITS => (10, 1),
        _ => (3, 3),
    };
    let mut splits = splitter.forward_folds(used, FORWARD_SHARE * used as f64);
    if splits.is_empty() {
        splits = splitter.random_folds(count, used, true);
    }
    if splits.is_empty() {
        // All rows are in one group, or each class is. Rows held out one by one still say when to stop.
        splits = splitter.by_row().random_folds(count, used, true);
    }
    splits
}

/// For each of the held-out `rows`, how long it comes after the last row that its model learned from.
pub fn horizons(problem: &Problem, rows: &[u32]) -> Vec<f64> {
    let times = problem.data.structure.times();
    let mut origins = vec![times.iter().copied().fold(f64::MIN, f64::max); times.len()];
    let splits = match (&problem.validation, problem.holdout) {
        (Some(table), _) => {
            let later = |&row: &u32| table.structure.times().get(row as usize).map(|time| time - origins[0]);
            return rows.iter().map(|row| later(row).unwrap_or(0.0).max(0.0)).collect();
        }
        (_, Some(Holdout { fraction, last })) => Vec::from_iter(splitter(problem).holdout(fraction, last)),
        _ => chosen_splits(problem),
    };
    for RowSplit { train, held } in splits {
        let last = train.iter().map(|&row| times[row as usize]).fold(f64::MIN, f64::max);
        held.iter().for_each(|&row| origins[row as usize] = last);
    }
    rows.iter().map(|&row| (times[row as usize] - origins[row as usize]).max(0.0)).collect()
}

/// The folds to train on: those that stopping needs, or else the one `as_asked`.
pub fn for_problem(problem: &Problem) -> Result<Vec<Fold>> {
    if !problem.chooses_folds() {
        return Ok(vec![as_asked(problem)?]);
    }
    let cap = problem.data.labels.weights.as_deref().map_or(f64::INFINITY, held_out_weight_cap);
    let folds: Vec<Fold> =
        chosen_splits(problem).into_iter().map(|rows| Fold::of(problem, rows, cap)).collect::<Result<_>>()?;
    Ok(if folds.is_empty() { vec![Fold::whole(problem)] } else { folds })
}
