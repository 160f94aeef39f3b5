//! Fills a buffer from both ends: rows that go left from the front, and the others from the back.

use bytemuck::cast;
use wide::u8x16;

/// For each set of four sides, the byte shuffle that moves the lefts to the front and the rights to the back.
static SHUFFLES: [[u8; 16]; 16] = {
    let (mut shuffles, mut byte) = ([[0; 16]; 16], 0);
    while byte < 256 {
        let (sides, row) = (byte / 16, byte % 16 / 4);
        let lefts_before = (sides as u32 & ((1 << row) - 1)).count_ones() as usize;
        let place = if sides >> row & 1 == 1 { lefts_before } else { 3 - (row - lefts_before) };
        shuffles[sides][place * 4 + byte % 4] = (byte % 16) as u8;
        byte += 1;
    }
    shuffles
};

/// `left..right` is still to be filled.
pub struct Ends<'a> {
    buffer: &'a mut [u32],
    left: usize,
    right: usize,
}

impl<'a> Ends<'a> {
    pub fn new(buffer: &'a mut [u32]) -> Self {
        Self { left: 0, right: buffer.len(), buffer }
    }

    pub fn left_count(&self) -> usize {
        self.left
    }

    pub fn place_one(&mut self, row: u32, goes_left: bool) {
        assert!(self.left < self.right);
        self.buffer[if goes_left { self.left } else { self.right - 1 }] = row;
        (self.left, self.right) = (self.left + usize::from(goes_left), self.right - usize::from(!goes_left));
    }

    /// Each four is written whole to both ends, with no branch; what does not belong is overwritten later.
    #[inline(never)]
    pub fn place_fours(&mut self, fours: &[[u32; 4]], sides: &[u8]) {
        let (buffer, mut left, mut right) = (self.buffer.as_mut_ptr(), self.left, self.right);
        assert!(right - left >= 4 * fours.len() && (right - left).is_multiple_of(4));
        for (&rows, &sides) in fours.iter().zip(sides) {
            let shuffle = u8x16::from_array(SHUFFLES[usize::from(sides & 15)]);
            let placed: [u32; 4] = cast(cast::<_, u8x16>(rows).shuffle(shuffle));
            // SAFETY: the gap is inside the buffer, and holds at least these four, since each step takes four.
            unsafe {
                buffer.add(left).cast::<[u32; 4]>().write(placed);
                buffer.add(right - 4).cast::<[u32; 4]>().write(placed);
            }
            let lefts = (sides & 15).count_ones() as usize;
            (left, right) = (left + lefts, right + lefts - 4);
        }
        (self.left, self.right) = (left, right);
    }
}
