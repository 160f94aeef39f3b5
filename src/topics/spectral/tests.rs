//! The kernels against plain loops, and the spectrum against its definition.

use super::dense::{Dense, dot};
use super::tfidf::TfIdf;
use super::ward::Hierarchy;
use super::{sample, svd};
use crate::exec::{Job, run_to_end};
use crate::testing::random;
use crate::topics::corpus::Corpus;
use rand::RngExt;

fn random_matrix(rows: usize, columns: usize) -> Dense {
    let (mut matrix, mut random) = (Dense::zeros(rows, columns), random(rows as u64));
    (0..rows).for_each(|row| matrix.row_mut(row)[..columns].fill_with(|| random.random::<f32>() - 0.5));
    matrix
}

/// Document `d` has words of theme `d % themes`, and one of any theme.
fn themed(documents: u32, themes: u32, words: u32) -> Corpus {
    let mut random = random(1);
    let theme = |token: u32, any: u32| if token.is_multiple_of(8) { any } else { token / 8 % themes };
    let word = |token| theme(token, random.random_range(0..themes)) * words + random.random_range(0..words);
    let starts = (0..=documents).map(|document| 8 * document).collect();
    Corpus::new((0..8 * documents).map(word).collect(), starts, (themes * words) as usize).unwrap()
}

#[test]
fn products_match_plain_loops() {
    let (left, right) = (random_matrix(2500, 21), random_matrix(21, 35));
    let (product, gram) = (left.times(&right), left.gram());
    for (i, j) in (0..21).flat_map(|i| (0..21).map(move |j| (i, j))) {
        let plain: f32 = (0..21).map(|k| left.row(100 * i)[k] * right.row(k)[j + 14]).sum();
        assert!((product.row(100 * i)[j + 14] - plain).abs() < 1e-5);
        let plain: f32 = (0..2500).map(|k| left.row(k)[i] * left.row(k)[j]).sum();
        assert!((gram.row(i)[j] - plain).abs() < 1e-2);
    }
}

#[test]
fn the_vectors_are_orthonormal_eigenvectors_and_a_gap_follows_the_themes() {
    // The basis is on the side of the words, on that of the documents, and wider than the rank.
    for corpus in [themed(900, 5, 20), themed(150, 5, 40), themed(200, 5, 2)] {
        let matrix = TfIdf::new(&corpus, &corpus.filled_documents().collect::<Vec<_>>());
        let spectrum = run_to_end(svd::spectrum(&Job::default(), &matrix, 6, 11, &mut random(0)));
        assert!(spectrum.values.is_sorted_by(|a, b| a >= b) && spectrum.values.len() <= corpus.vocabulary());
        assert_eq!((1..8).max_by(|&a, &b| spectrum.gap(a).total_cmp(&spectrum.gap(b))), Some(5));
        let images = matrix.by_word.times(&matrix.by_document.times(&spectrum.vectors)).transposed(5);
        let vectors = spectrum.vectors.transposed(5);
        for (i, j) in (0..5).flat_map(|i| (0..5).map(move |j| (i, j))) {
            assert!((dot(vectors.row(i), vectors.row(j)) - f32::from(i == j)).abs() < 1e-3);
            let pairs = images.row(i).iter().zip(vectors.row(i));
            assert!(
                pairs.into_iter().all(|(image, x)| (image / spectrum.values[i].powi(2) - x).abs() < 2e-3)
            );
        }
    }
}

#[test]
fn a_cut_finds_groups_of_very_different_sizes_and_never_parts_copies() {
    let group = |point: usize| [900, 990, 997].iter().filter(|&&end| point >= end).count();
    let noise = random_matrix(1000, 4);
    for spread in [0.1, 0.0] {
        let points = Dense::from_rows(1000, 4, &|point, row| {
            (0..4).for_each(|at| row[at] = f32::from(at == group(point)) + spread * noise.row(point)[at]);
            super::dense::normalise(row);
        });
        let hierarchy = run_to_end(Hierarchy::new(&Job::default(), &points, 2, 6, &mut random(0)));
        let labels = hierarchy.cut(if spread > 0.0 { 4 } else { 6 });
        assert!((0..1000).all(|point| labels[point] as usize == group(point)));
    }
}

#[test]
fn a_sample_has_its_size_and_every_period_of_the_corpus() {
    let documents = sample::spread(&themed(10_000, 10, 5), 8000, 2);
    assert!((990..=1010).contains(&documents.len()));
    let of_theme = |theme: usize| documents.iter().filter(|&&document| document % 10 == theme).count();
    assert!((0..10).all(|theme| (90..=110).contains(&of_theme(theme))));
}

#[test]
fn copies_are_thinned_to_half_their_square_root() {
    for (copies, kept) in [(1, 1), (4, 1), (5, 2), (100, 5)] {
        let corpus = Corpus::new(vec![0; copies], (0..=copies as u32).collect(), 1).unwrap();
        let mut documents = (0..copies).collect();
        sample::thin_copies(&corpus, &mut documents);
        assert_eq!(documents.len(), kept);
    }
}
