//! Topic coherence: how often a topic's top words share a document.
//!
//! The measure is the normalised pointwise mutual information (NPMI) of Bouma (2009), "Normalized (pointwise)
//! mutual information in collocation extraction".

use crate::exec;
use crate::support::math::ln;
use crate::topics::corpus::Corpus;

const MOST_WORDS: usize = 10;
/// For each pair of ranks `i <= j` among the top words of one topic, how many documents have both words.
type Cooccurrences = [u32; MOST_WORDS * (MOST_WORDS + 1) / 2];

fn pair(i: usize, j: usize) -> usize {
    j * (j + 1) / 2 + i
}

fn count_cooccurrences(corpus: &Corpus, top_words: &[Vec<u32>]) -> Vec<Cooccurrences> {
    // For each word, the topics that have it among their top words, each with a bit set at its rank there.
    let mut ranks = vec![Vec::new(); corpus.vocabulary()];
    for (topic, words) in top_words.iter().enumerate() {
        for (rank, &word) in words.iter().take(MOST_WORDS).enumerate() {
            ranks[word as usize].push((topic, 1u16 << rank));
        }
    }
    let empty = || vec![[0; _]; top_words.len()];
    let parts = exec::map(corpus.chunks((corpus.tokens() + corpus.documents()) / 16 + 16_384), |documents| {
        let (mut together, mut present, mut touched): (Vec<Cooccurrences>, _, _) =
            (empty(), vec![0u16; top_words.len()], Vec::new());
        for document in documents {
            for &(topic, bit) in corpus.document(document).iter().flat_map(|&word| &ranks[word as usize]) {
                if present[topic] == 0 {
                    touched.push(topic);
                }
                present[topic] |= bit;
            }
            for topic in touched.drain(..) {
                let bits = std::mem::take(&mut present[topic]);
                let found = |end: usize| (0..end).filter(move |rank| bits >> rank & 1 == 1);
                found(MOST_WORDS).for_each(|j| found(j + 1).for_each(|i| together[topic][pair(i, j)] += 1));
            }
        }
        together
    });
    let mut all = empty();
    for part in parts {
        all.as_flattened_mut().iter_mut().zip(part.as_flattened()).for_each(|(sum, more)| *sum += more);
    }
    all
}

/// For each topic, the mean NPMI over pairs of its first ten `top_words`; 0 where there is no pair.
pub fn coherence(corpus: &Corpus, top_words: &[Vec<u32>]) -> Vec<f64> {
    let documents = corpus.filled_documents().count() as f64;
    let of_topic = |(together, words): (Cooccurrences, &Vec<u32>)| {
        let share = |i: usize, j: usize| f64::from(together[pair(i, j)]) / documents;
        let (mut sum, mut pairs) = (0.0, 0.0);
        for (i, j) in (0..words.len().min(MOST_WORDS)).flat_map(|j| (0..j).map(move |i| (i, j))) {
            pairs += 1.0;
            sum += match share(i, j) {
                0.0 => -1.0,
                1.0 => 1.0,
                both => ln(both / (share(i, i) * share(j, j))) / -ln(both),
            };
        }
        sum / f64::max(pairs, 1.0)
    };
    count_cooccurrences(corpus, top_words).into_iter().zip(top_words).map(of_topic).collect()
}
