//! Reads and checks the trees section, into flat arrays.
//!
//! A tree's splits are stored depth first and its leaves from left to right. Children are implied by
//! that order, so no file can describe a cycle.

use super::{Child, Ensemble, Leaf, Link, Rule, Split, Tree};
use crate::bytes::Reader;
use crate::error::{Code, Error, Result, check_file};

pub const RIGHT_IS_LEAF: u32 = 1;
pub const LEFT_IS_LEAF: u32 = 2;
pub const MISSING_LEFT: u32 = 4;
pub const TEST_SHIFT: u32 = 3;

/// A question that any number of splits ask.
pub struct Test {
    pub feature: u32,
    pub rule: Rule,
}

#[derive(Clone, Copy)]
pub struct Node {
    word: u32,
    gain: u32,
    left_leaves: u32,
}

/// A tree or a part of one: its top split, unless it is a single leaf, and its run of leaves.
#[derive(Clone, Copy)]
pub struct Branch {
    pub split: u32,
    pub first_leaf: u32,
    pub leaves: u32,
}

pub struct StoredTree {
    pub output: u32,
    pub root: Branch,
}

pub struct Stored {
    pub features: usize,
    pub link: Link,
    pub base: Vec<f64>,
    /// By feature, then kind of rule, then threshold.
    pub tests: Vec<Test>,
    pub trees: Vec<StoredTree>,
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
}

impl Node {
    pub fn test(self) -> usize {
        (self.word >> TEST_SHIFT) as usize
    }

    pub fn missing_left(self) -> bool {
        self.word & MISSING_LEFT != 0
    }
}

impl Test {
    /// Tests that read the same feature in the same way have the same key.
    pub fn key(&self) -> (u32, u8) {
        let kind = match self.rule {
            Rule::AtMost(_) => 0,
            Rule::NonZeroAtMost(_) => 1,
            Rule::OneOf(_) => 2,
            Rule::TruncatedOneOf(_) => 3,
        };
        (self.feature, kind)
    }

    pub fn threshold(&self) -> Option<f64> {
        match self.rule {
            Rule::AtMost(threshold) | Rule::NonZeroAtMost(threshold) => Some(threshold),
            _ => None,
        }
    }

    fn may_follow(&self, previous: &Test) -> bool {
        let ascends = self.threshold().zip(previous.threshold()).is_none_or(|(next, last)| next > last);
        self.key() > previous.key() || (self.key() == previous.key() && ascends)
    }
}

