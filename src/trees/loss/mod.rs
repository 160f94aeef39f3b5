//! What training minimises. `kind` lists the losses, and `objective` applies one to the training labels.
//! The formulas are in `regression`, `logistic` and `rank`.

mod gradient;
mod kind;
mod logistic;
mod objective;
pub mod rank;
mod regression;
#[cfg(test)]
mod tests;

pub use gradient::{Gradient, RowChunk, Units};
pub use kind::{Loss, LossName};
pub use objective::Objective;
pub use regression::{pinball, quantile};
