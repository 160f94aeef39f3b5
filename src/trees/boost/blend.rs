//! Chooses the members of the final model from the trials.

use super::trial::{PreparedFold, Trial};
use crate::exec::{self, Parallelism};
use crate::trees::margins::MarginTracker;
use crate::trees::problem::Problem;

/// The held-out cost of the mean of the `members`' margins. Each member is an
/// index of `trials`.
fn cost(problem: &Problem, folds: &[PreparedFold], trials: &[Trial], members: &[usize]) -> f64 {
    let of_fold = |(index, prepared): (usize, &PreparedFold)| {
        let Some(data) = &prepared.fold.validation else { return 0.0 };
        let zeros = vec![0.0; problem.objective.loss.outputs()];
        let mut tracker = MarginTracker::at_base(problem, data, &zeros);
        for &member in members {
            let held_out = trials[member].results[index].held_out.iter().flatten();
            let sums = tracker.margins.iter_mut().flatten();
            sums.zip(held_out).for_each(|(sum, margin)| *sum += margin / members.len() as f64);
        }
        tracker.weight * tracker.score(problem, &problem.objective, Parallelism(false))
    };
    problem.cost_of(exec::map(folds.iter().enumerate(), of_fold).into_iter().sum())
}

/// Picks `count` trials, with replacement, each time the one that helps the mean of those before it most
/// (Caruana et al. 2004, "Ensemble selection from libraries of models"). So a style that is worse alone is
/// still picked if its errors differ.
pub fn choose(problem: &Problem, folds: &[PreparedFold], trials: &[Trial], count: usize) -> Vec<usize> {
    if trials.len() == 1 {
        return vec![0; count];
    }
    let mut members = Vec::new();
    for _ in 0..count {
        let with = |trial: usize| (cost(problem, folds, trials, &[&members[..], &[trial]].concat()), trial);
        let best = (0..trials.len()).map(with).min_by(|a, b| a.0.total_cmp(&b.0));
        members.extend(best.map(|(_, trial)| trial));
    }
    members
}
