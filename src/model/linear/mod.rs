//! The linear part of a boosted model: for each text column, a weight for some terms and outputs.
//!
//! JavaScript scores texts with it, in `model/trees/linear`. Training has it here to write the section that
//! docs/file-format.md describes, and to go on from an earlier model.

use super::trees::{read_varint, write_varint};
use crate::support::bytes::{Reader, Writer};
use crate::support::error::{Result, check_file};
use crate::support::sort::sorted;

/// A weight's key is its term, above its output in this many bits.
const OUTPUT_BITS: u32 = 16;
/// Sorting packs a weight's steps into the bits below its key.
const STEP_BITS: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weight {
    /// A hash of 24 bits.
    pub term: u32,
    pub output: u32,
    pub steps: i32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinearColumn {
    /// What one step of a weight adds to the margin.
    pub step: f64,
    /// The column's importance, on the scale of the trees' gains.
    pub gain: f64,
    /// By term and then by output. None is 0.
    weights: Vec<Weight>,
}

impl LinearColumn {
    /// Sums the `weights` that have the same term and output.
    pub fn new(step: f64, gain: f64, outputs: usize, weights: &[Weight]) -> Self {
        // A weight's steps and output must fit one 32-bit word of the file.
        let most = ((1 << 29) / outputs as i32).min(1 << (STEP_BITS - 2));
        let packed = |weight: &Weight| {
            let key = u64::from(weight.term) << OUTPUT_BITS | u64::from(weight.output);
            key << STEP_BITS | (weight.steps.clamp(-most, most) + most) as u64
        };
        let sum = |same: &[u64]| {
            let steps: i64 =
                same.iter().map(|packed| (packed % (1 << STEP_BITS)) as i64 - i64::from(most)).sum();
            let key = same[0] >> STEP_BITS;
            let (term, output) = ((key >> OUTPUT_BITS) as u32, (key % (1 << OUTPUT_BITS)) as u32);
            (steps != 0).then_some(Weight {
                term,
                output,
                steps: steps.clamp((-most).into(), most.into()) as i32,
            })
        };
        let packed = sorted(&weights.iter().map(packed).collect::<Vec<_>>());
        let weights = packed.chunk_by(|a, b| a >> STEP_BITS == b >> STEP_BITS).filter_map(sum).collect();
        Self { step, gain, weights }
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn weights_of(&self, term: u32) -> impl Iterator<Item = &Weight> {
        let first = self.weights.partition_point(|weight| weight.term < term);
        self.weights[first..].iter().take_while(move |weight| weight.term == term)
    }

    /// The sum of two columns. The step divides this one's, so that its own weights stay exact.
    fn plus(&self, other: &Self, outputs: usize) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other.clone() } else { self.clone() };
        }
        let step = self.step / (self.step / other.step).round().clamp(1.0, 16.0);
        let mut weights = Vec::new();
        for column in [self, other] {
            let steps = |weight: &Weight| (f64::from(weight.steps) * (column.step / step)).round() as i32;
            weights.extend(column.weights.iter().map(|weight| Weight { steps: steps(weight), ..*weight }));
        }
        Self::new(step, self.gain, outputs, &weights)
    }

    fn write(&self, out: &mut Writer, outputs: usize) {
        let terms = || self.weights.chunk_by(|a, b| a.term == b.term);
        out.value(self.step);
        out.value(self.gain);
        out.size(terms().count());
        let mut previous = 0;
        for weights in terms() {
            write_varint(out, weights[0].term - std::mem::replace(&mut previous, weights[0].term));
            for (index, &Weight { output, steps, .. }) in weights.iter().enumerate() {
                let zigzag = (steps << 1 ^ steps >> 31) as u32;
                write_varint(
                    out,
                    (zigzag * outputs as u32 + output) << 1 | u32::from(index + 1 < weights.len()),
                );
            }
        }
    }

    fn read(reader: &mut Reader, outputs: usize) -> Result<Self> {
        let (step, gain, terms) = (reader.value()?, reader.value()?, reader.size()?);
        let (mut weights, mut term) = (Vec::new(), 0u32);
        for _ in 0..terms {
            term = term.saturating_add(read_varint(reader)?);
            check_file(term < 1 << 24, "its linear part is malformed")?;
            let mut has_more = true;
            while has_more {
                let word = read_varint(reader)?;
                let (zigzag, output) = ((word >> 1) / outputs as u32, (word >> 1) % outputs as u32);
                weights.push(Weight { term, output, steps: (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32) });
                has_more = word & 1 == 1;
            }
        }
        Ok(Self::new(step, gain, outputs, &weights))
    }
}

/// One entry for each of the first text columns. Any further text column has no weights.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinearModel(pub Vec<LinearColumn>);

impl LinearModel {
    /// Adds the weights of `other`, and its gains times `gain_factor`.
    pub fn add(&mut self, other: &Self, gain_factor: f64, outputs: usize) {
        self.0.resize(self.0.len().max(other.0.len()), LinearColumn::default());
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own = LinearColumn { gain: own.gain + gain_factor * other.gain, ..own.plus(other, outputs) };
        }
    }

    /// A model without weights has no section, and so no bytes.
    pub fn to_bytes(&self, outputs: usize) -> Vec<u8> {
        let count = self.0.iter().rposition(|column| !column.is_empty()).map_or(0, |last| last + 1);
        let mut out = Writer::default();
        self.0[..count].iter().for_each(|column| column.write(&mut out, outputs));
        out.0
    }

    pub fn from_bytes(bytes: &[u8], outputs: usize) -> Result<Self> {
        let (mut reader, mut columns) = (Reader(bytes), Vec::new());
        while !reader.0.is_empty() {
            columns.push(LinearColumn::read(&mut reader, outputs)?);
        }
        Ok(Self(columns))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(step: f64, weights: &[(u32, u32, i32)]) -> LinearColumn {
        let weights: Vec<_> =
            weights.iter().map(|&(term, output, steps)| Weight { term, output, steps }).collect();
        LinearColumn::new(step, 1.0, 3, &weights)
    }

    #[test]
    fn a_section_reads_back_and_refuses_to_be_cut_short() {
        let last = column(0.5, &[(0xff_ffff, 2, -70_000), (0, 1, 4), (0, 0, -1), (9, 2, 1), (9, 2, -1)]);
        assert_eq!(last.weights.len(), 3);
        let model = LinearModel(vec![LinearColumn::default(), last]);
        let bytes = model.to_bytes(3);
        assert_eq!(LinearModel::from_bytes(&bytes, 3).ok(), Some(model));
        assert!(LinearModel::from_bytes(&bytes[..bytes.len() - 1], 3).is_err());
    }

    #[test]
    fn a_sum_keeps_the_first_columns_weights_exact() {
        let sum = column(0.3, &[(1, 0, 5), (2, 1, -2)]).plus(&column(0.11, &[(2, 1, 10), (7, 2, 1)]), 3);
        let effect =
            |term| sum.weights_of(term).map(|weight| f64::from(weight.steps) * sum.step).sum::<f64>();
        assert!(
            (effect(1) - 1.5).abs() < 1e-12
                && (effect(2) - 0.5).abs() < 1e-12
                && (effect(7) - 0.11).abs() < 0.05
        );
    }
}
