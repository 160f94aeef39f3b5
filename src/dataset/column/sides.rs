//! Which codes go to the left of a split.

use wide::u8x16;

/// A bit for each of 16 rows, set if it goes left.
pub type LeftMask = u16;

#[derive(Default)]
pub struct LeftCodes {
    by_code: Vec<bool>,
    /// A bit for each of the first 256 codes.
    bitmap: [u8; 32],
}

impl LeftCodes {
    pub fn set(&mut self, codes: usize, goes_left: impl Fn(u16) -> bool) {
        self.by_code.clear();
        self.by_code.extend((0..codes).map(|code| goes_left(code as u16)));
        self.fill_bitmap();
    }

    /// As `set`, from a list of the codes that go left.
    pub fn set_listed(&mut self, codes: usize, left: impl Iterator<Item = u32>) {
        self.by_code.clear();
        self.by_code.resize(codes, false);
        left.filter(|&code| (code as usize) < codes).for_each(|code| self.by_code[code as usize] = true);
        self.fill_bitmap();
    }

    fn fill_bitmap(&mut self) {
        for (bits, eight) in self.bitmap.iter_mut().zip(self.by_code.chunks(8)) {
            *bits = eight.iter().rev().fold(0, |bits, &left| bits << 1 | u8::from(left));
        }
    }

    #[inline(always)]
    pub fn goes_left(&self, code: u16) -> bool {
        self.by_code[code as usize]
    }

    /// As `goes_left` for each of 16 codes.
    #[inline(always)]
    pub fn of_bytes(&self, codes: u8x16) -> LeftMask {
        const BITS: u8x16 = u8x16::from_array([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
        let [low, high]: [u8x16; 2] = bytemuck::cast(self.bitmap);
        let (byte, bit) = (codes >> 3u32, BITS.shuffle(codes & u8x16::splat(7)));
        let bits = low.shuffle_zeroing(byte) | high.shuffle_zeroing(byte ^ u8x16::splat(16));
        (bits & bit).simd_eq(bit).to_bitmask() as LeftMask
    }
}

/// Marks `rows` one at a time.
#[inline(always)]
pub fn mark_each(
    rows: &[u32],
    sides: &LeftCodes,
    marks: &mut [LeftMask],
    mut code_of: impl FnMut(usize) -> u16,
) {
    for (marks, rows) in marks.iter_mut().zip(rows.chunks(16)) {
        let mark =
            |(place, &row): (usize, &u32)| LeftMask::from(sides.goes_left(code_of(row as usize))) << place;
        *marks = rows.iter().enumerate().map(mark).sum();
    }
}
