//! The exact posterior mean of a short document's topic shares under LDA.
//!
//! A Dirichlet prior is a Chinese restaurant process: the tokens are parted into groups, and each group
//! draws one topic. A group `B` weighs `(|B| - 1)! * sum_k alpha_k * prod_{i in B} p(word_i | k)`, and a
//! recurrence over subsets adds up all partitions. Subsets are bit masks of tokens.

use super::topic_model::TopicModel;

const MOST_TOKENS: usize = 10;
/// The most subsets times topics.
const MOST_WORK: usize = 1 << 16;

pub fn is_affordable(tokens: usize, topics: usize) -> bool {
    tokens <= MOST_TOKENS && topics << tokens <= MOST_WORK
}

/// Fills `counts` with the expected tokens of each topic. `observe` gets the probability of each word given
/// the others. There is at least one word.
pub fn expected_counts(model: &TopicModel, words: &[u32], counts: &mut [f64], mut observe: impl FnMut(f64)) {
    let (tokens, all) = (words.len(), (1usize << words.len()) - 1);
    let mut probabilities = vec![0.0; tokens * counts.len()];
    for (token, &word) in words.iter().enumerate() {
        model.word_probabilities(word, counts);
        (0..counts.len()).for_each(|topic| probabilities[topic * tokens + token] = counts[topic]);
    }
    let mut tables = vec![0.0; 3 * (all + 1)];
    let (products, rest) = tables.split_at_mut(all + 1);
    let (groups, partitions) = rest.split_at_mut(all + 1);
    for (factors, &alpha) in probabilities.chunks(tokens).zip(&model.alpha) {
        products[0] = alpha;
        for (token, factor) in factors.iter().enumerate() {
            let (without, with) = products.split_at_mut(1 << token);
            with.iter_mut().zip(without).for_each(|(with, without)| *with = *without * factor);
        }
        groups.iter_mut().zip(&*products).for_each(|(group, product)| *group += product);
    }
    let mut factorials = [1.0; MOST_TOKENS + 1];
    (1..=MOST_TOKENS).for_each(|n| factorials[n] = factorials[n - 1] * n as f64);

    partitions[0] = 1.0;
    for subset in 1..=all {
        groups[subset] *= factorials[subset.count_ones() as usize - 1];
        // The subset's first token is in some group, and the tokens outside that group are parted freely.
        let others = subset & (subset - 1);
        let (mut outside, mut sum) = (others, groups[subset]);
        while outside > 0 {
            sum += groups[subset ^ outside] * partitions[outside];
            outside = (outside - 1) & others;
        }
        partitions[subset] = sum;
    }

    // From here on, `groups` has what each group's product adds to the count of its topic.
    for subset in 1..=all {
        groups[subset] =
            factorials[subset.count_ones() as usize] * partitions[all ^ subset] / partitions[all];
    }
    groups[0] = 0.0;
    for ((factors, &alpha), count) in probabilities.chunks(tokens).zip(&model.alpha).zip(counts) {
        // This is Horner's rule, one token at a time.
        products.copy_from_slice(groups);
        for (token, factor) in factors.iter().enumerate().rev() {
            let (without, with) = products.split_at_mut(1 << token);
            without.iter_mut().zip(with).for_each(|(without, with)| *without += *with * factor);
        }
        *count = alpha * products[0];
    }
    let urn = (tokens - 1) as f64 + model.alpha_sum;
    (0..tokens).for_each(|token| observe(partitions[all] / partitions[all ^ 1 << token] / urn));
}
