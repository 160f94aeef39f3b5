//! Random streams keyed by what they are for, so that no draw depends on which thread makes it.

use rand::SeedableRng;

pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// What a stream is for. The numbers go into the keys, so changing one changes the models that a seed gives.
#[derive(Clone, Copy)]
pub enum Purpose {
    TopicStart = 1,
    TopicSweep = 2,
    TopicInference = 3,

    Rounding = 16,
    RowSample = 17,
    FeatureSample = 18,
    Folds = 19,
    Dropout = 20,
    Queries = 21,
    Projection = 22,
    Intervals = 29,
}

/// The finaliser of SplitMix64, which scrambles the bits.
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

pub fn key(seed: u64, purpose: Purpose, iteration: u64, block: u64) -> u64 {
    let absorb = |state: u64, part: u64| mix(state.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ part);
    [seed, purpose as u64, iteration, block].into_iter().fold(0, absorb)
}

pub fn stream(seed: u64, purpose: Purpose, iteration: u64, block: u64) -> Stream {
    Stream::seed_from_u64(key(seed, purpose, iteration, block))
}

/// Uniform in [0, 1).
#[inline]
pub fn unit(stream: &mut Stream) -> f64 {
    (rand::Rng::next_u64(stream) >> 11) as i64 as f64 / (1u64 << 53) as f64
}
