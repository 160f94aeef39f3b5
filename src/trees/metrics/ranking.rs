//! Orders rows by score, and measures an order by its discounted cumulative gain (Järvelin and Kekäläinen
//! 2002, "Cumulated gain-based evaluation of IR techniques"), with the usual exponential gain.

use crate::support::math::ln;
use crate::support::sort::{argsort, key_of};

pub fn gain(grade: f64) -> f64 {
    libm::exp2(grade) - 1.0
}

/// `rank` counts from 0.
pub fn discount(rank: usize) -> f64 {
    std::f64::consts::LN_2 / ln(rank as f64 + 2.0)
}

/// Positions from the highest score down. Ties keep their order.
pub fn ranked(scores: &[f64]) -> Vec<usize> {
    // Integer keys sort faster than `total_cmp` does. Adding 0 turns -0 into 0, so that the two tie.
    argsort(scores.iter().map(|score| u64::MAX - key_of(score + 0.0))).collect()
}

/// Rows with equal scores share their mean gain, so their order in the table does not matter (McSherry and
/// Najork 2008, "Computing information retrieval performance measures efficiently in the presence of tied scores").
pub fn dcg(scores: &[f64], grades: &[f64], top: usize) -> f64 {
    let (mut total, mut rank) = (0.0, 0);
    for tied in ranked(scores).chunk_by(|&a, &b| scores[a] == scores[b]) {
        if rank >= top {
            break;
        }
        let mean_gain = tied.iter().map(|&row| gain(grades[row])).sum::<f64>() / tied.len() as f64;
        (rank..top.min(rank + tied.len())).for_each(|rank| total += mean_gain * discount(rank));
        rank += tied.len();
    }
    total
}

pub fn ideal_dcg(grades: &[f64], top: usize) -> f64 {
    dcg(grades, grades, top)
}
