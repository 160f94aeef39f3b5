//! Tree models in the prediction binary.

use super::mailbox::{Header, Input, items, json, numbers, respond};
use super::models::{Model, TreeModel, keep, with_trees};
use crate::model::trees::{Explainer, Predictor, RowScorer};
use crate::support::block::{Block, Entries, Matrix, Values};
use crate::support::error::check_file;
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct OpenedTrees {
    handle: usize,
    /// Of `TreeModel::row`.
    row_address: usize,
    outputs: usize,
    tree_count: usize,
}

/// Takes the trees section. Replies with `OpenedTrees`.
#[unsafe(no_mangle)]
extern "C" fn open_trees(features: usize) -> *const Header {
    respond(|inputs| {
        let predictor = Predictor::from_bytes(&inputs[0])?;
        check_file(predictor.features == features, "its trees do not fit its columns")?;
        let (outputs, tree_count) = (predictor.outputs(), predictor.tree_count());
        let mut row = vec![0.0; features + outputs];
        let row_address = row.as_mut_ptr() as usize;
        let model = TreeModel { predictor, scorer: RowScorer::default(), explainer: None, row };
        let handle = keep(Model::Trees(Box::new(model)));
        Ok(json(&OpenedTrees { handle, row_address, outputs, tree_count }))
    })
}

/// Scores `TreeModel::row` in place, since a trip through the mailbox would take longer than the trees do.
#[unsafe(no_mangle)]
extern "C" fn score_row(handle: usize, linked: bool) {
    with_trees(handle, |TreeModel { predictor, scorer, row, .. }| {
        let (row, outputs) = row.split_at_mut(predictor.features);
        scorer.margins(predictor, row, outputs);
        if linked {
            predictor.link.apply(outputs);
        }
    });
}

/// Takes a row. Replies with an effect for each feature, then the baseline.
#[unsafe(no_mangle)]
extern "C" fn explain_row(handle: usize, output: usize) -> *const Header {
    respond(|inputs| {
        with_trees(handle, |TreeModel { predictor, explainer, .. }| {
            let explainer = match explainer {
                Some(explainer) => explainer,
                None => explainer.insert(Explainer::new(predictor)?),
            };
            let mut effects = vec![0.0; predictor.features + 1];
            let baseline = explainer.explain(predictor, &items(&inputs[0]), output, &mut effects);
            effects[predictor.features] = baseline;
            Ok(numbers(&effects))
        })
    })
}

/// `count` values, whose precision shows in the length of the input.
fn values(input: &Input, count: usize) -> Values {
    if input.len() == count * size_of::<f32>() {
        Values::F32(items(input))
    } else {
        Values::F64(items(input))
    }
}

/// The inputs are the features and values of each matrix; then, if there are entries, their three arrays.
fn block_of(inputs: &[Input], rows: usize, matrices: usize) -> Block {
    let (matrices, entries) = inputs.split_at(2 * matrices);
    let matrix = |[features, cells]: &[Input; 2]| {
        let features: Vec<u32> = items(features);
        Matrix { values: values(cells, rows * features.len()), features }
    };
    let entries = entries.first_chunk().map(|[starts, features, cells]| {
        let features: Vec<u32> = items(features);
        Entries { starts: items(starts), values: values(cells, features.len()), features }
    });
    Block { rows, matrices: matrices.as_chunks().0.iter().map(matrix).collect(), entries }
}

/// Takes a block. Replies with each row's margins, or with its predictions if `linked`.
#[unsafe(no_mangle)]
extern "C" fn score_block(
    handle: usize,
    rows: usize,
    matrices: usize,
    absent: f64,
    linked: bool,
) -> *const Header {
    respond(|inputs| {
        let block = block_of(inputs, rows, matrices);
        let scores = with_trees(handle, |TreeModel { predictor, .. }| {
            if linked { predictor.predictions(&block, absent) } else { predictor.margins(&block, absent) }
        });
        Ok(numbers(&scores))
    })
}

/// Takes rows of margins. Replies with their predictions.
#[unsafe(no_mangle)]
extern "C" fn link_margins(handle: usize) -> *const Header {
    respond(|inputs| {
        let mut values: Vec<f64> = items(&inputs[0]);
        with_trees(handle, |TreeModel { predictor, .. }| {
            values.chunks_mut(predictor.outputs()).for_each(|row| predictor.link.apply(row));
        });
        Ok(numbers(&values))
    })
}
