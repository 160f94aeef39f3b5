//! Reads and checks the trees section, into flat arrays.
//!
//! A tree's splits are stored depth first and its leaves from left to right. Children are implied by
//! that order, so no file can describe a cycle.

use super::packing::{FIRST_GAIN, Packing, read_signed, read_varint, scaled};
use super::stored_test::{Test, unknown};
use super::{Child, Ensemble, Leaf, Link, OutputValue, Split, Tree};
use crate::support::bytes::Reader;
use crate::support::error::{Result, check_file};
use std::ops::Range;

pub const RIGHT_IS_LEAF: u32 = 1;
pub const LEFT_IS_LEAF: u32 = 2;
pub const MISSING_LEFT: u32 = 4;
pub const TEST_SHIFT: u32 = 3;
/// In a tree of this many leaves at most, a leaf's number fits a byte.
pub const SMALL_TREE: usize = 256;
/// The fewest bytes that a leaf takes in a file.
const LEAF_BYTES: usize = 2;
/// The limit on trees of all outputs times outputs, since each such tree is inspected and exported as one for
/// each output.
const MAX_SHOWN_TREES: usize = 1 << 27;

/// A split or a leaf, by its index among those of all trees; the lowest bit is set for a leaf.
#[derive(Clone, Copy, Default)]
pub struct NodeId(pub u32);

#[derive(Clone, Copy)]
pub struct Node {
    /// Twice the index of its test, plus 1 if missing values go left.
    pub question: u32,
    pub children: [NodeId; 2],
}

pub struct StoredTree {
    /// `None` in a tree of all outputs.
    pub output: Option<u32>,
    pub splits: Range<usize>,
    pub first_leaf: usize,
}

/// The values of the leaves of the trees of all outputs.
#[derive(Default)]
pub struct LeafVectors {
    starts: Vec<u32>,
    values: Vec<OutputValue>,
}

pub struct Stored {
    pub features: usize,
    pub link: Link,
    pub base: Vec<f64>,
    /// Sorted by feature, then kind of rule, then threshold.
    pub tests: Vec<Test>,
    pub trees: Vec<StoredTree>,
    pub nodes: Vec<Node>,
    /// The upper half of each node's gain.
    pub gains: Vec<u32>,
    /// The leaves' values, padded so that any byte is a valid offset from a tree's first leaf.
    pub values: Vec<f64>,
    pub vectors: LeafVectors,
    pub covers: Vec<f64>,
}

impl NodeId {
    fn split(index: usize) -> Self {
        Self(index as u32 * 2)
    }

    fn leaf(index: usize) -> Self {
        Self(index as u32 * 2 + 1)
    }

    pub fn is_leaf(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn index(self) -> usize {
        self.0 as usize >> 1
    }
}

impl Node {
    pub fn test(self) -> usize {
        self.question as usize >> 1
    }
}

impl StoredTree {
    pub fn root(&self) -> NodeId {
        if self.splits.is_empty() { NodeId::leaf(self.first_leaf) } else { NodeId::split(self.splits.start) }
    }

    pub fn leaves(&self) -> Range<usize> {
        self.first_leaf..self.first_leaf + self.splits.len() + 1
    }
}

impl LeafVectors {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn of(&self, leaf: usize) -> &[OutputValue] {
        &self.values[self.starts[leaf] as usize..self.starts[leaf + 1] as usize]
    }

    /// A leaf that gives every output leaves out their numbers.
    fn read_leaf(&mut self, reader: &mut Reader, leaf: usize, outputs: u32, step: f64) -> Result<()> {
        self.starts.resize(leaf + 1, self.values.len() as u32);
        let (count, mut next) = (read_varint(reader)?, 0u32);
        for _ in 0..count {
            let output = if count == outputs { next } else { next.saturating_add(read_varint(reader)?) };
            let value = scaled(read_signed(reader)?.into(), step)?;
            check_file(output < outputs, "a tree names an output that it lacks")?;
            self.values.extend((value != 0.0).then_some((output, value)));
            next = output + 1;
        }
        self.starts.push(self.values.len() as u32);
        Ok(())
    }
}

impl Stored {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let reader = &mut Reader(bytes);
        let features = reader.size()?;
        let link = Link::from_parts(reader.value()?, reader.value()?).ok_or_else(unknown)?;
        let base: Vec<f64> = reader.array()?;
        let finite = link.parts().1.is_finite() && base.iter().all(|margin| margin.is_finite());
        check_file(finite && !base.is_empty(), "its base margin is not a finite number")?;

        let mut tests: Vec<Test> = Vec::new();
        for _ in 0..reader.size()? {
            let test = Test::read(reader)?;
            check_file((test.feature as usize) < features, "a split names a feature that it lacks")?;
            let in_order = tests.last().is_none_or(|previous| test.may_follow(previous));
            check_file(in_order && !test.threshold().is_some_and(f64::is_nan), "a threshold is wrong")?;
            tests.push(test);
        }

