//! The binned table: its features, the columns that store them, and its labels.

use super::column::{Column, Selection};
use super::cuts::Cuts;
use super::feature::Feature;
use super::labels::Labels;
use super::storage::Storage;
use super::transpose;
use std::sync::Arc;

/// A column's bit offsets are 32-bit numbers, and a row takes up to 16 bits.
pub const MAX_ROWS: usize = 1 << 27;

pub struct Dataset {
    /// One for each feature.
    pub cuts: Arc<Vec<Cuts>>,
    pub features: Arc<Vec<Feature>>,
    pub columns: Vec<Column>,
    pub storage: Storage,
    pub labels: Labels,
}

impl Dataset {
    pub fn rows(&self) -> usize {
        self.labels.target.len()
    }

    pub fn column_of(&self, feature: usize) -> &Column {
        &self.columns[self.features[feature].location.column as usize]
    }

    /// The bin of each row.
    pub fn bins_of(&self, feature: usize) -> Vec<u16> {
        let (column, mut bins) = (self.column_of(feature), vec![0; self.rows()]);
        column.decode(column.all_rows(), &mut bins);
        bins.iter_mut().for_each(|bin| *bin = self.features[feature].bin_of(*bin));
        bins
    }

    /// The features of each column, in the order of their codes.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.columns.len()];
        for (index, feature) in (0..).zip(self.features.iter()) {
            members[feature.location.column as usize].push(index);
        }
        for bundle in &mut members {
            bundle.sort_by_key(|&index| self.features[index as usize].location.first_code);
        }
        members
    }

    pub fn bytes(&self) -> f64 {
        self.columns.iter().map(|column| (column.bytes() + size_of::<Column>()) as f64).sum::<f64>()
            + 20.0 * self.rows() as f64
    }

    /// `rows` must ascend.
    pub fn subset(&self, rows: &[u32]) -> Self {
        let selection = Selection::new(rows, self.rows());
        Self {
            cuts: self.cuts.clone(),
            features: self.features.clone(),
            columns: transpose::map_features(self.columns.iter().collect(), |column| {
                column.subset(&selection)
            }),
            storage: self.storage,
            labels: self.labels.subset(rows),
        }
    }
}
