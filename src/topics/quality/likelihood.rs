//! The joint log-likelihood log p(words, topics), as in Griffiths and Steyvers (2004), "Finding scientific
//! topics".

use crate::support::math::lgamma;
use crate::topics::histogram::CountFrequency;
use crate::topics::priors::Priors;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Likelihood {
    /// log p(topics).
    pub document: f64,
    /// The sum over words and topics of `lgamma(n_wk + beta) - lgamma(beta)`.
    pub word: f64,
    /// The sum over topics of `lgamma(V * beta) - lgamma(n_k + V * beta)`.
    pub normaliser: f64,
}

/// The sum of `lgamma(count + prior) - lgamma(prior)` over a histogram. `priors` has one for each topic.
fn log_rising(histogram: &[CountFrequency], priors: &[f64]) -> f64 {
    let bases: Vec<f64> = priors.iter().map(|&prior| lgamma(prior)).collect();
    let term = |entry: &CountFrequency| {
        lgamma(f64::from(entry.count) + priors[entry.topic as usize]) - bases[entry.topic as usize]
    };
    histogram.iter().map(|entry| f64::from(entry.times) * term(entry)).sum()
}

/// log p(topics) under LDA, from the histograms of the documents' lengths and counts.
pub fn of_lda_topics(priors: &Priors, lengths: &[CountFrequency], documents: &[CountFrequency]) -> f64 {
    log_rising(documents, &priors.alpha) - log_rising(lengths, &[priors.alpha_sum()])
}

/// log p(topics) under a mixture whose topics have `sizes` documents, with a uniform prior on their shares.
pub fn of_mixture_topics(sizes: &[u32]) -> f64 {
    let (documents, topics) = (f64::from(sizes.iter().sum::<u32>()), sizes.len() as f64);
    let orders: f64 = sizes.iter().map(|&size| lgamma(f64::from(size + 1))).sum();
    orders + lgamma(topics) - lgamma(documents + topics)
}

impl Likelihood {
    pub fn new(document: f64, priors: &Priors, words: &[CountFrequency], totals: &[u32]) -> Self {
        let empty_topic = lgamma(priors.beta_sum);
        Self {
            document,
            word: log_rising(words, &[priors.beta]),
            normaliser: totals.iter().map(|&n| empty_topic - lgamma(f64::from(n) + priors.beta_sum)).sum(),
        }
    }

    pub fn total(&self) -> f64 {
        self.document + self.word + self.normaliser
    }
}
