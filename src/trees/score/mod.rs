//! Uses a trained model on a whole table: its predictions, and how good they are.

mod evaluation;
mod predict_table;

pub use evaluation::{Evaluation, Scoring, evaluate};
pub use predict_table::{Answer, TablePredictor, TableRequest, TextMargins};
