//! Finds a leaf's best split over all of its features, in parallel batches.

use super::histogram::{FeatureSlot, LeafSums, Sources};
use super::settings::TreeSettings;
use super::split::{FeatureSearch, LeafSearch, SplitInfo};
use crate::dataset::Dataset;
use crate::dataset::column::GradientSums;
use crate::exec::Parallelism;
use crate::support::rng::mix;

/// Features are dealt to threads in batches of at least this many bins, and in about `MOST_BATCHES` at most.
const LEAST_BATCH_BINS: usize = 512;
const MOST_BATCHES: usize = 32;
/// The fixed cost of searching a feature, as a number of bins.
const FEATURE_OVERHEAD: usize = 12;

pub struct SplitCandidate {
    pub feature: usize,
    pub info: SplitInfo,
    /// The gain after `split_noise` has lowered it. Features are compared by this.
    noisy_gain: f64,
}

/// The result of searching a leaf. `candidate` is `None` if no split is allowed or gains enough.
#[derive(Default)]
pub struct BestSplit {
    pub candidate: Option<SplitCandidate>,
    /// The features that its descendants might still be split on.
    pub splittable: Vec<u32>,
}

impl BestSplit {
    fn consider(&mut self, candidate: SplitCandidate) {
        if self.candidate.as_ref().is_none_or(|best| candidate.noisy_gain > best.noisy_gain) {
            self.candidate = Some(candidate);
        }
    }

    fn merged(mut self, later: Self) -> Self {
        later.candidate.into_iter().for_each(|candidate| self.consider(candidate));
        self.splittable.extend(later.splittable);
        self
    }
}

/// A leaf that may be split, with the key to its random draws.
#[derive(Clone, Copy)]
pub struct SearchableLeaf<'a> {
    pub search: LeafSearch<'a>,
    pub key: u64,
}

pub struct SplitFinder<'a> {
    pub data: &'a Dataset,
    pub sources: &'a Sources,
    pub settings: &'a TreeSettings,
    pub parallelism: Parallelism,
}

/// A leaf's histogram, and the leaf if it is to be searched.
pub type LeafHistogram<'a, 'b> = (&'a mut [GradientSums], Option<SearchableLeaf<'b>>);

