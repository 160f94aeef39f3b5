//! The Dirichlet priors, and learning alpha.
//!
//! Alpha follows the fixed-point iteration of Minka (2000), "Estimating a Dirichlet distribution", computed
//! from histograms of counts as in Wallach (2008), "Structured topic models for language".

use super::histogram::CountFrequency;
use crate::support::math::ln;

pub struct Priors {
    pub alpha: Vec<f64>,
    pub beta: f64,
    /// `V * beta`, where `V` is the size of the vocabulary.
    pub beta_sum: f64,
}

/// A weak gamma prior on each alpha, whose mean is 0.1. It keeps alpha above 0 for a topic with no
/// tokens, and finite for a handful of documents.
const SHAPE: f64 = 0.1;
const RATE: f64 = 1.0;
const LEAST_ALPHA: f64 = 1e-6;
const ROUNDS: usize = 5;

impl Priors {
    pub fn new(alpha: Vec<f64>, beta: f64, vocabulary: usize) -> Self {
        Self { alpha, beta, beta_sum: beta * vocabulary as f64 }
    }

    pub fn alpha_sum(&self) -> f64 {
        self.alpha.iter().sum()
    }

    /// `1 / (n_k + V * beta)`, for a topic that has `n_k = total` tokens.
    pub fn inverse(&self, total: u32) -> f64 {
        1.0 / (f64::from(total) + self.beta_sum)
    }

    /// In a mixture, alpha is each topic's share of the documents, after adding one document to each.
    pub fn learn_shares(&mut self, sizes: &[u32]) {
        let total = f64::from(sizes.iter().sum::<u32>()) + sizes.len() as f64;
        self.alpha = sizes.iter().map(|&size| f64::from(size + 1) / total).collect();
    }

    /// Moves alpha toward the value under which the documents' counts are most likely.
    pub fn learn_alpha(&mut self, lengths: &[CountFrequency], documents: &[CountFrequency]) {
        for _ in 0..ROUNDS {
            let expected = digamma_differences(lengths, &[self.alpha_sum()])[0];
            let observed = digamma_differences(documents, &self.alpha);
            for (alpha, observed) in self.alpha.iter_mut().zip(observed) {
                *alpha = ((*alpha * observed + SHAPE) / (expected + RATE)).max(LEAST_ALPHA);
            }
        }
    }
}

/// For each topic, the sum of `digamma(count + prior) - digamma(prior)`.
fn digamma_differences(histogram: &[CountFrequency], priors: &[f64]) -> Vec<f64> {
    let bases: Vec<f64> = priors.iter().map(|&prior| digamma(prior)).collect();
    let mut sums = vec![0.0; priors.len()];
    for entry in histogram {
        let topic = entry.topic as usize;
        sums[topic] +=
            f64::from(entry.times) * (digamma(f64::from(entry.count) + priors[topic]) - bases[topic]);
    }
    sums
}

/// The recurrence raises `x` to at least 6, where the asymptotic series is accurate.
fn digamma(mut x: f64) -> f64 {
    let mut shift = 0.0;
    while x < 6.0 {
        shift += 1.0 / x;
        x += 1.0;
    }
    let s = 1.0 / (x * x);
    ln(x) - 0.5 / x - s * (1.0 / 12.0 - s * (1.0 / 120.0 - s * (1.0 / 252.0 - s / 240.0))) - shift
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::{self, Purpose, unit};

    #[test]
    fn digamma_has_its_known_values() {
        let euler = 0.577_215_664_901_532_9;
        assert!((digamma(1.0) + euler).abs() < 1e-9);
        assert!((digamma(0.5) + euler + 2.0 * 2f64.ln()).abs() < 1e-9);
    }

    #[test]
    fn alpha_is_recovered_from_documents_drawn_from_a_polya_urn() {
        let truth = [0.05, 0.3, 1.2];
        let mut random = rng::stream(0, Purpose::TopicStart, 0, 0);
        let mut histogram = Vec::new();
        for _ in 0..5000 {
            let mut counts = [0u32; 3];
            for drawn in 0..30 {
                let mut target = unit(&mut random) * (f64::from(drawn) + 1.55);
                let topic = (0..2).find(|&k| {
                    target -= f64::from(counts[k]) + truth[k];
                    target < 0.0
                });
                counts[topic.unwrap_or(2)] += 1;
            }
            histogram.extend((0..).zip(counts).map(|(topic, count)| CountFrequency {
                topic,
                count,
                times: 1,
            }));
        }
        let mut priors = Priors::new(vec![0.1; 3], 0.01, 1);
        (0..30).for_each(|_| {
            priors.learn_alpha(&[CountFrequency { topic: 0, count: 30, times: 5000 }], &histogram)
        });
        for (learned, truth) in priors.alpha.iter().zip(truth) {
            assert!((learned / truth - 1.0).abs() < 0.1, "{:?}", priors.alpha);
        }
    }
}
