//! The tree learners. Imports point one way: `train` → `boost`, `forest`, `gam` → `margins`, `validate`,
//! `unseen`, `precision` → `grow` → `problem` → `options` → `loss` → `metrics` → `task`.

mod boost;
mod forest;
mod gam;
mod grow;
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
#[cfg(feature = "bench")]
pub use grow::kernels;
pub use metrics::{Evaluation, evaluate};
pub use options::Options;
pub use predict_table::{Answer, TablePredictor, TableRequest};
pub use problem::{History, Holdout, Trained};
pub use task::Task;
pub use train::{Learner, Request, train};