fn varint(reader: &mut Reader) -> Result<u32> {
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

fn read_codes(reader: &mut Reader) -> Result<Vec<u32>> {
    let mut codes = Vec::new();
    let mut next = 0u32;
    for _ in 0..varint(reader)? {
        let code = next.saturating_add(varint(reader)?);
        check_file(code < 1 << 31, "a category code is out of range")?;
        codes.push(code);
        next = code + 1;
    }
    Ok(codes)
}

fn read_test(reader: &mut Reader) -> Result<Test> {
    let feature = varint(reader)?;
    let rule = match reader.value::<u8>()? {
        0 => Rule::AtMost(reader.value()?),
        1 => Rule::NonZeroAtMost(reader.value()?),
        2 => Rule::OneOf(read_codes(reader)?),
        3 => Rule::TruncatedOneOf(read_codes(reader)?),
        _ => return Err(unknown()),
    };
    Ok(Test { feature, rule })
}

fn unknown() -> Error {
    Error::new(Code::UnsupportedModel, "it has a link or split that this release does not know")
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
            let test = read_test(reader)?;
            check_file((test.feature as usize) < features, "a split names a feature that it lacks")?;
            let in_order = tests.last().is_none_or(|previous| test.may_follow(previous));
            check_file(in_order && !test.threshold().is_some_and(f64::is_nan), "a threshold is wrong")?;
            tests.push(test);
        }

        let (trees, nodes, leaves) = Default::default();
        let mut stored = Stored { features, link, base, tests, trees, nodes, leaves };
        let mut sizes = Vec::new();
        for _ in 0..reader.size()? {
            stored.read_tree(reader, &mut sizes)?;
        }
        check_file(reader.0.is_empty(), "there are bytes after its last tree")?;
        Ok(stored)
    }

    fn read_tree(&mut self, reader: &mut Reader, sizes: &mut Vec<u32>) -> Result<()> {
        let output = varint(reader)?;
        check_file((output as usize) < self.base.len(), "a tree names an output that it lacks")?;
        let splits = varint(reader)?;
        let first_split = self.nodes.len();
        for _ in 0..splits {
            let node = Node { word: varint(reader)?, gain: reader.value()?, left_leaves: 0 };
            check_file(node.test() < self.tests.len(), "a split names a test that it lacks")?;
            self.nodes.push(node);
        }

        // Read backwards, a split finds the sizes of its subtrees on top of the stack.
        sizes.clear();
        for node in self.nodes[first_split..].iter_mut().rev() {
            let mut size = |is_leaf: u32| if node.word & is_leaf != 0 { Some(1) } else { sizes.pop() };
            let (left, right) = size(LEFT_IS_LEAF).zip(size(RIGHT_IS_LEAF)).unwrap_or_default();
            check_file(left > 0, "a tree is malformed")?;
            node.left_leaves = left;
            sizes.push(left + right);
        }
        check_file(sizes.len() <= 1, "a tree is malformed")?;

        let first_leaf = self.leaves.len() as u32;
        for _ in 0..=splits {
            let value: f64 = reader.value()?;
            let cover = match varint(reader)? {
                0 => reader.value()?,
                whole => f64::from(whole - 1),
            };
            let valid = value.is_finite() && cover.is_finite() && cover >= 0.0;
            check_file(valid, "a leaf's value or cover is not a finite number")?;
            self.leaves.push(Leaf { value, cover });
        }
        let root = Branch { split: first_split as u32, first_leaf, leaves: splits + 1 };
        self.trees.push(StoredTree { output, root });
        Ok(())
    }

    /// The left and right parts of a branch of two or more leaves.
    pub fn children(&self, Branch { split, first_leaf, leaves }: Branch) -> [Branch; 2] {
        let left = self.nodes[split as usize].left_leaves;
        [
            Branch { split: split + 1, first_leaf, leaves: left },
            Branch { split: split + left, first_leaf: first_leaf + left, leaves: leaves - left },
        ]
    }

    /// Calls `visit` with every branch of two or more leaves, depth first.
    pub fn for_each_split(&self, root: Branch, mut visit: impl FnMut(Branch)) {
        let mut pending = vec![root];
        while let Some(branch) = pending.pop() {
            if branch.leaves > 1 {
                visit(branch);
                let [left, right] = self.children(branch);
                pending.extend([right, left]);
            }
        }
    }

    fn tree(&self, &StoredTree { output, root }: &StoredTree) -> Tree {
        let mut splits = Vec::new();
        self.for_each_split(root, |branch| {
            let node = self.nodes[branch.split as usize];
            let Test { feature, rule } = &self.tests[node.test()];
            let [left, right] = self.children(branch).map(|child| match child.leaves {
                1 => Child::Leaf(child.first_leaf - root.first_leaf),
                _ => Child::Split(child.split - root.split),
            });
            let (missing_left, gain) = (node.missing_left(), f64::from_bits(u64::from(node.gain) << 32));
            splits.push(Split { feature: *feature, rule: rule.clone(), missing_left, left, right, gain });
        });
        let leaves = self.leaves[root.first_leaf as usize..][..root.leaves as usize].to_vec();
        Tree { output, splits, leaves }
    }
}

impl Ensemble {
    pub fn from_bytes(bytes: &[u8]) -> Result<Ensemble> {
        let stored = Stored::read(bytes)?;
        let trees = stored.trees.iter().map(|tree| stored.tree(tree)).collect();
        Ok(Ensemble { features: stored.features, link: stored.link, base: stored.base, trees })
    }
}
