//! Measures of how good some predictions are.

mod classes;
mod curve;
mod metric;
mod ranking;

pub use classes::{ClassFigures, Confusion, Decision};
pub use curve::{Curve, CurvePoint};
pub use metric::{Metric, Predicted};
pub use ranking::{discount, gain, ideal_dcg, ranked};
