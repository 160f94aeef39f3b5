//! Topic models in the prediction binary.

use super::mailbox::{Header, items, json, numbers, respond};
use super::models::{Model, keep, with_topics};
use crate::model::topics::TopicModel;
use crate::support::error::check_file;
use serde::Serialize;

#[derive(Serialize)]
struct OpenedTopics {
    handle: usize,
}

/// Takes the topics section. Replies with `OpenedTopics`.
#[unsafe(no_mangle)]
extern "C" fn open_topics(words: usize) -> *const Header {
    respond(|inputs| {
        let model = TopicModel::from_bytes(&inputs[0])?;
        check_file(model.words() == words, "its counts do not fit its vocabulary")?;
        Ok(json(&OpenedTopics { handle: keep(Model::Topics(Box::new(model))) }))
    })
}

/// Takes a document's word ids, sorted. Replies with its mixture.
#[unsafe(no_mangle)]
extern "C" fn infer_document(handle: usize, iterations: u32) -> *const Header {
    respond(|inputs| {
        with_topics(handle, |model| {
            let mut mixture = vec![0.0; model.topics()];
            model.infer(&items(&inputs[0]), iterations, &mut mixture);
            Ok(numbers(&mixture))
        })
    })
}
