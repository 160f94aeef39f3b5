//! The tree learners. Imports point one way: `train` → `forecast`, `known_entities` → `boost`, `forest`,
//! `gam` → `linear`, `calibrate` → `margins`, `validate`, `unseen` → `grow` → `problem` → `trend` → `lookup`, `held_out`,
//! `text_start`, `score`, `precision`, `options` → `loss` → `metrics` → `task`.

mod boost;
mod calibrate;
mod forecast;
mod forest;
mod gam;
mod grow;
mod held_out;
mod known_entities;
mod linear;
mod lookup;
mod loss;
mod margins;
mod metrics;
mod options;
mod precision;
mod problem;
mod sample;
mod score;
mod task;
mod text_start;
mod train;
mod trend;
mod unseen;
mod validate;

pub use boost::warm_start::add_cuts;
#[cfg(feature = "bench")]
pub use grow::kernels;
pub use metrics::Decision;
pub use options::Options;
pub use problem::{History, Holdout, Learner, Trained};
pub use score::{Answer, Evaluation, Scoring, TablePredictor, TableRequest, TextMargins, evaluate};
pub use task::Task;
pub use text_start::{TextStart, WordCosts};
pub use train::{Outcome, Request, train};
pub use validate::repeats::{Repeats, find as find_repeats};
pub use validate::splitter::{RowSplit, Splitter};
