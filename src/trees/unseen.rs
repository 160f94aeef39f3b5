//! Makes a level that training never saw predict like an average one.
//!
//! Such a level is in no set, so it goes right at every split. To send it left, a split is turned round: its
//! set becomes the other levels, and its children change places. No one leaf need be average, so the sides are
//! chosen by error diffusion: each offsets what the earlier ones have added beyond the mean.

use crate::dataset::{Dataset, Kind};
use crate::model::trees::{Child, Rule, Split, Tree};

/// Turning a split round lists nearly every level. With more than this many, that is worth its bytes only where
/// at least `LEAST_REACH` of the rows would pass.
const MANY_LEVELS: u32 = 64;
const LEAST_REACH: f64 = 0.2;

#[derive(Clone)]
struct Category {
    feature: u32,
    /// The code of the levels that have none of their own.
    other: u32,
    /// Whether training has rows with that code, from which the trees learn where it goes.
    is_learned: bool,
    has_missing: bool,
    /// For each output, how far the trees so far put an unseen level above the mean.
    excess: Vec<f64>,
}

/// Routes unseen levels through the trees of one output, or through trees of all outputs.
#[derive(Clone)]
pub struct UnseenRouter {
    categories: Vec<Category>,
}

/// The cover of each node, and its mean value for each of `width` outputs. Splits come first, then leaves.
struct NodeMeans {
    splits: usize,
    width: usize,
    covers: Vec<f64>,
    means: Vec<f64>,
}

impl NodeMeans {
    fn of(tree: &Tree, width: usize) -> Self {
        let (splits, nodes) = (tree.splits.len(), tree.splits.len() + tree.leaves.len());
        let mut this = Self { splits, width, covers: vec![0.0; nodes], means: vec![0.0; nodes * width] };
        for (index, leaf) in tree.leaves.iter().enumerate() {
            this.covers[splits + index] = leaf.cover;
            for (output, value) in tree.values_of(index) {
                this.means[(splits + index) * width + output as usize % width] = value;
            }
        }
        for (index, split) in tree.splits.iter().enumerate().rev() {
            let children = this.children(split);
            this.covers[index] = this.covers[children[0]] + this.covers[children[1]];
            for (child, output) in
                children.into_iter().flat_map(|child| (0..width).map(move |at| (child, at)))
            {
                this.means[index * width + output] +=
                    this.means[child * width + output] * (this.covers[child] / this.covers[index]);
            }
        }
        this
    }

    fn children(&self, split: &Split) -> [usize; 2] {
        [split.left, split.right].map(|child| match child {
            Child::Split(split) => split as usize,
            Child::Leaf(leaf) => self.splits + leaf as usize,
        })
    }

    /// How far `child` is above `parent`, for each output.
    fn rise(&self, parent: usize, child: usize) -> impl Iterator<Item = f64> {
        (0..self.width)
            .map(move |at| self.means[child * self.width + at] - self.means[parent * self.width + at])
    }
}

impl Category {
    fn turn_round(&self, split: &mut Split) {
        let Rule::OneOf(codes) = &mut split.rule else { return };
        let mut listed = codes.iter().peekable();
        *codes = (0..self.other).filter(|code| listed.next_if_eq(&code).is_none()).collect();
        // If training had no missing values, they are unseen too.
        split.missing_left = self.has_missing && !split.missing_left;
        std::mem::swap(&mut split.left, &mut split.right);
    }

    fn route(&mut self, tree: &mut Tree, nodes: &NodeMeans, weight: f64) {
        // The share of the rows that would reach each node if their level were unseen.
        let mut reach = vec![0.0; nodes.covers.len()];
        reach[0] = 1.0;
        for (index, split) in tree.splits.iter_mut().enumerate() {
            let [left, right] = nodes.children(split);
            if split.feature != self.feature {
                for child in [left, right] {
                    reach[child] = reach[index] * (nodes.covers[child] / nodes.covers[index]);
                }
                continue;
            }
            let error = |child: usize| -> f64 {
                let errors =
                    nodes.rise(index, child).zip(&self.excess).map(|(rise, sum)| sum + weight * rise);
                errors.map(|error| error * error).sum()
            };
            let least_reach = if self.other > MANY_LEVELS { LEAST_REACH } else { 0.0 };
            let goes_left = reach[index] > least_reach && error(left) < error(right);
            let child = if goes_left { left } else { right };
            reach[child] = reach[index];
            for (excess, rise) in self.excess.iter_mut().zip(nodes.rise(index, child)) {
                *excess += reach[index] * weight * rise;
            }
            if goes_left {
                self.turn_round(split);
            }
        }
    }
}

impl UnseenRouter {
    /// `width` is 1 for trees of one output, and else the number of outputs.
    pub fn new(data: &Dataset, width: usize) -> Self {
        let category = |feature: usize| {
            let (missing_bin, bins) =
                (u32::from(data.cuts[feature].missing_bin), data.features[feature].bins);
            let other = missing_bin.saturating_sub(1);
            Category {
                feature: feature as u32,
                other,
                is_learned: bins > other && data.bins_of(feature).contains(&(other as u16)),
                has_missing: bins > missing_bin,
                excess: vec![0.0; width],
            }
        };
        let features = (0..data.features.len()).filter(|&feature| data.cuts[feature].kind == Kind::Category);
        Self { categories: features.map(category).collect() }
    }

    /// Changes no training row's leaf. The tree's values will count `weight` times in the model.
    pub fn route(&mut self, tree: &mut Tree, weight: f64) {
        let mut nodes = None;
        for category in &mut self.categories {
            let is_own = |split: &Split| split.feature == category.feature;
            if category.is_learned {
                // A set never names that code, so that levels which are added later go the same way.
                let names_it = |split: &Split| matches!(&split.rule, Rule::OneOf(codes) if codes.last() == Some(&category.other));
                let naming = tree.splits.iter_mut().filter(|split| is_own(split) && names_it(split));
                naming.for_each(|split| category.turn_round(split));
            } else if tree.splits.iter().any(is_own) {
                let nodes = nodes.get_or_insert_with(|| NodeMeans::of(tree, category.excess.len()));
                category.route(tree, nodes, weight);
            }
        }
    }
}
