//! The tree learners. Imports point one way: `train` → `boost`, `forest`, `gam` → `calibrate`,
//! `margins`, `validate`, `unseen`, `precision` → `grow` → `problem` → `held_out`, `evaluation`, `options` → `loss`
//! → `metrics` → `task`.

mod boost;
mod calibrate;
mod evaluation;
mod forest;
mod gam;
mod grow;
mod held_out;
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
pub use problem::{History, Holdout, Trained};
pub use task::Task;
pub use train::{Learner, Request, train};
