//! A trend for each series of a table with times. Trees cannot carry a trend past their last split, so the learner
//! fits what the trend leaves, and the trend joins the model as one more tree, of steps in time.
//!
//! `series` finds the columns that tell series apart. `adjust` takes the seasons and other features out of each,
//! `level` smooths and extends what is left, and `steps` turns that into the tree.

mod adjust;
mod level;
mod ridge;
mod series;
mod steps;

use crate::dataset::{Dataset, Labels};
use crate::exec;
use crate::model::trees::{Link, Tree};
use crate::support::math::ln;
use crate::trees::loss::Objective;
use crate::trees::precision::{self, Precision};
use crate::trees::problem::Problem;
use adjust::Adjustment;
use level::History;
use steps::Steps;

/// A series with fewer times than this follows the whole table's trend.
const LEAST_TIMES: usize = 6;
/// About how many leaves the tree may have, unless the series are so many that each would get too few steps.
const MOST_LEAVES: usize = 16_000;
/// What a leaf and its split take in a file, about.
const LEAF_BYTES: f64 = 12.0;
/// Under a log link, a level counts as at least this share of the mean.
const LEAST_SHARE: f64 = 0.02;

/// What all folds' trends have in common.
#[derive(Clone)]
pub struct TrendPlan {
    /// The least rounds times learning rate of a boosted model that is refitted on top of the trend.
    pub least_length: f64,
    time_feature: usize,
    /// The features whose values name a row's series.
    keys: Vec<usize>,
    objective: Objective,
    leaves: usize,
}

impl TrendPlan {
    /// Without `by_series`, all rows share one trend. The tree aims at a quarter of `maxBytes`.
    pub fn new(problem: &Problem, time_feature: usize, by_series: bool) -> Self {
        let Problem { data, monotone, objective, given, .. } = problem;
        let max_bytes = given.max_bytes.filter(|_| problem.stops());
        let leaves =
            max_bytes.map_or(MOST_LEAVES, |bytes| MOST_LEAVES.min((bytes / 4.0 / LEAF_BYTES) as usize));
        let keys = if by_series { series::keys(data, time_feature, monotone) } else { Vec::new() };
        Self { least_length: 0.0, time_feature, keys, objective: *objective, leaves }
    }

    /// Stops telling series apart by their last key, if they have one.
    pub fn merge_series(&mut self) -> bool {
        self.keys.pop().is_some()
    }

    /// The trend of `train` as a tree. It records the tree's values in `train` and `held`.
    pub fn fit(&self, train: &mut Dataset, held: Option<&mut Dataset>) -> Tree {
        let mut tree = self.tree(train);
        // A learner starts from the best constant for the target. This shift makes that the best for what is left.
        let Labels { target, weights, .. } = &train.labels;
        let left =
            target.iter().zip(self.values(&tree, train)).map(|(target, trend)| target - trend).collect();
        let start = match self.objective.loss.link() {
            Link::Exp => 0.0,
            _ => self.objective.base(&Labels { target: left, weights: weights.clone(), groups: None })[0],
        };
        let shift = start - self.objective.base(&train.labels)[0];
        tree.map_values(|value| value + shift);
        precision::round(&mut tree, Precision::of_mean(8));
        std::iter::once(train).chain(held).for_each(|data| data.trend = Some(self.values(&tree, data)));
        tree
    }

    fn tree(&self, data: &Dataset) -> Tree {
        let adjustment = Adjustment::new(data, self.time_feature, &self.keys);
        // The last set has all rows. Its trend serves the series that are new or short.
        let mut sets = series::rows_by_series(data, &self.keys);
        sets.push((Vec::new(), (0..data.rows() as u32).collect()));
        let histories = exec::map(&sets, |(_, rows)| History::new(data, rows, adjustment.adjusted(rows)));
        let (pooled, own) = (&histories[sets.len() - 1], &histories[..sets.len() - 1]);
        let blend = level::choose(if own.is_empty() { &histories } else { own });

        let labels = &data.labels;
        let is_count = self.objective.loss.link() == Link::Exp;
        let floor = match labels.target.iter().all(|&target| target >= 0.0) {
            true if is_count => (LEAST_SHARE * labels.mean_target()).max(f64::MIN_POSITIVE),
            true => 0.0,
            false => f64::NEG_INFINITY,
        };
        let margin = |level: f64| if is_count { ln(level.max(floor)) } else { level.max(floor) };
        let count = self.leaves / (2 * sets.len());
        let steps_of = |history: &History| {
            Steps::new(
                if history.points.len() < LEAST_TIMES { pooled } else { history },
                &blend,
                count,
                &margin,
            )
        };
        let all: Vec<(&[u16], Steps)> =
            sets.iter().zip(&histories).map(|(set, own)| (&set.0[..], steps_of(own))).collect();
        steps::as_tree(data, self.time_feature, &self.keys, &all)
    }

    /// The tree's value for each row. Its steps are finer than the bins, so it takes the exact times.
    fn values(&self, tree: &Tree, data: &Dataset) -> Vec<f64> {
        let bins: Vec<Vec<u16>> = self.keys.iter().map(|&key| data.bins_of(key)).collect();
        let mut features = vec![0.0; data.features.len()];
        let value = |(row, &time): (usize, &f64)| {
            features[self.time_feature] = time;
            for (&key, bins) in self.keys.iter().zip(&bins) {
                features[key] = data.cuts[key].value_in(bins[row].into());
            }
            tree.leaves[tree.leaf_of(&features)].value
        };
        data.structure.times().iter().enumerate().map(value).collect()
    }
}
