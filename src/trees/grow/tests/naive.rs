//! The gain of a split, worked out from its rows in real numbers, with no histograms.

use crate::trees::grow::settings::TreeSettings;

/// A row's gradient and hessian.
pub type Derivatives = [f64; 2];

/// The least and the greatest output that a leaf may have.
pub type Limits = [f64; 2];
pub const NO_LIMITS: Limits = [f64::NEG_INFINITY, f64::INFINITY];

/// Settings that forbid no split and draw nothing at random.
pub fn unconstrained() -> TreeSettings {
    TreeSettings {
        leaves: usize::MAX,
        max_depth: None,
        min_leaf_rows: 1,
        min_leaf_hessian: 0.0,
        min_gain: 0.0,
        l1: 0.0,
        l2: 0.0,
        smoothing: 0.0,
        max_leaf_output: None,
        row_fraction: 1.0,
        feature_fraction: 1.0,
        split_feature_fraction: 1.0,
        split_noise: 0.0,
        thresholds_tried: usize::MAX,
        min_level_rows: 1,
        telling_levels: Vec::new(),
        level_smoothing: 0.0,
        level_discount: 0.0,
        monotone: Vec::new(),
    }
}

fn total(rows: &[Derivatives]) -> Derivatives {
    [0, 1].map(|part| rows.iter().map(|row| row[part]).sum())
}

/// The output that minimises `loss`.
pub fn output(rows: &[Derivatives], settings: &TreeSettings, [low, high]: Limits) -> f64 {
    let [gradient, hessian] = total(rows);
    let shrunk = gradient.signum() * (gradient.abs() - settings.l1).max(0.0);
    (-shrunk / (hessian + settings.l2)).clamp(low, high)
}

/// The penalised second-order loss of a leaf at its best output.
fn loss(rows: &[Derivatives], settings: &TreeSettings, limits: Limits) -> f64 {
    let value = output(rows, settings, limits);
    let of_row = |[gradient, hessian]: &Derivatives| gradient * value + hessian * value * value / 2.0;
    rows.iter().map(of_row).sum::<f64>() + settings.l1 * value.abs() + settings.l2 * value * value / 2.0
}

/// Twice the loss that a split saves, or `None` if the settings forbid it.
pub fn gain(
    [left, right]: [&[Derivatives]; 2],
    settings: &TreeSettings,
    direction: i8,
    limits: Limits,
) -> Option<f64> {
    let is_large_enough = |rows: &[Derivatives]| {
        rows.len() >= settings.min_leaf_rows && total(rows)[1] >= settings.min_leaf_hessian
    };
    if !is_large_enough(left) || !is_large_enough(right) {
        return None;
    }
    let rise = output(right, settings, limits) - output(left, settings, limits);
    let [whole, left, right] =
        [&[left, right].concat(), left, right].map(|rows| loss(rows, settings, limits));
    let gain = 2.0 * (whole - left - right);
    (f64::from(direction) * rise >= 0.0 && gain > settings.min_gain.max(1e-9)).then_some(gain)
}

pub fn is_close(found: f64, expected: f64) -> bool {
    (found - expected).abs() <= 1e-6 * expected.abs().max(1.0)
}
