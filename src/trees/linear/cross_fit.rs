//! Which rows each linear model learns from, and which model scores each row.

use crate::support::error::Result;
use crate::trees::loss::Loss;
use crate::trees::problem::Problem;
use crate::trees::validate::folds;
use crate::trees::validate::splitter::{RowSplit, Splitter};

/// With more rows, a fold fewer loses nothing.
const SMALL_TABLE: usize = 10_000;
const FORWARD_FOLDS: usize = 3;

pub struct CrossFit {
    /// Whether each row is for training, and not in the user's holdout.
    pub training: Vec<bool>,
    /// For each model, whether it learns from each row.
    pub sets: Vec<Vec<bool>>,
    /// For each row, the model that scores it. That has not seen it, unless it cannot be held out.
    pub scorer: Vec<u8>,
    /// The rows on which settings are compared, in order.
    pub judged: Vec<u32>,
}

impl CrossFit {
    pub fn new(problem: &Problem) -> Result<Self> {
        let (data, rows) = (folds::as_asked(problem)?.train, problem.data.rows());
        let as_set = |own_rows: &mut dyn Iterator<Item = u32>| {
            let mut set = vec![false; rows];
            own_rows.for_each(|row| set[data.texts.rows[row as usize] as usize] = true);
            set
        };
        let splitter = Splitter::new(&data, matches!(problem.objective.loss, Loss::Log(_)), problem.seed);
        let count = if rows <= SMALL_TABLE { 4 } else { 3 };
        // With times, only forward folds are judged. The random ones then score the early rows that those leave.
        let forward = splitter.forward_folds(FORWARD_FOLDS, 0.5);
        let mut random = splitter.random_folds(count, count, true);
        if random.is_empty() {
            random = splitter.by_row().random_folds(count, count, true);
        }
        let judged_splits = if forward.is_empty() { &random } else { &forward };
        let is_judged = as_set(&mut judged_splits.iter().flat_map(|split| split.held.iter().copied()));
        let training = as_set(&mut (0..data.rows() as u32));
        let (mut sets, mut scorer) = (Vec::new(), vec![0; rows]);
        for RowSplit { train, held } in random.iter().chain(&forward) {
            held.iter().for_each(|&row| scorer[data.texts.rows[row as usize] as usize] = sets.len() as u8);
            sets.push(as_set(&mut train.iter().copied()));
        }
        if sets.is_empty() {
            sets.push(training.clone());
        }
        let judged = (0..rows as u32).filter(|&row| is_judged[row as usize]).collect();
        Ok(Self { training, sets, scorer, judged })
    }

    /// How many times as many rows there are for training as in a mean set.
    pub fn growth(&self) -> f32 {
        let count = |set: &Vec<bool>| set.iter().filter(|&&is_in| is_in).count() as f32;
        count(&self.training) * self.sets.len() as f32 / self.sets.iter().map(count).sum::<f32>()
    }
}
