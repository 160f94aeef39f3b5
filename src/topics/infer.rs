//! Infers the topic mixtures of many documents in parallel, and their perplexity.

use super::corpus::{Corpus, split_by};
use crate::exec::{self, Job, Progress, memory};
use crate::model::topics::{DocumentSampler, Sweeps, TopicModel};
use crate::support::error::Result;
use crate::support::math::{exp, ln};
use std::ops::Range;

/// A chunk draws about this many topics over all its sweeps, which takes a few milliseconds.
const CHUNK_WORK: usize = 100_000;
const CHUNKS_A_PAUSE: usize = 32;

pub struct Inferred {
    /// A row of topic shares for each document, or for the first ones if the job finished early.
    pub mixtures: Vec<f64>,
    /// The perplexity of each word given the other words of its document. It is NaN if there are no words.
    pub perplexity: f64,
    /// For each sweep, the sum over tokens of log p(word | the other tokens' topics). A document that is
    /// not sampled adds the same to each: the sum of log p(word | the other words).
    pub history: Vec<f64>,
}

/// Returns the chunk's history, and its sum of log p(word | the other words).
fn infer_chunk(
    model: &TopicModel,
    corpus: &Corpus,
    documents: Range<usize>,
    sweeps: Sweeps,
    mixtures: &mut [f64],
) -> (Vec<f64>, f64) {
    let mut sampler = DocumentSampler::new(model);
    // A logarithm for each token would cost as much as its draw, so probabilities are multiplied first.
    let mut logs = vec![(0.0, 1.0); sweeps.iterations as usize];
    let (mut reciprocals, mut held_out, mut exact) = (Vec::new(), 0.0, Vec::new());
    for (document, mixture) in documents.zip(mixtures.chunks_mut(model.topics())) {
        // Sorting makes the result independent of the order of the document's words.
        let mut words = corpus.document(document).to_vec();
        words.sort_unstable();
        model.infer_observing(&words, sweeps.iterations, mixture, Some(&mut exact));
        if model.is_exact(words.len()) {
            continue;
        }
        // A fixed point lets a word help to predict itself, so the perplexity of a long document is sampled.
        reciprocals.clear();
        reciprocals.resize(words.len(), 0.0);
        sampler.run(&words, sweeps, |sweep, token, probability| {
            let (sum, product) = &mut logs[sweep as usize];
            *product *= probability;
            if *product < 1e-200 {
                *sum += ln(std::mem::replace(product, 1.0));
            }
            if sweep >= sweeps.burn_in {
                reciprocals[token] += 1.0 / probability;
            }
        });
        // The other tokens' topics were drawn with this word in view, so a plain mean would overrate it. The
        // harmonic mean over sweeps estimates its probability given the other words alone.
        let samples = f64::from(sweeps.iterations - sweeps.burn_in);
        held_out -= reciprocals.iter().map(|sum| ln(sum / samples)).sum::<f64>();
    }
    let exact: f64 = exact.into_iter().map(ln).sum();
    (logs.into_iter().map(|(sum, product)| exact + sum + ln(product)).collect(), exact + held_out)
}

pub async fn infer_all(job: &Job, model: &TopicModel, corpus: &Corpus, sweeps: Sweeps) -> Result<Inferred> {
    let (topics, total) = (model.topics(), corpus.documents());
    let bytes = 8.0 * total as f64 * topics as f64;
    memory::check_room(bytes, "Holding the mixtures", "Pass fewer documents at a time.")?;
    job.enter("inferring");
    let mut mixtures = vec![0.0; total * topics];
    let chunks = corpus.chunks(CHUNK_WORK / sweeps.iterations as usize);
    let pieces = split_by(&mut mixtures, chunks.iter().map(|chunk| chunk.len() * topics));
    let mut work: Vec<_> = chunks.into_iter().zip(pieces).collect();

    let (mut history, mut held_out, mut done) = (vec![0.0; sweeps.iterations as usize], 0.0, 0);
    for group in work.chunks_mut(CHUNKS_A_PAUSE) {
        done = group[group.len() - 1].0.end;
        let infer = |(documents, piece): &mut (Range<usize>, &mut [f64])| {
            infer_chunk(model, corpus, documents.clone(), sweeps, piece)
        };
        for (logs, log) in exec::map(group, infer) {
            history.iter_mut().zip(logs).for_each(|(sum, more)| *sum += more);
            held_out += log;
        }
        job.report(Progress { phase: "inferring", done, total, ..Progress::default() });
        job.checkpoint().await;
        if job.finishing_early() {
            break;
        }
    }
    mixtures.truncate(done * topics);
    Ok(Inferred { mixtures, perplexity: exp(-held_out / corpus.span(0..done).len() as f64), history })
}
