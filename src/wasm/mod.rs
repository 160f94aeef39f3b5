//! Thin bindings: no logic. The training binaries export operations; the prediction binary exports models.

#[cfg(feature = "bench")]
mod bench_draws;
#[cfg(feature = "bench")]
mod bench_kernels;
#[cfg(feature = "train")]
mod block;
#[cfg(feature = "train")]
mod dataset;
#[cfg(feature = "train")]
mod input;
#[cfg(feature = "train")]
mod predict_table;
#[cfg(feature = "train")]
mod session;
#[cfg(feature = "train")]
mod trees;

#[cfg(not(feature = "train"))]
mod predict;
#[cfg(not(feature = "train"))]
mod predict_topics;
#[cfg(not(feature = "train"))]
mod predict_trees;
#[cfg(feature = "train")]
mod topics;
#[cfg(feature = "train")]
mod worker;
