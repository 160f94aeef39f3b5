//! The number codings of the trees section: varints, and the scales of a packed tree.
//!
//! A packed tree stores its numbers as small integers. That loses nothing: the writer packs a tree only if its
//! values already are whole multiples of a power of two.

use crate::support::bytes::{Reader, Writer};
use crate::support::error::{Error, Result, check_file};

/// No value or cover of a packed tree is more than this many steps.
pub const LARGEST_MULTIPLE: f64 = i32::MAX as f64;
/// The upper half of the `f64` 1, from which a packed tree's first gain is a difference.
pub const FIRST_GAIN: u32 = 0x3ff0_0000;
const EXPONENT_BIAS: i32 = 1023;

pub fn read_varint(reader: &mut Reader) -> Result<u32> {
    let mut value = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte: u8 = reader.value()?;
        value |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(Error::model("a number in it is too long"))
}

pub fn write_varint(out: &mut Writer, mut value: u32) {
    while value >= 0x80 {
        out.value(value as u8 | 0x80);
        value >>= 7;
    }
    out.value(value as u8);
}

/// A varint in zigzag order: 0, -1, 1, -2 and so on.
pub fn read_signed(reader: &mut Reader) -> Result<i32> {
    read_varint(reader).map(|word| (word >> 1) as i32 ^ -((word & 1) as i32))
}

pub fn write_signed(out: &mut Writer, value: i32) {
    write_varint(out, (value << 1 ^ value >> 31) as u32);
}

/// A value or cover of a packed tree, from its number of steps.
pub fn scaled(steps: f64, step: f64) -> Result<f64> {
    check_file(steps.abs() <= LARGEST_MULTIPLE && (steps * step).is_finite(), "a leaf is out of range")?;
    Ok(steps * step)
}

/// The scales of one packed tree.
#[derive(Clone, Copy)]
pub struct Packing {
    pub value_step: f64,
    pub cover_step: f64,
    /// The low bits that are 0 in the upper half of every gain.
    pub gain_shift: u8,
}

/// The largest power of two that all `numbers` are multiples of, if the multiples are small enough.
pub fn common_step(numbers: &[f64]) -> Option<f64> {
    // Clearing the lowest set bit of a number takes away exactly that bit's value.
    let lowest_bit = |size: f64| match size.to_bits() {
        bits if bits << 12 == 0 => size,
        bits => size - f64::from_bits(bits & (bits - 1)),
    };
    let sizes = || numbers.iter().map(|number| number.abs()).filter(|&size| size != 0.0);
    let step = sizes().map(lowest_bit).reduce(f64::min).unwrap_or(1.0);
    (step.is_normal() && sizes().all(|size| size / step <= LARGEST_MULTIPLE)).then_some(step)
}

impl Packing {
    pub fn read(reader: &mut Reader) -> Result<Self> {
        let mut step = || {
            let exponent = read_signed(reader)?.saturating_add(EXPONENT_BIAS);
            check_file((1..=2 * EXPONENT_BIAS).contains(&exponent), "a tree is malformed")?;
            Ok::<_, Error>(f64::from_bits((exponent as u64) << 52))
        };
        let (value_step, cover_step, gain_shift) = (step()?, step()?, reader.value()?);
        check_file(gain_shift < 32, "a tree is malformed")?;
        Ok(Self { value_step, cover_step, gain_shift })
    }

    pub fn write(&self, out: &mut Writer) {
        for step in [self.value_step, self.cover_step] {
            write_signed(out, (step.to_bits() >> 52) as i32 - EXPONENT_BIAS);
        }
        out.value(self.gain_shift);
    }
}
