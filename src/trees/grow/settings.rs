//! The settings of one tree, with every default filled in.

use crate::model::trees::{Rule, Split};
use crate::trees::options::Options;

#[derive(Clone, Debug)]
pub struct TreeSettings {
    pub leaves: usize,
    pub max_depth: Option<usize>,
    pub min_leaf_rows: usize,
    pub min_leaf_hessian: f64,
    pub min_gain: f64,
    pub l1: f64,
    pub l2: f64,
    pub smoothing: f64,
    /// A cap on the size of a leaf's value, before the learning rate is applied.
    pub max_leaf_output: Option<f64>,
    pub row_fraction: f64,
    /// The share of the features that is drawn for each tree.
    pub feature_fraction: f64,
    /// The share of the tree's features that is drawn for each split.
    pub split_feature_fraction: f64,
    /// A feature's gain is lowered by a random share up to this before features are compared.
    pub split_noise: f64,
    /// At most this many evenly spaced thresholds of a feature are tried, from a random start.
    pub thresholds_tried: usize,
    /// In a column with many levels, one with fewer rows in the leaf always goes right.
    pub min_level_rows: usize,
    /// Features whose levels differ so much that fewer rows will do, each with that number. They ascend.
    pub telling_levels: Vec<(usize, usize)>,
    /// Before levels are ordered, each is shrunk towards the leaf's mean as if by this many average rows.
    pub level_smoothing: f64,
    /// The more levels, the better a split looks by chance; its gain is divided by `1 + this * ln(levels /
    /// 2)`.
    pub level_discount: f64,
    /// Empty, or 1, 0 or -1 for each feature.
    pub monotone: Vec<i8>,
}

impl TreeSettings {
    /// The feature's monotone constraint: 1, -1, or 0 for none.
    pub fn direction(&self, feature: usize) -> i8 {
        self.monotone.get(feature).copied().unwrap_or(0)
    }

    /// The constraint that a split puts on its two sides. One that only parts the missing values from the rest
    /// puts none.
    pub fn direction_of(&self, split: &Split) -> i8 {
        if split.rule == Rule::AtMost(f64::INFINITY) { 0 } else { self.direction(split.feature as usize) }
    }

    pub fn min_level_rows_of(&self, feature: usize) -> usize {
        let found = self.telling_levels.binary_search_by_key(&feature, |&(feature, _)| feature);
        found.map_or(self.min_level_rows, |index| self.telling_levels[index].1.min(self.min_level_rows))
    }

    /// These defaults, with whatever the user gave in their place.
    pub fn overridden(self, given: &Options) -> Self {
        Self {
            leaves: given.leaves.unwrap_or(self.leaves),
            max_depth: given.max_depth.or(self.max_depth.filter(|_| given.leaves.is_none())),
            min_leaf_rows: given.min_leaf_rows.unwrap_or(self.min_leaf_rows).max(1),
            min_level_rows: self.min_level_rows.min(given.min_leaf_rows.unwrap_or(usize::MAX)).max(1),
            min_leaf_hessian: given.min_leaf_hessian.unwrap_or(self.min_leaf_hessian),
            min_gain: given.min_gain.unwrap_or(self.min_gain),
            l1: given.l1.unwrap_or(self.l1),
            l2: given.l2.unwrap_or(self.l2),
            smoothing: given.smoothing.unwrap_or(self.smoothing),
            max_leaf_output: given.max_leaf_output.or(self.max_leaf_output),
            row_fraction: given.row_fraction.unwrap_or(self.row_fraction),
            feature_fraction: given.feature_fraction.unwrap_or(self.feature_fraction),
            split_feature_fraction: if given.feature_fraction.is_some() {
                1.0
            } else {
                self.split_feature_fraction
            },
            ..self
        }
    }

    pub fn reported(&self) -> Options {
        Options {
            leaves: Some(self.leaves),
            max_depth: self.max_depth,
            min_leaf_rows: Some(self.min_leaf_rows),
            min_leaf_hessian: Some(self.min_leaf_hessian),
            min_gain: Some(self.min_gain),
            l1: Some(self.l1),
            l2: Some(self.l2),
            row_fraction: Some(self.row_fraction),
            feature_fraction: Some(self.feature_fraction),
            smoothing: Some(self.smoothing),
            max_leaf_output: self.max_leaf_output,
            ..Options::default()
        }
    }
}
