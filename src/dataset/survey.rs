//! The first reading of a table: a sketch of each series of numbers, and from those, the cuts.

use super::cuts::{Cuts, Kind};
use super::sketch::{Entry, Sketch, Summary};
use super::transpose::{Cells, copy_strided, each_feature, feature_bound, map_features};
use crate::block::Block;

/// Summary entries kept for each bin asked for.
const DETAIL: usize = 8;

/// Zeros are not sketched but inferred, so a sparse series costs only its entries and sums up as a dense one does.
#[derive(Default)]
struct Series {
    sketch: Sketch,
    non_zero_rows: usize,
    non_zero_weight: f64,
}

impl Series {
    #[inline]
    fn push(&mut self, value: f64, weight: Option<f64>) {
        if value != 0.0 {
            self.non_zero_rows += 1;
            self.non_zero_weight += weight.unwrap_or(1.0);
            if !value.is_nan() {
                self.sketch.push(value, weight);
            }
        }
    }
}

/// A feature's cuts, and how many of its rows are not 0, where that is known.
#[derive(Clone)]
pub struct Plan {
    pub cuts: Cuts,
    pub non_zero_rows: Option<usize>,
}

pub struct Survey {
    bins: usize,
    series: Vec<Series>,
    rows: usize,
    weight: f64,
}

impl Survey {
    pub fn new(bins: usize) -> Self {
        Self { bins, series: Vec::new(), rows: 0, weight: 0.0 }
    }

    fn capacity(&self) -> usize {
        DETAIL * self.bins.max(64)
    }

    pub fn add(&mut self, block: &Block, weights: Option<&[f64]>) {
        let capacity = self.capacity();
        self.series.resize_with(self.series.len().max(feature_bound(block)), Series::default);
        let weight = |row: usize| weights.map(|weights| weights[row]);
        each_feature(block, &mut self.series, |_, series, cells| {
            match cells {
                Cells::Some(cells) => {
                    cells.iter().for_each(|&(row, value)| series.push(value, weight(row as usize)))
                }
                Cells::Every { values, first, stride } => {
                    let mut piece = [0.0; 512];
                    for from in (0..block.rows).step_by(piece.len()) {
                        let piece = &mut piece[..512.min(block.rows - from)];
                        copy_strided(values, first, stride, from, piece);
                        (from..).zip(piece).for_each(|(row, value)| series.push(*value, weight(row)));
                    }
                }
            }
            series.sketch.settle(capacity);
        });
        self.rows += block.rows;
        self.weight = (0..block.rows).fold(self.weight, |total, row| total + weight(row).unwrap_or(1.0));
    }

    /// A plan for each `(kind, source)`. The source of a number is its series; of a category, its number of
    /// levels; and of a word, its largest count.
    pub fn plans(mut self, features: impl Iterator<Item = (Kind, u32)>) -> Vec<Plan> {
        let mut take = |id: u32| self.series.get_mut(id as usize).map(std::mem::take).unwrap_or_default();
        let features = features.map(|(kind, source)| {
            (kind, source, matches!(kind, Kind::Number | Kind::Calendar).then(|| take(source)))
        });
        map_features(features.collect(), |(kind, source, series)| match series {
            Some(series) => Plan { non_zero_rows: Some(series.non_zero_rows), cuts: self.cuts(kind, series) },
            None if kind == Kind::Category => {
                Plan { cuts: Cuts::of_levels(source as u16), non_zero_rows: None }
            }
            None => Plan { cuts: Cuts::of_counts(source), non_zero_rows: None },
        })
    }

    fn cuts(&self, kind: Kind, series: Series) -> Cuts {
        let mut summary = series.sketch.finish(self.capacity());
        if series.non_zero_rows < self.rows {
            let weight = (self.weight - series.non_zero_weight).max(self.weight * f64::EPSILON);
            summary = summary.merged(&Summary(vec![Entry { value: 0.0, weight }]));
        }
        Cuts::of_summary(kind, &summary, self.bins)
    }
}
