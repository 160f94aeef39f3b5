//! The engine. Imports point one way: `wasm` → `trees`, `topics` → `dataset`, `model`, `exec` → `support`.

pub mod model;
pub mod support;

#[cfg(feature = "trees")]
pub mod dataset;
#[cfg(feature = "train")]
pub mod exec;
#[cfg(feature = "topics")]
pub mod topics;
#[cfg(feature = "trees")]
pub mod trees;

#[cfg(all(test, feature = "train"))]
mod testing;

#[cfg(target_arch = "wasm32")]
mod wasm;

#[cfg(all(test, target_arch = "wasm32"))]
#[macro_use]
extern crate tests_as_wasm;
