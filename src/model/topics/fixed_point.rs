//! Estimates a long document's topic counts under LDA, by the update CVB0 of Asuncion, Welling, Smyth and Teh
//! (2009), "On smoothing and inference for topic models".
//!
//! A token is shared out in proportion to `(n_dk + alpha_k) * (n_wk + beta) * inverse_k`, where `n_dk` sums
//! the other tokens' shares. Only the part with `n_wk` is kept for each word. The part with `beta` is alike
//! for all words, so it is shared out once a sweep, and no word visits every topic.

use super::topic_model::TopicModel;

/// The sweeps stop when one moves less than this share of the document.
const TOLERANCE: f64 = 1e-4;

/// Fills `counts` with the expected tokens of each topic. `words` are sorted.
pub fn expected_counts(model: &TopicModel, words: &[u32], most_sweeps: u32, counts: &mut [f64]) {
    let TopicModel { alpha, beta, inverses, .. } = model;
    let runs =
        || words.chunk_by(|a, b| a == b).map(|same| (model.words.row(same[0] as usize), same.len() as f64));
    let mut shares = vec![0.0; runs().map(|((topics, _), _)| topics.len()).sum()];
    let mut scratch = vec![0.0; 3 * counts.len()];
    // `weights` is `(n_dk + alpha_k) * inverse_k`, and `next` gathers the counts of this sweep.
    let (weights, rest) = scratch.split_at_mut(counts.len());
    let (next, terms) = rest.split_at_mut(counts.len());
    counts.fill(0.0);
    for sweep in 0..most_sweeps {
        let mut weight_sum = 0.0;
        for topic in 0..counts.len() {
            weights[topic] = (counts[topic] + alpha[topic]) * inverses[topic];
            weight_sum += weights[topic];
        }
        let (mut rest, mut smoothed) = (&mut shares[..], 0.0);
        for ((topics, in_word), copies) in runs() {
            let shares;
            (shares, rest) = rest.split_at_mut(topics.len());
            let (mut word_mass, mut own_weight) = (0.0, 0.0);
            for (((&topic, &count), share), term) in topics.iter().zip(in_word).zip(&*shares).zip(&mut *terms)
            {
                let own = share * inverses[topic as usize];
                *term = f64::from(count) * (weights[topic as usize] - own).abs();
                word_mass += *term;
                own_weight += own;
            }
            let smoothing_mass = beta * (weight_sum - own_weight).abs();
            let scale = 1.0 / (word_mass + smoothing_mass + f64::MIN_POSITIVE);
            smoothed += copies * smoothing_mass * scale;
            // In the first sweep, a word does not see those before it, which would then decide for it.
            let seen = if sweep == 0 { 0.0 } else { copies };
            for ((&topic, share), term) in topics.iter().zip(shares).zip(&*terms) {
                let change = seen * (term * scale - *share) * inverses[topic as usize];
                weights[topic as usize] += change;
                weight_sum += change;
                *share = term * scale;
                next[topic as usize] += copies * *share;
            }
        }
        let mut moved = 0.0;
        for topic in 0..counts.len() {
            let count = std::mem::take(&mut next[topic]) + smoothed * (weights[topic] / weight_sum).abs();
            moved += (count - std::mem::replace(&mut counts[topic], count)).abs();
        }
        if moved < TOLERANCE * words.len() as f64 {
            break;
        }
    }
}
