//! The Metropolis-Hastings sampler of Yuan et al. (2015), "LightLDA: big topic models on modest computer
//! clusters". A token costs the same however many topics there are.
//!
//! A sweep has three phases with a barrier after each: shards build their alias tables, chunks of documents
//! are sampled against the frozen word counts, and shards apply the moves.

mod proposals;
mod shard;

use crate::exec;
use crate::support::rng::{self, Purpose};
use crate::topics::corpus::{Corpus, split_by};
use crate::topics::priors::Priors;
use crate::topics::samplers::counts::{apply_changes, count_topics, private_buffer};
use crate::topics::samplers::partition::BlockPartition;
use crate::topics::samplers::sampler::{Axis, Sampler, TopicCount};
use proposals::{Document, Proposals};
use shard::{Move, Shard};
use std::ops::Range;

const SHARDS: usize = 32;
const CHUNK_TOKENS: usize = 16_384;
const CHUNKS_A_STEP: usize = 32;

struct Chunk {
    documents: Range<usize>,
    /// The chunk's moves in this sweep, listed by the shard that must apply them.
    moves: Vec<Vec<Move>>,
}

pub struct LightLda<'a> {
    corpus: &'a Corpus,
    mh_steps: u32,
    assignments: Vec<u16>,
    chunks: Vec<Chunk>,
    words: BlockPartition,
    shards: Vec<Shard>,
    totals: Vec<u32>,
    proposals: Proposals,
}

impl<'a> LightLda<'a> {
    pub fn new(corpus: &'a Corpus, assignments: Vec<u16>, topics: usize, mh_steps: u32) -> Self {
        let words = BlockPartition::balanced(corpus.frequencies(), SHARDS);
        let chunks = exec::map(corpus.chunks(CHUNK_TOKENS), |documents| {
            let mut moves = vec![Vec::new(); SHARDS];
            let tokens = documents.clone().flat_map(|document| corpus.document(document));
            for (&word, &to) in tokens.zip(&assignments[corpus.span(documents.clone())]) {
                let location = words.locations[word as usize];
                moves[location.block as usize].push(Move { row: location.row, from: to, to });
            }
            moves.iter_mut().for_each(Vec::shrink_to_fit);
            Chunk { documents, moves }
        });
        let shards = exec::map(words.members.iter().enumerate(), |(index, ids)| {
            let mut shard = Shard::new(ids.iter().map(|&id| corpus.frequencies()[id as usize]), topics);
            chunks.iter().flat_map(|chunk| &chunk.moves[index]).for_each(|to| shard.change(to.row, to.to, 1));
            shard
        });
        let totals = count_topics(&assignments, topics);
        Self { corpus, mh_steps, assignments, chunks, words, shards, totals, proposals: Proposals::default() }
    }

    fn sample(&mut self, step: usize, seed: u64, sweep: u32) {
        let Self { corpus, mh_steps, words, shards, proposals, totals, .. } = self;
        let lengths = self.chunks.iter().map(|chunk| corpus.span(chunk.documents.clone()).len());
        let pieces = split_by(&mut self.assignments, lengths);
        let work =
            self.chunks.iter_mut().zip(pieces).enumerate().skip(step * CHUNKS_A_STEP).take(CHUNKS_A_STEP);
        exec::for_each(work, |(index, (chunk, mut rest))| {
            let mut random = rng::stream(seed, Purpose::TopicSweep, sweep.into(), index as u64);
            let mut counts = private_buffer(0u32, totals.len());
            chunk.moves.iter_mut().for_each(Vec::clear);
            for document in chunk.documents.clone() {
                let (tokens, first) = (corpus.document(document), corpus.span(document..document + 1).start);
                let topics = rest.split_off_mut(..tokens.len()).expect("a topic for each token");
                topics.iter().for_each(|&topic| counts[topic as usize] += 1);
                for (position, &word) in tokens.iter().enumerate() {
                    if corpus.is_pinned(first + position) {
                        continue;
                    }
                    let (location, from) = (words.locations[word as usize], topics[position]);
                    counts[from as usize] -= 1;
                    let word = shards[location.block as usize].word(location.row);
                    let document = Document { counts: &counts, topics, position };
                    let to = proposals.resample(&word, document, *mh_steps, &mut random);
                    counts[to as usize] += 1;
                    if to != from {
                        topics[position] = to;
                        chunk.moves[location.block as usize].push(Move { row: location.row, from, to });
                    }
                }
                topics.iter().for_each(|&topic| counts[topic as usize] = 0);
            }
        });
    }

    fn apply_moves(&mut self) {
        let Self { chunks, shards, totals, .. } = self;
        let changes = exec::map(shards.iter_mut().enumerate(), |(index, shard)| {
            let mut changes = private_buffer(0, totals.len());
            for &Move { row, from, to } in chunks.iter().flat_map(|chunk| &chunk.moves[index]) {
                shard.change(row, from, -1);
                shard.change(row, to, 1);
                changes[from as usize] -= 1;
                changes[to as usize] += 1;
            }
            changes
        });
        changes.into_iter().for_each(|mut changes| apply_changes(totals, &mut changes));
    }
}

impl Sampler for LightLda<'_> {
    fn steps(&self) -> usize {
        self.chunks.len().div_ceil(CHUNKS_A_STEP) + 2
    }

    fn step(&mut self, priors: &Priors, seed: u64, sweep: u32, step: usize) {
        if step == 0 {
            self.proposals.prepare(priors, &self.totals);
            exec::for_each(&mut self.shards, |shard| shard.build_tables(&self.proposals.inverses));
        } else if step + 1 < self.steps() {
            self.sample(step - 1, seed, sweep);
        } else {
            self.apply_moves();
        }
    }

    fn totals(&self) -> &[u32] {
        &self.totals
    }

    fn blocks(&self, axis: Axis) -> usize {
        if axis == Axis::Documents { self.chunks.len() } else { SHARDS }
    }

    fn visit(&self, axis: Axis, block: usize, visitor: &mut dyn FnMut(u32, &mut [TopicCount])) {
        let mut entries = Vec::new();
        if axis == Axis::Words {
            for (row, &id) in (0..).zip(&self.words.members[block]) {
                self.shards[block].read(row, &mut entries);
                visitor(id, &mut entries);
            }
            return;
        }
        let mut counts = vec![0; self.totals.len()];
        for document in self.chunks[block].documents.clone() {
            let topics = &self.assignments[self.corpus.span(document..document + 1)];
            topics.iter().for_each(|&topic| counts[topic as usize] += 1);
            let taken = topics.iter().map(|&topic| (topic, std::mem::take(&mut counts[topic as usize])));
            entries.clear();
            entries.extend(taken.filter(|&(_, count)| count > 0));
            visitor(document as u32, &mut entries);
        }
    }

    #[cfg(test)]
    fn assignments(&self) -> Vec<(u32, u32, u16)> {
        let of = |d: usize| self.corpus.document(d).iter().map(move |&word| (d as u32, word));
        let tokens = (0..self.corpus.documents()).flat_map(of);
        tokens.zip(&self.assignments).map(|((document, word), &topic)| (document, word, topic)).collect()
    }
}
