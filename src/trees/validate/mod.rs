//! Guards against overfitting: held-out rows, early stopping, and checks for repeated rows and a leaked target.

pub mod folds;
pub mod leakage;
pub mod repeats;
pub mod splitter;
pub mod stopping;
#[cfg(test)]
mod tests;
