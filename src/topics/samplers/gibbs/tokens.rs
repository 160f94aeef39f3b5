//! The tokens of one block of documents, cut into a cell for each block of words.

use crate::topics::corpus::Corpus;
use crate::topics::samplers::partition::{BlockPartition, BlockRow};
use crate::topics::samplers::sampler::Axis;

/// `document` and `word` are rows within their blocks.
#[derive(Clone, Copy, Default)]
pub struct Token {
    pub document: u32,
    pub word: u32,
    pub topic: u16,
}

pub struct BlockTokens {
    tokens: Vec<Token>,
    /// Where each cell starts in `tokens`, followed by where the last one ends. After a cell for each block of
    /// words come as many for the pinned tokens, which are counted but never sampled.
    cells: Vec<usize>,
}

impl BlockTokens {
    /// Within a cell, the tokens of a document or of a word are adjacent, as `order` says.
    pub fn new(
        corpus: &Corpus,
        assignments: &[u16],
        documents: &[u32],
        words: &BlockPartition,
        order: Axis,
    ) -> Self {
        // A counting sort, with a bucket for each word or for each block of words.
        let mut first_buckets = vec![0];
        for members in &words.members {
            let buckets = if order == Axis::Words { members.len() } else { 1 };
            first_buckets.push(first_buckets[first_buckets.len() - 1] + buckets);
        }
        for _ in &words.members {
            first_buckets.push(first_buckets[first_buckets.len() - 1] + 1);
        }
        let bucket = |token: usize, location: BlockRow| {
            if corpus.is_pinned(token) {
                return first_buckets[words.members.len() + location.block as usize];
            }
            first_buckets[location.block as usize]
                + if order == Axis::Words { location.row as usize } else { 0 }
        };
        let mut next = vec![0; first_buckets[2 * words.members.len()] + 1];
        for &document in documents {
            let document = document as usize;
            for (token, &word) in corpus.span(document..document + 1).zip(corpus.document(document)) {
                next[bucket(token, words.locations[word as usize]) + 1] += 1;
            }
        }
        for at in 1..next.len() {
            next[at] += next[at - 1];
        }
        let cells: Vec<usize> = first_buckets.iter().map(|&bucket| next[bucket]).collect();
        let mut tokens = vec![Token::default(); next[next.len() - 1]];
        for (row, &document) in (0..).zip(documents) {
            let document = document as usize;
            for (token, &word) in corpus.span(document..document + 1).zip(corpus.document(document)) {
                let location = words.locations[word as usize];
                let at = &mut next[bucket(token, location)];
                tokens[*at] = Token { document: row, word: location.row, topic: assignments[token] };
                *at += 1;
            }
        }
        Self { tokens, cells }
    }

    pub fn all(&self) -> &[Token] {
        &self.tokens
    }

    /// The tokens of a block of words, the pinned ones included.
    pub fn of_block(&self, word_block: usize) -> impl Iterator<Item = &Token> {
        let cell = |cell: usize| &self.tokens[self.cells[cell]..self.cells[cell + 1]];
        cell(word_block).iter().chain(cell(self.cells.len() / 2 + word_block))
    }

    /// The tokens of a block of words that are sampled.
    pub fn cell_mut(&mut self, word_block: usize) -> &mut [Token] {
        &mut self.tokens[self.cells[word_block]..self.cells[word_block + 1]]
    }
}
