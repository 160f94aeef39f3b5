//! The operations that train and score tree models.

use super::dataset::{Maybe, Validation, attach, labels_in, shelved, step};
use super::session::{Outcome, Session, from_js, to_js};
use crate::trees::{self, Holdout, Learner, Options, Request, Task, Trained};
use js_sys::{Float64Array, Int8Array, Uint8Array, Uint32Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct TrainInput {
    learner: Learner,
    task: Task,
    classes: usize,
    seed: f64,
    options: Options,
    holdout: Option<Holdout>,
    balanced: Option<bool>,
    #[serde(default)]
    previous: Maybe,
    #[serde(default)]
    monotone: Maybe,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TrainReply {
    options: Options,
    best_iteration: Option<usize>,
    finished_early: bool,
    giveaways: Vec<u32>,
}

fn reply((section, trained, giveaways): (Vec<u8>, Trained, Vec<u32>)) -> JsValue {
    let Trained { options, history, best_iteration, finished_early, .. } = trained;
    let reply = to_js(&TrainReply { options, best_iteration, finished_early, giveaways });
    let curves = js_sys::Object::new();
    attach(&curves, "names", &to_js(&history.names));
    attach(&curves, "iterations", &Uint32Array::from(&history.iterations[..]));
    attach(&curves, "values", &Float64Array::from(&history.values[..]));
    attach(&reply, "history", &curves);
    attach(&reply, "trees", &Uint8Array::from(&section[..]));
    reply
}

#[wasm_bindgen]
pub fn train_trees(session: &mut Session, input: JsValue) -> Outcome<()> {
    let TrainInput { learner, task, classes, seed, options, holdout, balanced, previous, monotone } =
        from_js(input)?;
    let request = Request {
        learner,
        task,
        classes,
        seed: seed as i64 as u64,
        options,
        holdout,
        balanced: balanced.unwrap_or(false),
        monotone: monotone.get().map(Int8Array::to_vec).unwrap_or_default(),
        previous: previous.ensemble()?,
    };
    let shelf = session.shelf();
    let (data, validation) = (shelved(&shelf), shelf.take().map(|Validation(data)| data));
    let work = |job: std::sync::Arc<crate::exec::Job>| async move {
        let (trained, giveaways) = trees::train(&job, data, validation, request).await?;
        job.enter("saving");
        Ok((trained.ensemble.to_bytes(), trained, giveaways))
    };
    session.start(work, reply)
}

#[wasm_bindgen]
pub fn score(session: &mut Session, input: JsValue) -> Outcome<()> {
    #[derive(Deserialize)]
    struct Input {
        task: Task,
        classes: usize,
        #[serde(with = "preserve")]
        predictions: Float64Array,
    }
    let labels = labels_in(&input)?;
    let Input { task, classes, predictions } = from_js(input)?;
    let predictions = predictions.to_vec();
    step(
        session,
        "scoring",
        move |_| Ok(trees::evaluate(task, classes, &predictions, &labels)),
        |scores| to_js(&scores),
    )
}
