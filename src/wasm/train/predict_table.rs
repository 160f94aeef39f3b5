//! The operations that predict a table in the pool.

use super::rows::BlockRequest;
use super::session::{Session, left_earlier};
use super::texts::TextMarginsRequest;
use crate::model::trees::Predictor;
use crate::support::error::Result;
use crate::trees::{Answer, TablePredictor, TableRequest};
use crate::wasm::protocol::{TypedArray, decode};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OpenPredictor {
    trees: TypedArray<u8>,
    absent_is_missing: bool,
    answer: AnswerRequest,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum AnswerRequest {
    Margins,
    Predictions,
    Contributions(Contributions),
}

#[derive(Deserialize)]
struct Contributions {
    widths: TypedArray<u32>,
    largest: bool,
}

#[derive(Deserialize)]
struct PredictBlock {
    block: BlockRequest,
    texts: Vec<TextMarginsRequest>,
}

impl From<AnswerRequest> for Answer {
    fn from(request: AnswerRequest) -> Self {
        match request {
            AnswerRequest::Margins => Answer::Margins,
            AnswerRequest::Predictions => Answer::Predictions,
            AnswerRequest::Contributions(Contributions { widths, largest }) => Answer::Contributions {
                widths: widths.0.into_iter().map(|width| width as usize).collect(),
                largest,
            },
        }
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = openPredictor)]
    pub fn open_predictor(&mut self, request: JsValue) -> Result<()> {
        let OpenPredictor { trees, absent_is_missing, answer } = decode(request)?;
        let request = TableRequest { absent_is_missing, answer: answer.into() };
        self.start(|_, mut workspace| async move {
            workspace.predictor = Some(TablePredictor::new(Predictor::from_bytes(&trees.0)?, request)?);
            Ok((workspace, ()))
        })
    }

    #[wasm_bindgen(js_name = predictBlock)]
    pub fn predict_block(&mut self, request: JsValue) -> Result<()> {
        let PredictBlock { block, texts } = decode(request)?;
        let texts: Vec<_> = texts.into_iter().map(Into::into).collect();
        self.start(|job, mut workspace| async move {
            let values =
                left_earlier(workspace.predictor.as_mut()).predict(&job, &block.into(), &texts).await;
            Ok((workspace, TypedArray(values)))
        })
    }
}
