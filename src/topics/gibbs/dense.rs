//! The SIMD kernel for few topics: every topic is weighed, four at a time, with no branch on the data.
//!
//! One token's steps wait on each other, so four tokens are in flight, one from each quarter of the cell.

use super::band::Token;
use super::schedule::{Cell, Kernel, Rows};
use crate::rng::Stream;
use crate::topics::priors::Priors;
use crate::topics::sampler::{Entry, Side, gather_entries, private_buffer};
use bytemuck::{cast, cast_slice, cast_slice_mut};
use rand::Rng;
use std::array::from_fn;
use wide::{f32x4, i32x4, u32x4};

/// Counts as floats, which are exact up to 2^24. Rows are padded with zeros to whole vectors.
pub struct DenseRows {
    counts: Vec<f32x4>,
    width: usize,
}

impl DenseRows {
    #[inline(always)]
    fn row(&self, row: u32) -> &[f32x4] {
        &self.counts[row as usize * self.width..][..self.width]
    }

    #[inline(always)]
    fn count(&mut self, row: u32, topic: u16) -> &mut f32 {
        &mut cast_slice_mut(&mut self.counts)[row as usize * self.width * 4 + topic as usize]
    }
}

impl Rows for DenseRows {
    fn new(sizes: impl ExactSizeIterator<Item = u32>, topics: usize) -> Self {
        let width = topics.div_ceil(4);
        Self { counts: vec![f32x4::ZERO; sizes.len() * width], width }
    }

    fn add(&mut self, row: u32, topic: u16) {
        *self.count(row, topic) += 1.0;
    }

    fn read(&self, row: u32, entries: &mut Vec<Entry>) {
        gather_entries(cast_slice(self.row(row)).iter().map(|&count: &f32| count as i32 as u32), entries);
    }
}

/// Four topics' constants. Padding lanes hold 0, and so get no weight.
#[derive(Clone, Copy)]
struct Constants {
    alpha: f32x4,
    inverse: f32x4,
}

#[derive(Default)]
pub struct Dense {
    constants: Vec<Constants>,
    beta: f32,
    last_topic: usize,
}

impl Dense {
    /// The topics at `uniforms`, in [0, 1), of four tokens that are not in the counts.
    ///
    /// Each lane keeps a running sum of its own topics. A draw picks a lane, and then a place in it.
    #[inline(always)]
    pub(super) fn draw(
        &self,
        documents: [&[f32x4]; 4],
        words: [&[f32x4]; 4],
        uniforms: f32x4,
        running: &mut [[f32x4; 4]],
    ) -> [u16; 4] {
        let width = self.constants.len();
        let (documents, words) = (documents.map(|row| &row[..width]), words.map(|row| &row[..width]));
        let running = &mut running[..width];
        let beta = f32x4::splat(self.beta);
        let mut sums = [f32x4::ZERO; 4];
        for at in 0..width {
            let Constants { alpha, inverse } = self.constants[at];
            for token in 0..4 {
                sums[token] += (documents[token][at] + alpha) * (words[token][at] + beta) * inverse;
            }
            running[at] = sums;
        }

        let [first, second, third, fourth] = f32x4::transpose(sums);
        let bounds = [first, first + second, first + second + third];
        let target = uniforms * (bounds[2] + fourth);
        let passed = bounds.map(|bound| target.simd_ge(bound));
        let rest = target - ((passed[0] & first) + (passed[1] & second) + (passed[2] & third));
        let [a, b, c] = passed.map(cast::<f32x4, i32x4>);
        let mut places =
            (i32x4::from_array([0, 4, 8, 12]) - a - b - c).to_array().map(|place| place as usize);

        // Floats that are not negative have the order of their bits.
        let (running, rest): (&[i32], [i32; 4]) = (cast_slice(running), cast(rest));
        let mut size = width;
        while size > 1 {
            let half = size / 2;
            for token in 0..4 {
                let ahead = places[token] + half * 16;
                // SAFETY: a place starts in row 0 of `width` rows of 16, and the halves add up to `width - 1`.
                let sum = unsafe { *running.get_unchecked(ahead - 16) };
                places[token] = std::hint::select_unpredictable(sum <= rest[token], ahead, places[token]);
            }
            size -= half;
        }
        // Rounding can land on a padding lane.
        places.map(|place| (place / 16 * 4 + place % 4).min(self.last_topic) as u16)
    }
}

#[inline(always)]
fn uniforms(random: &mut Stream) -> f32x4 {
    let bits: u32x4 = cast([random.next_u64(), random.next_u64()]);
    cast::<u32x4, i32x4>(bits >> 8u32).round_float() * f32x4::splat(1.0 / 16_777_216.0)
}

impl Cell<'_, DenseRows> {
    #[inline(always)]
    fn change(&mut self, token: Token, by: i32) {
        *self.documents.count(token.document, token.topic) += by as f32;
        *self.words.count(token.word, token.topic) += by as f32;
        self.changes[token.topic as usize] += by;
    }
}

impl Kernel for Dense {
    type Rows = DenseRows;
    type Scratch = Vec<[f32x4; 4]>;

    fn order(&self) -> Side {
        Side::Words
    }

    fn begin_stage(&mut self, priors: &Priors, totals: &[u32]) {
        self.beta = priors.beta as f32;
        self.last_topic = totals.len() - 1;
        self.constants.clear();
        self.constants.extend(priors.alpha.chunks(4).zip(totals.chunks(4)).map(|(alpha, totals)| {
            Constants {
                alpha: f32x4::from_array(from_fn(|lane| alpha.get(lane).map_or(0.0, |&alpha| alpha as f32))),
                inverse: f32x4::from_array(from_fn(|lane| {
                    totals.get(lane).map_or(0.0, |&n| priors.inverse(n) as f32)
                })),
            }
        }));
    }

    fn sample(&self, mut cell: Cell<DenseRows>, running: &mut Self::Scratch, mut random: Stream) {
        if running.is_empty() {
            *running = private_buffer([f32x4::ZERO; 4], self.constants.len());
        }
        let quarter = cell.tokens.len() / 4;
        for first in 0..quarter {
            let tokens: [Token; 4] = from_fn(|token| cell.tokens[first + token * quarter]);
            tokens.into_iter().for_each(|token| cell.change(token, -1));
            let documents = tokens.map(|token| cell.documents.row(token.document));
            let words = tokens.map(|token| cell.words.row(token.word));
            let topics = self.draw(documents, words, uniforms(&mut random), running);
            for token in 0..4 {
                cell.tokens[first + token * quarter].topic = topics[token];
                cell.change(Token { topic: topics[token], ..tokens[token] }, 1);
            }
        }
        for at in quarter * 4..cell.tokens.len() {
            let token = cell.tokens[at];
            cell.change(token, -1);
            let (document, word) = (cell.documents.row(token.document), cell.words.row(token.word));
            let [topic, ..] = self.draw([document; 4], [word; 4], uniforms(&mut random), running);
            cell.tokens[at].topic = topic;
            cell.change(Token { topic, ..token }, 1);
        }
    }
}
