//! A trained topic model: sparse word-topic counts and the priors.

use super::counts::TopicCounts;
use super::mixture::MixtureWeights;
use crate::support::bytes::Reader;
use crate::support::error::{Result, check_file};

pub struct TopicModel {
    pub(super) alpha: Vec<f64>,
    pub(super) alpha_sum: f64,
    pub(super) beta: f64,
    pub(super) words: TopicCounts,
    /// `1 / (n_k + V * beta)`.
    pub(super) inverses: Vec<f64>,
    /// Present if a document has one topic. Otherwise the model is LDA.
    pub(super) mixture: Option<MixtureWeights>,
}

impl TopicModel {
    pub fn new(alpha: Vec<f64>, beta: f64, words: TopicCounts, is_mixture: bool) -> Result<Self> {
        let is_prior = |prior: &f64| (1e-12..=1e12).contains(prior);
        check_file(
            (1..=1 << 16).contains(&alpha.len()) && alpha.iter().all(is_prior) && is_prior(&beta),
            "its priors are out of range",
        )?;
        let TopicCounts { starts, topics, counts } = &words;
        check_file(
            starts.len() > 1
                && starts[0] == 0
                && starts.is_sorted()
                && starts[starts.len() - 1] as usize == topics.len()
                && topics.len() == counts.len(),
            "its rows of word counts do not fit together",
        )?;
        let mut inverses = vec![words.rows() as f64 * beta; alpha.len()];
        for word in 0..words.rows() {
            let (topics, counts) = words.row(word);
            let mut least = 0;
            for (&topic, &count) in topics.iter().zip(counts) {
                let topic = topic as usize;
                check_file((least..alpha.len()).contains(&topic) && count > 0, "a word has a wrong count")?;
                inverses[topic] += f64::from(count);
                least = topic + 1;
            }
        }
        inverses.iter_mut().for_each(|inverse| *inverse = 1.0 / *inverse);
        let mixture = is_mixture.then(|| MixtureWeights::new(&words, &alpha, beta, &inverses));
        Ok(Self { alpha_sum: alpha.iter().sum(), alpha, beta, words, inverses, mixture })
    }

    /// Reads the section that `js/model/topics/section.ts` writes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        let (beta, alpha) = (reader.value()?, reader.array()?);
        let (starts, counts, topics) = (reader.array()?, reader.array()?, reader.array()?);
        check_file(matches!(reader.0, [] | [1]), "its topics section is too long")?;
        Self::new(alpha, beta, TopicCounts { starts, topics, counts }, !reader.0.is_empty())
    }

    pub fn topics(&self) -> usize {
        self.alpha.len()
    }

    pub fn words(&self) -> usize {
        self.words.rows()
    }

    /// Fills `probabilities` with that of `word` in each topic.
    pub(super) fn word_probabilities(&self, word: u32, probabilities: &mut [f64]) {
        probabilities.fill(self.beta);
        let (topics, counts) = self.words.row(word as usize);
        topics
            .iter()
            .zip(counts)
            .for_each(|(&topic, &count)| probabilities[topic as usize] += f64::from(count));
        probabilities
            .iter_mut()
            .zip(&self.inverses)
            .for_each(|(probability, inverse)| *probability *= inverse);
    }
}
