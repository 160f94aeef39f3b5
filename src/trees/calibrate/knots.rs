//! How the size of an error varies with the prediction: a broken line through groups of rows with like predictions.

use crate::dataset::Labels;
use crate::support::math::{exp, ln};
use crate::trees::metrics::ranked;
use std::ops::Range;

/// No size is below this share of the mean size, since errors are divided by it.
const LEAST_SIZE: f64 = 0.01;
/// The quantiles at a knot are taken from at least this many rows, if there are so many.
const NEARBY_ROWS: usize = 400;

#[derive(Clone)]
pub struct Knot {
    pub prediction: f64,
    pub size: f64,
    /// Its rows, as a part of `Knots::order`.
    rows: Range<usize>,
}

pub struct Knots {
    /// By ascending prediction.
    pub all: Vec<Knot>,
    /// The rows, by ascending prediction.
    order: Vec<usize>,
}

impl Knots {
    /// The mean of `sizes` must be 1. With several `groups`, there is also a knot at each end of the predictions.
    /// Each error is `worth` that many independent ones.
    pub fn fit(predictions: &[f64], sizes: &[f64], labels: &Labels, groups: usize, worth: f64) -> Self {
        let mut order = ranked(predictions);
        order.reverse();
        let (mut all, mut start, rows) = (Vec::new(), 0, order.len());
        while start < rows {
            // Equal predictions stay together, and what is too little for a group joins the last.
            let last = predictions[order[(start + rows / groups).min(rows) - 1]];
            let end = order.partition_point(|&row| predictions[row] <= last);
            let end = if 2 * (rows - end) < rows / groups { rows } else { end };
            let mean = |values: &[f64]| {
                let add = |sums: (f64, f64), &row: &usize| {
                    (sums.0 + labels.weight(row) * values[row], sums.1 + labels.weight(row))
                };
                let (total, weight) = order[start..end].iter().fold((0.0, 0.0), add);
                total / weight
            };
            all.push(Knot {
                prediction: mean(predictions),
                size: mean(sizes).max(LEAST_SIZE),
                rows: start..end,
            });
            start = end;
        }
        let mut this = Self { all, order };
        if this.all.len() > 1 {
            this.shrink(worth);
            this.extend(predictions[this.order[0]], predictions[this.order[rows - 1]]);
        }
        this
    }

    /// Draws the sizes towards 1 by as much of their spread as chance explains, after James and Stein. The log of
    /// a mean of n errors' sizes has a variance near 1 / n.
    fn shrink(&mut self, worth: f64) {
        let spread: f64 =
            self.all.iter().map(|knot| knot.rows.len() as f64 * ln(knot.size) * ln(knot.size)).sum();
        let kept = (1.0 - (self.all.len() - 1) as f64 / (worth * spread)).max(0.0);
        self.all.iter_mut().for_each(|knot| knot.size = exp(kept * ln(knot.size)));
    }

    /// Carries the line on to the extreme predictions, which with a skewed target are far from any group's mean.
    fn extend(&mut self, least: f64, most: f64) {
        let last = self.all.len() - 1;
        let beyond = |end: usize, inner: usize, prediction: f64| {
            let (end, inner) = (&self.all[end], &self.all[inner]);
            let slope = (end.size - inner.size) / (end.prediction - inner.prediction);
            let size =
                (end.size + slope * (prediction - end.prediction)).max(end.size / 2.0).min(end.size * 100.0);
            Knot { prediction, size, rows: end.rows.clone() }
        };
        let (first, final_knot) = (beyond(0, last.div_ceil(2), least), beyond(last, last / 2, most));
        self.all.insert(0, first);
        self.all.push(final_knot);
    }

    pub fn size_at(&self, prediction: f64) -> f64 {
        let above =
            self.all.iter().position(|knot| knot.prediction >= prediction).unwrap_or(self.all.len() - 1);
        let (low, high) = (&self.all[above.max(1) - 1], &self.all[above]);
        let gap = high.prediction - low.prediction;
        if gap > 0.0 {
            low.size + (high.size - low.size) * ((prediction - low.prediction) / gap)
        } else {
            high.size
        }
    }

    /// The knot's rows, with the nearest others if they are few.
    pub fn rows_near(&self, knot: &Knot) -> &[usize] {
        let count = NEARBY_ROWS.max(knot.rows.len()).min(self.order.len());
        let start =
            knot.rows.start.saturating_sub((count - knot.rows.len()) / 2).min(self.order.len() - count);
        &self.order[start..start + count]
    }
}
