//! The binned table: its features, the columns that store them, and its labels.

use super::column::{Column, Layout, Selection};
use super::cuts::Cuts;
use super::feature::Feature;
use super::labels::{Labels, pick};
use super::storage::Storage;
use super::structure::Structure;
use super::texts::Texts;
use super::transpose;
use crate::support::sort::sort_by_key;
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
    pub texts: Texts,
    pub structure: Structure,
    /// What a trend adds to each row's margin, while a model is trained on top of one.
    pub trend: Option<Vec<f64>>,
}

impl Dataset {
    pub fn new(
        cuts: Arc<Vec<Cuts>>,
        features: Vec<Feature>,
        columns: Vec<Column>,
        storage: Storage,
        labels: Labels,
    ) -> Self {
        let (features, structure) = (Arc::new(features), Structure::default());
        Self { cuts, features, columns, storage, labels, texts: Texts::default(), structure, trend: None }
    }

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
        for bundle in members.iter_mut().filter(|bundle| bundle.len() > 1) {
            sort_by_key(bundle, |&index| {
                self.features[index as usize].location.first_code.map_or(0, |code| u64::from(code) + 1)
            });
        }
        members
    }

    pub fn bytes(&self) -> f64 {
        self.columns.iter().map(|column| (column.bytes() + size_of::<Column>()) as f64).sum::<f64>()
            + self.row_bytes()
    }

    /// About what the labels and the structure take.
    pub(super) fn row_bytes(&self) -> f64 {
        self.rows() as f64 * if self.structure == Structure::default() { 20.0 } else { 40.0 }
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
            texts: self.texts.subset(rows),
            storage: self.storage,
            labels: self.labels.subset(rows),
            structure: self.structure.subset(rows),
            trend: self.trend.as_ref().map(|trend| pick(trend, rows)),
        }
    }

    pub fn copy(&self) -> Self {
        self.subset(&(0..self.rows() as u32).collect::<Vec<_>>())
    }

    /// Merges neighbouring bins of a number, to leave at most `most`. The number must have no
    /// missing values.
    pub fn merge_bins(&mut self, index: usize, most: usize) {
        let (cuts, feature) = (self.cuts[index].clone(), self.features[index]);
        let bins = usize::from(cuts.missing_bin);
        if bins <= most || feature.location.first_code.is_some() {
            return;
        }
        let merged = |bin: usize| (bin * most / bins) as u16;
        let ends = cuts.thresholds.iter().enumerate().filter(|&(bin, _)| merged(bin) != merged(bin + 1));
        Arc::make_mut(&mut self.cuts)[index] = Cuts::at(cuts.kind, ends.map(|(_, &end)| end).collect());
        let codes: Vec<u16> = self.bins_of(index).into_iter().map(|bin| merged(bin.into())).collect();
        let off_default = codes.iter().filter(|&&code| code != 0).count() as u32;
        Arc::make_mut(&mut self.features)[index] =
            Feature { bins: most as u32, default_bin: 0, off_default, ..feature };
        let column = &mut self.columns[feature.location.column as usize];
        *column = Column::new(Layout::Dense, most, 0, codes.len());
        column.append(&codes);
    }
}
