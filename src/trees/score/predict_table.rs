//! Predictions and SHAP values of many rows, on all threads.

use crate::exec::{self, Job};
use crate::model::trees::{Explainer, Predictor};
use crate::support::block::{Block, Entries, Matrix, Values};
use crate::support::error::Result;
use std::ops::Range;

/// The rows that a thread takes between two checkpoints. Explaining a row costs far more than predicting it.
const PREDICTED_ROWS: usize = 1024;
const EXPLAINED_ROWS: usize = 4;

pub struct TableRequest {
    /// Whether a feature that a block leaves out is missing, and not 0.
    pub absent_is_missing: bool,
    pub answer: Answer,
}

pub enum Answer {
    Margins,
    Predictions,
    /// SHAP values, summed over the features of each of the user's columns. `widths` is the number of
    /// features in each column. They explain the first output, or with `largest`, each row's highest one.
    Contributions {
        widths: Vec<usize>,
        largest: bool,
    },
}

/// What the linear part gives a block's rows for one text column, in row-major order.
pub struct TextMargins {
    /// Among the user's columns.
    pub column: usize,
    pub margins: Vec<f64>,
}

pub struct TablePredictor {
    predictor: Predictor,
    request: TableRequest,
    /// One for each thread.
    explainers: Vec<Option<Explainer>>,
}

fn copy_values(values: &Values, range: Range<usize>) -> Values {
    match values {
        Values::F32(values) => Values::F32(values[range].to_vec()),
        Values::F64(values) => Values::F64(values[range].to_vec()),
    }
}

fn copy_rows(block: &Block, rows: Range<usize>) -> Block {
    let matrix = |Matrix { features, values }: &Matrix| Matrix {
        features: features.clone(),
        values: copy_values(values, rows.start * features.len()..rows.end * features.len()),
    };
    let entries = |Entries { starts, features, values }: &Entries| {
        let given = starts[rows.start] as usize..starts[rows.end] as usize;
        Entries {
            starts: starts[rows.start..=rows.end].iter().map(|start| start - starts[rows.start]).collect(),
            features: features[given.clone()].to_vec(),
            values: copy_values(values, given),
        }
    };
    let matrices = block.matrices.iter().map(matrix).collect();
    Block { rows: rows.len(), matrices, entries: block.entries.as_ref().map(entries) }
}

fn first_largest(margins: &[f64]) -> usize {
    (1..margins.len()).fold(0, |best, output| if margins[output] > margins[best] { output } else { best })
}

impl TableRequest {
    /// `block` is the part of a larger one from the row `first` on, and `texts` are of all of that.
    fn answer(
        &self,
        predictor: &Predictor,
        explainer: &mut Option<Explainer>,
        block: &Block,
        (texts, first): (&[TextMargins], usize),
    ) -> Vec<f64> {
        let (absent, outputs) = (if self.absent_is_missing { f64::NAN } else { 0.0 }, predictor.outputs());
        let margins = || {
            let mut margins = predictor.margins(block, absent);
            for text in texts {
                margins.iter_mut().zip(&text.margins[first * outputs..]).for_each(|(sum, one)| *sum += one);
            }
            margins
        };
        let (widths, largest) = match &self.answer {
            Answer::Margins => return margins(),
            Answer::Predictions => {
                let mut values = margins();
                values.chunks_mut(outputs).for_each(|row| predictor.link.apply(row));
                return values;
            }
            Answer::Contributions { widths, largest } => (widths, *largest),
        };
        let explainer = explainer.as_mut().expect("each thread has an explainer");
        let margins = if largest { margins() } else { Vec::new() };
        let mut explained = margins.chunks(outputs).map(first_largest);
        let (mut sums, mut effects) = (Vec::new(), vec![0.0; predictor.features]);
        predictor.for_each_row(block, absent, |row| {
            let (output, at) = (explained.next().unwrap_or(0), sums.len());
            explainer.explain(predictor, row, output, &mut effects);
            let mut rest = effects.iter();
            sums.extend(
                widths.iter().map(|&width| rest.by_ref().take(width).fold(0.0, |sum, one| sum + one)),
            );
            for text in texts {
                sums[at + text.column] += text.margins[(first + at / widths.len()) * outputs + output];
            }
        });
        sums
    }
}

impl TablePredictor {
    pub fn new(predictor: Predictor, request: TableRequest) -> Result<Self> {
        let explains = matches!(request.answer, Answer::Contributions { .. });
        let explainer = |_| explains.then(|| Explainer::new(&predictor)).transpose();
        let explainers = (0..exec::threads()).map(explainer).collect::<Result<_>>()?;
        Ok(Self { predictor, request, explainers })
    }

    /// Returns the answers in row-major order.
    pub async fn predict(&mut self, job: &Job, block: &Block, texts: &[TextMargins]) -> Vec<f64> {
        let Self { predictor, request, explainers } = self;
        let share = if explainers[0].is_some() { EXPLAINED_ROWS } else { PREDICTED_ROWS };
        let mut values = Vec::new();
        for first in (0..block.rows).step_by(share * explainers.len()) {
            let shares = (first..block.rows).step_by(share).zip(explainers.iter_mut());
            let answers = exec::map(shares, |(from, explainer)| {
                let rows = copy_rows(block, from..block.rows.min(from + share));
                request.answer(predictor, explainer, &rows, (texts, from))
            });
            values.extend(answers.into_iter().flatten());
            job.checkpoint().await;
        }
        values
    }
}
