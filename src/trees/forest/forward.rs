//! How a forest errs on later rows. Out-of-bag rows cannot show that: they lie between rows that the trees have seen,
//! and the trend was fitted to them.

use super::Forest;
use crate::exec::{Job, Parallelism};
use crate::support::error::Result;
use crate::trees::grow::Fitters;
use crate::trees::held_out::HeldOut;
use crate::trees::margins::MarginTracker;
use crate::trees::problem::Problem;
use crate::trees::validate::folds::{self, Fold};

/// A mean of this many trees errs nearly as a whole forest does.
const TREES: usize = 12;

/// What a small regression forest on each forward fold predicts.
pub async fn held_out(job: &Job, problem: &Problem, by_tree: Parallelism) -> Result<HeldOut> {
    let mut held_out = HeldOut::default();
    for Fold { train, validation, held_rows } in folds::for_problem(problem)? {
        let Some(later) = validation else { continue };
        let earlier = Problem { data: train, ..problem.clone() };
        let (forest, fitters) = (Forest::new(&earlier)?, Fitters::new(Parallelism(!by_tree.0)));
        let mut trees =
            by_tree.map(0..TREES, |round| fitters.lend(|fitter| forest.grow(fitter, round, 0).tree));
        trees.iter_mut().for_each(|tree| tree.map_values(|value| value / TREES as f64));
        let mut tracker = MarginTracker::new(problem, &later, &forest.means, Parallelism(true));
        tracker.add_trees(&trees, Parallelism(true));
        held_out.add(&held_rows, &tracker.margins, 1.0);
        job.checkpoint().await;
    }
    Ok(held_out)
}
