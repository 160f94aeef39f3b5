//! Writes the trees section, which docs/file-format.md describes.

use super::packing::{FIRST_GAIN, Packing, common_step, write_signed, write_varint};
use super::stored::{LEFT_IS_LEAF, MISSING_LEFT, RIGHT_IS_LEAF, TEST_SHIFT};
use super::stored_test::{BITMAP, FORM};
use super::{Child, Ensemble, Leaf, OutputValue, Rule, Split, Tree};
use crate::support::bytes::Writer;
use std::collections::BTreeMap;

/// A test as the file orders them: feature, kind, threshold, codes.
type Key<'a> = (u32, u8, i64, &'a [u32]);

fn key(split: &Split) -> Key<'_> {
    // Adding 0 turns -0 into 0. Flipping the low 63 bits of a negative number makes the integers sort as the
    // numbers do.
    let ordered = |threshold: f64| {
        let bits = (threshold + 0.0).to_bits() as i64;
        if bits < 0 { bits ^ i64::MAX } else { bits }
    };
    let (feature, kind) = (split.feature, split.rule.kind());
    match &split.rule {
        Rule::AtMost(threshold) | Rule::NonZeroAtMost(threshold) => (feature, kind, ordered(*threshold), &[]),
        Rule::OneOf(codes) | Rule::TruncatedOneOf(codes) => (feature, kind, 0, codes),
    }
}

fn write_test(out: &mut Writer, (feature, kind, threshold, codes): Key) {
    write_varint(out, feature);
    if kind < 2 {
        let bits = if threshold < 0 { threshold ^ i64::MAX } else { threshold };
        let left_out = (bits.trailing_zeros() / 8).min(7) as u8;
        out.value(kind + FORM * left_out);
        return out.0.extend(&bits.to_le_bytes()[left_out.into()..]);
    }
    let bitmap_bytes = codes.last().map_or(0, |last| last / 8 + 1);
    if (bitmap_bytes as usize) < codes.len().min(u16::MAX.into()) {
        out.value(kind + FORM * BITMAP);
        write_varint(out, bitmap_bytes);
        let start = out.0.len();
        out.0.resize(start + bitmap_bytes as usize, 0);
        return codes.iter().for_each(|&code| out.0[start + code as usize / 8] |= 1 << (code % 8));
    }
    out.value(kind);
    write_varint(out, codes.len() as u32);
    let mut next = 0;
    for &code in codes {
        write_varint(out, code - next);
        next = code + 1;
    }
}

/// A gain is stored as the upper half of an f64: six digits are plenty, and an f32 could overflow.
fn upper_half(gain: f64) -> u32 {
    let gain = if gain.is_nan() { 0.0 } else { gain.clamp(-1e300, 1e300) };
    ((gain.to_bits() + (1 << 31)) >> 32) as u32
}

/// `None` if the tree cannot be packed without loss.
fn packing_of(tree: &Tree) -> Option<Packing> {
    let values = (0..tree.leaves.len()).flat_map(|leaf| tree.values_of(leaf)).map(|(_, value)| value);
    let gain_bits = tree.splits.iter().fold(FIRST_GAIN, |bits, split| bits | upper_half(split.gain));
    Some(Packing {
        value_step: common_step(&values.collect::<Vec<_>>())?,
        cover_step: common_step(&tree.leaves.iter().map(|leaf| leaf.cover).collect::<Vec<_>>())?,
        gain_shift: gain_bits.trailing_zeros() as u8,
    })
}

fn write_plain_leaf(out: &mut Writer, Leaf { value, cover }: Leaf) {
    out.value(value);
    let whole = cover as u32;
    if f64::from(whole) == cover && whole < u32::MAX {
        write_varint(out, whole + 1);
    } else {
        write_varint(out, 0);
        out.value(cover);
    }
}

