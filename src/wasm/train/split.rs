//! The operation that splits a dataset's rows as the learners do.

use super::session::{Session, left_earlier};
use crate::exec::memory;
use crate::support::error::Result;
use crate::trees::{RowSplit, Splitter};
use crate::wasm::protocol::{TypedArray, decode};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SplitRows {
    has_classes: bool,
    seed: u64,
    folds: usize,
    fraction: Option<f64>,
}

#[derive(Serialize)]
struct Sides {
    train: TypedArray<u32>,
    test: TypedArray<u32>,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = splitRows)]
    pub fn split_rows(&mut self, request: JsValue) -> Result<()> {
        let SplitRows { has_classes, seed, folds, fraction } = decode(request)?;
        self.step("splitting", move |workspace| {
            let data = left_earlier(workspace.dataset.take());
            let splitter = Splitter::new(&data, has_classes, seed);
            let bytes = 8.0 * data.rows() as f64 * folds.min(splitter.units()) as f64;
            memory::check_room(bytes, "Splitting the rows", "Use fewer folds.")?;
            let splits = match fraction {
                Some(fraction) => Vec::from_iter(splitter.holdout(fraction, false)),
                None => splitter.folds(folds),
            };
            let sides = |RowSplit { train, held }| Sides { train: TypedArray(train), test: TypedArray(held) };
            Ok(splits.into_iter().map(sides).collect::<Vec<_>>())
        })
    }
}
