//! Picks the documents whose spectrum is taken, so that its cost does not grow with a large corpus.

use crate::topics::corpus::Corpus;
use std::collections::BTreeMap;

const MOST_DOCUMENTS: f64 = 20_000.0;
/// A sample has this many documents for each cluster, however long they are.
const DOCUMENTS_A_CLUSTER: usize = 40;

/// Documents that are not empty, with about `tokens` tokens in all.
pub fn spread(corpus: &Corpus, tokens: usize, clusters: usize) -> Vec<usize> {
    let documents = corpus.filled_documents().count() as f64;
    let share = (tokens as f64 / corpus.tokens() as f64)
        .min(MOST_DOCUMENTS / documents)
        .max((DOCUMENTS_A_CLUSTER * clusters) as f64 / documents);
    // Multiples of the golden ratio are spread evenly, and fall in step with no period of the corpus.
    let is_taken = |rank: u32| f64::from(rank.wrapping_mul(0x9e37_79b9)) < share * 4_294_967_296.0;
    corpus.filled_documents().zip(0..).filter(|&(_, rank)| is_taken(rank)).map(|taken| taken.0).collect()
}

/// Of `n` copies of a document, keeps half the square root of `n`, rounded up. A few copies are an accident
/// of collecting, but an answer that hundreds gave is a theme.
pub fn thin_copies(corpus: &Corpus, documents: &mut Vec<usize>) {
    let mut copies = BTreeMap::<u64, u32>::new();
    documents.retain(|&document| {
        let seen = copies.entry(corpus.fingerprint(document)).or_default();
        let half_root = seen.isqrt() / 2;
        std::mem::replace(seen, *seen + 1) == 4 * half_root * half_root
    });
}