/// Gives every output where that is shorter than naming those that are not 0.
fn write_vector(out: &mut Writer, vector: &[OutputValue], outputs: u32, step: f64) {
    let is_dense = 2 * vector.len() >= outputs as usize;
    write_varint(out, if is_dense { outputs } else { vector.len() as u32 });
    let mut next = 0;
    for &(output, value) in vector {
        if is_dense {
            (next..output).for_each(|_| out.value(0u8))
        } else {
            write_varint(out, output - next)
        }
        write_signed(out, (value / step) as i32);
        next = output + 1;
    }
    (next..outputs).filter(|_| is_dense).for_each(|_| out.value(0u8));
}

/// Writes the nodes that the root reaches, and returns how many of them are splits.
fn write_tree(out: &mut Writer, tree: &Tree, outputs: u32, tests: &BTreeMap<Key, u32>) -> u32 {
    let (mut splits, mut leaves) = (Vec::new(), Vec::new());
    let mut pending = vec![tree.root()];
    while let Some(node) = pending.pop() {
        match node {
            Child::Leaf(leaf) => leaves.push(leaf as usize),
            Child::Split(split) => {
                let split = &tree.splits[split as usize];
                splits.push(split);
                pending.extend([split.right, split.left]);
            }
        }
    }
    let packing = packing_of(tree);
    let form = match (packing, tree.vectors.is_empty()) {
        (None, true) => tree.output,
        (Some(_), true) => outputs + tree.output,
        (Some(_), false) => 2 * outputs,
        (None, false) => unreachable!("a tree of all outputs is rounded before it is written"),
    };
    write_varint(out, form);
    packing.iter().for_each(|packing| packing.write(out));
    write_varint(out, splits.len() as u32);
    let mut last_gain = FIRST_GAIN;
    for split in &splits {
        let flag = |holds: bool, bit: u32| if holds { bit } else { 0 };
        let flags = flag(split.missing_left, MISSING_LEFT)
            | flag(matches!(split.left, Child::Leaf(_)), LEFT_IS_LEAF)
            | flag(matches!(split.right, Child::Leaf(_)), RIGHT_IS_LEAF);
        write_varint(out, tests[&key(split)] << TEST_SHIFT | flags);
        let gain = upper_half(split.gain);
        match packing {
            None => out.value(gain),
            Some(Packing { gain_shift, .. }) => {
                write_signed(out, (gain >> gain_shift).wrapping_sub(last_gain >> gain_shift) as i32)
            }
        }
        last_gain = gain;
    }
    for leaf in leaves {
        let Some(Packing { value_step, cover_step, .. }) = packing else {
            write_plain_leaf(out, tree.leaves[leaf]);
            continue;
        };
        match tree.vectors.get(leaf) {
            Some(vector) => write_vector(out, vector, outputs, value_step),
            None => write_signed(out, (tree.leaves[leaf].value / value_step) as i32),
        }
        write_varint(out, (tree.leaves[leaf].cover / cover_step) as u32);
    }
    splits.len() as u32
}

impl Ensemble {
    /// Nodes are renumbered depth first and gains rounded to six digits; all else is kept exactly.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        let (curve, factor) = self.link.parts();
        out.size(self.features);
        out.value(curve as u8);
        out.value(factor);
        out.array(&self.base);

        let mut tests = BTreeMap::new();
        for split in self.trees.iter().flat_map(|tree| &tree.splits) {
            tests.insert(key(split), 0);
        }
        out.size(tests.len());
        for (index, (&test, number)) in tests.iter_mut().enumerate() {
            *number = index as u32;
            write_test(&mut out, test);
        }
        out.size(self.trees.len());
        let count_at = out.0.len();
        out.size(0);
        let mut splits = 0;
        for tree in &self.trees {
            splits += write_tree(&mut out, tree, self.base.len() as u32, &tests);
        }
        out.0[count_at..][..4].copy_from_slice(&splits.to_le_bytes());
        out.0
    }
}
