//! Finds the best split in one feature's histogram.
//!
//! The gain is the second-order one of Chen and Guestrin 2016, "XGBoost: a scalable tree boosting system",
//! without its factor of a half. As there, missing values are tried on both sides. All arithmetic is in the
//! integer steps of the quantised gradients.

use super::quantise::GradientScale;
use super::settings::TreeSettings;
use crate::dataset::column::GradientSums;
use crate::dataset::{Cuts, Kind};
use crate::support::math::ln;
use crate::support::sort::key_of;

/// A gain below this share of the unsplit leaf's score is rounding error.
const NEGLIGIBLE: f64 = 1e-10;
/// Lowers a cutoff by more than rounding error, so that a quick test never rejects what the exact one
/// accepts.
const SLACK: f64 = 1.0 - 1e-12;
/// With no more levels than this, each is tried against the rest.
const FEW_LEVELS: usize = 4;

/// The bins that a split sends left, apart from the missing values' bin.
#[derive(Clone, Debug, PartialEq)]
pub enum LeftBins {
    UpTo(usize),
    Levels(Vec<u32>),
}

#[derive(Clone, Debug)]
pub struct SplitInfo {
    pub gain: f64,
    pub bins: LeftBins,
    pub missing_left: bool,
    /// The sums of the left child. The right child's are the parent's minus these.
    pub left: GradientSums,
}

/// The least and the greatest output that a leaf may have, given the monotone splits above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds(pub f64, pub f64);

impl Bounds {
    pub const NONE: Self = Self(f64::NEG_INFINITY, f64::INFINITY);

    pub fn clamp(self, value: f64) -> f64 {
        value.max(self.0).min(self.1)
    }

    /// The bounds of the left and right children of a split in `direction`, which meet at `middle`.
    pub fn divided(self, direction: i8, middle: f64) -> [Self; 2] {
        let (low, high) = (Self(self.0, self.clamp(middle)), Self(self.clamp(middle), self.1));
        match direction {
            0 => [self, self],
            1 => [low, high],
            _ => [high, low],
        }
    }
}

/// A tree's penalties and limits, converted to the steps of its quantised gradients.
#[derive(Clone, Copy)]
pub struct SplitRules<'a> {
    pub scale: GradientScale,
    settings: &'a TreeSettings,
    min_hessian: f64,
    min_gain: f64,
    l1: f64,
    l2: f64,
}

impl<'a> SplitRules<'a> {
    pub fn new(settings: &'a TreeSettings, scale: GradientScale) -> Self {
        Self {
            scale,
            settings,
            min_hessian: (settings.min_leaf_hessian / scale.hessian).max(1.0),
            min_gain: settings.min_gain / scale.gradient * (scale.hessian / scale.gradient),
            l1: settings.l1 / scale.gradient,
            l2: settings.l2 / scale.hessian,
        }
    }

    /// Converts a gain from steps to the units of the loss.
    pub fn real_gain(&self, gain: f64) -> f64 {
        gain * self.scale.gradient * (self.scale.gradient / self.scale.hessian)
    }

    /// Returns a leaf's best output, and its score: twice the loss that this output saves.
    #[inline]
    pub fn fit(&self, (gradient, hessian): (f64, f64), bounds: Bounds) -> (f64, f64) {
        let (shrunk, curvature) =
            (gradient - gradient.clamp(-self.l1, self.l1), (hessian + self.l2).max(1.0));
        let output = bounds.clamp(-shrunk / curvature);
        (output, -2.0 * (gradient * output + self.l1 * output.abs()) - curvature * output * output)
    }
}

/// What the searches of all features of one leaf have in common.
#[derive(Clone, Copy)]
pub struct LeafSearch<'a> {
    rules: SplitRules<'a>,
    total: GradientSums,
    bounds: Bounds,
    parent_score: f64,
}

/// How one feature is to be searched.
#[derive(Clone, Copy)]
pub struct FeatureSearch {
    /// The monotone constraint: 1 if the output may only rise, -1 if it may only fall, and else 0.
    pub direction: i8,
    /// The gain that is needed to beat the best split so far. Splits below it are skipped.
    pub to_beat: f64,
    /// In a category of many levels, one with fewer rows in the leaf is not in the set.
    pub min_level_rows: usize,
    /// Picks which thresholds are tried, when not all are.
    pub random: u32,
}

/// The best left side that a scan has found: its groups of bins up to and including `last`.
#[derive(Clone, Copy)]
struct BestPrefix {
    score: f64,
    last: usize,
    left: GradientSums,
}

impl<'a> LeafSearch<'a> {
    pub fn new(rules: SplitRules<'a>, total: GradientSums, bounds: Bounds) -> Self {
        Self { rules, total, bounds, parent_score: rules.fit(rules.scale.steps(&total), bounds).1 }
    }

