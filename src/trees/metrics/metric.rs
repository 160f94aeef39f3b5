//! The metrics: their names, and how each is computed from predictions and labels.

use super::classes::{Confusion, Decision, ratio};
use super::curve::Curve;
use super::ranking::{dcg, ideal_dcg};
use crate::dataset::Labels;
use crate::support::math::ln;

const LEAST_PROBABILITY: f64 = 1e-15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Metric {
    Rmse,
    Mae,
    R2,
    LogLoss,
    Accuracy(Decision),
    Auc(Decision),
    AveragePrecision(Decision),
    Precision(Decision),
    Recall(Decision),
    F1(Decision),
    Ndcg(usize),
}

/// A value for each row; or for classes, a probability for each row and class, row-major. A target may be
/// a later class than those, which the model never saw.
#[derive(Clone, Copy)]
pub struct Predicted<'a> {
    pub values: &'a [f64],
    pub labels: &'a Labels,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (total, count) = values.fold((0.0, 0.0), |(total, count), value| (total + value, count + 1.0));
    (count > 0.0).then_some(total / count)
}

impl Metric {
    pub fn parse(name: &str, by: Decision) -> Option<Self> {
        use Metric::*;
        match name.strip_prefix("ndcg@") {
            Some(top) => top.parse().ok().filter(|&top| top > 0).map(Ndcg),
            None => [
                Rmse,
                Mae,
                R2,
                LogLoss,
                Accuracy(by),
                Auc(by),
                AveragePrecision(by),
                Precision(by),
                Recall(by),
                F1(by),
            ]
            .into_iter()
            .find(|m| m.name() == name),
        }
    }

    pub fn name(self) -> String {
        let name = match self {
            Metric::Rmse => "rmse",
            Metric::Mae => "mae",
            Metric::R2 => "r2",
            Metric::LogLoss => "logloss",
            Metric::Accuracy(_) => "accuracy",
            Metric::Auc(_) => "auc",
            Metric::AveragePrecision(_) => "averagePrecision",
            Metric::Precision(_) => "precision",
            Metric::Recall(_) => "recall",
            Metric::F1(_) => "f1",
            Metric::Ndcg(top) => return format!("ndcg@{top}"),
        };
        name.into()
    }

    pub fn higher_is_better(self) -> bool {
        !matches!(self, Metric::Rmse | Metric::Mae | Metric::LogLoss)
    }

    /// `None` for a metric that needs more than the decided classes.
    pub fn of_confusion(self, confusion: &Confusion) -> Option<f64> {
        Some(match self {
            Metric::Accuracy(_) => confusion.accuracy(),
            Metric::Precision(by) => confusion.mean(by.positive, |figures| figures.precision),
            Metric::Recall(by) => confusion.mean(by.positive, |figures| figures.recall),
            Metric::F1(by) => confusion.mean(by.positive, |figures| figures.f1),
            _ => return None,
        })
    }

    /// `None` for an AUC where the rows have one class, and for an average precision where none is positive.
    pub fn of(self, predicted: Predicted) -> Option<f64> {
        let Predicted { values, labels } = predicted;
        let target = &labels.target;
        let squared_error =
            || labels.mean_of(|row| (values[row] - target[row]) * (values[row] - target[row]));
        Some(match self {
            Metric::Rmse => squared_error().sqrt(),
            Metric::Mae => labels.mean_of(|row| (values[row] - target[row]).abs()),
            Metric::R2 => {
                let centre = labels.mean_target();
                let variance = labels.mean_of(|row| (target[row] - centre) * (target[row] - centre));
                if variance > 0.0 {
                    1.0 - squared_error() / variance
                } else {
                    f64::from(squared_error() == 0.0)
                }
            }
            Metric::LogLoss => labels.mean_of(|row| {
                -ln(predicted.of_row(row).get(target[row] as usize).unwrap_or(&0.0).max(LEAST_PROBABILITY))
            }),
            Metric::Accuracy(by) | Metric::Precision(by) | Metric::Recall(by) | Metric::F1(by) => {
                self.of_confusion(&predicted.confusion(by))?
            }
            Metric::Auc(by) => predicted.over_curves(by, Curve::auc)?,
            Metric::AveragePrecision(by) => {
                predicted.over_curves(by, |curve| Some(curve.average_precision()))?
            }
            Metric::Ndcg(top) => predicted.mean_ndcg(top),
        })
    }
}

impl Predicted<'_> {
    fn classes(&self) -> usize {
        self.values.len() / self.labels.target.len()
    }

    fn of_row(&self, row: usize) -> &[f64] {
        &self.values[row * self.classes()..][..self.classes()]
    }

    pub fn confusion(&self, decision: Decision) -> Confusion {
        let classes =
            self.labels.target.iter().fold(self.classes(), |count, &class| count.max(class as usize + 1));
        let mut confusion = vec![vec![0.0; classes]; classes];
        for (row, &class) in self.labels.target.iter().enumerate() {
            confusion[class as usize][decision.class_of(self.of_row(row))] += self.labels.weight(row);
        }
        Confusion(confusion)
    }

    pub fn curve(&self, class: usize) -> Option<Curve> {
        let scores: Vec<f64> = self.values.iter().skip(class).step_by(self.classes()).copied().collect();
        Curve::new(&scores, self.labels, class)
    }

    /// A measure of the positive class's curve, or else its mean over the classes that have one.
    fn over_curves(&self, decision: Decision, measure: fn(&Curve) -> Option<f64>) -> Option<f64> {
        let classes = decision.positive.map_or(0..self.classes(), |class| class..class + 1);
        mean(classes.filter_map(|class| measure(&self.curve(class)?)))
    }

    /// A query weighs the mean of its rows' weights.
    fn mean_ndcg(&self, top: usize) -> f64 {
        let (mut total, mut weight) = (0.0, 0.0);
        for rows in self.labels.queries() {
            let own =
                rows.iter().map(|&row| self.labels.weight(row as usize)).sum::<f64>() / rows.len() as f64;
            (total, weight) = (total + own * self.ndcg(&rows, top), weight + own);
        }
        ratio(total, weight)
    }

    /// A query with no relevant row counts as 1.
    fn ndcg(&self, rows: &[u32], top: usize) -> f64 {
        let pick = |values: &[f64]| rows.iter().map(|&row| values[row as usize]).collect::<Vec<_>>();
        let (scores, grades) = (pick(self.values), pick(&self.labels.target));
        let ideal = ideal_dcg(&grades, top);
        if ideal > 0.0 { (dcg(&scores, &grades, top) / ideal).min(1.0) } else { 1.0 }
    }
}
