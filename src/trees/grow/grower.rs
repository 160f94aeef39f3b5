//! Grows the shape of one tree, always splitting the leaf with the highest gain.
//!
//! This is leaf-wise growth on histograms, as in LightGBM (Ke et al. 2017, "LightGBM: a highly efficient
//! gradient boosting decision tree"). Only the smaller child of a split is summed. The larger child's
//! histogram is the parent's minus that one.

use super::histogram::{HistogramBuilder, Sources};
use super::partition::RowPartition;
use super::quantise::{QuantisedGradients, Quantiser, Rounding};
use super::settings::TreeSettings;
use super::split::{Bounds, LeafSearch, LeftBins, SplitRules};
use super::split_finder::{BestSplit, SearchableLeaf, SplitCandidate, SplitFinder};
use crate::dataset::Dataset;
use crate::dataset::column::{GradientSums, Rows};
use crate::exec::Parallelism;
use crate::model::trees::{Child, Leaf, Rule, Split, Tree};
use crate::support::rng::mix;
use crate::trees::loss::Gradient;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Limits on the histograms that are kept for subtraction. Past them, the smallest leaf loses its histogram,
/// and both of its children have to be summed.
const KEPT_BYTES: usize = 24 << 20;
const MOST_KEPT: usize = 64;

pub struct GrowerInput<'a> {
    pub data: &'a Dataset,
    pub sources: &'a Sources,
    pub settings: &'a TreeSettings,
    pub gradients: &'a [Gradient],
    pub rounding: Rounding,
    /// The rows to grow on, ascending. `None` means all of them.
    pub rows: Option<&'a [u32]>,
    /// The features that may be split on, as ascending indices into `sources.slots`.
    pub features: &'a [u32],
}

/// Buffers that outlive a tree. After `grow`, `partition` holds each leaf's rows.
pub struct Grower {
    pub partition: RowPartition,
    parallelism: Parallelism,
    builder: HistogramBuilder,
    quantiser: Quantiser,
    spare_histograms: Vec<Vec<GradientSums>>,
}

/// A leaf of a tree that is still growing.
struct OpenLeaf {
    total: GradientSums,
    depth: usize,
    bounds: Bounds,
    /// The index of the split above it.
    parent: Option<usize>,
    best_split: BestSplit,
}

struct GrowingTree<'a> {
    partition: &'a mut RowPartition,
    builder: &'a mut HistogramBuilder,
    spare_histograms: &'a mut Vec<Vec<GradientSums>>,
    finder: SplitFinder<'a>,
    rules: SplitRules<'a>,
    quantised: QuantisedGradients<'a>,
    key: u64,
    splits: Vec<Split>,
    leaves: Vec<OpenLeaf>,
    /// Leaves that wait to be split, each with its histogram.
    kept: Vec<(usize, Vec<GradientSums>)>,
    /// Leaves that wait to be split, by gain. `f64` is not `Ord`, but gains are positive, so their bits order
    /// as they do. Of equal gains, the lower leaf number goes first.
    queue: BinaryHeap<(u64, Reverse<usize>)>,
}

pub fn kept_histograms(sources: &Sources) -> usize {
    (KEPT_BYTES / (size_of::<GradientSums>() * sources.histogram_bins.max(1))).clamp(2, MOST_KEPT)
}

impl Grower {
    pub fn new(parallelism: Parallelism) -> Self {
        let (partition, builder) = (RowPartition::new(parallelism), HistogramBuilder::new(parallelism));
        Self {
            partition,
            parallelism,
            builder,
            quantiser: Quantiser::default(),
            spare_histograms: Vec::new(),
        }
    }

    /// Returns the tree with every leaf's value at 0. Also returns each leaf's gradient and hessian if the
    /// quantised sums are precise enough, which saves the caller a pass over the rows.
    pub fn grow(&mut self, input: GrowerInput) -> (Tree, Option<Vec<[f64; 2]>>) {
        let GrowerInput { data, sources, settings, gradients, rounding, rows, features } = input;
        let key = rounding.key;
        let (quantised, of_all) = self.quantiser.quantise(gradients, rounding, self.parallelism);
        let scale = quantised.scale;
        let total = rows
            .map_or(of_all, |rows| rows.iter().map(|&row| scale.sums(quantised.pair(row as usize))).sum());
        self.partition.reset(data, rows);
        self.builder.select_features(sources, features, scale);
        let mut growing = GrowingTree {
            partition: &mut self.partition,
            builder: &mut self.builder,
            spare_histograms: &mut self.spare_histograms,
            finder: SplitFinder { data, sources, settings, parallelism: self.parallelism },
            rules: SplitRules::new(settings, scale),
            quantised,
            key,
            splits: Vec::new(),
            leaves: vec![OpenLeaf {
                total,
                depth: 0,
                bounds: Bounds::NONE,
                parent: None,
                best_split: BestSplit::default(),
            }],
            kept: Vec::new(),
            queue: BinaryHeap::new(),
        };
        growing.find_splits(0, None, features);
        while let Some((_, Reverse(leaf))) =
            growing.queue.pop().filter(|_| growing.leaves.len() < settings.leaves)
        {
            growing.split(leaf);
        }
        let GrowingTree { splits, leaves, kept, .. } = growing;
        self.spare_histograms.extend(kept.into_iter().map(|(_, histogram)| histogram));
        let tree =
            Tree { splits, leaves: vec![Leaf { value: 0.0, cover: 0.0 }; leaves.len()], ..Tree::default() };
        (tree, leaves.iter().map(|open_leaf| scale.leaf_totals(&open_leaf.total)).collect())
    }
}

