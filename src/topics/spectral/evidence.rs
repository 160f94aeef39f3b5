//! Scores a clustering by how much better than chance it explains where each word occurs.
//!
//! Unlike coherence and perplexity, the score falls again when themes are split, because each cluster must be
//! paid for.

use super::tfidf::{Sparse, TfIdf};
use crate::support::math::{exp, ln};

/// A word's shares of the clusters are Dirichlet with one of these concentrations: from a word of one
/// cluster to a word of them all.
const CONCENTRATIONS: [f64; 4] = [0.2, 1.5, 10.0, 100.0];
/// The share of the clusters' entropy that is charged. All of it would overcharge, since a short document
/// fits several clusters about equally well.
const ENTROPY_CHARGE: f64 = 0.75;

/// The log Bayes factor of the clusters against none, less their cost, in nats a document.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub score: f64,
    /// With all of the entropy charged. Cutting one theme into pieces can raise `score`, but not this.
    pub strict: f64,
}

/// Whether one cluster has most of the documents.
pub fn has_dominant(labels: &[u16], clusters: usize) -> bool {
    let mut sizes = vec![0; clusters];
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    sizes.iter().any(|size| 2 * size > labels.len())
}

pub fn evidence(matrix: &TfIdf, labels: &[u16], clusters: usize) -> Evidence {
    let TfIdf { by_document, by_word, .. } = matrix;
    let (mut sizes, mut shares) = (vec![0.0; clusters], vec![0.0; clusters]);
    for (document, &label) in labels.iter().enumerate() {
        sizes[label as usize] += 1.0 / labels.len() as f64;
        shares[label as usize] += by_document.row(document).len() as f64;
    }
    let entries: f64 = shares.iter().sum();
    let inverse_shares: Vec<f64> = shares.iter().map(|share| entries / share).collect();
    let entropy: f64 = sizes.iter().filter(|&&size| size > 0.0).map(|&size| -size * ln(size)).sum();
    let gain = log_bayes_factor(by_word, labels, &inverse_shares) / labels.len() as f64;
    Evidence { score: gain - ENTROPY_CHARGE * entropy, strict: gain - entropy }
}

/// Predicts the cluster of each document of a word from those before it, by a Pólya urn.
fn log_bayes_factor(by_word: &Sparse, labels: &[u16], inverse_shares: &[f64]) -> f64 {
    let (mut log, mut seen) = (0.0, vec![0.0; inverse_shares.len()]);
    for documents in (0..by_word.rows()).map(|word| by_word.row(word)).filter(|row| row.len() > 1) {
        // The logarithms are taken only when a product nears the end of a float's range.
        let (mut logs, mut products) = ([0.0; 4], [1.0; 4]);
        let cluster_of = |entry: &(u32, f32)| labels[entry.0 as usize] as usize;
        for (before, cluster) in documents.iter().map(cluster_of).enumerate() {
            for (product, concentration) in products.iter_mut().zip(CONCENTRATIONS) {
                *product *= (seen[cluster] + concentration) / (before as f64 + concentration);
            }
            seen[cluster] += inverse_shares[cluster];
            if before % 32 == 31 || before + 1 == documents.len() {
                logs.iter_mut()
                    .zip(&mut products)
                    .for_each(|(log, product)| *log += ln(std::mem::replace(product, 1.0)));
            }
        }
        documents.iter().for_each(|entry| seen[cluster_of(entry)] = 0.0);
        let most = logs.into_iter().fold(f64::MIN, f64::max);
        log += most + ln(logs.iter().map(|log| exp(log - most)).sum::<f64>() / logs.len() as f64);
    }
    log
}
