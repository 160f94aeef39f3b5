//! Settings chosen from the shape of the data. docs/learners.md gives the reasons.

use super::booster::Recipe;
use super::loss::Loss;
use super::problem::Problem;
use super::settings::TreeSettings;

pub fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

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
        min_level_rows: (problem.data.rows() / 100).clamp(1, knob("LROWS", 10.0) as usize),
        level_smoothing: knob("LSMOOTH", 10.0),
        level_discount: knob("LDISC", 0.0),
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

/// For rounds that are chosen on held-out rows.
pub fn recipes(problem: &Problem) -> Vec<Recipe> {
    let rows = problem.data.rows();
    let tree = TreeSettings {
        leaves: knob("LEAVES", 31.0) as usize,
        max_depth: Some(knob("DEPTH", 99.0) as usize),
        min_leaf_rows: (rows / 20).clamp(1, knob("MINROWS", 5.0) as usize),
        l2: knob("L2", 1.0) * problem.objective.units.hessian,
        row_fraction: knob("ROWF", 0.7),
        feature_fraction: knob("TREEF", 1.0),
        split_feature_fraction: knob("SPLITF", 0.5),
        split_noise: knob("NOISE", 0.0),
        thresholds_tried: knob("TRIED", 1000.0) as usize,
        smoothing: knob("SMOOTH", 0.0),
        ..plain_tree(problem)
    };
    vec![Recipe {
        tree: tree.overridden(&problem.given),
        learning_rate: problem.given.learning_rate.unwrap_or(knob("LR", 0.08)),
    }]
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
        ..plain_tree(problem)
    };
    TreeSettings {
        feature_fraction: 1.0,
        split_feature_fraction: given.feature_fraction.unwrap_or(fraction),
        ..defaults.overridden(given)
    }
}
