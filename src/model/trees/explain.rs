//! Exact path-dependent TreeSHAP, in time proportional to leaves times depth.
//!
//! On the path to a leaf, let `z` be the share of the cover that passes a feature's splits, `o` be 1 if
//! the row passes them all and 0 if not, and `q(t) = z + (o - z) t`. The leaf gives that feature its
//! value times the integral over [0, 1] of `(o - z) / q(t)` times the product of every feature's `q(t)`.
//! That is a polynomial, so a few quadrature points are exact; and all factors are positive, so deep
//! trees lose no precision.
//!
//! The values are those of Lundberg et al. (2020), "From local explanations to global understanding with
//! explainable AI for trees". The integral form is that of Quadrature-TreeSHAP (Wettenstein, Mitchell and
//! Yu 2026).

use super::Predictor;
use super::quadrature::gauss_legendre;
use super::stored::{NodeId, StoredTree};
use super::test_group::Answers;
use crate::support::error::{Code, Error, Result};

/// The limit on depth times quadrature points. A path through 2,000 different features is within it.
const MAX_STACK: usize = 1 << 21;

/// The state of one feature on the path so far: `share` is `z`, and `followed` is whether `o` is 1.
#[derive(Clone, Copy)]
struct PathFeature {
    share: f64,
    followed: bool,
}

/// A split on the current path, and the child being visited.
struct Frame {
    split: usize,
    side: usize,
    feature: usize,
    before: PathFeature,
}

/// Working memory for one predictor.
pub struct Explainer {
    /// For each split, the share of its cover that goes to each side.
    shares: Vec<[f64; 2]>,
    feature_of_test: Vec<u32>,
    baselines: Vec<f64>,
    points: Vec<(f64, f64)>,
    answers: Vec<Answers>,
    path_features: Vec<PathFeature>,
    /// For each depth and point: the product of the `q` down to there, and its sum over the leaves below.
    stack: Vec<(f64, f64)>,
    path: Vec<Frame>,
}

/// Adds each leaf's values to `baselines`, times the share of the cover that reaches the leaf.
fn add_vector_means(predictor: &Predictor, tree: &StoredTree, shares: &[[f64; 2]], baselines: &mut [f64]) {
    let mut pending = vec![(tree.root(), 1.0)];
    while let Some((id, reach)) = pending.pop() {
        if id.is_leaf() {
            predictor.each_value(tree, id.index(), |output, value| baselines[output] += reach * value);
        } else {
            let children = predictor.nodes[id.index()].children;
            pending.extend([0, 1].map(|side| (children[side], reach * shares[id.index()][side])));
        }
    }
}

impl Explainer {
    pub fn new(predictor: &Predictor) -> Result<Self> {
        let mut shares = vec![[0.0; 2]; predictor.nodes.len()];
        let mut baselines = predictor.base.clone();
        let mut depth = 0;
        // The cover, mean value and height of each split of one tree.
        let mut below: Vec<(f64, f64, usize)> = Vec::new();
        for tree in &predictor.trees {
            let summary = |below: &[(f64, f64, usize)], id: NodeId| match id.is_leaf() {
                true => (predictor.covers[id.index()], predictor.values[id.index()], 0),
                false => below[tree.splits.end - 1 - id.index()],
            };
            below.clear();
            for split in tree.splits.clone().rev() {
                let [left, right] = predictor.nodes[split].children.map(|child| summary(&below, child));
                let cover = left.0 + right.0;
                let share = if cover > 0.0 { [left.0 / cover, right.0 / cover] } else { [0.5; 2] };
                shares[split] = share;
                below.push((cover, share[0] * left.1 + share[1] * right.1, left.2.max(right.2) + 1));
            }
            let (_, mean, height) = summary(&below, tree.root());
            match tree.output {
                Some(output) => baselines[output as usize] += mean,
                None => add_vector_means(predictor, tree, &shares, &mut baselines),
            }
            depth = depth.max(height);
        }

        let count = depth.min(predictor.groups.len()).div_ceil(2);
        if depth.saturating_mul(count) > MAX_STACK {
            return Err(Error::new(Code::LimitExceeded, "a tree is too deep to explain"));
        }
        let mut feature_of_test = Vec::new();
        predictor.groups.iter().for_each(|group| feature_of_test.resize(group.tests.end, group.feature));
        Ok(Self {
            shares,
            feature_of_test,
            baselines,
            points: gauss_legendre(count),
            answers: Vec::new(),
            path_features: vec![PathFeature { share: 1.0, followed: true }; predictor.features],
            stack: vec![(1.0, 0.0); (depth + 1) * count],
            path: Vec::new(),
        })
    }

