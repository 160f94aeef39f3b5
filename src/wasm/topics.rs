//! The operations of topic models. `js/topics/` has the other side.

use super::session::{Outcome, Session, from_js, to_js};
use crate::error::{Error, Result};
use crate::model::topics::{Sweeps, TopicCounts, TopicModel};
use crate::topics::{self, Corpus, Inferred, Options, Trained, WarmStart};
use js_sys::{Float64Array, Object, Reflect, Uint8Array, Uint16Array, Uint32Array};
use serde::Deserialize;
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct JsCorpus {
    #[serde(with = "preserve")]
    words: Uint32Array,
    #[serde(with = "preserve")]
    starts: Uint32Array,
    vocabulary: usize,
}

impl JsCorpus {
    fn copy(self) -> Result<Corpus> {
        let bytes = 4.0 * (f64::from(self.words.length()) + f64::from(self.starts.length()));
        crate::exec::memory::check_room(
            bytes,
            "This corpus",
            "Use fewer documents, or set maxDocumentTokens.",
        )?;
        Corpus::new(self.words.to_vec(), self.starts.to_vec(), self.vocabulary)
    }
}

#[derive(Deserialize)]
struct JsWarmStart {
    #[serde(with = "preserve")]
    section: Uint8Array,
    #[serde(with = "preserve")]
    ids: Uint32Array,
}

#[derive(Deserialize)]
struct TrainInput {
    corpus: JsCorpus,
    options: Options,
    warm: Option<JsWarmStart>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InferInput {
    corpus: JsCorpus,
    #[serde(with = "preserve")]
    section: Uint8Array,
    iterations: u32,
    burn_in: u32,
    seed: u64,
}

fn object<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).expect("a plain object takes any field");
    }
    object.into()
}

fn counts_to_js(counts: &TopicCounts) -> JsValue {
    object([
        ("starts", Uint32Array::from(&counts.starts[..]).into()),
        ("topics", Uint16Array::from(&counts.topics[..]).into()),
        ("counts", Uint32Array::from(&counts.counts[..]).into()),
    ])
}

/// Leaves the corpus for `topic_coherence`.
#[wasm_bindgen]
pub fn train_topics(session: &mut Session, input: JsValue) -> Outcome<()> {
    let TrainInput { corpus, options, warm } = from_js(input)?;
    let (corpus, shelf) = (corpus.copy()?, session.shelf());
    let warm = match warm {
        Some(warm) => {
            Some(WarmStart { model: TopicModel::from_bytes(&warm.section.to_vec())?, ids: warm.ids.to_vec() })
        }
        None => None,
    };
    session.start(
        |job| async move {
            let trained = topics::train(&job, &corpus, options, warm).await;
            shelf.put(corpus);
            trained
        },
        |trained: Trained| {
            object([
                ("words", counts_to_js(&trained.words)),
                ("documents", counts_to_js(&trained.documents)),
                ("alpha", to_js(&trained.alpha)),
                ("history", to_js(&trained.history)),
                ("kernel", trained.kernel.into()),
                ("finishedEarly", trained.finished_early.into()),
            ])
        },
    )
}

/// Takes the ids of each topic's top words.
#[wasm_bindgen]
pub fn topic_coherence(session: &mut Session, input: JsValue) -> Outcome<()> {
    let top_words: Vec<Vec<u32>> = from_js(input)?;
    let corpus: Corpus = session.shelf().take().ok_or(Error::data("No corpus has been trained on."))?;
    session.start(
        |job| async move {
            job.enter("summarising");
            Ok(topics::coherence(&corpus, &top_words))
        },
        |coherence| to_js(&coherence),
    )
}

#[wasm_bindgen]
pub fn infer_topics(session: &mut Session, input: JsValue) -> Outcome<()> {
    let InferInput { corpus, section, iterations, burn_in, seed } = from_js(input)?;
    let (corpus, model) = (corpus.copy()?, TopicModel::from_bytes(&section.to_vec())?);
    session.start(
        |job| async move { topics::infer_all(&job, &model, &corpus, Sweeps { iterations, burn_in, seed }).await },
        |inferred: Inferred| {
            object([
                ("mixtures", Float64Array::from(&inferred.mixtures[..]).into()),
                ("perplexity", inferred.perplexity.into()),
                ("history", to_js(&inferred.history)),
            ])
        },
    )
}
