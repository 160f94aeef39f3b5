//! Trained models: prediction and the file format. No training code.

pub mod container;
pub mod trees;
