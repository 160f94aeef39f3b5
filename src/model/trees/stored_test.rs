//! The tests of the trees section, which its splits share.

use super::Rule;
use super::packing::read_varint;
use crate::support::bytes::Reader;
use crate::support::error::{Code, Error, Result, check_file};

/// A test's first byte is its kind, plus this times its form. The form of a threshold is how many of its low
/// bytes are 0 and left out. That of a set is 0 for a list, or `BITMAP`.
pub const FORM: u8 = 16;
pub const BITMAP: u8 = 1;

/// A feature and a rule, which any number of splits may share.
pub struct Test {
    pub feature: u32,
    pub rule: Rule,
}

impl Test {
    pub fn read(reader: &mut Reader) -> Result<Self> {
        let (feature, byte): (_, u8) = (read_varint(reader)?, reader.value()?);
        let rule = match (byte % FORM, byte / FORM) {
            (0, form @ 0..8) => Rule::AtMost(read_threshold(reader, form)?),
            (1, form @ 0..8) => Rule::NonZeroAtMost(read_threshold(reader, form)?),
            (2, form @ 0..=BITMAP) => Rule::OneOf(read_codes(reader, form)?),
            (3, form @ 0..=BITMAP) => Rule::TruncatedOneOf(read_codes(reader, form)?),
            _ => return Err(unknown()),
        };
        Ok(Self { feature, rule })
    }

    /// Tests that read the same feature in the same way have the same key.
    pub fn key(&self) -> (u32, u8) {
        (self.feature, self.rule.kind())
    }

    pub fn threshold(&self) -> Option<f64> {
        match self.rule {
            Rule::AtMost(threshold) | Rule::NonZeroAtMost(threshold) => Some(threshold),
            _ => None,
        }
    }

    pub fn may_follow(&self, previous: &Test) -> bool {
        let ascends = self.threshold().zip(previous.threshold()).is_none_or(|(next, last)| next > last);
        self.key() > previous.key() || (self.key() == previous.key() && ascends)
    }
}

fn read_threshold(reader: &mut Reader, left_out: u8) -> Result<f64> {
    let mut bytes = [0; 8];
    bytes[left_out.into()..].copy_from_slice(reader.take(8 - usize::from(left_out))?);
    Ok(f64::from_le_bytes(bytes))
}

fn read_codes(reader: &mut Reader, form: u8) -> Result<Vec<u32>> {
    let (mut codes, mut next, length) = (Vec::new(), 0u32, read_varint(reader)?);
    if form == BITMAP {
        check_file(length <= u16::MAX.into(), "a category code is out of range")?;
        let bytes = reader.take(length as usize)?;
        codes.extend((0..8 * length).filter(|code| bytes[*code as usize / 8] >> (code % 8) & 1 == 1));
        return Ok(codes);
    }
    for _ in 0..length {
        let code = next.saturating_add(read_varint(reader)?);
        check_file(code < i32::MAX as u32, "a category code is out of range")?;
        codes.push(code);
        next = code + 1;
    }
    Ok(codes)
}

pub fn unknown() -> Error {
    Error::new(Code::UnsupportedModel, "it has a link or split that this release does not know")
}
