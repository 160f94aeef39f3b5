//! A calibrated linear model, and the margins that the trees start from.

use crate::dataset::Corpus;
use crate::model::linear::LinearModel;
use crate::trees::text_start::{Margins, linear_margins};

pub struct Fitted {
    pub model: LinearModel,
    /// For each output. They belong in the trees' base margins.
    pub intercepts: Vec<f64>,
    /// The texts' share of what they and the other columns explain.
    pub share: f64,
    /// What the folds' models give the rows that they have not seen.
    pub(super) held_out: Margins,
    /// Whether the model has learned from each row.
    pub(super) training: Vec<bool>,
}

impl Fitted {
    /// Adds margins that no row's own target has gone into, to those of the training table or of another.
    pub fn add_margins(&self, corpora: &[Corpus], is_training_table: bool, margins: &mut Margins) {
        let is_all_seen = is_training_table && !self.training.contains(&false);
        let own = if is_all_seen { Vec::new() } else { linear_margins(&self.model, corpora, margins.len()) };
        for (output, margins) in margins.iter_mut().enumerate() {
            for (row, margin) in margins.iter_mut().enumerate() {
                let source = if is_training_table && self.training[row] { &self.held_out } else { &own };
                *margin += self.intercepts[output] + source[output][row];
            }
        }
    }
}
