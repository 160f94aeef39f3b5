//! The parts of requests that serve the linear part of a boosted model.

use crate::dataset::{Corpus, Lists};
use crate::trees::{TextMargins, TextStart, WordCosts};
use crate::wasm::protocol::TypedArray;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize)]
struct ListsRequest {
    ends: TypedArray<u32>,
    items: TypedArray<u32>,
}

#[derive(Deserialize)]
pub struct CorpusRequest {
    rows: ListsRequest,
    values: TypedArray<f32>,
    tokens: ListsRequest,
}

impl From<CorpusRequest> for Corpus {
    fn from(CorpusRequest { rows, values, tokens }: CorpusRequest) -> Self {
        let lists = |ListsRequest { ends, items }| Lists { ends: ends.0, items: items.0 };
        Corpus { rows: lists(rows), values: values.0, tokens: lists(tokens) }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextRequest {
    inherited: TypedArray<u8>,
    word_groups: TypedArray<u32>,
    group_bytes: TypedArray<u32>,
}

impl From<TextRequest> for TextStart {
    fn from(TextRequest { inherited, word_groups, group_bytes }: TextRequest) -> Self {
        let word_costs = Arc::new(WordCosts { groups: word_groups.0, bytes: group_bytes.0 });
        TextStart { section: inherited.0, word_costs, ..TextStart::default() }
    }
}

#[derive(Deserialize)]
pub struct TextMarginsRequest {
    column: usize,
    margins: TypedArray<f64>,
}

impl From<TextMarginsRequest> for TextMargins {
    fn from(TextMarginsRequest { column, margins }: TextMarginsRequest) -> Self {
        TextMargins { column, margins: margins.0 }
    }
}
