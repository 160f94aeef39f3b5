//! Fits a mixture of unigrams, in which a document has one topic.
//!
//! As in Yin and Wang (2014), "A Dirichlet multinomial mixture model-based approach for short text
//! clustering", a document is taken out of the counts and scored against each topic. It then takes the best
//! one and not a draw, so that the result does not depend on the seed.

use super::sampler::{Axis, Sampler, TopicCount};
use crate::exec;
use crate::model::topics::{MixtureWeights, TopicCounts};
use crate::support::math::ln;
use crate::support::rng::mix;
use crate::topics::corpus::Corpus;
use crate::topics::priors::Priors;
use crate::topics::seeds::Seeds;
use std::ops::Range;

const CHUNK_TOKENS: usize = 4096;
const CHUNKS_A_STEP: usize = 128;
const WORDS_A_BLOCK: usize = 4096;
/// The fit has settled when a sweep moves at most one document in this many.
const DOCUMENTS_A_MOVE: u32 = 1000;

pub struct MixtureSampler<'a> {
    corpus: &'a Corpus,
    seeds: &'a Seeds,
    chunks: Vec<Range<usize>>,
    /// The topic of each document.
    labels: Vec<u16>,
    /// The counts of each word, by rising topic.
    words: Vec<Vec<TopicCount>>,
    totals: Vec<u32>,
    /// How many documents each topic has.
    sizes: Vec<u32>,
    /// How many documents moved in the last sweep.
    moved: u32,
}

impl<'a> MixtureSampler<'a> {
    /// A document starts in the topic of its first token.
    pub fn new(corpus: &'a Corpus, seeds: &'a Seeds, assignments: &[u16], topics: usize) -> Self {
        let mut sampler = Self {
            corpus,
            seeds,
            chunks: corpus.chunks(CHUNK_TOKENS),
            labels: vec![0; corpus.documents()],
            words: vec![Vec::new(); corpus.vocabulary()],
            totals: vec![0; topics],
            sizes: vec![0; topics],
            moved: 0,
        };
        for document in corpus.filled_documents() {
            sampler.labels[document] = assignments[corpus.span(document..document + 1).start];
            sampler.change(document, 1);
        }
        sampler
    }

    /// Adds a document to its topic's counts, or takes it out.
    fn change(&mut self, document: usize, by: i32) {
        let (words, topic) = (self.corpus.document(document), self.labels[document]);
        for &word in words {
            let row = &mut self.words[word as usize];
            match row.binary_search_by_key(&topic, |entry| entry.0) {
                Ok(at) if by < 0 && row[at].1 == 1 => drop(row.remove(at)),
                Ok(at) => row[at].1 = row[at].1.wrapping_add_signed(by),
                Err(at) => row.insert(at, (topic, 1)),
            }
        }
        let (total, size) = (&mut self.totals[topic as usize], &mut self.sizes[topic as usize]);
        (*total, *size) = (total.wrapping_add_signed(by * words.len() as i32), size.wrapping_add_signed(by));
    }

    fn word_counts(&self) -> TopicCounts {
        let mut all = TopicCounts { starts: vec![0], ..TopicCounts::default() };
        for row in &self.words {
            all.topics.extend(row.iter().map(|entry| entry.0));
            all.counts.extend(row.iter().map(|entry| entry.1));
            all.starts.push(all.topics.len() as u32);
        }
        all
    }

    /// The score of a document's own topic once the document is taken out. `words` are sorted.
    fn score_without(&self, words: &[u32], topic: u16, weights: &MixtureWeights, priors: &Priors) -> f64 {
        let log_inverse = ln(priors.inverse(self.totals[topic as usize] - words.len() as u32));
        let of_word = |same: &[u32]| {
            let row = &self.words[same[0] as usize];
            let others = row[row.partition_point(|entry| entry.0 < topic)].1 - same.len() as u32;
            same.len() as f64
                * weights.of_word(same[0])
                * (ln(1.0 + f64::from(others) / priors.beta) + log_inverse)
        };
        ln(self.sizes[topic as usize].into()) + words.chunk_by(|a, b| a == b).map(of_word).sum::<f64>()
    }

