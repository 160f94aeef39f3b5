//! Every metric of a task, beside what a guess that ignores the features would score.

use crate::dataset::Labels;
use crate::trees::loss::{pinball, quantile};
use crate::trees::metrics::{ClassFigures, Confusion, CurvePoint, Decision, Metric, Predicted};
use crate::trees::task::Task;

/// The level of the intervals that are scored.
const LEVEL: f64 = 0.9;

#[derive(serde::Deserialize)]
pub struct Scoring {
    task: Task,
    /// The model's classes, and after them any that only the rows have.
    classes: usize,
    decision: Decision,
    /// What a model with the quantile loss predicts.
    quantile: Option<f64>,
    /// Given if the classes have been decided already.
    confusion: Option<Confusion>,
}

#[derive(Default, serde::Serialize)]
pub struct Evaluation {
    metrics: Vec<(String, f64)>,
    baseline: Vec<(String, f64)>,
    confusion: Option<Confusion>,
    classes: Option<Vec<ClassFigures>>,
    curve: Option<Vec<CurvePoint>>,
}

fn scores(metrics: &[Metric], predicted: Predicted, confusion: Option<&Confusion>) -> Vec<(String, f64)> {
    let score = |metric: &Metric| {
        let counted = confusion.and_then(|confusion| metric.of_confusion(confusion));
        Some((metric.name(), counted.or_else(|| metric.of(predicted))?))
    };
    metrics.iter().filter_map(score).collect()
}

fn of_guess(metrics: &[Metric], guess: &[f64], labels: &Labels) -> Vec<(String, f64)> {
    scores(metrics, Predicted { values: &guess.repeat(labels.target.len()), labels }, None)
}

fn classification(scoring: Scoring, predicted: Predicted) -> Evaluation {
    use Metric::*;
    let (Scoring { classes, decision, confusion, .. }, labels) = (scoring, predicted.labels);
    let metrics = |by: Decision| {
        [LogLoss, Accuracy(by), Auc(by), AveragePrecision(by), Precision(by), Recall(by), F1(by)]
    };
    let confusion = confusion.unwrap_or_else(|| predicted.confusion(decision));
    // A threshold suits the model's probabilities, and would only make the guess look worse.
    let guessed = metrics(Decision { threshold: None, ..decision });
    Evaluation {
        metrics: scores(&metrics(decision), predicted, Some(&confusion)),
        baseline: of_guess(&guessed, &labels.class_shares(classes), labels),
        classes: Some((0..classes).map(|class| confusion.figures(class)).collect()),
        confusion: Some(confusion),
        curve: decision.positive.and_then(|class| predicted.curve(class)).map(|curve| curve.points()),
    }
}

fn plain(metrics: &[Metric], predicted: Predicted, guess: f64) -> Evaluation {
    let baseline = of_guess(metrics, &[guess], predicted.labels);
    Evaluation { metrics: scores(metrics, predicted, None), baseline, ..Evaluation::default() }
}

fn regression(level: Option<f64>, predicted: Predicted, intervals: Option<&[f64]>) -> Evaluation {
    let Predicted { values, labels } = predicted;
    let mut evaluation = plain(&[Metric::Rmse, Metric::Mae, Metric::R2], predicted, labels.mean_target());
    let target = &labels.target;
    let target_quantile = |level: f64| {
        quantile(
            &mut (0..target.len()).map(|row| (target[row], labels.weight(row))).collect::<Vec<_>>(),
            level,
        )
    };
    let mut add = |name: &str, own: &dyn Fn(usize) -> f64, guessed: &dyn Fn(usize) -> f64| {
        evaluation.metrics.push((name.into(), labels.mean_of(own)));
        evaluation.baseline.push((name.into(), labels.mean_of(guessed)));
    };
    if let Some(level) = level {
        let (guess, loss) =
            (target_quantile(level), |value, row: usize| pinball(level, value, target[row]).0);
        add("quantile", &|row| loss(values[row], row), &|row| loss(guess, row));
    }
    if let Some(bounds) = intervals {
        let (low, high) = (target_quantile((1.0 - LEVEL) / 2.0), target_quantile((1.0 + LEVEL) / 2.0));
        let covers = |low: f64, high: f64, row: usize| f64::from((low..=high).contains(&target[row]));
        add("coverage", &|row| covers(bounds[2 * row], bounds[2 * row + 1], row), &|row| {
            covers(low, high, row)
        });
        add("width", &|row| bounds[2 * row + 1] - bounds[2 * row], &|_| high - low);
    }
    evaluation
}

/// `intervals` has a low and a high bound for each row.
pub fn evaluate(scoring: Scoring, values: &[f64], intervals: Option<&[f64]>, labels: &Labels) -> Evaluation {
    let predicted = Predicted { values, labels };
    match scoring.task {
        Task::Regression => regression(scoring.quantile, predicted, intervals),
        Task::Classification => classification(scoring, predicted),
        Task::Ranking => plain(&[1, 3, 5, 10].map(Metric::Ndcg), predicted, 0.0),
    }
}
