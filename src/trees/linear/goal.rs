//! What the linear model is to predict.

use crate::dataset::Labels;
use crate::exec::Parallelism;
use crate::trees::loss::{Loss, Objective};
use crate::trees::margins::MarginTracker;
use crate::trees::problem::Problem;
use crate::trees::text_start::Margins;

/// The loss, the labels, and the margins that the model adds to. In ranking, it predicts how far a row's grade is
/// above its query's mean.
pub fn goal(problem: &Problem) -> (Objective, Labels, Margins) {
    let mut labels = problem.data.labels.clone();
    let start = MarginTracker::new(problem, &problem.data, &problem.base(&labels), Parallelism(true)).margins;
    if problem.objective.loss != Loss::LambdaRank {
        return (problem.objective, labels, start);
    }
    for rows in labels.queries() {
        let residual = |row: &u32| problem.data.labels.target[*row as usize] - start[0][*row as usize];
        let mean = rows.iter().map(residual).sum::<f64>() / rows.len() as f64;
        rows.iter().for_each(|row| labels.target[*row as usize] = residual(row) - mean);
    }
    let zeros = vec![vec![0.0; labels.target.len()]];
    (Objective::new(Loss::Squared, &labels), labels, zeros)
}
