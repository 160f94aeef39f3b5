//! The text columns as the linear part of a boosted model reads them: rows of tokens, and tokens of terms.
//! JavaScript makes both, in `text/read/terms.ts`.

use super::cuts::Kind;
use super::table::Dataset;
use crate::support::bytes::{Reader, Writer};
use crate::support::error::{Result, check_file};
use std::ops::Range;
use std::sync::Arc;

pub const TEXT_ADVICE: &str = "Use fewer rows or shorter texts, or set `text.maxWords`.";
/// A term is a hash below this.
const TERM_BOUND: u32 = 1 << 24;

/// Lists of numbers, end to end.
#[derive(Clone, Default)]
pub struct Lists {
    /// Where each list ends in `items`.
    pub ends: Vec<u32>,
    pub items: Vec<u32>,
}

impl Lists {
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn range(&self, list: usize) -> Range<usize> {
        list.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[list] as usize
    }

    pub fn get(&self, list: usize) -> &[u32] {
        &self.items[self.range(list)]
    }

    /// Makes a list of the items that were pushed since the last one.
    pub fn end_list(&mut self) {
        self.ends.push(self.items.len() as u32);
    }

    fn append(&mut self, more: Self) {
        self.ends.extend(more.ends.iter().map(|end| end + self.items.len() as u32));
        self.items.extend(more.items);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let lists = Self { ends: reader.array()?, items: reader.array()? };
        let is_whole = lists.ends.last().map_or(0, |&end| end as usize) == lists.items.len();
        check_file(is_whole && lists.ends.is_sorted(), "its texts are damaged")?;
        Ok(lists)
    }
}

/// One text column.
#[derive(Default)]
pub struct Corpus {
    /// The different tokens of each row.
    pub rows: Lists,
    /// What each item of `rows` counts for, from 0 to 1.
    pub values: Vec<f32>,
    /// The terms of each token: that of the whole token, and then those of its character n-grams.
    pub tokens: Lists,
}

impl Corpus {
    /// Adds further rows, and the tokens that they are the first to use.
    pub fn append(&mut self, more: Self) {
        self.rows.append(more.rows);
        self.values.extend(more.values);
        self.tokens.append(more.tokens);
    }

    pub fn entries(&self) -> usize {
        self.rows.items.len() + self.tokens.items.len()
    }

    fn read(reader: &mut Reader, rows: usize) -> Result<Self> {
        let corpus =
            Self { rows: Lists::read(reader)?, tokens: Lists::read(reader)?, values: reader.array()? };
        let Self { tokens, values, .. } = &corpus;
        let is_sound = corpus.rows.count() == rows
            && corpus.rows.items.iter().all(|&token| (token as usize) < tokens.count())
            && values.len() == corpus.rows.items.len()
            && values.iter().all(|value| (1e-9..=1.0).contains(value))
            && (0..tokens.count()).all(|token| !tokens.range(token).is_empty())
            && tokens.items.iter().all(|&term| term < TERM_BOUND);
        check_file(is_sound, "its texts are damaged")?;
        Ok(corpus)
    }
}

/// The texts of a dataset. Its subsets share them.
#[derive(Clone, Default)]
pub struct Texts {
    /// One for each text column, or none if the dataset is not for a learner that reads them.
    pub corpora: Arc<Vec<Corpus>>,
    /// For each row of the dataset, its row in the corpora. Empty if there are none.
    pub rows: Vec<u32>,
}

impl Texts {
    pub fn new(corpora: Vec<Corpus>) -> Self {
        let rows = corpora.first().map_or(0, |corpus| corpus.rows.count() as u32);
        Self { corpora: Arc::new(corpora), rows: (0..rows).collect() }
    }

    pub fn subset(&self, rows: &[u32]) -> Self {
        let rows = rows.iter().map_while(|&row| self.rows.get(row as usize).copied()).collect();
        Self { corpora: self.corpora.clone(), rows }
    }

    /// At least what `write` takes.
    pub(super) fn bytes(&self) -> usize {
        self.corpora.iter().map(|corpus| 8 * corpus.entries() + 4 * self.rows.len() + 20).sum()
    }

    /// Writes nothing if there are no texts.
    pub(super) fn write(&self, writer: &mut Writer) {
        for Corpus { rows, values, tokens } in self.corpora.iter() {
            [&rows.ends, &rows.items, &tokens.ends, &tokens.items]
                .into_iter()
                .for_each(|part| writer.array(part));
            writer.array(values);
        }
    }

    /// Reads all that is left.
    pub(super) fn read(reader: &mut Reader, rows: usize) -> Result<Self> {
        let mut corpora = Vec::new();
        while !reader.0.is_empty() {
            corpora.push(Corpus::read(reader, rows)?);
        }
        Ok(Self::new(corpora))
    }
}

impl Dataset {
    /// The features that vary and are not words.
    pub fn features_besides_words(&self) -> Vec<usize> {
        let is_other =
            |&feature: &usize| self.cuts[feature].kind != Kind::WordCount && self.features[feature].varies();
        (0..self.features.len()).filter(is_other).collect()
    }
}
