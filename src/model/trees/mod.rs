//! Tree ensembles. Boosted trees, forests and GAMs are all a base plus a sum of trees.

mod ensemble;

pub use ensemble::{Child, Ensemble, Leaf, Link, Rule, Split, Tree, ZERO_BAND};
