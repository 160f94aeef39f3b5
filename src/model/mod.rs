//! Trained models: prediction and the file format. No training code.

pub mod container;
mod crc;
pub mod topics;
pub mod trees;
