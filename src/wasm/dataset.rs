//! The operations that make, save and open a dataset. Each leaves its work on the session's shelf for the next.

use super::block::JsBlock;
use super::session::{Outcome, Session, Shelf, from_js, to_js};
use crate::block::Block;
use crate::dataset::{Builder, Dataset, Kind, Labels, MEMORY_ADVICE, Storage, Survey};
use crate::error::Result;
use crate::exec::memory;
use crate::model::trees::Ensemble;
use js_sys::{Float64Array, Uint8Array, Uint32Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use wasm_bindgen::prelude::*;

/// Beyond its bins, training takes at least this for each row.
const ROW_BYTES: f64 = 40.0;

pub struct Validation(pub Dataset);
struct Upload(Vec<u8>);

/// A typed array that may be left out.
#[derive(Deserialize, Default)]
pub struct Maybe(#[serde(with = "preserve")] JsValue);

impl Maybe {
    pub fn get<T: JsCast>(&self) -> Option<&T> {
        self.0.dyn_ref()
    }

    pub fn ensemble(&self) -> Result<Option<Ensemble>> {
        self.get::<Uint8Array>().map(|bytes| Ensemble::from_bytes(&bytes.to_vec())).transpose()
    }
}

#[derive(Deserialize)]
struct JsLabels {
    #[serde(with = "preserve")]
    target: Float64Array,
    #[serde(default)]
    weights: Maybe,
    #[serde(default)]
    groups: Maybe,
}

pub fn labels_in(input: &JsValue) -> Outcome<Labels> {
    let JsLabels { target, weights, groups } = from_js(input.clone())?;
    Ok(Labels {
        target: target.to_vec(),
        weights: weights.get().map(Float64Array::to_vec),
        groups: groups.get().map(Uint32Array::to_vec),
    })
}

pub fn shelved<T: 'static>(shelf: &Shelf) -> T {
    shelf.take().expect("an earlier operation of the job left it")
}

/// Starts an operation that has no reason to pause.
pub fn step<T: Send + 'static>(
    session: &mut Session,
    phase: &'static str,
    work: impl FnOnce(Shelf) -> Result<T> + Send + 'static,
    reply: fn(T) -> JsValue,
) -> Outcome<()> {
    let shelf = session.shelf();
    let work: Box<dyn FnOnce(Shelf) -> Result<T> + Send> = Box::new(work);
    session.start(
        move |job| async move {
            job.enter(phase);
            work(shelf)
        },
        reply,
    )
}

fn nothing((): ()) -> JsValue {
    JsValue::NULL
}

#[derive(Deserialize)]
struct Size {
    rows: f64,
    #[serde(default)]
    cells: f64,
}

#[wasm_bindgen]
pub fn check_table(_session: &mut Session, input: JsValue) -> Outcome<()> {
    let Size { rows, cells } = from_js(input)?;
    // Sparse or constant columns can take next to nothing, so only a bit is counted for each cell.
    Ok(memory::check_room(rows * ROW_BYTES + cells / 8.0, "This table", MEMORY_ADVICE)?)
}

#[derive(Deserialize)]
struct BlockInput {
    block: JsBlock,
    #[serde(default)]
    weights: Maybe,
    #[serde(default)]
    bins: usize,
}

#[wasm_bindgen]
pub fn sketch_block(session: &mut Session, input: JsValue) -> Outcome<()> {
    let BlockInput { block, weights, bins } = from_js(input)?;
    let (block, weights) = (Block::from(block), weights.get().map(Float64Array::to_vec));
    let work = move |shelf: Shelf| {
        let mut survey = shelf.take().unwrap_or_else(|| Survey::new(bins));
        survey.add(&block, weights.as_deref());
        shelf.put(survey);
        Ok(())
    };
    step(session, "sketching", work, nothing)
}

#[wasm_bindgen]
pub fn plan_dataset(session: &mut Session, input: JsValue) -> Outcome<()> {
    #[derive(Deserialize)]
    struct Input {
        rows: usize,
        bins: usize,
        #[serde(with = "preserve")]
        kinds: Uint8Array,
        #[serde(with = "preserve")]
        sources: Uint32Array,
        #[serde(default)]
        previous: Maybe,
    }
    let Input { rows, bins, kinds, sources, previous } = from_js(input)?;
    let (kinds, sources, previous) = (kinds.to_vec(), sources.to_vec(), previous.ensemble()?);
    let work = move |shelf: Shelf| {
        let survey = shelf.take().unwrap_or_else(|| Survey::new(bins));
        let mut plans = survey.plans(kinds.into_iter().map(|kind| Kind::ALL[kind as usize]).zip(sources));
        previous.iter().try_for_each(|model| crate::trees::add_cuts(model, &mut plans))?;
        shelf.put(Builder::new(plans, rows)?);
        Ok(())
    };
    step(session, "sketching", work, nothing)
}

#[wasm_bindgen]
pub fn bin_block(session: &mut Session, input: JsValue) -> Outcome<()> {
    let block = Block::from(from_js::<BlockInput>(input)?.block);
    let work = move |shelf: Shelf| {
        let mut builder: Builder = shelved(&shelf);
        builder.add(&block);
        shelf.put(builder);
        Ok(())
    };
    step(session, "binning", work, nothing)
}

