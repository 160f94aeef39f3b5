//! Gibbs sampling of one document against fixed topics, for warm starts and for perplexity.
//!
//! A token's weight for topic `k` is `(n_dk + alpha_k) * (n_wk + beta) * inverse_k`. It is split in three
//! sums, over the word's topics, the document's topics and the prior, so no step visits every topic. The
//! split is that of SparseLDA (Yao, Mimno and McCallum 2009).

use super::topic_model::TopicModel;
use crate::support::rng::{self, Purpose, unit};

#[derive(Clone, Copy)]
pub struct Sweeps {
    pub iterations: u32,
    /// How many of the first sweeps are left out of the average. It is less than `iterations`.
    pub burn_in: u32,
    pub seed: u64,
}

#[derive(Clone, Copy, Default)]
struct Topic {
    /// `(n_dk + alpha_k) * inverse_k`.
    weight: f64,
    count: u32,
    listed: bool,
}

/// Buffers for one document at a time. A result never depends on the documents before it.
pub struct DocumentSampler<'a> {
    model: &'a TopicModel,
    state: Vec<Topic>,
    /// Every topic that the document has had, including those whose count has fallen back to 0.
    listed: Vec<u16>,
    /// The sum of `n_dk * inverse_k`.
    document_mass: f64,
    /// The running sum of `alpha_k * inverse_k`.
    smoothing: Vec<f64>,
    running: Vec<f64>,
    assignments: Vec<u16>,
}

impl<'a> DocumentSampler<'a> {
    pub fn new(model: &'a TopicModel) -> Self {
        let (state, running) = (vec![Topic::default(); model.topics()], vec![0.0; model.topics()]);
        let mut sum = 0.0;
        let add = |(alpha, inverse): (&f64, &f64)| {
            sum += alpha * inverse;
            sum
        };
        let smoothing = model.alpha.iter().zip(&model.inverses).map(add).collect();
        Self {
            model,
            state,
            listed: Vec::new(),
            document_mass: 0.0,
            smoothing,
            running,
            assignments: Vec::new(),
        }
    }

    /// Each token's topic after the last sweep.
    pub fn assignments(&self) -> &[u16] {
        &self.assignments
    }

    /// After each draw it calls `observe(sweep, token, p)`, where `p` is the probability of the token's word
    /// given the other tokens' topics.
    pub fn run(&mut self, words: &[u32], sweeps: Sweeps, mut observe: impl FnMut(u32, usize, f64)) {
        let model = self.model;
        for ((topic, alpha), inverse) in self.state.iter_mut().zip(&model.alpha).zip(&model.inverses) {
            *topic = Topic { weight: alpha * inverse, count: 0, listed: false };
        }
        self.listed.clear();
        self.assignments.clear();
        self.document_mass = 0.0;

        let mut random = rng::stream(sweeps.seed, Purpose::TopicInference, 0, 0);
        for sweep in 0..sweeps.iterations {
            for (token, &word) in words.iter().enumerate() {
                if sweep == 0 {
                    self.assignments.push(0);
                } else {
                    self.change(self.assignments[token], -1);
                }
                let (topic, total) = self.draw(word, unit(&mut random));
                self.change(topic, 1);
                self.assignments[token] = topic;
                observe(sweep, token, total / ((self.assignments.len() - 1) as f64 + model.alpha_sum));
            }
        }
    }

    fn change(&mut self, topic: u16, by: i32) {
        let (state, inverse) = (&mut self.state[topic as usize], self.model.inverses[topic as usize]);
        state.count = state.count.wrapping_add_signed(by);
        state.weight = (f64::from(state.count) + self.model.alpha[topic as usize]) * inverse;
        self.document_mass += f64::from(by) * inverse;
        if !std::mem::replace(&mut state.listed, true) {
            self.listed.push(topic);
        }
    }

    /// The topic that `uniform` selects, and the sum of all weights.
    fn draw(&mut self, word: u32, uniform: f64) -> (u16, f64) {
        let TopicModel { beta, words, inverses, .. } = self.model;
        let smoothing = &self.smoothing;
        let (topics, counts) = words.row(word as usize);
        let mut word_mass = 0.0;
        for ((&topic, &count), running) in topics.iter().zip(counts).zip(&mut self.running) {
            word_mass += f64::from(count) * self.state[topic as usize].weight;
            *running = word_mass;
        }
        let prior_mass = smoothing[smoothing.len() - 1];
        let total = word_mass + beta * (self.document_mass + prior_mass);
        let target = uniform * total;
        if target < word_mass {
            return (topics[first_above(&self.running[..topics.len()], target)], total);
        }
        let mut target = (target - word_mass) / beta;
        if target >= prior_mass {
            target -= prior_mass;
            for &topic in &self.listed {
                target -= f64::from(self.state[topic as usize].count) * inverses[topic as usize];
                if target < 0.0 {
                    return (topic, total);
                }
            }
        }
        (first_above(smoothing, target) as u16, total)
    }
}

/// The position of the first running sum above `target`, or the last if rounding has put `target` past the
/// end.
fn first_above(running: &[f64], target: f64) -> usize {
    running[..running.len() - 1].partition_point(|&sum| sum <= target)
}
