//! Predicting a table in the pool.

use super::block::JsBlock;
use super::session::{Outcome, Session, from_js};
use crate::block::Block;
use crate::exec::Job;
use crate::model::trees::Predictor;
use crate::table_predictor::{TablePredictor, TableRequest};
use js_sys::{Float64Array, Uint8Array};
use serde::Deserialize;
use serde_wasm_bindgen::preserve;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct Opening {
    #[serde(with = "preserve")]
    trees: Uint8Array,
    request: TableRequest,
}

#[derive(Deserialize)]
struct Rows {
    block: JsBlock,
}

#[wasm_bindgen]
pub fn open_predictor(session: &mut Session, input: JsValue) -> Outcome<()> {
    let Opening { trees, request } = from_js(input)?;
    let (trees, shelf) = (trees.to_vec(), session.shelf());
    let work = |_| async move {
        shelf.put(TablePredictor::new(Predictor::from_bytes(&trees)?, request)?);
        Ok(())
    };
    session.start(work, |()| JsValue::NULL)
}

/// Follows `open_predictor`.
#[wasm_bindgen]
pub fn predict_block(session: &mut Session, input: JsValue) -> Outcome<()> {
    let block = Block::from(from_js::<Rows>(input)?.block);
    let shelf = session.shelf();
    let work = |job: Arc<Job>| async move {
        let mut predictor: TablePredictor = shelf.take().expect("the predictor was opened");
        let values = predictor.predict(&job, &block).await;
        shelf.put(predictor);
        Ok(values)
    };
    session.start(work, |values| Float64Array::from(values.as_slice()).into())
}