    pub fn best(
        &self,
        cuts: &Cuts,
        bins: &[GradientSums],
        feature_search: FeatureSearch,
    ) -> Option<SplitInfo> {
        let least_gain = self.rules.min_gain.max(self.parent_score.abs() * NEGLIGIBLE);
        let floor =
            (self.parent_score + least_gain).max((self.parent_score + feature_search.to_beat) * SLACK);
        match cuts.kind {
            Kind::Category => {
                self.best_set(cuts.missing_bin as usize, bins, floor, feature_search.min_level_rows)
            }
            _ => self.best_threshold(cuts.missing_bin as usize, bins, floor, feature_search),
        }
    }

    pub fn rows_outside(&self, bin: &GradientSums) -> usize {
        self.count(&self.total) - self.count(bin)
    }

    fn count(&self, sums: &GradientSums) -> usize {
        self.rules.scale.count(sums)
    }

    /// Moves `groups` of bins to the left side one by one, beginning with `start` there. Returns the allowed
    /// prefix with the best score, if that is above `floor`.
    #[inline(always)]
    fn scan(
        &self,
        start: GradientSums,
        groups: impl Iterator<Item = GradientSums>,
        floor: f64,
        direction: i8,
    ) -> Option<BestPrefix> {
        let SplitRules { scale, min_hessian, l1, l2, settings, .. } = self.rules;
        let (gradient, hessian) = scale.steps(&self.total);
        let (fewest, most) =
            (settings.min_leaf_rows, self.count(&self.total).saturating_sub(settings.min_leaf_rows));
        let is_plain = l1 == 0.0 && direction == 0 && self.bounds == Bounds::NONE;
        let (mut best, mut cutoff) =
            (BestPrefix { score: floor, last: usize::MAX, left: start }, floor * SLACK);
        let mut left = start;
        for (last, group) in groups.enumerate() {
            left += group;
            let (count, (left_gradient, left_hessian)) = (scale.count(&left), scale.steps(&left));
            let (right_gradient, right_hessian) = (gradient - left_gradient, hessian - left_hessian);
            // With no L1 penalty and no constraint, the score is the sum of G² / H over the two sides. Over a
            // common denominator, most thresholds can be rejected without a division.
            let score = if is_plain {
                let (left_curvature, right_curvature) = (left_hessian + l2, right_hessian + l2);
                let numerator = left_gradient * left_gradient * right_curvature
                    + right_gradient * right_gradient * left_curvature;
                if numerator <= cutoff * left_curvature * right_curvature {
                    continue;
                }
                numerator / (left_curvature * right_curvature)
            } else {
                let (left_output, left_score) = self.rules.fit((left_gradient, left_hessian), self.bounds);
                let (right_output, right_score) =
                    self.rules.fit((right_gradient, right_hessian), self.bounds);
                if f64::from(direction) * (right_output - left_output) < 0.0 {
                    continue;
                }
                left_score + right_score
            };
            if count > most || right_hessian < min_hessian {
                break;
            }
            if score > best.score && count >= fewest && left_hessian >= min_hessian {
                (best, cutoff) = (BestPrefix { score, last, left }, score * SLACK);
            }
        }
        (best.last != usize::MAX).then_some(best)
    }

    /// Scans with the missing values on the right, and then, if there are any, on the left.
    fn best_threshold(
        &self,
        missing_bin: usize,
        bins: &[GradientSums],
        floor: f64,
        feature_search: FeatureSearch,
    ) -> Option<SplitInfo> {
        let (values, missing) =
            (&bins[..bins.len().min(missing_bin)], bins.get(missing_bin).copied().unwrap_or_default());
        let stride = values.len().div_ceil(self.rules.settings.thresholds_tried);
        let skipped = feature_search.random as usize % stride;
        let scan = |start: GradientSums, floor: f64| {
            if stride == 1 {
                return self.scan(start, values.iter().copied(), floor, feature_search.direction);
            }
            let groups = std::iter::once(&values[..=skipped]).chain(values[skipped + 1..].chunks(stride));
            let prefix = self.scan(
                start,
                groups.map(|bins| bins.iter().copied().sum()),
                floor,
                feature_search.direction,
            )?;
            Some(BestPrefix { last: (skipped + prefix.last * stride).min(values.len() - 1), ..prefix })
        };
        let right = scan(GradientSums::default(), floor);
        let has_missing = self.count(&missing) > 0;
        let is_filled = |sums: &GradientSums| self.count(sums) > 0;
        let left = if has_missing { scan(missing, right.map_or(floor, |prefix| prefix.score)) } else { None };
        let best = left.or(right);
        // A missing value has no place in the order, so parting it from all others may go either way. Without a
        // constraint, the first scan has tried that.
        if has_missing && feature_search.direction != 0 {
            let present = std::iter::once(self.total - missing);
            let to_beat = best.map_or(floor, |prefix| prefix.score);
            if let Some(prefix) = self.scan(GradientSums::default(), present, to_beat, 0) {
                return Some(self.missing_apart(missing_bin, missing, prefix.score));
            }
        }
        let prefix = best?;
        // The threshold goes in the middle of any gap of empty bins, so that a value which this leaf has not
        // seen joins the nearer side. If the leaf has no missing values, they join the larger side.
        let below = values[..=prefix.last].iter().rposition(is_filled);
        let (Some(below), Some(gap)) = (below, values[prefix.last + 1..].iter().position(is_filled)) else {
            return Some(self.missing_apart(missing_bin, missing, prefix.score));
        };
        let last = (below + prefix.last + gap) / 2;
        let missing_left = if has_missing {
            left.is_some()
        } else {
            2 * self.count(&prefix.left) >= self.count(&self.total)
        };
        Some(SplitInfo {
            gain: prefix.score - self.parent_score,
            bins: LeftBins::UpTo(last),
            missing_left,
            left: prefix.left,
        })
    }

