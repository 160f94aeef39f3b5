//! The exports of the training binaries: a `Session` for each job, with a method for each operation.

#[cfg(feature = "trees")]
mod dataset;
#[cfg(feature = "trees")]
mod predict_table;
#[cfg(feature = "trees")]
mod rows;
mod session;
#[cfg(feature = "trees")]
mod split;
#[cfg(feature = "trees")]
mod texts;
#[cfg(feature = "topics")]
mod topics;
#[cfg(feature = "trees")]
mod trees;
mod worker;

#[cfg(test)]
mod tests;