    /// Fills `effects`, an item for each feature, and returns the baseline. Together they sum to the margin.
    pub fn explain(&mut self, predictor: &Predictor, row: &[f64], output: usize, effects: &mut [f64]) -> f64 {
        effects.fill(0.0);
        predictor.answer(row, &mut self.answers);
        for tree in &predictor.trees {
            if tree.output.is_none_or(|own| own as usize == output) && !tree.splits.is_empty() {
                self.add_tree(predictor, tree, output, effects);
            }
        }
        self.baselines[output]
    }

    fn add_tree(&mut self, predictor: &Predictor, tree: &StoredTree, output: usize, effects: &mut [f64]) {
        let mut next = (tree.splits.start, 0);
        loop {
            let (split, side) = next;
            let node = predictor.nodes[split];
            let feature = self.feature_of_test[node.test()] as usize;
            let before = self.path_features[feature];
            let taken = usize::from(self.answers.as_flattened()[node.question as usize]) == side;
            let step = self.shares[split][side];
            self.path_features[feature] =
                PathFeature { share: before.share * step, followed: before.followed && taken };
            self.path.push(Frame { split, side, feature, before });

            let child = node.children[side];
            let mut value = 0.0;
            if child.is_leaf() {
                predictor.each_value(tree, child.index(), |of, own| {
                    value = if of == output { own } else { value }
                });
            }
            self.enter(before, self.path_features[feature], step, value);
            if !child.is_leaf() {
                next = (child.index(), 0);
                continue;
            }
            next = loop {
                let Some(frame) = self.path.pop() else { return };
                effects[frame.feature] += self.leave(frame.before, self.path_features[frame.feature]);
                self.path_features[frame.feature] = frame.before;
                if frame.side == 0 {
                    break (frame.split, 1);
                }
            };
        }
    }

    /// Descends to a child: the feature's `q` in the product changes from `before` to `after`.
    fn enter(&mut self, before: PathFeature, after: PathFeature, step: f64, leaf_value: f64) {
        let count = self.points.len();
        let (parent, child) = self.stack[(self.path.len() - 1) * count..].split_at_mut(count);
        for ((parent, child), &(t, _)) in parent.iter().zip(child).zip(&self.points) {
            let product = parent.0 * if before.followed { after.q(t) / before.q(t) } else { step };
            *child = (product, product * leaf_value);
        }
    }

    /// Returns from a child, and adds its sum to its parent's. The result is what the child's leaves give the
    /// feature, less what an earlier split on the same feature will count for them.
    fn leave(&mut self, before: PathFeature, after: PathFeature) -> f64 {
        let count = self.points.len();
        let (parent, child) = self.stack[self.path.len() * count..].split_at_mut(count);
        let mut effect = 0.0;
        for ((parent, child), &(t, weight)) in parent.iter_mut().zip(&*child).zip(&self.points) {
            parent.1 += child.1;
            if before.followed {
                effect += weight * child.1 * (after.integrand(t) - before.integrand(t));
            }
        }
        effect
    }
}

impl PathFeature {
    fn q(self, t: f64) -> f64 {
        self.share * (1.0 - t) + if self.followed { t } else { 0.0 }
    }

    /// `(o - z) / q(t)`, in a form that holds when `z` is 0.
    fn integrand(self, t: f64) -> f64 {
        if self.followed { (1.0 - self.share) / self.q(t) } else { 1.0 / (t - 1.0) }
    }
}
