//! Measures the linear models by the rows that they have not seen.

use super::calibrate::{Calibrator, Component};
use crate::dataset::Labels;
use crate::trees::loss::Objective;
use crate::trees::text_start::Margins;

/// Limits rows times outputs. A few factors need no more.
const MOST_MARGINS: usize = 400_000;
/// A table with fewer held-out rows says too little to choose anything by.
const LEAST_ROWS: usize = 30;
/// The factor of the text in such a table.
const UNJUDGED_FACTOR: f64 = 0.75;

/// For each design, the last of which is that of the other columns, its held-out margins before calibration.
pub type Scores = Vec<Margins>;

/// How the scores of the texts become margins.
pub struct Calibration {
    /// For each text. It is 0 if the text says no more than chance.
    pub factors: Vec<f64>,
    pub gains: Vec<f64>,
    /// For each output.
    pub intercepts: Vec<f64>,
    /// The texts' share of what they and the other columns explain.
    pub share: f64,
}

pub struct Judge {
    calibrator: Calibrator,
    rows: Vec<u32>,
    /// A margin for each output, whose multiples correct the start: the classes' log shares, or else a constant.
    prior: Vec<f64>,
    /// The factors of all scores together and of the prior, as they were last found.
    factors: [f64; 2],
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

impl Judge {
    /// `judged` are rows of `labels` and `start`.
    pub fn new(
        objective: Objective,
        labels: &Labels,
        start: &Margins,
        judged: &[u32],
        prior: Vec<f64>,
    ) -> Self {
        let stride = (judged.len() * start.len()).div_ceil(MOST_MARGINS.max(2000 * start.len())) | 1;
        let rows: Vec<u32> = judged.iter().copied().step_by(stride).collect();
        let calibrator = Calibrator::new(objective, labels.subset(&rows), pick(start, &rows));
        Self { calibrator, rows, prior, factors: [1.0, 0.0] }
    }

    pub fn has_rows(&self) -> bool {
        self.rows.len() >= LEAST_ROWS
    }

    fn constant(&self, values: &[f64], factor: f64) -> Component {
        Component {
            values: values.iter().map(|&value| vec![value; self.rows.len()]).collect(),
            factor,
            is_signed: true,
        }
    }

    /// The judged rows of `margins` less each output's mean, and those means.
    fn centred(&self, margins: &Margins) -> (Component, Vec<f64>) {
        let mut values = pick(margins, &self.rows);
        let means: Vec<f64> = values.iter().map(|values| mean(values)).collect();
        values
            .iter_mut()
            .zip(&means)
            .for_each(|(values, mean)| values.iter_mut().for_each(|value| *value -= mean));
        (Component { values, factor: self.factors[0], is_signed: false }, means)
    }

    /// The loss with no scores at all.
    pub fn first_loss(&mut self) -> f64 {
        self.calibrator.loss_of(&[])
    }

    /// The loss of `total`, the sum of all scores, at its best scale.
    pub fn loss(&mut self, total: &Margins) -> f64 {
        let (mut scores, _) = self.centred(total);
        // One output's mean is left to the constant, which it would be confounded with.
        if total.len() > 1 {
            scores.values = pick(total, &self.rows);
        }
        let mut components = [scores, self.constant(&self.prior, self.factors[1])];
        let loss = self.calibrator.fit(&mut components, if total.len() > 1 { 1 } else { 4 });
        self.factors = components.map(|component| component.factor);
        loss
    }

    /// With `keeps_any`, a text counts even if chance could explain what it says.
    pub fn calibrate(&mut self, scores: &Scores, keeps_any: bool) -> Calibration {
        let (texts, outputs) = (scores.len() - 1, self.prior.len());
        let (mut components, means): (Vec<Component>, Vec<Vec<f64>>) =
            scores.iter().map(|margins| self.centred(margins)).unzip();
        let levels: Vec<f64> = (0..outputs)
            .map(|at| if outputs > 1 { means.iter().map(|means| means[at]).sum() } else { 0.0 })
            .collect();
        components
            .extend([self.constant(&self.prior, self.factors[1]), self.constant(&levels, self.factors[0])]);
        let mut share = 1.0;
        if self.has_rows() {
            share = self.fit_and_test(&mut components, texts, keeps_any);
        } else {
            components[..texts].iter_mut().for_each(|text| text.factor = UNJUDGED_FACTOR);
            components[texts..].iter_mut().for_each(|other| other.factor = 0.0);
        }
        let intercept = |at: usize| {
            let of_texts: f64 = (0..texts).map(|text| components[text].factor * means[text][at]).sum();
            components[texts + 1].factor * self.prior[at] + components[texts + 2].factor * levels[at]
                - of_texts
        };
        Calibration {
            intercepts: (0..outputs).map(intercept).collect(),
            factors: components[..texts].iter().map(|text| text.factor).collect(),
            gains: (0..texts).map(|text| self.calibrator.gain(&mut components, text)).collect(),
            share,
        }
    }

    /// Sets the factor of a text that says no more than chance to 0, and returns the texts' share of the gain.
    fn fit_and_test(&mut self, components: &mut [Component], texts: usize, keeps_any: bool) -> f64 {
        let with_all = self.calibrator.fit(components, 4);
        let mut others = components[texts..=texts + 1].to_vec();
        others.iter_mut().for_each(|other| other.factor = 0.0);
        let without_texts = self.calibrator.fit(&mut others, 4);
        let says_something = self.calibrator.is_significant(without_texts, with_all);
        for text in (0..texts).filter(|_| says_something || !keeps_any) {
            let factor = std::mem::take(&mut components[text].factor);
            let without = self.calibrator.loss_of(components);
            if says_something && self.calibrator.is_significant(without, with_all) {
                components[text].factor = factor;
            }
        }
        ((without_texts - with_all) / (self.first_loss() - with_all).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }
}

fn pick(margins: &Margins, rows: &[u32]) -> Margins {
    margins.iter().map(|margins| rows.iter().map(|&row| margins[row as usize]).collect()).collect()
}
