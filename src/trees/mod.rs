//! The tree learners. Imports point one way: `train` → `forecast`, `known_entities` → `boost`, `forest`,
//! `gam` → `calibrate`, `margins`, `validate`, `unseen` → `grow` → `problem` → `trend` → `lookup`, `held_out`,
//! `evaluation`, `precision`, `options` → `loss` → `metrics` → `task`.

mod boost;
mod calibrate;
mod evaluation;
mod forecast;
mod forest;
mod gam;
mod grow;
mod held_out;
mod known_entities;
mod lookup;
mod loss;
mod margins;
mod metrics;
mod options;
mod precision;
mod predict_table;
mod problem;
mod sample;
mod task;
mod train;
mod trend;
mod unseen;
mod validate;

pub use boost::warm_start::add_cuts;
pub use calibrate::Calibrated;
pub use evaluation::{Evaluation, Scoring, evaluate};
#[cfg(feature = "bench")]
pub use grow::kernels;
pub use metrics::Decision;
pub use options::Options;
pub use predict_table::{Answer, TablePredictor, TableRequest};
pub use problem::{History, Holdout, Learner, Trained};
pub use task::Task;
pub use train::{Request, train};
pub use validate::repeats::{Repeats, find as find_repeats};
pub use validate::splitter::{RowSplit, Splitter};
