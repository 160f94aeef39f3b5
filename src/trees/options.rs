//! The options of the tree learners, as JavaScript sends and receives them. It has checked every range.

use super::loss::{Loss, LossName};
use super::task::Task;
use crate::support::error::{Error, Result};
use serde::{Deserialize, Serialize};

/// In a request, `None` leaves the choice to the learner. In a report, it means that the option does not
/// apply.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    pub loss: Option<LossName>,
    pub quantile: Option<f64>,
    pub tweedie_power: Option<f64>,
    pub rounds: Option<usize>,
    pub trees: Option<usize>,
    pub learning_rate: Option<f64>,
    pub early_stopping: Option<usize>,
    pub metric: Option<String>,
    pub dropout: Option<f64>,
    pub query_sampling: Option<usize>,
    pub leaves: Option<usize>,
    pub max_depth: Option<usize>,
    pub min_leaf_rows: Option<usize>,
    pub min_leaf_hessian: Option<f64>,
    pub min_gain: Option<f64>,
    pub l1: Option<f64>,
    pub l2: Option<f64>,
    pub row_fraction: Option<f64>,
    pub feature_fraction: Option<f64>,
    pub smoothing: Option<f64>,
    pub max_leaf_output: Option<f64>,
    pub max_bytes: Option<f64>,
}

impl Options {
    /// The loss that was asked for, or else the default for the task.
    pub fn loss(&self, task: Task, classes: usize) -> Result<Loss> {
        Ok(match (task, self.loss) {
            (Task::Classification, None | Some(LossName::Log)) => Loss::Log(classes),
            (Task::Ranking, None | Some(LossName::LambdaRank)) => Loss::LambdaRank,
            (Task::Regression, None | Some(LossName::Squared)) => Loss::Squared,
            (Task::Regression, Some(LossName::Absolute)) => Loss::Absolute,
            (Task::Regression, Some(LossName::Huber)) => Loss::Huber,
            (Task::Regression, Some(LossName::Quantile)) => Loss::Quantile(self.quantile.unwrap_or(0.5)),
            (Task::Regression, Some(LossName::Poisson)) => Loss::Poisson,
            (Task::Regression, Some(LossName::Tweedie)) => Loss::Tweedie(self.tweedie_power.unwrap_or(1.5)),
            (_, Some(name)) => {
                return Err(Error::option(format!("The loss \"{name}\" does not suit the task.")));
            }
        })
    }

    /// Records `loss` and its parameter, for the report.
    pub fn with_loss(self, loss: Loss) -> Self {
        Self {
            loss: Some(loss.name()),
            quantile: if let Loss::Quantile(level) = loss { Some(level) } else { None },
            tweedie_power: if let Loss::Tweedie(power) = loss { Some(power) } else { None },
            ..self
        }
    }
}
