//! Copies a `Block` (see `js/tables/block.ts`) out of JavaScript.

use crate::block::{Block, Entries, Matrix, Values};
use js_sys::{Float32Array, Float64Array, Uint32Array};
use serde::Deserialize;
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
pub struct JsBlock {
    rows: usize,
    matrices: Vec<JsMatrix>,
    entries: Option<JsEntries>,
}

#[derive(Deserialize)]
struct JsMatrix {
    #[serde(with = "preserve")]
    features: Uint32Array,
    #[serde(with = "preserve")]
    values: JsValue,
}

#[derive(Deserialize)]
struct JsEntries {
    #[serde(with = "preserve")]
    starts: Uint32Array,
    #[serde(with = "preserve")]
    features: Uint32Array,
    #[serde(with = "preserve")]
    values: JsValue,
}

fn copy_values(values: &JsValue) -> Values {
    match values.dyn_ref::<Float32Array>() {
        Some(values) => Values::F32(values.to_vec()),
        None => Values::F64(values.unchecked_ref::<Float64Array>().to_vec()),
    }
}

impl From<JsBlock> for Block {
    fn from(block: JsBlock) -> Self {
        let matrix = |m: JsMatrix| Matrix { features: m.features.to_vec(), values: copy_values(&m.values) };
        let entries = |e: JsEntries| Entries {
            starts: e.starts.to_vec(),
            features: e.features.to_vec(),
            values: copy_values(&e.values),
        };
        let matrices = block.matrices.into_iter().map(matrix).collect();
        Block { rows: block.rows, matrices, entries: block.entries.map(entries) }
    }
}
