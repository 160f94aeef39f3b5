//! Settings chosen from the shape of the data. docs/learners.md gives the reasons.

use super::booster::Recipe;
use super::loss::Loss;
use super::problem::Problem;
use super::settings::TreeSettings;

/// Plain trees: every row, feature and threshold is looked at.
fn plain_tree(problem: &Problem) -> TreeSettings {
    let objective = &problem.objective;
    TreeSettings {
        leaves: 31,
        max_depth: None,
        min_leaf_rows: (problem.data.rows() / 20).clamp(1, 20),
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
        level_smoothing: 10.0,
        level_discount: 0.0,
        monotone: problem.monotone.clone(),
    }
}

/// For a number of rounds that the user chose.
pub fn plain_recipe(problem: &Problem) -> Recipe {
    Recipe {
        tree: plain_tree(problem).overridden(&problem.given),
        learning_rate: problem.given.learning_rate.unwrap_or(0.1),
    }
}

/// How the trees are shaped when rounds are chosen on held-out rows. No one style suits every table.
#[derive(Clone, Copy)]
pub enum Style {
    /// For interactions and fine detail.
    Deep,
    /// For noisy tables whose effects mostly add up.
    Shallow,
    /// For smooth effects: with few thresholds to pick from, splits cannot chase the noise.
    Random,
}

pub fn recipe(problem: &Problem, style: Style) -> Recipe {
    let rows = problem.data.rows();
    // Each of many classes has small hessians, which the usual penalty would swamp.
    let has_many_classes = problem.objective.loss.outputs() > 1;
    let common = TreeSettings {
        min_leaf_rows: (rows / 40).clamp(1, 10),
        l2: problem.objective.units.hessian * if has_many_classes { 0.05 } else { 2.0 },
        split_feature_fraction: 0.5,
        min_level_rows: (rows / 200).clamp(1, 5),
        level_smoothing: 30.0,
        level_discount: 0.5,
        ..plain_tree(problem)
    };
    let (tree, learning_rate) = match style {
        Style::Deep => {
            let leaves = (rows / 2000).clamp(31, 127);
            let row_fraction = if rows <= 20_000 { 0.8 } else { 1.0 };
            (TreeSettings { leaves, row_fraction, thresholds_tried: 64, split_noise: 0.3, ..common }, 0.1)
        }
        Style::Shallow => {
            (TreeSettings { leaves: 5, thresholds_tried: 16, split_feature_fraction: 0.3, ..common }, 0.15)
        }
        Style::Random => (
            TreeSettings {
                thresholds_tried: 3,
                min_level_rows: common.min_level_rows.min(2),
                split_feature_fraction: 0.4,
                ..common
            },
            0.1,
        ),
    };
    // A small table is cheap enough for smaller steps, which gain the most there.
    let pace = (rows as f64 / 4000.0).sqrt().clamp(0.6, 1.0) * if has_many_classes { 1.5 } else { 1.0 };
    Recipe {
        tree: tree.overridden(&problem.given),
        learning_rate: problem.given.learning_rate.unwrap_or(learning_rate * pace),
    }
}

pub fn forest_tree(problem: &Problem) -> TreeSettings {
    let (rows, given) = (problem.data.rows(), &problem.given);
    let features = problem.data.features.iter().filter(|feature| feature.varies()).count().max(1) as f64;
    let (fraction, min_leaf_rows) = match problem.objective.loss {
        Loss::Log(_) => ((1.5 / features.sqrt()).min(0.6), 2 + rows / 10_000),
        _ => (0.5, 1 + rows / 20_000),
    };
    let defaults = TreeSettings {
        leaves: 4096,
        min_leaf_rows: min_leaf_rows.min(rows / 20),
        max_leaf_output: None,
        row_fraction: 0.7,
        min_level_rows: (rows / 100).clamp(1, 3),
        ..plain_tree(problem)
    };
    TreeSettings {
        feature_fraction: 1.0,
        split_feature_fraction: given.feature_fraction.unwrap_or(fraction),
        ..defaults.overridden(given)
    }
}
