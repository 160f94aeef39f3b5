//! Measures a forest's gains on out-of-bag rows. On a tree's own rows, a column of noise gains at every split,
//! and the more values it has, the more it gains.
//!
//! A split gains the sum, over the out-of-bag rows, of the change in their prediction times their residual.
//! That is 0 on average for noise (Li et al. 2019, "A debiased MDI feature importance measure for random
//! forests").

use crate::model::trees::{Child, Tree};

/// The rows below one node.
#[derive(Clone, Copy, Default)]
struct Node {
    cover: f64,
    mean: f64,
    oob_weight: f64,
    oob_target: f64,
}

/// `oob_sums` is each leaf's gradient and hessian of the squared error at 0, over its out-of-bag rows.
pub fn split_gains(tree: &Tree, oob_sums: &[[f64; 2]]) -> Vec<f64> {
    let (mut nodes, mut gains) = (vec![Node::default(); tree.splits.len()], vec![0.0; tree.splits.len()]);
    for (index, split) in tree.splits.iter().enumerate().rev() {
        let [left, right] = [split.left, split.right].map(|child| match child {
            Child::Split(split) => nodes[split as usize],
            Child::Leaf(leaf) => {
                let (own, [gradient, hessian]) = (tree.leaves[leaf as usize], oob_sums[leaf as usize]);
                Node { cover: own.cover, mean: own.value, oob_weight: hessian, oob_target: -gradient }
            }
        });
        let cover = left.cover + right.cover;
        let mean = left.mean * (left.cover / cover) + right.mean * (right.cover / cover);
        let (oob_weight, oob_target) =
            (left.oob_weight + right.oob_weight, left.oob_target + right.oob_target);
        // Residuals are taken from the out-of-bag rows' own mean. The tree's mean is off by chance, and a split
        // on noise would be credited with undoing that.
        let oob_mean = if oob_weight > 0.0 { oob_target / oob_weight } else { 0.0 };
        gains[index] = (left.mean - right.mean) * (left.oob_target - left.oob_weight * oob_mean);
        nodes[index] = Node { cover, mean, oob_weight, oob_target };
    }
    gains
}

/// Scales the gains of each feature's splits to add up to its entry of `totals`, or to 0 if that is negative.
/// One split's own out-of-bag gain is too noisy to show.
pub fn rescale_gains(trees: &mut [Tree], totals: &[f64]) {
    let mut in_bag = vec![0.0; totals.len()];
    trees.iter().flat_map(|tree| &tree.splits).for_each(|split| in_bag[split.feature as usize] += split.gain);
    for split in trees.iter_mut().flat_map(|tree| &mut tree.splits).filter(|split| split.gain > 0.0) {
        let feature = split.feature as usize;
        split.gain = totals[feature].max(0.0) * (split.gain / in_bag[feature]);
    }
}
