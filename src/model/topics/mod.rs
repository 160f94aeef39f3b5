//! Trained topic models, and inference against them.

mod counts;
mod exact;
mod fixed_point;
mod gibbs;
mod infer;
mod mixture;
mod topic_model;

#[cfg(test)]
mod tests;

pub use counts::TopicCounts;
pub use gibbs::{DocumentSampler, Sweeps};
pub use mixture::MixtureWeights;
pub use topic_model::TopicModel;
