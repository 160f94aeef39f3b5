//! A saved ensemble, ready to predict. It never changes, so threads can share it.

use super::Link;
use super::stored::{LeafVectors, Node, NodeId, Stored, StoredTree};
use super::test_group::{Answers, TestGroup};
use crate::support::block::Block;
use crate::support::error::Result;

pub struct Predictor {
    pub features: usize,
    pub link: Link,
    pub(super) base: Vec<f64>,
    pub(super) groups: Vec<TestGroup>,
    pub(super) trees: Vec<StoredTree>,
    pub(super) nodes: Vec<Node>,
    pub(super) values: Vec<f64>,
    pub(super) vectors: LeafVectors,
    pub(super) covers: Vec<f64>,
}

/// One of many walks down a tree that advance together. Its lane is a row in a batch, or a tree for one row.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneWalk {
    pub lane: u8,
    pub at: NodeId,
}

/// How many walks advance together.
pub(super) const LANES: usize = 128;

impl Predictor {
    /// Reads and checks the bytes that `Ensemble::to_bytes` writes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Stored { features, link, base, tests, trees, nodes, values, vectors, covers, .. } =
            Stored::read(bytes)?;
        Ok(Self {
            features,
            link,
            base,
            groups: TestGroup::all(&tests),
            trees,
            nodes,
            values,
            vectors,
            covers,
        })
    }

    pub fn outputs(&self) -> usize {
        self.base.len()
    }

    /// A tree of all outputs counts once for each, since that is how it is shown and exported.
    pub fn tree_count(&self) -> usize {
        self.trees.iter().map(|tree| if tree.output.is_some() { 1 } else { self.outputs() }).sum()
    }

    /// Calls `add(output, value)` for what a leaf of `tree` adds to the margins.
    #[inline(always)]
    pub(super) fn each_value(&self, tree: &StoredTree, leaf: usize, mut add: impl FnMut(usize, f64)) {
        match tree.output {
            Some(output) => add(output as usize, self.values[leaf]),
            None => self.vectors.of(leaf).iter().for_each(|&(output, value)| add(output as usize, value)),
        }
    }

    /// Gives each row of `block` as a value for every feature; `absent` is for those not given.
    pub fn for_each_row(&self, block: &Block, absent: f64, mut visit: impl FnMut(&[f64])) {
        let mut values = vec![absent; self.features];
        for row in 0..block.rows {
            for matrix in &block.matrices {
                for (column, &feature) in matrix.features.iter().enumerate() {
                    values[feature as usize] = matrix.values.get(row * matrix.features.len() + column);
                }
            }
            let Some(entries) = &block.entries else {
                visit(&values);
                continue;
            };
            let given = entries.starts[row] as usize..entries.starts[row + 1] as usize;
            for entry in given.clone() {
                values[entries.features[entry] as usize] = entries.values.get(entry);
            }
            visit(&values);
            given.for_each(|entry| values[entries.features[entry] as usize] = absent);
        }
    }

    pub(super) fn test_count(&self) -> usize {
        self.groups.last().map_or(0, |group| group.tests.end)
    }

    pub(super) fn slot_count(&self) -> usize {
        self.groups.last().map_or(0, |group| group.slots().end)
    }

    /// Answers every test for one row.
    pub(super) fn answer(&self, row: &[f64], answers: &mut Vec<Answers>) {
        answers.resize(self.test_count(), [0; 2]);
        for group in &self.groups {
            group.answer(group.slot(row[group.feature as usize]), answers);
        }
    }

    /// Moves the first `count` walks, which stand on splits, down a level at a time, and leaves each
    /// lane's leaf in `ends`. No branch depends on the data, and the walks' loads overlap.
    #[inline(always)]
    pub(super) fn descend(
        &self,
        walks: &mut [LaneWalk; LANES],
        mut count: usize,
        ends: &mut [NodeId; LANES],
        side: impl Fn(usize, u8) -> u8,
    ) {
        while count > 0 {
            let mut going = 0;
            for index in 0..count {
                let LaneWalk { lane, at } = walks[index % LANES];
                let node = &self.nodes[at.index()];
                let at = node.children[usize::from(side(node.question as usize, lane) & 1)];
                ends[usize::from(lane) % LANES] = at;
                walks[going % LANES] = LaneWalk { lane, at };
                going += usize::from(!at.is_leaf());
            }
            count = going;
        }
    }
}
