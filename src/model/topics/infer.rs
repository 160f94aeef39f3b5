//! A document's topic shares. Nothing here is random.

use super::topic_model::TopicModel;
use super::{exact, fixed_point};
use crate::support::math::softmax;

impl TopicModel {
    /// Whether `infer` is exact for a document of this many tokens, and so takes no sweeps.
    pub fn is_exact(&self, tokens: usize) -> bool {
        self.mixture.is_some() || exact::is_affordable(tokens, self.topics())
    }

    /// Fills `shares` for a document whose `words` are sorted.
    pub fn infer(&self, words: &[u32], most_sweeps: u32, shares: &mut [f64]) {
        self.infer_observing(words, most_sweeps, shares, None);
    }

    /// Where `is_exact`, `held_out` also gains the probability of each word given the others.
    #[inline]
    pub fn infer_observing(
        &self,
        words: &[u32],
        most_sweeps: u32,
        shares: &mut [f64],
        mut held_out: Option<&mut Vec<f64>>,
    ) {
        match &self.mixture {
            _ if words.is_empty() => shares.fill(0.0),
            Some(weights) => {
                weights.score(&self.words, words, shares);
                if let Some(held_out) = held_out {
                    let (mut others, mut probabilities) = (shares.to_vec(), shares.to_vec());
                    for &word in words {
                        others.copy_from_slice(shares);
                        weights.add_words(&self.words, &[word], -1.0, &mut others);
                        softmax(&mut others);
                        self.word_probabilities(word, &mut probabilities);
                        held_out.push(others.iter().zip(&probabilities).map(|(share, p)| share * p).sum());
                    }
                }
                return softmax(shares);
            }
            None if self.is_exact(words.len()) => {
                exact::expected_counts(self, words, shares, |probability| {
                    held_out.iter_mut().for_each(|held_out| held_out.push(probability));
                })
            }
            None => fixed_point::expected_counts(self, words, most_sweeps, shares),
        }
        let total = shares.iter().sum::<f64>() + self.alpha_sum;
        shares.iter_mut().zip(&self.alpha).for_each(|(share, alpha)| *share = (*share + alpha) / total);
    }
}
