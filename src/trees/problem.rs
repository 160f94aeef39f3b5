//! What every learner is given, and what it gives back.

use super::held_out::HeldOut;
use super::loss::Objective;
use super::metrics::Metric;
use super::options::Options;
use super::text_start::TextStart;
use super::trend::TrendPlan;
use crate::dataset::{Dataset, Kind, Labels};
use crate::model::trees::Ensemble;
use std::sync::Arc;

/// With fewer rows or queries than this, scores on held-out ones would be noise.
const LEAST_TO_HOLD_OUT: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Learner {
    Boosted,
    Forest,
    Gam,
}

/// Rows to hold out for validation.
#[derive(Clone, Copy, serde::Deserialize)]
pub struct Holdout {
    pub fraction: f64,
    /// Whether to take the last rows (or queries), and not a random sample.
    pub last: bool,
}

#[derive(Clone)]
pub struct Problem {
    pub data: Arc<Dataset>,
    pub validation: Option<Arc<Dataset>>,
    pub holdout: Option<Holdout>,
    pub objective: Objective,
    /// The metric for the history and for early stopping. `None` means the loss's own.
    pub metric: Option<Metric>,
    /// The options as the user gave them, with no defaults filled in.
    pub given: Options,
    /// Empty, or 1, 0 or -1 for each feature.
    pub monotone: Vec<i8>,
    pub text: TextStart,
    /// A model to add trees to.
    pub warm_start: Option<Ensemble>,
    /// How each fold fits the trend that the model is added to, if there is one.
    pub trend: Option<TrendPlan>,
    pub seed: u64,
}

#[derive(Clone, Default)]
pub struct History {
    pub names: Vec<String>,
    pub iterations: Vec<u32>,
    /// Row-major: a value for each iteration and name.
    pub values: Vec<f64>,
}

pub struct Trained {
    pub ensemble: Ensemble,
    pub options: Options,
    pub history: History,
    pub best_iteration: Option<usize>,
    pub finished_early: bool,
    pub held_out: HeldOut,
}

impl Problem {
    fn has_validation(&self) -> bool {
        self.validation.is_some() || self.holdout.is_some()
    }

    /// Whether held-out rows decide when to stop.
    pub fn stops(&self) -> bool {
        let units = if self.data.labels.groups.is_some() {
            self.data.labels.queries().len()
        } else {
            self.data.rows()
        };
        let is_wanted = self.given.rounds.is_none() || self.given.early_stopping.is_some();
        is_wanted && (self.has_validation() || units >= LEAST_TO_HOLD_OUT)
    }

    /// Whether stopping needs held-out rows and the user named none, so that folds must be made.
    pub fn chooses_folds(&self) -> bool {
        self.stops() && !self.has_validation()
    }

    /// Whether the newest rows are held out. The model must then be fitted again, to learn from them too.
    pub fn holds_out_newest(&self) -> bool {
        self.data.structure.times.is_some() && (self.chooses_folds() || self.holdout.is_some())
    }

    /// Whether there are so many classes that the time and the size of a model must be watched.
    pub fn has_many_classes(&self) -> bool {
        self.objective.loss.outputs() > 32
    }

    /// A score of the metric, negated if higher is better.
    pub fn cost_of(&self, score: f64) -> f64 {
        if self.metric.is_some_and(Metric::higher_is_better) { -score } else { score }
    }

    /// The margins before any tree, for a model of `labels`.
    pub fn base(&self, labels: &Labels) -> Vec<f64> {
        self.warm_start.as_ref().map_or_else(|| self.objective.base(labels), |model| model.base.clone())
    }

    pub fn metric_name(&self) -> String {
        self.metric.map_or(self.objective.loss.metric_name().into(), Metric::name)
    }

    /// Whether a split on `feature` could leave `min_leaf_rows` on each side, and is allowed.
    pub fn may_split(&self, feature: usize, min_leaf_rows: usize) -> bool {
        let cuts = &self.data.cuts;
        // The calendar parts are cyclic, so a split on them would break the date's monotone
        // constraint.
        let date =
            (0..=feature).rev().find(|&earlier| cuts[earlier].kind != Kind::Calendar).unwrap_or(feature);
        let is_cyclic = date != feature && self.monotone.get(date).is_some_and(|&direction| direction != 0);
        let is_key = self.data.structure.key.as_ref().is_some_and(|key| key.feature == feature);
        self.data.features[feature].off_default as usize >= min_leaf_rows.max(1) && !is_cyclic && !is_key
    }

    pub fn empty_ensemble(&self, base: Vec<f64>) -> Ensemble {
        Ensemble {
            features: self.data.features.len(),
            link: self.objective.loss.link(),
            base,
            trees: Vec::new(),
        }
    }
}
