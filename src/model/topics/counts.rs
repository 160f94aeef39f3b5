//! Sparse counts by topic, whose rows are words or documents.

use std::ops::Range;

/// Compressed sparse rows of counts by topic. Topics rise within a row, and no count is 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TopicCounts {
    pub starts: Vec<u32>,
    pub topics: Vec<u16>,
    pub counts: Vec<u32>,
}

impl TopicCounts {
    pub fn rows(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// Where the entries of a row lie.
    pub fn span(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    pub fn row(&self, row: usize) -> (&[u16], &[u32]) {
        (&self.topics[self.span(row)], &self.counts[self.span(row)])
    }
}
