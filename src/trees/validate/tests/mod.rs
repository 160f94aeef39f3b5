//! Tests of the folds and of early stopping.

mod folds;
mod stopping;

use crate::dataset::{Kind, Labels, Storage};
use crate::testing::binned;
use crate::trees::loss::{Loss, Objective};
use crate::trees::options::Options;
use crate::trees::problem::Problem;
use std::sync::Arc;

/// A problem with these labels, one feature and no options.
fn problem(loss: Loss, labels: Labels) -> Problem {
    let values: Vec<f64> = (0..labels.target.len()).map(|row| (row % 5) as f64).collect();
    Problem {
        objective: Objective::new(loss, &labels),
        data: Arc::new(binned(&values, &[(Kind::Number, 0)], labels, Storage::Auto, false)),
        validation: None,
        holdout: None,
        metric: None,
        given: Options::default(),
        monotone: Vec::new(),
        text: Default::default(),
        warm_start: None,
        trend: None,
        seed: 1,
    }
}