#[derive(Serialize)]
struct Stored {
    features: Vec<u32>,
    bins: usize,
    encoding: &'static str,
}

/// What JavaScript is told of a dataset. Each operation fills in the parts that it has.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    rows: usize,
    features: usize,
    varying: usize,
    has_groups: bool,
    columns: Option<Vec<Stored>>,
    #[serde(skip)]
    bytes: Option<(&'static str, Vec<u8>)>,
    #[serde(skip)]
    target: Option<Vec<f64>>,
}

impl Described {
    fn of(data: &Dataset, with_columns: bool) -> Self {
        let stored = |(features, column): (Vec<u32>, &crate::dataset::column::Column)| Stored {
            features,
            bins: column.codes(),
            encoding: column.encoding_name(),
        };
        Self {
            rows: data.rows(),
            features: data.features.len(),
            varying: data.features.iter().filter(|feature| feature.varies()).count(),
            has_groups: data.labels.groups.is_some(),
            columns: with_columns
                .then(|| data.members().into_iter().zip(&data.columns).map(stored).collect()),
            bytes: None,
            target: None,
        }
    }

    fn reply(self) -> JsValue {
        let reply = to_js(&self);
        self.bytes.iter().for_each(|(name, bytes)| attach(&reply, name, &Uint8Array::from(&bytes[..])));
        self.target.iter().for_each(|target| attach(&reply, "target", &Float64Array::from(&target[..])));
        reply
    }
}

pub fn attach(object: &JsValue, name: &str, value: &JsValue) {
    js_sys::Reflect::set(object, &name.into(), value).expect("a reply is a plain object");
}

#[wasm_bindgen]
pub fn finish_dataset(session: &mut Session, input: JsValue) -> Outcome<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Input {
        compact: bool,
        conflict_rate: Option<f64>,
    }
    let labels = labels_in(&input)?;
    let Input { compact, conflict_rate } = from_js(input)?;
    let work = move |shelf: Shelf| {
        let storage = if compact { Storage::Compact } else { Storage::Auto };
        let data = shelved::<Builder>(&shelf).finish(labels, storage, conflict_rate);
        let described = Described::of(&data, false);
        shelf.put(data);
        Ok(described)
    };
    step(session, "storing", work, Described::reply)
}

#[wasm_bindgen]
pub fn save_dataset(session: &mut Session, input: JsValue) -> Outcome<()> {
    #[derive(Deserialize)]
    struct Input {
        #[serde(with = "preserve")]
        head: Uint8Array,
    }
    let head = from_js::<Input>(input)?.head.to_vec();
    let work = move |shelf: Shelf| {
        let data: Dataset = shelved(&shelf);
        Ok(Described { bytes: Some(("file", data.save(&head)?)), ..Described::of(&data, true) })
    };
    step(session, "saving", work, Described::reply)
}

#[wasm_bindgen]
pub fn upload(session: &mut Session, input: JsValue) -> Outcome<()> {
    #[derive(Deserialize)]
    struct Input {
        #[serde(with = "preserve")]
        piece: Uint8Array,
        total: f64,
    }
    let (Input { piece, total }, shelf) = (from_js(input)?, session.shelf());
    let Upload(mut file) = match shelf.take() {
        Some(upload) => upload,
        None => {
            memory::check_room(2.0 * total, "This dataset", MEMORY_ADVICE)?;
            Upload(Vec::with_capacity(total as usize))
        }
    };
    file.extend(piece.to_vec());
    shelf.put(Upload(file));
    Ok(())
}

#[wasm_bindgen]
pub fn open_dataset(session: &mut Session, input: JsValue) -> Outcome<()> {
    #[derive(Deserialize)]
    struct Input {
        describe: bool,
    }
    let Input { describe } = from_js(input)?;
    let work = move |shelf: Shelf| {
        let (head, data) = Dataset::open(&shelf.take().map_or(Vec::new(), |Upload(file)| file))?;
        let target = Some(data.labels.target.clone());
        let described = Described { bytes: Some(("head", head)), target, ..Described::of(&data, describe) };
        shelf.put(data);
        Ok(described)
    };
    step(session, "opening", work, Described::reply)
}

#[wasm_bindgen]
pub fn plan_validation(session: &mut Session, input: JsValue) -> Outcome<()> {
    let Size { rows, .. } = from_js(input)?;
    let work = move |shelf: Shelf| {
        let data: Dataset = shelved(&shelf);
        shelf.put(Builder::like(&data, rows as usize)?);
        shelf.put(data);
        Ok(())
    };
    step(session, "binning", work, nothing)
}

#[wasm_bindgen]
pub fn finish_validation(session: &mut Session, input: JsValue) -> Outcome<()> {
    let labels = labels_in(&input)?;
    let work = move |shelf: Shelf| {
        shelf.put(Validation(shelved::<Builder>(&shelf).finish(labels, Storage::Auto, None)));
        Ok(())
    };
    step(session, "storing", work, nothing)
}
