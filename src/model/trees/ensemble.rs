//! An ensemble in its plain form, as a trainer or an importer produces it.

use super::Link;

/// LightGBM takes anything this close to 0 as zero.
pub const ZERO_BAND: f64 = 1e-35_f32 as f64;

#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    pub features: usize,
    pub link: Link,
    /// The margin of each output before any tree.
    pub base: Vec<f64>,
    pub trees: Vec<Tree>,
}

/// Split 0 is the root, and a split comes before its children. With no split, there is one leaf.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub output: u32,
    pub splits: Vec<Split>,
    pub leaves: Vec<Leaf>,
    /// Empty in a tree of one output. In a tree of all outputs, this has each leaf's values, and `output` and
    /// the leaves' own values are 0.
    pub vectors: Vec<Vec<OutputValue>>,
}

/// An output, and what a leaf adds to it. A leaf lists them by ascending output, and leaves out zeros.
pub type OutputValue = (u32, f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    Split(u32),
    Leaf(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub feature: u32,
    pub rule: Rule,
    pub missing_left: bool,
    pub left: Child,
    pub right: Child,
    pub gain: f64,
}

/// Which values go left.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    AtMost(f64),
    /// As `AtMost`, but zero counts as missing. Only imported models have it.
    NonZeroAtMost(f64),
    /// Category codes, ascending.
    OneOf(Vec<u32>),
    /// As `OneOf`, but a value between -1 and 0 is code 0. Only imported models have it.
    TruncatedOneOf(Vec<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    pub value: f64,
    /// The weight of the training rows that reached it. A split's cover is the sum of its leaves'.
    pub cover: f64,
}

impl Rule {
    /// The number that stands for this kind of rule in a file.
    pub(super) fn kind(&self) -> u8 {
        match self {
            Rule::AtMost(_) => 0,
            Rule::NonZeroAtMost(_) => 1,
            Rule::OneOf(_) => 2,
            Rule::TruncatedOneOf(_) => 3,
        }
    }
}

impl Split {
    pub fn goes_left(&self, value: f64) -> bool {
        match &self.rule {
            _ if value.is_nan() => self.missing_left,
            Rule::NonZeroAtMost(_) if value.abs() <= ZERO_BAND => self.missing_left,
            Rule::AtMost(threshold) | Rule::NonZeroAtMost(threshold) => value <= *threshold,
            Rule::OneOf(codes) => value >= 0.0 && codes.binary_search(&(value as u32)).is_ok(),
            Rule::TruncatedOneOf(codes) => value > -1.0 && codes.binary_search(&(value as u32)).is_ok(),
        }
    }
}

impl Tree {
    pub fn root(&self) -> Child {
        if self.splits.is_empty() { Child::Leaf(0) } else { Child::Split(0) }
    }

    /// The plain walk, which the tuned predictor must agree with. Returns the leaf's index.
    pub fn leaf_of(&self, row: &[f64]) -> usize {
        let mut node = self.root();
        loop {
            match node {
                Child::Leaf(leaf) => return leaf as usize,
                Child::Split(split) => {
                    let split = &self.splits[split as usize];
                    node =
                        if split.goes_left(row[split.feature as usize]) { split.left } else { split.right };
                }
            }
        }
    }

    /// What a leaf adds to the outputs.
    pub fn values_of(&self, leaf: usize) -> impl Iterator<Item = OutputValue> {
        let own = self.vectors.is_empty().then_some((self.output, self.leaves[leaf].value));
        own.into_iter().chain(self.vectors.get(leaf).into_iter().flatten().copied())
    }

    /// Replaces each value of each leaf.
    pub fn map_values(&mut self, change: impl Fn(f64) -> f64) {
        self.leaves.iter_mut().for_each(|leaf| leaf.value = change(leaf.value));
        for vector in &mut self.vectors {
            vector.iter_mut().for_each(|(_, value)| *value = change(*value));
            vector.retain(|(_, value)| *value != 0.0);
        }
    }
}

impl Ensemble {
    /// The plain sum, in tree order, which the tuned predictor must match bit for bit.
    pub fn margins(&self, row: &[f64]) -> Vec<f64> {
        let mut margins = self.base.clone();
        for tree in &self.trees {
            tree.values_of(tree.leaf_of(row)).for_each(|(output, value)| margins[output as usize] += value);
        }
        margins
    }
}
