//! How a class is decided from probabilities, and the figures that follow from counting those decisions.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Decision {
    /// Of two classes, the one that precision and recall are about. Without it, they are means over the classes.
    pub positive: Option<usize>,
    /// The positive class is predicted from this probability up. Without it, the likeliest class is.
    pub threshold: Option<f64>,
}

/// The weight of the rows, by actual and then by predicted class.
#[derive(Clone, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Confusion(pub Vec<Vec<f64>>);

#[derive(Serialize)]
pub struct ClassFigures {
    pub rows: f64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

pub fn ratio(above: f64, below: f64) -> f64 {
    if below > 0.0 { above / below } else { 0.0 }
}

impl Decision {
    pub fn class_of(self, probabilities: &[f64]) -> usize {
        if let (Some(positive), Some(threshold)) = (self.positive, self.threshold) {
            return if probabilities[positive] >= threshold { positive } else { 1 - positive };
        }
        (1..probabilities.len())
            .fold(0, |best, class| if probabilities[class] > probabilities[best] { class } else { best })
    }
}

impl Confusion {
    fn predicted(&self, class: usize) -> f64 {
        self.0.iter().map(|row| row[class]).sum()
    }

    pub fn accuracy(&self) -> f64 {
        let hits = self.0.iter().enumerate().map(|(class, row)| row[class]);
        ratio(hits.sum(), self.0.iter().map(|row| row.iter().sum::<f64>()).sum())
    }

    pub fn figures(&self, class: usize) -> ClassFigures {
        let (hits, rows, predicted) =
            (self.0[class][class], self.0[class].iter().sum(), self.predicted(class));
        let f1 = ratio(2.0 * hits, rows + predicted);
        ClassFigures { rows, precision: ratio(hits, predicted), recall: ratio(hits, rows), f1 }
    }

    /// A figure of the positive class, or else its mean over the classes that occur or are predicted.
    pub fn mean(&self, positive: Option<usize>, figure: fn(&ClassFigures) -> f64) -> f64 {
        let (mut total, mut count) = (0.0, 0.0);
        for class in positive.map_or(0..self.0.len(), |class| class..class + 1) {
            let figures = self.figures(class);
            total += figure(&figures);
            count += f64::from(figures.rows + self.predicted(class) > 0.0);
        }
        ratio(total, count)
    }
}
