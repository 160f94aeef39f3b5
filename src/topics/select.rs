//! Chooses the number of topics, by clustering the documents into each count and scoring the clusters.

use super::corpus::Corpus;
use super::spectral::clusters::embed;
use super::spectral::dense::Dense;
use super::spectral::evidence::{evidence, has_dominant};
use super::spectral::kmeans::{self, Centres};
use super::spectral::profiles::{self, MOST_REJOINED};
use super::spectral::sample;
use super::spectral::svd::{self, CLEAR_GAP};
use super::spectral::tfidf::TfIdf;
use super::spectral::ward::Hierarchy;
use crate::exec::{self, Job, Progress};
use crate::support::rng::{self, Purpose};
use serde::Serialize;

/// Each stage takes one spectrum, and tries the counts from the stage before up to its own.
const STAGES: [usize; 4] = [16, 30, 56, 100];
/// The search goes on while a count in the top quarter of a stage has this share of the best score.
const STILL_RISING: f64 = 0.97;
const SAMPLE_TOKENS: usize = 150_000;
const PASSES: usize = 5;
/// A score grows by this many times the gap in the spectrum at its count.
const GAP_BONUS: f64 = 3.0;

#[derive(Clone, Copy, Serialize)]
pub struct Candidate {
    pub topics: usize,
    pub score: f64,
}

/// One round of k-means in the first `dimensions` alone, which are those that training would keep.
fn refine(points: &Dense, labels: &[u16], clusters: usize, dimensions: usize) -> Vec<u16> {
    let sums = kmeans::sums(points, labels.iter().copied().enumerate(), clusters);
    let centres = Centres::new(sums.first_columns(dimensions));
    let mut cosines = centres.cosines();
    (0..points.rows()).map(|point| centres.nearest(points.row(point), &[], &mut cosines).0).collect()
}

/// Joins the alike among `clusters`. Of the counts at which one has most of the documents, gives the best and
/// its strict evidence.
fn rejoin_dominant(matrix: &TfIdf, labels: &[u16], clusters: usize, fewest: usize) -> Option<(usize, f64)> {
    let steps = profiles::join_alike(matrix, labels, clusters, fewest);
    let counts: Vec<usize> = (fewest..=clusters.min(MOST_REJOINED)).collect();
    let scored = exec::map(&counts[..], |&count| {
        let joined: Vec<u16> = labels.iter().map(|&label| steps[count - fewest][label as usize]).collect();
        has_dominant(&joined, count).then(|| (count, evidence(matrix, &joined, count).strict))
    });
    scored.into_iter().flatten().reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// The counts that were tried, rising from `least`; there is at least one. They depend on the corpus alone.
pub async fn candidates(job: &Job, corpus: &Corpus, least: usize) -> Vec<Candidate> {
    job.enter("choosing");
    let mut documents = sample::spread(corpus, SAMPLE_TOKENS, STAGES[1]);
    sample::thin_copies(corpus, &mut documents);
    let matrix = TfIdf::new(corpus, &documents);
    let (mut tried, mut fewest) = (Vec::<Candidate>::new(), least.max(2));
    let (mut finest, mut best_strict) = (Vec::new(), 0.0f64);
    for (stage, most) in STAGES.into_iter().enumerate() {
        let most = most.min((documents.len().min(matrix.by_word.rows()) / 2).max(2));
        if most < fewest {
            continue;
        }
        job.report(Progress { phase: "choosing", done: stage, total: STAGES.len(), ..Progress::default() });
        let mut random = rng::stream(0, Purpose::TopicStart, 2, stage as u64);
        let spectrum = svd::spectrum(job, &matrix, most + 1, PASSES, &mut random).await;
        let points = embed(&matrix, &spectrum.vectors.first_columns(most + 1));
        let hierarchy = Hierarchy::new(job, &points, fewest, most, &mut random).await;
        let is_tried = |&count: &usize| {
            (most - count).is_multiple_of((most / 14).max(1)) || spectrum.gap(count) > CLEAR_GAP
        };
        let counts: Vec<usize> = (fewest..=most.min(hierarchy.most())).filter(is_tried).collect();
        for group in counts.chunks(4) {
            let scored = exec::map(group, |&topics| {
                let labels = refine(&points, &hierarchy.cut(topics), topics, spectrum.vectors_for(topics));
                let evidence = evidence(&matrix, &labels, topics);
                // A gap in the spectrum tells themes from clusters of documents that mix the same themes.
                let bonus = GAP_BONUS * f64::from(spectrum.gap(topics));
                let score = evidence.score + bonus * evidence.score.abs();
                (Candidate { topics, score }, evidence.strict, labels)
            });
            for (candidate, strict, labels) in scored {
                tried.push(candidate);
                (finest, best_strict) = (labels, best_strict.max(strict));
            }
            job.checkpoint().await;
        }
        let best_from = |first: usize| {
            tried.iter().filter(|one| one.topics >= first).map(|one| one.score).fold(f64::MIN, f64::max)
        };
        if best_from(most - most / 4) < STILL_RISING * best_from(0) || job.finishing_early() {
            break;
        }
        fewest = most + 1;
    }
    let Some(last) = tried.last() else { return vec![Candidate { topics: least, score: 0.0 }] };
    // The hierarchy keeps a dominant theme in pieces, so none of its cuts has that theme whole.
    if let Some((topics, strict)) = rejoin_dominant(&matrix, &finest, last.topics, least.max(2))
        && strict > best_strict
    {
        let score = tried.iter().map(|one| one.score).fold(f64::MIN, f64::max) + strict - best_strict;
        tried.retain(|one| one.topics != topics);
        tried.insert(tried.partition_point(|one| one.topics < topics), Candidate { topics, score });
    }
    tried
}
