//! What the trainer needs of a sampler.

use crate::topics::priors::Priors;

/// One of the two tables of counts: documents by topics, or words by topics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Documents,
    Words,
}

/// A topic and its count, which is not 0.
pub type TopicCount = (u16, u32);

pub trait Sampler: Send + Sync {
    /// A sweep is cut into this many steps, between which the job can pause.
    fn steps(&self) -> usize;

    fn step(&mut self, priors: &Priors, seed: u64, sweep: u32, step: usize);

    /// Whether more sweeps would change next to nothing. One that draws at random never is.
    fn is_settled(&self) -> bool {
        false
    }

    /// How many tokens each topic has. This and `visit` are up to date only between sweeps.
    fn totals(&self) -> &[u32];

    /// How many blocks the documents or words are in, for `visit`.
    fn blocks(&self, axis: Axis) -> usize;

    /// Calls `visitor` with the id and the counts, in any order, of each document or word of a block. It may
    /// skip those that have no tokens.
    fn visit(&self, axis: Axis, block: usize, visitor: &mut dyn FnMut(u32, &mut [TopicCount]));

    /// Every token's document, word and topic.
    #[cfg(test)]
    fn assignments(&self) -> Vec<(u32, u32, u16)>;
}
