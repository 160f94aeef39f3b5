//! The operations that train and score tree models.

use super::dataset::read_ensemble;
use super::rows::LabelsRequest;
use super::session::{Session, left_earlier};
use super::texts::TextRequest;
use crate::support::error::Result;
use crate::trees::{
    self, Decision, History, Holdout, Learner, Options, Outcome, Request, Scoring, Task, Trained,
};
use crate::wasm::protocol::{TypedArray, decode};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TrainTrees {
    learner: Learner,
    task: Task,
    classes: usize,
    seed: u64,
    options: Options,
    holdout: Option<Holdout>,
    text: TextRequest,
    balanced: bool,
    monotone: Option<TypedArray<i8>>,
    warm_start: Option<TypedArray<u8>>,
    reserved_bytes: Option<f64>,
    decision: Decision,
    chooses_threshold: bool,
    time_feature: Option<usize>,
    splits_rows: bool,
}

impl TrainTrees {
    fn into_request(self) -> Result<Request> {
        let Self {
            learner,
            task,
            classes,
            seed,
            options,
            holdout,
            text,
            balanced,
            monotone,
            warm_start,
            reserved_bytes,
            decision,
            chooses_threshold,
            time_feature,
            splits_rows,
        } = self;
        let reserved_bytes = reserved_bytes.unwrap_or(0.0);
        let monotone = monotone.map_or(Vec::new(), |directions| directions.0);
        let warm_start = read_ensemble(warm_start)?;
        Ok(Request {
            learner,
            task,
            classes,
            seed,
            options,
            holdout,
            text: text.into(),
            balanced,
            monotone,
            warm_start,
            reserved_bytes,
            decision,
            chooses_threshold,
            time_feature,
            splits_rows,
        })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TrainedTrees {
    trees: TypedArray<u8>,
    linear: TypedArray<u8>,
    options: Options,
    history: HistoryReply,
    best_iteration: Option<usize>,
    finished_early: bool,
    leaking_features: Vec<u32>,
    threshold: Option<f64>,
    intervals: Option<TypedArray<u8>>,
}

#[derive(Serialize)]
struct HistoryReply {
    names: Vec<String>,
    iterations: TypedArray<u32>,
    values: TypedArray<f64>,
}

impl TrainedTrees {
    fn new(Outcome { trained, linear, calibrated, leaking_features }: Outcome) -> Self {
        let Trained { ensemble, options, history, best_iteration, finished_early, .. } = trained;
        let (threshold, intervals) = (calibrated.threshold, calibrated.intervals.map(TypedArray));
        let History { names, iterations, values } = history;
        let history = HistoryReply { names, iterations: TypedArray(iterations), values: TypedArray(values) };
        let trees = TypedArray(ensemble.to_bytes());
        Self {
            trees,
            linear: TypedArray(linear),
            options,
            history,
            best_iteration,
            finished_early,
            leaking_features,
            threshold,
            intervals,
        }
    }
}

#[derive(Deserialize)]
struct Score {
    scoring: Scoring,
    predictions: TypedArray<f64>,
    intervals: Option<TypedArray<f64>>,
    labels: LabelsRequest,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = trainTrees)]
    pub fn train_trees(&mut self, request: JsValue) -> Result<()> {
        let request = decode::<TrainTrees>(request)?.into_request()?;
        self.start(|job, mut workspace| async move {
            let (data, validation) = (left_earlier(workspace.dataset.take()), workspace.validation.take());
            let outcome = trees::train(&job, data, validation, request).await?;
            job.enter("saving");
            Ok((workspace, TrainedTrees::new(outcome)))
        })
    }

    pub fn score(&mut self, request: JsValue) -> Result<()> {
        let Score { scoring, predictions, intervals, labels } = decode(request)?;
        let intervals = intervals.map(|bounds| bounds.0);
        self.step("scoring", move |_| {
            Ok(trees::evaluate(scoring, &predictions.0, intervals.as_deref(), &labels.into()))
        })
    }
}
