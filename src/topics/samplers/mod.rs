//! The samplers, which each redraw every token's topic once a sweep, and the choice between them.

pub mod alias;
pub(super) mod choice;
mod counts;
mod gibbs;
mod lightlda;
mod mixture;
mod partition;
pub(super) mod sampler;
