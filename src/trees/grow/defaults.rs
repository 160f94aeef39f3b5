//! The tree settings that each learner starts from. docs/learners.md gives the reasons.

use super::levels::telling_levels;
use super::settings::TreeSettings;
use crate::trees::loss::Loss;
use crate::trees::problem::Problem;

/// A leaf need not have more rows than the rarer of two classes, or that class could never have one to itself.
fn min_leaf_rows(problem: &Problem) -> usize {
    let (rows, target) = (problem.data.rows(), &problem.data.labels.target);
    let usual = (rows / 20).clamp(1, 20);
    if problem.objective.loss != Loss::Log(2) {
        return usual;
    }
    let second = target.iter().filter(|&&class| class == 1.0).count();
    usual.min(second.min(rows - second).max(5))
}

/// Plain trees: every row, feature and threshold is looked at.
pub fn plain_tree(problem: &Problem) -> TreeSettings {
    let objective = &problem.objective;
    TreeSettings {
        leaves: 31,
        max_depth: None,
        min_leaf_rows: min_leaf_rows(problem),
        min_leaf_hessian: 1e-3 * objective.units.hessian,
        min_gain: 0.0,
        l1: 0.0,
        l2: 0.0,
        smoothing: 0.0,
        // A Newton step from a flat part of the loss would otherwise have no bound.
        max_leaf_output: match objective.loss {
            Loss::Log(_) | Loss::LambdaRank => Some(10.0),
            Loss::Poisson | Loss::Tweedie(_) => Some(1.5),
            _ => None,
        },
        row_fraction: 1.0,
        feature_fraction: 1.0,
        split_feature_fraction: 1.0,
        split_noise: 0.0,
        thresholds_tried: usize::MAX,
        min_level_rows: (problem.data.rows() / 100).clamp(1, 10),
        telling_levels: telling_levels(problem),
        level_smoothing: 10.0,
        level_discount: 0.0,
        monotone: problem.monotone.clone(),
    }
}
