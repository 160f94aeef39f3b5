//! A code for every row, at a fixed width.

use super::bits::{Bits, field};
use super::encoding::Encoding;
use crate::bytes::{Reader, Writer};
use crate::error::Result;

#[derive(Clone)]
pub struct Dense<const WIDTH: usize>(Bits);

impl<const WIDTH: usize> Dense<WIDTH> {
    pub fn with_room(rows: usize) -> Self {
        Self(Bits::with_room(rows * WIDTH))
    }

    pub fn read(reader: &mut Reader, rows: usize) -> Result<Self> {
        Bits::read(reader, rows as u64 * WIDTH as u64).map(Self)
    }
}

impl<const WIDTH: usize> Encoding for Dense<WIDTH> {
    fn append(&mut self, rows: usize, codes: &[u16]) {
        self.0.append(rows * WIDTH, WIDTH, codes);
    }

    #[inline]
    fn reader(&self) -> impl FnMut(usize) -> u16 {
        let bytes = &self.0.0[..];
        move |row| match WIDTH {
            0 => 0,
            4 => u16::from(bytes[row / 2] >> (row % 2 * 4) & 15),
            8 => bytes[row].into(),
            _ => field(bytes, row * WIDTH, WIDTH),
        }
    }

    fn bytes(&self) -> usize {
        self.0.0.len()
    }

    fn write(&self, writer: &mut Writer) {
        writer.array(&self.0.0);
    }
}
