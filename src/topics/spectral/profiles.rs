//! Joins the clusters whose documents use the same words.
//!
//! Where one theme has most of the documents, its inner variety takes more of the top singular vectors than
//! the small themes do, and Ward's rule, which weighs clusters by size, keeps it in pieces. Its pieces still
//! have nearly the same words, which small themes do not.

use super::dense::{Dense, add_scaled, dot, normalise};
use super::tfidf::{TfIdf, terms};

/// Up to this many clusters, more are also found and rejoined.
pub const MOST_REJOINED: usize = 30;

/// Joins the `clusters` of `labels` a pair at a time, by the Bhattacharyya coefficient of their words. Item
/// `i` of the result has each cluster's number once only `fewest + i` are left.
pub fn join_alike(matrix: &TfIdf, labels: &[u16], clusters: usize, fewest: usize) -> Vec<Vec<u16>> {
    let mut counts = Dense::zeros(clusters, matrix.by_word.rows());
    for (document, &label) in labels.iter().enumerate() {
        let row = counts.row_mut(label.into());
        terms(matrix.by_document.row(document)).for_each(|(word, _)| row[word] += 1.0);
    }
    let profile = |counts: &[f32]| {
        let mut roots: Vec<f32> = counts.iter().map(|count| count.sqrt()).collect();
        normalise(&mut roots);
        roots
    };
    let mut profiles: Vec<Vec<f32>> = (0..clusters).map(|cluster| profile(counts.row(cluster))).collect();
    let mut similarities = vec![None; clusters * clusters];
    let (mut left, mut roots): (Vec<usize>, Vec<usize>) = ((0..clusters).collect(), (0..clusters).collect());
    let mut steps = vec![(0..clusters as u16).collect()];
    while left.len() > fewest {
        let (mut most, mut stays, mut goes) = (f32::MIN, 0, 0);
        for (rank, &b) in left.iter().enumerate() {
            for &a in &left[..rank] {
                let similarity =
                    *similarities[b * clusters + a].get_or_insert_with(|| dot(&profiles[a], &profiles[b]));
                if similarity > most {
                    (most, stays, goes) = (similarity, a, b);
                }
            }
        }
        let joining = counts.row(goes).to_vec();
        add_scaled(counts.row_mut(stays), 1.0, &joining);
        profiles[stays] = profile(counts.row(stays));
        left.retain(|&cluster| cluster != goes);
        left.iter().for_each(|&other| similarities[stays.max(other) * clusters + stays.min(other)] = None);
        roots.iter_mut().filter(|root| **root == goes).for_each(|root| *root = stays);
        steps.push(roots.iter().map(|root| left.partition_point(|other| other < root) as u16).collect());
    }
    steps.reverse();
    steps
}
