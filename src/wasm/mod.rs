//! Thin bindings: no logic. The training binaries export operations; the prediction binary exports models.

#[cfg(feature = "train")]
mod block;
#[cfg(feature = "train")]
mod session;
