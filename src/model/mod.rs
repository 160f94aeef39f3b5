//! Trained models: prediction and the file format. No training code.

pub mod container;
mod crc;
#[cfg(feature = "trees")]
pub mod linear;
pub mod topics;
pub mod trees;
