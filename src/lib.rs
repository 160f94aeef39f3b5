//! The engine. Imports point one way: `wasm` → `trees`, `topics` → `dataset`, `model`, `exec` → leaves.

pub mod block;
pub mod bytes;
pub mod error;
pub mod math;
pub mod model;
pub mod rng;

#[cfg(feature = "train")]
pub mod exec;
#[cfg(feature = "train")]
pub mod table_predictor;

#[cfg(target_arch = "wasm32")]
mod wasm;
