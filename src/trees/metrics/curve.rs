//! What every threshold on one class's probability would give, and the measures that sum that up.

use super::classes::ratio;
use super::ranking::ranked;
use crate::dataset::Labels;
use serde::Serialize;

/// A thinned curve has a point each time that the recall and the false positive rate together gain this much.
const POINT_SPACING: f64 = 0.01;

/// The weight of the rows that score at least `threshold`: those of the class, and the others.
#[derive(Clone, Copy, Default)]
struct Step {
    threshold: f64,
    hits: f64,
    false_alarms: f64,
}

pub struct Curve {
    /// One for each distinct score, from the highest down.
    steps: Vec<Step>,
    all: Step,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CurvePoint {
    threshold: f64,
    precision: f64,
    recall: f64,
    false_positive_rate: f64,
}

impl Curve {
    /// `None` if no row is of `class`.
    pub fn new(scores: &[f64], labels: &Labels, class: usize) -> Option<Self> {
        let (mut steps, mut all) = (Vec::new(), Step::default());
        for tied in ranked(scores).chunk_by(|&a, &b| scores[a] == scores[b]) {
            for &row in tied {
                let is_hit = labels.target[row] as usize == class;
                *(if is_hit { &mut all.hits } else { &mut all.false_alarms }) += labels.weight(row);
            }
            steps.push(Step { threshold: scores[tied[0]], ..all });
        }
        (all.hits > 0.0).then_some(Self { steps, all })
    }

    /// The sum of `area(before, step)` over the steps.
    fn integral(&self, area: fn(Step, Step) -> f64) -> f64 {
        let add = |(total, before): (f64, Step), &step: &Step| (total + area(before, step), step);
        self.steps.iter().fold((0.0, Step::default()), add).0
    }

    /// The chance that a row of the class outscores another row, if there is one. A tie counts half.
    pub fn auc(&self) -> Option<f64> {
        let wins = self.integral(|before, step| {
            (step.false_alarms - before.false_alarms) * (before.hits + step.hits) / 2.0
        });
        (self.all.false_alarms > 0.0).then(|| wins / self.all.hits / self.all.false_alarms)
    }

    /// The mean, over the rows of the class, of the precision at each one's score.
    pub fn average_precision(&self) -> f64 {
        self.integral(|before, step| {
            (step.hits - before.hits) * (step.hits / (step.hits + step.false_alarms))
        }) / self.all.hits
    }

    /// The first step with the best F1.
    fn best_step(&self) -> usize {
        let f1 = |at: usize| {
            self.steps[at].hits / (self.all.hits + self.steps[at].hits + self.steps[at].false_alarms)
        };
        (1..self.steps.len()).fold(0, |best, at| if f1(at) > f1(best) { at } else { best })
    }

    /// The threshold with the best F1. It is midway to the next score, so that like rows fall on the same side.
    pub fn best_threshold(&self) -> f64 {
        let best = self.best_step();
        (self.steps[best].threshold + self.steps.get(best + 1).map_or(0.0, |next| next.threshold)) / 2.0
    }

    /// All steps, or if they are many, evenly spaced ones with the first, the last and the one with the best F1.
    pub fn points(&self) -> Vec<CurvePoint> {
        let (best, count) = (self.best_step(), self.steps.len());
        let (mut points, mut due) = (Vec::new(), 0.0);
        for (at, &Step { threshold, hits, false_alarms }) in self.steps.iter().enumerate() {
            let (recall, false_positive_rate) =
                (hits / self.all.hits, ratio(false_alarms, self.all.false_alarms));
            let is_due = recall + false_positive_rate >= due || count as f64 * POINT_SPACING <= 2.0;
            if is_due || at == best || at + 1 == count {
                points.push(CurvePoint {
                    threshold,
                    precision: hits / (hits + false_alarms),
                    recall,
                    false_positive_rate,
                });
                due = recall + false_positive_rate + POINT_SPACING;
            }
        }
        points
    }
}
