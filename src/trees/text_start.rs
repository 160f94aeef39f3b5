//! What the linear part of a boosted model gives each row before the trees, and what its words cost in the file.

use crate::dataset::{Corpus, Dataset};
use crate::model::linear::{LinearModel, Weight};
use crate::model::trees::Ensemble;
use std::sync::Arc;

/// For each output, a number for each row.
pub type Margins = Vec<Vec<f64>>;

/// A saved model lists only the words that its trees split on. Some words can only be listed together.
#[derive(Default)]
pub struct WordCosts {
    /// The group of each feature, or nothing if no word may be left out.
    pub groups: Vec<u32>,
    /// What each group adds to the file.
    pub bytes: Vec<u32>,
}

impl WordCosts {
    pub fn of(&self, model: &Ensemble) -> f64 {
        let mut unpaid = self.bytes.clone();
        let splits = model.trees.iter().flat_map(|tree| &tree.splits);
        let groups = splits.filter_map(|split| self.groups.get(split.feature as usize));
        groups.map(|&group| f64::from(std::mem::take(&mut unpaid[group as usize]))).sum()
    }
}

#[derive(Clone, Default)]
pub struct TextStart {
    /// The linear part as the file holds it, or nothing.
    pub section: Vec<u8>,
    /// The margins of the training table's texts, and of the validation table's.
    pub margins: Vec<(Arc<Vec<Corpus>>, Arc<Margins>)>,
    /// The same for the linear part of the model that is being continued, if it has one.
    pub inherited_margins: Vec<(Arc<Vec<Corpus>>, Arc<Margins>)>,
    /// What the trees' base must gain, since the section has no intercepts. The `margins` include them.
    pub intercepts: Vec<f64>,
    /// Whether the trees must leave the words alone.
    pub hides_words: bool,
    pub word_costs: Arc<WordCosts>,
}

impl TextStart {
    /// Adds to the `margins` of `data`, which holds rows of either table.
    pub fn add_to(&self, data: &Dataset, margins: &mut Margins) {
        for (_, all) in self.margins.iter().filter(|(corpora, _)| Arc::ptr_eq(corpora, &data.texts.corpora)) {
            for (margins, all) in margins.iter_mut().zip(all.iter()) {
                margins
                    .iter_mut()
                    .zip(&data.texts.rows)
                    .for_each(|(margin, &row)| *margin += all[row as usize]);
            }
        }
    }
}

/// What `model` gives each row of the `corpora`.
pub fn linear_margins(model: &LinearModel, corpora: &[Corpus], outputs: usize) -> Margins {
    let mut margins = vec![vec![0.0; corpora.first().map_or(0, |corpus| corpus.rows.count())]; outputs];
    for (column, corpus) in model.0.iter().zip(corpora).filter(|(column, _)| !column.is_empty()) {
        let of_token = |token: usize| -> Vec<Weight> {
            corpus.tokens.get(token).iter().flat_map(|&term| column.weights_of(term)).copied().collect()
        };
        let weights: Vec<Vec<Weight>> = (0..corpus.tokens.count()).map(of_token).collect();
        let entries =
            (0..corpus.rows.count()).flat_map(|row| corpus.rows.range(row).map(move |at| (row, at)));
        for (row, entry) in entries {
            let step = column.step * f64::from(corpus.values[entry]);
            for weight in &weights[corpus.rows.items[entry] as usize] {
                margins[weight.output as usize][row] += step * f64::from(weight.steps);
            }
        }
    }
    margins
}
