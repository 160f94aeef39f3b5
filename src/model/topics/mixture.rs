//! Scores a document against the topics of a mixture of unigrams, in which it has only one.
//!
//! This is naive Bayes with a weight on each word: the share of its tokens that lie in its main topic.
//! Without weights, words such as "using" and "problem" outvote the one word that names a short text's theme.

use super::counts::TopicCounts;
use crate::support::math::ln;

pub struct MixtureWeights {
    /// The weight of each word. Their mean over the tokens is 1.
    words: Vec<f64>,
    /// For each count, its word's weight times `ln(1 + count / beta)`.
    entries: Vec<f32>,
    /// For each topic, the logarithms of its prior and of `1 / (n_k + V * beta)`.
    topics: Vec<(f64, f64)>,
}

impl MixtureWeights {
    pub fn new(counts: &TopicCounts, priors: &[f64], beta: f64, inverses: &[f64]) -> Self {
        let (mut words, mut tokens, mut weighted) = (vec![0.0; counts.rows()], 0.0, 0.0);
        for (word, weight) in words.iter_mut().enumerate() {
            let (mut most, mut total) = (0, 0.0);
            for &count in counts.row(word).1 {
                (most, total) = (most.max(count), total + f64::from(count));
            }
            *weight = f64::from(most) / (total + 1.0);
            tokens += total;
            weighted += total * *weight;
        }
        let mut entries = vec![0.0; counts.counts.len()];
        for (word, weight) in words.iter_mut().enumerate().filter(|(_, weight)| **weight > 0.0) {
            *weight *= tokens / weighted;
            for at in counts.span(word) {
                entries[at] = (*weight * ln(1.0 + f64::from(counts.counts[at]) / beta)) as f32;
            }
        }
        let topics = priors.iter().zip(inverses).map(|(&prior, &inverse)| (ln(prior), ln(inverse))).collect();
        Self { words, entries, topics }
    }

    pub fn of_word(&self, word: u32) -> f64 {
        self.words[word as usize]
    }

    /// Fills `scores` with the log-probability of each topic, up to a constant.
    pub fn score(&self, counts: &TopicCounts, words: &[u32], scores: &mut [f64]) {
        scores.iter_mut().zip(&self.topics).for_each(|(score, topic)| *score = topic.0);
        self.add_words(counts, words, 1.0, scores);
    }

    /// Adds `times` the evidence of `words` to `scores`.
    pub fn add_words(&self, counts: &TopicCounts, words: &[u32], times: f64, scores: &mut [f64]) {
        let mut length = 0.0;
        for &word in words {
            length += times * self.of_word(word);
            let span = counts.span(word as usize);
            for (&topic, &entry) in counts.topics[span.clone()].iter().zip(&self.entries[span]) {
                scores[topic as usize] += times * f64::from(entry);
            }
        }
        scores.iter_mut().zip(&self.topics).for_each(|(score, topic)| *score += length * topic.1);
    }
}