impl SplitFinder<'_> {
    /// Searches a leaf and its sibling. The first histogram is filled from `leaf_sums`. The second is either
    /// empty, or comes in as the parent's and leaves as the sibling's. Each feature is read, subtracted and
    /// searched in one go, while its bins are in the cache.
    pub fn find(&self, features: &[u32], leaf_sums: &LeafSums, sides: [LeafHistogram; 2]) -> [BestSplit; 2] {
        let [(own, own_leaf), (other, other_leaf)] = sides;
        let best_splits =
            self.parallelism.map(self.batches(features, own, other), |(batch, start, own, other)| {
                let mut best_splits = [own_leaf, other_leaf].map(|leaf| BestSplit {
                    candidate: None,
                    splittable: Vec::with_capacity(if leaf.is_some() { batch.len() } else { 0 }),
                });
                for &index in batch {
                    let slot = &self.sources.slots[index as usize];
                    let range = slot.offset - start..slot.offset - start + slot.bins;
                    let own = &mut own[range.clone()];
                    leaf_sums.read(slot, own);
                    own_leaf.iter().for_each(|leaf| self.visit(leaf, index, own, &mut best_splits[0]));
                    if let Some(leaf) = &other_leaf {
                        let other = &mut other[range];
                        other.iter_mut().zip(&*own).for_each(|(parent, &child)| *parent = *parent - child);
                        self.visit(leaf, index, other, &mut best_splits[1]);
                    }
                }
                best_splits
            });
        let joined = best_splits.into_iter().reduce(|[a, b], [c, d]| [a.merged(c), b.merged(d)]);
        let [first, second] = joined.unwrap_or_default();
        [self.or_any_feature(first, own, own_leaf), self.or_any_feature(second, other, other_leaf)]
    }

    /// Runs of features, each with the offset and the parts of the two histograms that it covers.
    fn batches<'a>(
        &self,
        mut features: &'a [u32],
        mut own: &'a mut [GradientSums],
        mut other: &'a mut [GradientSums],
    ) -> Vec<FeatureBatch<'a>> {
        let (slots, mut batches, mut start) = (&self.sources.slots, Vec::new(), 0);
        let cost = |index: &u32| slots[*index as usize].bins + FEATURE_OVERHEAD;
        let batch_bins = match self.parallelism.0 {
            true => LEAST_BATCH_BINS.max(features.iter().map(cost).sum::<usize>() / MOST_BATCHES),
            false => usize::MAX,
        };
        while !features.is_empty() {
            let mut size = 0;
            let fits = |index: &&u32| {
                let had_room = size < batch_bins;
                size += cost(index);
                had_room
            };
            let count = features.iter().take_while(fits).count();
            let last = &slots[features[count - 1] as usize];
            let length = last.offset + last.bins - start;
            let parts = [&mut own, &mut other].map(|bins| bins.split_off_mut(..length).unwrap_or_default());
            let [own, other] = parts;
            batches.push((features.split_off(..count).unwrap_or_default(), start, own, other));
            start += length;
        }
        batches
    }

    /// Notes whether the feature could still be split on, and searches it if this leaf draws it.
    fn visit(&self, leaf: &SearchableLeaf, index: u32, bins: &[GradientSums], best_split: &mut BestSplit) {
        let slot = &self.sources.slots[index as usize];
        if leaf.search.rows_outside(&bins[slot.default_bin]) < self.settings.min_leaf_rows {
            return;
        }
        best_split.splittable.push(index);
        // One hash makes three draws: 16 bits for whether to search, 16 for the noise and 32 for the
        // thresholds.
        let random = mix(leaf.key ^ slot.feature as u64);
        if f64::from(random as u16) < self.settings.split_feature_fraction * 65536.0 {
            self.search(leaf, slot, bins, random, best_split);
        }
    }

    fn search(
        &self,
        leaf: &SearchableLeaf,
        slot: &FeatureSlot,
        bins: &[GradientSums],
        random: u64,
        best_split: &mut BestSplit,
    ) {
        let noise = 1.0 - self.settings.split_noise * f64::from((random >> 16) as u16) / 65536.0;
        let feature_search = FeatureSearch {
            direction: self.settings.direction(slot.feature),
            min_level_rows: self.settings.min_level_rows_of(slot.feature),
            to_beat: best_split.candidate.as_ref().map_or(0.0, |best| best.noisy_gain / noise),
            random: (random >> 32) as u32,
        };
        if let Some(info) = leaf.search.best(&self.data.cuts[slot.feature], bins, feature_search) {
            best_split.consider(SplitCandidate {
                feature: slot.feature,
                noisy_gain: info.gain * noise,
                info,
            });
        }
    }

    /// If none of the features that a leaf drew gives a split, searches all of them.
    fn or_any_feature(
        &self,
        mut best_split: BestSplit,
        histogram: &[GradientSums],
        leaf: Option<SearchableLeaf>,
    ) -> BestSplit {
        if let (None, Some(leaf), true) =
            (&best_split.candidate, leaf, self.settings.split_feature_fraction < 1.0)
        {
            for index in 0..best_split.splittable.len() {
                let slot = &self.sources.slots[best_split.splittable[index] as usize];
                let random = mix(leaf.key ^ slot.feature as u64);
                self.search(&leaf, slot, &histogram[slot.offset..][..slot.bins], random, &mut best_split);
            }
        }
        best_split
    }
}

/// Some features, the offset at which their part of a histogram starts, and that part of both histograms.
type FeatureBatch<'a> = (&'a [u32], usize, &'a mut [GradientSums], &'a mut [GradientSums]);