    fn groups(&self) -> usize {
        self.chunks.len().div_ceil(CHUNKS_A_STEP)
    }
}

impl Sampler for MixtureSampler<'_> {
    /// Documents that move at once do not see each other, and two may swap topics for ever. So a step takes
    /// half of its documents, and each sweep halves them anew.
    fn steps(&self) -> usize {
        2 * self.groups()
    }

    fn step(&mut self, priors: &Priors, _: u64, sweep: u32, step: usize) {
        let (corpus, counts) = (self.corpus, self.word_counts());
        let shares: Vec<f64> = self.sizes.iter().map(|&size| f64::from(size + 1)).collect();
        let inverses: Vec<f64> = self.totals.iter().map(|&total| priors.inverse(total)).collect();
        let weights = MixtureWeights::new(&counts, &shares, priors.beta, &inverses);
        let is_due = |&document: &usize| {
            let half = mix(corpus.fingerprint(document) ^ u64::from(sweep)) % 2;
            !corpus.document(document).is_empty() && half == step as u64 % 2
        };
        let moves = exec::map(self.chunks.iter().skip(step / 2).step_by(self.groups()), |documents| {
            let (mut scores, mut words, mut moves) = (vec![0.0; shares.len()], Vec::new(), Vec::new());
            for document in documents.clone().filter(is_due) {
                corpus.document(document).clone_into(&mut words);
                words.sort_unstable();
                let (own, allowed) = (self.labels[document], self.seeds.of_document(document));
                weights.score(&counts, &words, &mut scores);
                scores[own as usize] = self.score_without(&words, own, &weights, priors);
                let better =
                    |best: u16, k: u16| if scores[k as usize] > scores[best as usize] { k } else { best };
                let best = match allowed {
                    [] => (0..scores.len() as u16).fold(own, better),
                    [first, ..] => allowed.iter().copied().fold(*first, better),
                };
                if best != own {
                    moves.push((document, best));
                }
            }
            moves
        });
        if step == 0 {
            self.moved = 0;
        }
        for (document, topic) in moves.into_iter().flatten() {
            // Nothing would come back to an empty topic.
            if self.sizes[self.labels[document] as usize] > 1 {
                self.change(document, -1);
                self.labels[document] = topic;
                self.change(document, 1);
                self.moved += 1;
            }
        }
    }

    fn is_settled(&self) -> bool {
        self.moved <= self.sizes.iter().sum::<u32>() / DOCUMENTS_A_MOVE
    }

    fn totals(&self) -> &[u32] {
        &self.totals
    }

    fn blocks(&self, axis: Axis) -> usize {
        if axis == Axis::Documents { self.chunks.len() } else { self.words.len().div_ceil(WORDS_A_BLOCK) }
    }

    fn visit(&self, axis: Axis, block: usize, visitor: &mut dyn FnMut(u32, &mut [TopicCount])) {
        if axis == Axis::Words {
            let mut entries = Vec::new();
            for (word, row) in self.words.iter().enumerate().skip(block * WORDS_A_BLOCK).take(WORDS_A_BLOCK) {
                entries.clone_from(row);
                visitor(word as u32, &mut entries);
            }
            return;
        }
        for document in self.chunks[block].clone() {
            let length = self.corpus.document(document).len() as u32;
            if length > 0 {
                visitor(document as u32, &mut [(self.labels[document], length)]);
            }
        }
    }

    #[cfg(test)]
    fn assignments(&self) -> Vec<(u32, u32, u16)> {
        let of = |d: usize| self.corpus.document(d).iter().map(move |&word| (d as u32, word, self.labels[d]));
        (0..self.corpus.documents()).flat_map(of).collect()
    }
}
