//! Groups a model's tests by feature, so that one search of the feature's value answers them all.

use super::stored_test::Test;
use super::{Rule, ZERO_BAND};
use crate::support::math::exclusive_prefix_sum;
use std::ops::Range;

/// A test's answer at a split that sends missing values right, then at one that sends them left. 1 means that
/// the row goes right.
pub type Answers = [u8; 2];
const LEFT: Answers = [0, 0];
const RIGHT: Answers = [1, 1];
const MISSING: Answers = [1, 0];

/// Consecutive tests that read one feature in the same way. Values that they cannot tell apart share
/// a slot: one for each cut, one for values above every threshold or in no set, and one for missing.
pub struct TestGroup {
    pub feature: u32,
    pub tests: Range<usize>,
    /// Where its slots start among those of all groups.
    pub first_slot: usize,
    reading: Reading,
    /// Thresholds, or category codes: `count` of them, ascending, and then infinities up to a power of two.
    cuts: Vec<f64>,
    count: usize,
    /// The tests whose set holds the code of slot `s` are `members[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Reading {
    Number,
    NonZero,
    /// Values below the bound are in no set.
    Code(f64),
}

/// A stable radix sort by code. It runs whenever a model is loaded, and most codes need only one pass.
fn sort_by_code(mut pairs: Vec<(u32, u32)>) -> Vec<(u32, u32)> {
    let bits = 32 - pairs.iter().fold(0, |all, pair| all | pair.0).leading_zeros();
    let mut sorted = vec![(0, 0); pairs.len()];
    for shift in (0..bits).step_by(8) {
        let digit = |code: u32| (code >> shift) as u8 as usize;
        let mut next = [0; 256];
        pairs.iter().for_each(|pair| next[digit(pair.0)] += 1);
        exclusive_prefix_sum(&mut next);
        for &pair in &pairs {
            sorted[next[digit(pair.0)]] = pair;
            next[digit(pair.0)] += 1;
        }
        std::mem::swap(&mut pairs, &mut sorted);
    }
    pairs
}

impl TestGroup {
    pub fn all(tests: &[Test]) -> Vec<TestGroup> {
        let mut groups: Vec<TestGroup> = Vec::new();
        for run in tests.chunk_by(|a, b| a.key() == b.key()) {
            let (first, slot) = groups.last().map_or((0, 0), |last| (last.tests.end, last.slots().end));
            groups.push(TestGroup::new(run, first, slot));
        }
        groups
    }

    fn new(tests: &[Test], first_test: usize, first_slot: usize) -> Self {
        let reading = match tests[0].rule {
            Rule::AtMost(_) => Reading::Number,
            Rule::NonZeroAtMost(_) => Reading::NonZero,
            Rule::OneOf(_) => Reading::Code(0.0),
            Rule::TruncatedOneOf(_) => Reading::Code((-1.0f64).next_up()),
        };
        let (mut cuts, mut starts, mut members, mut pairs) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, test) in tests.iter().enumerate() {
            match &test.rule {
                Rule::AtMost(threshold) | Rule::NonZeroAtMost(threshold) => cuts.push(*threshold),
                Rule::OneOf(codes) | Rule::TruncatedOneOf(codes) => {
                    pairs.extend(codes.iter().map(|&code| (code, index as u32)));
                }
            }
        }
        if let Reading::Code(_) = reading {
            // Low codes get a slot whether they are used or not, so that `slot` finds them without a search.
            let low_codes = pairs.len() as u32 + 16;
            for (code, test) in sort_by_code(pairs) {
                while cuts.last() != Some(&f64::from(code)) {
                    cuts.push(f64::from(if code < low_codes { cuts.len() as u32 } else { code }));
                    starts.push(members.len() as u32);
                }
                members.push(test);
            }
            // One start ends the last code's members, and one ends the empty list of the codes in no set.
            starts.extend([members.len() as u32; 2]);
        }
        let (feature, tests) = (tests[0].feature, first_test..first_test + tests.len());
        let count = cuts.len();
        cuts.resize((count + 1).next_power_of_two(), f64::INFINITY);
        TestGroup { feature, tests, first_slot, reading, cuts, count, starts, members }
    }

    pub fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot + self.missing_slot() + 1
    }

    pub fn missing_slot(&self) -> usize {
        self.count + 1
    }

    pub fn is_category(&self) -> bool {
        matches!(self.reading, Reading::Code(_))
    }

    /// The tests of a group of category tests that send the values of `slot` left.
    pub fn members(&self, slot: usize) -> &[u32] {
        &self.members[self.starts[slot] as usize..self.starts[slot + 1] as usize]
    }

    /// A binary search that adds shifted comparisons. The standard one compiles to `select`, which
    /// WebAssembly engines turn into a branch.
    #[inline(always)]
    fn cuts_below(&self, value: f64) -> usize {
        (0..self.cuts.len().trailing_zeros()).rev().fold(0, |below, level| {
            below + (usize::from(self.cuts[below + (1 << level) - 1] < value) << level)
        })
    }

    #[inline(always)]
    pub fn slot(&self, value: f64) -> usize {
        match self.reading {
            _ if value.is_nan() => self.missing_slot(),
            Reading::NonZero if value.abs() <= ZERO_BAND => self.missing_slot(),
            Reading::Code(least) if value < least => self.count,
            Reading::Code(_) => {
                let code = value as i32;
                let holds_code = |slot: usize| self.cuts.get(slot) == Some(&f64::from(code));
                if holds_code(code as usize) {
                    return code as usize;
                }
                let slot = self.cuts_below(code.into());
                if holds_code(slot) { slot } else { self.count }
            }
            _ => self.cuts_below(value),
        }
    }

    /// Fills this group's part of `answers`, which has an item for each test of the model.
    pub fn answer(&self, slot: usize, answers: &mut [Answers]) {
        let answers = &mut answers[self.tests.clone()];
        if slot == self.missing_slot() {
            answers.fill(MISSING);
        } else if self.is_category() {
            answers.fill(RIGHT);
            self.members(slot).iter().for_each(|&test| answers[test as usize] = LEFT);
        } else {
            let (below, rest) = answers.split_at_mut(slot);
            below.fill(RIGHT);
            rest.fill(LEFT);
        }
    }
}