        let (tree_count, splits) = (reader.size()?, reader.size()?);
        check_file(
            tree_count.saturating_add(splits) <= reader.0.len() / LEAF_BYTES,
            "a section is cut short",
        )?;
        let mut stored = Stored {
            features,
            link,
            base,
            tests,
            trees: Vec::with_capacity(tree_count),
            nodes: Vec::with_capacity(splits),
            gains: Vec::with_capacity(splits),
            values: Vec::with_capacity(splits + tree_count + SMALL_TREE),
            vectors: LeafVectors::default(),
            covers: Vec::with_capacity(splits + tree_count),
        };
        for _ in 0..tree_count {
            stored.read_tree(reader)?;
        }
        check_file(
            reader.0.is_empty() && stored.nodes.len() == splits,
            "its trees do not fill their section",
        )?;
        let of_all = stored.trees.iter().filter(|tree| tree.output.is_none()).count();
        check_file(of_all <= MAX_SHOWN_TREES / stored.base.len(), "it has too many trees")?;
        stored.values.resize(stored.values.len() + SMALL_TREE, 0.0);
        Ok(stored)
    }

    /// With `k` outputs, a tree starts with its output, plus `k` if it is packed; or with `2k` if it is of all.
    fn read_tree(&mut self, reader: &mut Reader) -> Result<()> {
        let (form, outputs) = (read_varint(reader)?, self.base.len() as u32);
        check_file(form <= 2 * outputs, "a tree names an output that it lacks")?;
        let output = (form < 2 * outputs).then_some(form % outputs);
        let packing = if form < outputs { None } else { Some(Packing::read(reader)?) };
        let (first_split, first_leaf) = (self.nodes.len(), self.values.len());
        self.read_splits(reader, packing)?;
        let tree = StoredTree { output, splits: first_split..self.nodes.len(), first_leaf };
        for leaf in tree.leaves() {
            let value = match (packing, output) {
                (None, _) => reader.value()?,
                (Some(packing), Some(_)) => scaled(read_signed(reader)?.into(), packing.value_step)?,
                (Some(packing), None) => {
                    self.vectors.read_leaf(reader, leaf, outputs, packing.value_step)?;
                    0.0
                }
            };
            let cover = match (packing, read_varint(reader)?) {
                (Some(packing), steps) => scaled(steps.into(), packing.cover_step)?,
                (None, 0) => reader.value()?,
                (None, whole) => f64::from(whole - 1),
            };
            let valid = value.is_finite() && cover.is_finite() && cover >= 0.0;
            check_file(valid, "a leaf's value or cover is not a finite number")?;
            self.values.push(value);
            self.covers.push(cover);
        }
        self.trees.push(tree);
        Ok(())
    }

    fn read_splits(&mut self, reader: &mut Reader, packing: Option<Packing>) -> Result<()> {
        let (count, mut next_leaf, mut gain) = (read_varint(reader)?, self.values.len(), FIRST_GAIN);
        // Splits whose right child is still to come, and whether it is a leaf.
        let mut waiting: Vec<(usize, bool)> = Vec::new();
        for done in 1..=count {
            let word = read_varint(reader)?;
            let index = self.nodes.len();
            let next_split = NodeId::split(index + 1);
            let mut node = Node { question: word / MISSING_LEFT, children: [next_split; 2] };
            check_file(node.test() < self.tests.len(), "a split names a test that it lacks")?;
            let mut needs_split = word & LEFT_IS_LEAF == 0;
            if !needs_split {
                node.children[0] = NodeId::leaf(next_leaf);
                next_leaf += 1;
            }
            self.nodes.push(node);
            gain = match packing {
                None => reader.value()?,
                Some(Packing { gain_shift, .. }) => {
                    (gain >> gain_shift).wrapping_add_signed(read_signed(reader)?) << gain_shift
                }
            };
            self.gains.push(gain);
            waiting.push((index, word & RIGHT_IS_LEAF != 0));
            while !needs_split && let Some((parent, is_leaf)) = waiting.pop() {
                self.nodes[parent].children[1] = if is_leaf { NodeId::leaf(next_leaf) } else { next_split };
                next_leaf += usize::from(is_leaf);
                needs_split = !is_leaf;
            }
            check_file(needs_split == (done < count), "a tree is malformed")?;
        }
        Ok(())
    }

    fn tree(&self, tree: &StoredTree) -> Tree {
        let split = |index: usize| {
            let node = self.nodes[index];
            let Test { feature, rule } = &self.tests[node.test()];
            let [left, right] = node.children.map(|child| match child.is_leaf() {
                true => Child::Leaf((child.index() - tree.first_leaf) as u32),
                false => Child::Split((child.index() - tree.splits.start) as u32),
            });
            let gain = f64::from_bits(u64::from(self.gains[index]) << 32);
            let missing_left = node.question & 1 == 1;
            Split { feature: *feature, rule: rule.clone(), missing_left, left, right, gain }
        };
        let leaf = |index: usize| Leaf { value: self.values[index], cover: self.covers[index] };
        let splits = tree.splits.clone().map(split).collect();
        let with_vectors = tree.leaves().filter(|_| tree.output.is_none());
        let vectors = with_vectors.map(|leaf| self.vectors.of(leaf).to_vec()).collect();
        Tree { output: tree.output.unwrap_or(0), splits, leaves: tree.leaves().map(leaf).collect(), vectors }
    }
}

impl Ensemble {
    pub fn from_bytes(bytes: &[u8]) -> Result<Ensemble> {
        let stored = Stored::read(bytes)?;
        let trees = stored.trees.iter().map(|tree| stored.tree(tree)).collect();
        Ok(Ensemble { features: stored.features, link: stored.link, base: stored.base, trees })
    }
}
