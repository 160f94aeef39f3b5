//! Inference against sums over every assignment of topics.

use super::*;

const COUNTS: [[f64; 3]; 4] = [[50.0, 0.0, 10.0], [0.0, 20.0, 0.0], [0.0, 0.0, 0.0], [30.0, 25.0, 40.0]];
const BETA: f64 = 0.4;

fn model(alpha: [f64; 3], is_mixture: bool) -> TopicModel {
    let counts = TopicCounts {
        starts: vec![0, 2, 3, 3, 6],
        topics: vec![0, 2, 1, 0, 1, 2],
        counts: vec![50, 10, 20, 30, 25, 40],
    };
    TopicModel::new(alpha.to_vec(), BETA, counts, is_mixture).unwrap()
}

fn probability(word: u32, topic: usize) -> f64 {
    (COUNTS[word as usize][topic] + BETA) / COUNTS.iter().map(|row| row[topic] + BETA).sum::<f64>()
}

/// The posterior mean of the shares under LDA, and the probability of the words.
fn enumerate(alpha: [f64; 3], words: &[u32]) -> ([f64; 3], f64) {
    let (mut shares, mut evidence, alpha_sum) = ([0.0; 3], 0.0, alpha.iter().sum::<f64>());
    for state in 0..3usize.pow(words.len() as u32) {
        let (mut seen, mut weight) = ([0.0; 3], 1.0);
        for (token, &word) in words.iter().enumerate() {
            let k = state / 3usize.pow(token as u32) % 3;
            weight *= (seen[k] + alpha[k]) / (token as f64 + alpha_sum) * probability(word, k);
            seen[k] += 1.0;
        }
        evidence += weight;
        (0..3).for_each(|k| shares[k] += weight * (seen[k] + alpha[k]) / (words.len() as f64 + alpha_sum));
    }
    (shares.map(|share| share / evidence), evidence)
}

fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance), "{found:?}, {expected:?}");
}

#[test]
fn a_short_document_gets_the_exact_posterior_mean_and_the_exact_probability_of_each_word() {
    for alpha in [[0.2, 0.5, 0.9], [0.002, 0.001, 0.003]] {
        for words in [&[2][..], &[3, 3, 3, 3], &[0, 0, 1, 2, 3, 3, 3]] {
            let (mut shares, mut held_out) = ([0.0; 3], Vec::new());
            model(alpha, false).infer_observing(words, 1, &mut shares, Some(&mut held_out));
            let (expected, evidence) = enumerate(alpha, words);
            assert_close(&shares, &expected, 1e-12);
            let given_others =
                |at: usize| evidence / enumerate(alpha, &[&words[..at], &words[at + 1..]].concat()).1;
            assert_close(&held_out, &(0..words.len()).map(given_others).collect::<Vec<_>>(), 1e-12);
        }
    }
}

#[test]
fn a_longer_document_gets_nearly_the_posterior_mean() {
    let (alpha, words) = ([0.6, 0.5, 0.9], [0, 0, 0, 0, 1, 1, 1, 2, 3, 3, 3]);
    let (model, mut shares) = (model(alpha, false), [0.0; 3]);
    assert!(!model.is_exact(words.len()));
    model.infer(&words, 60, &mut shares);
    assert_close(&shares, &enumerate(alpha, &words).0, 0.03);
}

#[test]
fn the_sampler_visits_topics_as_often_as_the_posterior_has_them() {
    let (alpha, words) = ([0.2, 0.5, 0.9], [0, 1, 2, 0]);
    let (model, mut shares) = (model(alpha, false), alpha.map(|alpha| alpha / 5.6));
    let mut sampler = DocumentSampler::new(&model);
    for seed in 0..20_000 {
        sampler.run(&words, Sweeps { iterations: 10, burn_in: 0, seed }, |_, _, _| {});
        sampler.assignments().iter().for_each(|&topic| shares[topic as usize] += 1.0 / 20_000.0 / 5.6);
    }
    assert_close(&shares, &enumerate(alpha, &words).0, 0.005);
}

#[test]
fn a_mixture_is_naive_bayes_with_a_weight_on_each_word() {
    let (alpha, words) = ([0.2, 0.3, 0.5], [0, 1, 2, 3, 3]);
    let purity = [50.0 / 61.0, 20.0 / 21.0, 0.0, 40.0 / 96.0];
    let mean = (60.0 * purity[0] + 20.0 * purity[1] + 95.0 * purity[3]) / 175.0;
    let posterior = |words: &[u32]| {
        let weigh = |k: usize| {
            words.iter().map(|&w| probability(w, k).powf(purity[w as usize] / mean)).product::<f64>()
        };
        let joint = [0, 1, 2].map(|k| alpha[k] * weigh(k));
        joint.map(|one| one / joint.iter().sum::<f64>())
    };
    let (mut shares, mut held_out) = ([0.0; 3], Vec::new());
    model(alpha, true).infer_observing(&words, 1, &mut shares, Some(&mut held_out));
    assert_close(&shares, &posterior(&words), 1e-6);
    let first: f64 = (0..3).map(|k| posterior(&words[1..])[k] * probability(0, k)).sum();
    assert_close(&held_out[..1], &[first], 1e-6);
}
