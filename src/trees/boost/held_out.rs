//! Gathers the trials' margins on the rows that each fold held out.

use super::trial::{PreparedFold, Trial};
use crate::exec::Parallelism;
use crate::trees::held_out::HeldOut;
use crate::trees::margins::MarginTracker;
use crate::trees::problem::Problem;

/// For the mean of `members`.
pub fn of_mean(folds: &[PreparedFold], members: &[&Trial]) -> HeldOut {
    let mut held_out = HeldOut::default();
    for trial in members {
        for (prepared, result) in folds.iter().zip(&trial.results) {
            held_out.add(&prepared.fold.held_rows, &result.held_out, 1.0 / members.len() as f64);
        }
    }
    held_out
}

/// For a trial whose models may have been cut short since their margins were kept.
pub fn of_trimmed(problem: &Problem, folds: &[PreparedFold], trial: &Trial) -> HeldOut {
    let mut held_out = HeldOut::default();
    for (prepared, result) in folds.iter().zip(&trial.results) {
        let Some(data) = &prepared.fold.validation else { continue };
        let mut tracker = MarginTracker::new(problem, data, &result.model.base, Parallelism(true));
        for model in prepared.start(&trial.settings).into_iter().chain([&result.model]) {
            tracker.add_trees(&model.trees, Parallelism(true));
        }
        held_out.add(&prepared.fold.held_rows, &tracker.margins, 1.0);
    }
    held_out
}

/// For a continued model to which nothing was added.
pub fn of_warm_start(problem: &Problem, base: &[f64], folds: &[PreparedFold]) -> HeldOut {
    let mut held_out = HeldOut::default();
    for PreparedFold { fold, .. } in folds {
        let Some(data) = &fold.validation else { continue };
        let tracker = MarginTracker::new(problem, data, base, Parallelism(true));
        held_out.add(&fold.held_rows, &tracker.margins, 1.0);
    }
    held_out
}
