//! The collapsed Gibbs sampler of Griffiths and Steyvers (2004), "Finding scientific topics". It is exact and
//! runs on one thread, and the fast kernels are tested against it.

use crate::support::rng::{self, Purpose, unit};
use crate::topics::corpus::Corpus;
use crate::topics::priors::Priors;
use crate::topics::samplers::counts::gather_entries;
use crate::topics::samplers::sampler::{Axis, Sampler, TopicCount};

/// The weight of each topic for a token that is in none of the counts.
pub fn weights(priors: &Priors, document: &[u32], word: &[u32], totals: &[u32]) -> impl Iterator<Item = f64> {
    let counts = document.iter().zip(word).zip(totals);
    counts.zip(&priors.alpha).map(|(((&in_document, &in_word), &total), alpha)| {
        (f64::from(in_document) + alpha) * (f64::from(in_word) + priors.beta) * priors.inverse(total)
    })
}

pub struct PlainGibbs<'a> {
    corpus: &'a Corpus,
    assignments: Vec<u16>,
    documents: Vec<u32>,
    words: Vec<u32>,
    totals: Vec<u32>,
}

impl<'a> PlainGibbs<'a> {
    pub fn new(corpus: &'a Corpus, assignments: Vec<u16>, topics: usize) -> Self {
        let table = |rows: usize| vec![0; rows * topics];
        let (documents, words) = (table(corpus.documents()), table(corpus.vocabulary()));
        let mut sampler = Self { corpus, assignments, documents, words, totals: table(1) };
        for (token, (document, word)) in tokens(corpus).enumerate() {
            sampler.change(document, word, sampler.assignments[token], 1);
        }
        sampler
    }

    fn change(&mut self, document: usize, word: usize, topic: u16, by: i32) {
        let (topics, topic) = (self.totals.len(), topic as usize);
        let in_document = &mut self.documents[document * topics + topic];
        for count in [in_document, &mut self.words[word * topics + topic], &mut self.totals[topic]] {
            *count = count.wrapping_add_signed(by);
        }
    }
}

fn tokens(corpus: &Corpus) -> impl Iterator<Item = (usize, usize)> {
    (0..corpus.documents()).flat_map(|d| corpus.document(d).iter().map(move |&word| (d, word as usize)))
}

impl Sampler for PlainGibbs<'_> {
    fn steps(&self) -> usize {
        1
    }

    fn step(&mut self, priors: &Priors, seed: u64, sweep: u32, _: usize) {
        let topics = self.totals.len();
        let mut random = rng::stream(seed, Purpose::TopicSweep, sweep.into(), 0);
        let mut running = vec![0.0; topics];
        for (token, (document, word)) in tokens(self.corpus).enumerate() {
            if self.corpus.is_pinned(token) {
                continue;
            }
            self.change(document, word, self.assignments[token], -1);
            let (in_document, in_word) = (&self.documents[document * topics..], &self.words[word * topics..]);
            let mut total = 0.0;
            for (sum, weight) in running.iter_mut().zip(weights(priors, in_document, in_word, &self.totals)) {
                total += weight;
                *sum = total;
            }
            let target = unit(&mut random) * total;
            let topic = running[..topics - 1].partition_point(|&sum| sum <= target) as u16;
            self.assignments[token] = topic;
            self.change(document, word, topic, 1);
        }
    }

    fn totals(&self) -> &[u32] {
        &self.totals
    }

    fn blocks(&self, _: Axis) -> usize {
        1
    }

    fn visit(&self, axis: Axis, _: usize, visitor: &mut dyn FnMut(u32, &mut [TopicCount])) {
        let table = if axis == Axis::Documents { &self.documents } else { &self.words };
        let mut entries = Vec::new();
        for (id, row) in (0..).zip(table.chunks(self.totals.len())) {
            gather_entries(row.iter().copied(), &mut entries);
            visitor(id, &mut entries);
        }
    }

    #[cfg(test)]
    fn assignments(&self) -> Vec<(u32, u32, u16)> {
        tokens(self.corpus)
            .zip(&self.assignments)
            .map(|((d, w), &topic)| (d as u32, w as u32, topic))
            .collect()
    }
}
