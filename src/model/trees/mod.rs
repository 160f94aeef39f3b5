//! Tree ensembles. Boosted trees, forests and GAMs are all a base plus a sum of trees.

mod ensemble;
mod link;
mod stored;
mod write;

pub use ensemble::{Child, Ensemble, Leaf, Rule, Split, Tree, ZERO_BAND};
pub use link::{Curve, Link};
