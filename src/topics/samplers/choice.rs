//! Picks a sampler from the shape of the corpus. A choice made by timing would differ between runs.

use super::gibbs::{BlockGibbs, DenseKernel, PlainGibbs, SparseKernel};
use super::lightlda::LightLda;
use super::mixture::MixtureSampler;
use super::sampler::{Axis, Sampler};
use crate::support::error::{Code, Error, Result};
use crate::topics::corpus::Corpus;
use crate::topics::seeds::Seeds;

/// The `sampler` option, as the user gave it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SamplerOption {
    Auto,
    Gibbs,
    Dense,
    Sparse,
    LightLda,
    Mixture,
}

/// The sampler that runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SamplerKind {
    Plain,
    Dense,
    Sparse { outer: Axis },
    LightLda,
    Mixture,
}

/// While a sweep computes at most this many topic weights, the plain sampler takes about a millisecond.
const PLAIN_WEIGHTS: f64 = 262_144.0;
/// The dense kernel leaves a token in its topic's total, which matters only when totals are small.
const DENSE_TOKENS_A_TOPIC: f64 = 100.0;
const DENSE_BYTES_A_TOKEN: f64 = 64.0;

/// Estimates how many distinct topics the document or word of a typical token has, once the sampler has
/// settled. `sizes` are the lengths of the documents or the frequencies of the words.
fn typical_topics(sizes: &[u32], topics: f64) -> f64 {
    let (mut sum, mut tokens) = (0.0, 0.0);
    for size in sizes.iter().map(|&size| f64::from(size)) {
        let unbounded = size.sqrt();
        sum += size * unbounded * topics / (unbounded + topics);
        tokens += size;
    }
    sum / tokens
}

impl SamplerKind {
    pub fn choose(option: SamplerOption, corpus: &Corpus, topics: usize) -> Result<Self> {
        let (lengths, frequencies) = (corpus.lengths(), corpus.frequencies());
        let (tokens, topics) = (corpus.tokens() as f64, topics as f64);
        let rows = (corpus.documents() + corpus.vocabulary()) as f64;
        let fits_floats = lengths.iter().chain(frequencies).all(|&size| size < 1 << 24);
        let in_word = 2.0 * typical_topics(frequencies, topics / 4.0);
        let in_document = 4.0 * typical_topics(&lengths, topics / 8.0);
        let outer = if in_word < in_document { Axis::Documents } else { Axis::Words };
        // The costs are roughly nanoseconds a token. LightLDA, with the extra sweeps that it needs, comes to
        // about 1,000.
        let sparse_cost = 60.0 + 1.5 * in_word.min(in_document);
        let dense_cost = 20.0 + 0.6 * topics;
        let suits_dense = fits_floats
            && tokens >= DENSE_TOKENS_A_TOPIC * topics
            && rows * topics * 4.0 <= f64::max(64e6, DENSE_BYTES_A_TOKEN * tokens);
        Ok(match option {
            SamplerOption::Mixture => Self::Mixture,
            SamplerOption::LightLda => Self::LightLda,
            SamplerOption::Sparse => Self::Sparse { outer },
            SamplerOption::Dense if fits_floats => Self::Dense,
            SamplerOption::Dense => {
                let message = "The dense sampler takes words and documents of up to 16,777,215 tokens.";
                return Err(Error::new(Code::LimitExceeded, message));
            }
            _ if (tokens + rows) * topics <= PLAIN_WEIGHTS => Self::Plain,
            _ if suits_dense && dense_cost <= sparse_cost => Self::Dense,
            SamplerOption::Auto if sparse_cost > 1000.0 => Self::LightLda,
            _ => Self::Sparse { outer },
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Dense => "dense",
            Self::Sparse { .. } => "sparse",
            Self::LightLda => "lightlda",
            Self::Mixture => "mixture",
        }
    }

    /// A bound on the memory of the sampler and of the counts that it ends with.
    pub fn bytes(self, corpus: &Corpus, topics: usize) -> f64 {
        let tokens = corpus.tokens() as f64;
        let rows = (corpus.documents() + corpus.vocabulary()) as f64;
        let listed =
            |sizes: &[u32]| sizes.iter().map(|&size| f64::from(size.min(topics as u32))).sum::<f64>();
        let (in_documents, in_words) = (listed(&corpus.lengths()), listed(corpus.frequencies()));
        let own = match self {
            Self::Plain | Self::Dense => 14.0 * tokens + 4.0 * rows * (topics + 3) as f64,
            Self::Sparse { .. } => 14.0 * tokens + 8.0 * (in_documents + in_words) + 32.0 * rows,
            Self::LightLda => 10.0 * tokens + 32.0 * in_words,
            Self::Mixture => 2.0 * tokens + 28.0 * in_words,
        };
        own + 24.0 * rows + 6.0 * (in_documents + in_words)
    }

    pub fn build<'a>(
        self,
        corpus: &'a Corpus,
        seeds: &'a Seeds,
        start: Vec<u16>,
        topics: usize,
        mh_steps: u32,
    ) -> Box<dyn Sampler + 'a> {
        // More blocks feed more threads, and cost more barriers and more loads of a sparse row.
        let blocks = |cell_tokens: usize| 1 << (corpus.tokens() / cell_tokens).isqrt().clamp(8, 64).ilog2();
        match self {
            Self::Plain => Box::new(PlainGibbs::new(corpus, start, topics)),
            Self::Dense => {
                Box::new(BlockGibbs::new(DenseKernel::default(), corpus, &start, topics, blocks(1500)))
            }
            Self::Sparse { outer } => {
                Box::new(BlockGibbs::new(SparseKernel::new(outer), corpus, &start, topics, blocks(6000)))
            }
            Self::LightLda => Box::new(LightLda::new(corpus, start, topics, mh_steps)),
            Self::Mixture => Box::new(MixtureSampler::new(corpus, seeds, &start, topics)),
        }
    }
}