    /// The split that sends every value left, and only the missing ones right.
    fn missing_apart(&self, missing_bin: usize, missing: GradientSums, score: f64) -> SplitInfo {
        let (bins, left) = (LeftBins::UpTo(missing_bin - 1), self.total - missing);
        SplitInfo { gain: score - self.parent_score, bins, missing_left: false, left }
    }

    /// Splits a category. The levels are ordered by their smoothed mean gradient and then scanned like a
    /// number, since with no penalties the best subset is a prefix of such an order (Fisher 1958, "On
    /// grouping for maximum homogeneity").
    ///
    /// Missing is a level like any other. The order is scanned to its middle from each end, so the left side
    /// is the smaller set. Levels with too few rows stay on the right.
    fn best_set(
        &self,
        missing_bin: usize,
        bins: &[GradientSums],
        floor: f64,
        min_level_rows: usize,
    ) -> Option<SplitInfo> {
        let SplitRules { scale, settings, .. } = self.rules;
        let present = bins.iter().filter(|bin| self.count(bin) > 0).count();
        let is_few = present <= FEW_LEVELS;
        let (gradient, hessian) = scale.steps(&self.total);
        let mean = gradient / hessian.max(1.0);
        let prior = settings.level_smoothing * hessian / self.count(&self.total) as f64;
        // A level is one integer: the top 48 bits of its sort key, then its bin. So levels whose keys nearly
        // tie are ordered by bin, and comparing the keys exactly would change models.
        // Threads share one allocator, so the usual few levels are kept on the stack.
        let (mut few, mut many, mut ranked) = ([0; 48], Vec::new(), 0);
        let levels: &mut [u64] = if present <= few.len() {
            &mut few
        } else {
            many.resize(present, 0);
            &mut many
        };
        for (bin, sums) in bins.iter().enumerate() {
            if self.count(sums) >= if is_few { 1 } else { min_level_rows } {
                let (own_gradient, own_hessian) = scale.steps(sums);
                let excess = (own_gradient - own_hessian * mean) / (own_hessian + prior).max(1.0);
                levels[ranked] = key_of(excess) >> 16 << 16 | bin as u64;
                ranked += 1;
            }
        }
        let levels = &mut levels[..ranked];
        levels.sort_unstable();
        let mut best: Option<(BestPrefix, Vec<u64>)> = None;
        let (tries, most_left) = if is_few { (present, 1) } else { (2, levels.len().div_ceil(2)) };
        for _ in 0..tries {
            let groups = levels[..most_left].iter().map(|&level| bins[level as u16 as usize]);
            if let Some(prefix) = self.scan(
                GradientSums::default(),
                groups,
                best.as_ref().map_or(floor, |best| best.0.score),
                0,
            ) {
                best = Some((prefix, levels[..=prefix.last].iter().map(|level| level & 0xffff).collect()));
            }
            if is_few { levels.rotate_left(1) } else { levels.reverse() }
        }
        let (prefix, mut chosen) = best?;
        chosen.sort_unstable();
        let missing_left = chosen.pop_if(|bin| *bin == missing_bin as u64).is_some();
        let chance =
            if is_few { 0.0 } else { settings.level_discount * ln(levels.len().max(2) as f64 / 2.0) };
        let bins = LeftBins::Levels(chosen.into_iter().map(|bin| bin as u32).collect());
        Some(SplitInfo {
            gain: (prefix.score - self.parent_score) / (1.0 + chance),
            bins,
            missing_left,
            left: prefix.left,
        })
    }
}
