//! The losses, and what follows from the choice of one: its name, metric, link and number of outputs.

use crate::model::trees::Link;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A value of the option `loss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LossName {
    Squared,
    Absolute,
    Huber,
    Quantile,
    Poisson,
    Tweedie,
    Log,
    LambdaRank,
}

impl fmt::Display for LossName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A loss with its parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    Squared,
    Absolute,
    Huber,
    Quantile(f64),
    Poisson,
    Tweedie(f64),
    /// The log loss, with this many classes.
    Log(usize),
    LambdaRank,
}

impl Loss {
    pub fn name(self) -> LossName {
        match self {
            Loss::Squared => LossName::Squared,
            Loss::Absolute => LossName::Absolute,
            Loss::Huber => LossName::Huber,
            Loss::Quantile(_) => LossName::Quantile,
            Loss::Poisson => LossName::Poisson,
            Loss::Tweedie(_) => LossName::Tweedie,
            Loss::Log(_) => LossName::Log,
            Loss::LambdaRank => LossName::LambdaRank,
        }
    }

    /// The name of the loss's own metric, which is the default for the history and for stopping.
    pub fn metric_name(self) -> &'static str {
        match self {
            Loss::Squared => "rmse",
            Loss::Absolute => "mae",
            Loss::Huber => "huber",
            Loss::Quantile(_) => "quantile",
            Loss::Poisson => "poisson",
            Loss::Tweedie(_) => "tweedie",
            Loss::Log(_) => "logloss",
            Loss::LambdaRank => "ndcg@10",
        }
    }

    pub fn is_regression(self) -> bool {
        !matches!(self, Loss::Log(_) | Loss::LambdaRank)
    }

    pub fn outputs(self) -> usize {
        if let Loss::Log(classes @ 3..) = self { classes } else { 1 }
    }

    pub fn link(self) -> Link {
        match self {
            Loss::Log(3..) => Link::Softmax,
            Loss::Log(_) => Link::Logistic,
            Loss::Poisson | Loss::Tweedie(_) => Link::Exp,
            Loss::Squared | Loss::Absolute | Loss::Huber | Loss::Quantile(_) | Loss::LambdaRank => {
                Link::Identity
            }
        }
    }

    pub(super) fn tweedie_power(self) -> Option<f64> {
        match self {
            Loss::Poisson => Some(1.0),
            Loss::Tweedie(power) => Some(power),
            _ => None,
        }
    }

    /// Whether a leaf's value is found from its residuals, and not by a Newton step, since the loss has no
    /// useful second derivative (Friedman 2001, "Greedy function approximation", section 4).
    pub fn refits_leaves(self) -> bool {
        matches!(self, Loss::Absolute | Loss::Huber | Loss::Quantile(_))
    }
}