impl<'a> GrowingTree<'a> {
    fn rows(&self, leaf: usize) -> usize {
        self.partition.leaves[leaf].len()
    }

    /// `None` if the leaf may not be split.
    fn searchable(&self, leaf: usize) -> Option<SearchableLeaf<'a>> {
        let (open_leaf, settings) = (&self.leaves[leaf], self.finder.settings);
        let may_split = self.leaves.len() < settings.leaves
            && settings.max_depth.is_none_or(|most| open_leaf.depth < most)
            && self.rows(leaf) / 2 >= settings.min_leaf_rows;
        let key = mix(self.key ^ ((self.splits.len() as u64) << 32 | leaf as u64));
        may_split.then(|| SearchableLeaf {
            search: LeafSearch::new(self.rules, open_leaf.total, open_leaf.bounds),
            key,
        })
    }

    /// A buffer for a histogram. It may hold old sums, which the split finder overwrites.
    fn fresh_histogram(&mut self) -> Vec<GradientSums> {
        let sources = self.finder.sources;
        let smallest = (0..self.kept.len()).min_by_key(|&index| self.rows(self.kept[index].0));
        let mut histogram = match smallest {
            Some(index) if self.kept.len() >= kept_histograms(sources) => self.kept.swap_remove(index).1,
            _ => self.spare_histograms.pop().unwrap_or_default(),
        };
        histogram.resize(sources.histogram_bins, GradientSums::default());
        histogram
    }

    /// Builds the histogram of `leaf` and finds its best split. If `sibling` is given, with their parent's
    /// histogram, does the same for it by subtraction.
    fn find_splits(&mut self, leaf: usize, sibling: Option<(usize, Vec<GradientSums>)>, features: &[u32]) {
        let (own_search, other_search) =
            (self.searchable(leaf), sibling.as_ref().and_then(|(other, _)| self.searchable(*other)));
        if own_search.is_none() && other_search.is_none() {
            return self.spare_histograms.extend(sibling.map(|(_, histogram)| histogram));
        }
        let mut own = self.fresh_histogram();
        let (other_leaf, mut other) = sibling.unwrap_or_default();
        let SplitFinder { data, sources, .. } = self.finder;
        let rows = match self.partition.rows_of(leaf) {
            rows if rows.len() == data.rows() => Rows::Span { start: 0, end: rows.len() },
            rows => Rows::List(rows),
        };
        let leaf_sums = self.builder.build(data, sources, self.quantised, rows, self.leaves[leaf].total);
        let best_splits =
            self.finder.find(features, &leaf_sums, [(&mut own, own_search), (&mut other, other_search)]);
        for ((leaf, histogram), best_split) in [(leaf, own), (other_leaf, other)].into_iter().zip(best_splits)
        {
            if let Some(candidate) = &best_split.candidate {
                self.queue.push((candidate.info.gain.to_bits(), Reverse(leaf)));
                self.kept.push((leaf, histogram));
                self.leaves[leaf].best_split = best_split;
            } else if !histogram.is_empty() {
                self.spare_histograms.push(histogram);
            }
        }
    }

    /// Applies a leaf's best split and searches its children. The left child keeps the leaf's number.
    fn split(&mut self, left: usize) {
        let BestSplit { candidate: Some(SplitCandidate { feature, info, .. }), splittable } =
            std::mem::take(&mut self.leaves[left].best_split)
        else {
            return;
        };
        let SplitFinder { data, settings, .. } = self.finder;
        let (right, index) = (self.leaves.len(), self.splits.len());
        let split = Split {
            feature: feature as u32,
            rule: match info.bins {
                LeftBins::UpTo(bin) => Rule::AtMost(data.cuts[feature].value_in(bin)),
                LeftBins::Levels(codes) => Rule::OneOf(codes),
            },
            missing_left: info.missing_left,
            left: Child::Leaf(left as u32),
            right: Child::Leaf(right as u32),
            gain: self.rules.real_gain(info.gain),
        };
        let [left_rows, right_rows] = self.partition.split(data, self.partition.leaves[left].clone(), &split);
        debug_assert_eq!(left_rows.len(), self.rules.scale.count(&info.left));
        self.partition.leaves[left] = left_rows;
        self.partition.leaves.push(right_rows);
        self.splits.push(split);

        let OpenLeaf { total, depth, bounds, parent, .. } = self.leaves[left];
        if let Some(parent) = parent.map(|parent| &mut self.splits[parent]) {
            let link =
                if parent.left == Child::Leaf(left as u32) { &mut parent.left } else { &mut parent.right };
            *link = Child::Split(index as u32);
        }
        let totals = [info.left, total - info.left];
        let [left_output, right_output] =
            totals.map(|total| self.rules.fit(self.rules.scale.steps(&total), bounds).0);
        let bounds =
            bounds.divided(settings.direction_of(&self.splits[index]), (left_output + right_output) / 2.0);
        let open_leaf = |side: usize| OpenLeaf {
            total: totals[side],
            depth: depth + 1,
            bounds: bounds[side],
            parent: Some(index),
            best_split: BestSplit::default(),
        };
        self.leaves[left] = open_leaf(0);
        self.leaves.push(open_leaf(1));

        let (smaller, larger) =
            if self.rows(left) <= self.rows(right) { (left, right) } else { (right, left) };
        match self.kept.iter().position(|(leaf, _)| *leaf == left) {
            Some(index) => {
                let (_, parent) = self.kept.swap_remove(index);
                self.find_splits(smaller, Some((larger, parent)), &splittable);
            }
            None => [smaller, larger].into_iter().for_each(|leaf| self.find_splits(leaf, None, &splittable)),
        }
    }
}
