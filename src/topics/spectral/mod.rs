//! Clusters documents by the top singular vectors of their TF-IDF matrix.
//!
//! This is the spectral co-clustering of Dhillon (2001), "Co-clustering documents and words using bipartite
//! spectral graph partitioning", regularised as in Qin and Rohe (2013), "Regularized spectral clustering
//! under the degree-corrected stochastic blockmodel".

pub mod clusters;
pub mod dense;
pub mod evidence;
pub mod kmeans;
pub mod profiles;
pub mod sample;
pub mod svd;
pub mod tfidf;
pub mod ward;

#[cfg(test)]
mod tests;
