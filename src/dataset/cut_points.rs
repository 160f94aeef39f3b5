//! Where to cut a summary of values into bins. A cut is the index of the first entry above it.

use super::sketch::{QuantileSummary, WeightedValue};
use crate::support::sort::sorted_values;
use std::ops::Range;

/// At most one bin in this many is spent on dividing wide bins.
const WIDE_SHARE: usize = 8;
/// A bin is wide if it spans this many times the median bin's width.
const WIDE: f64 = 4.0;
/// With at least `TAIL_BINS` bins, each end bin is halved this many times.
const TAIL_HALVINGS: usize = 3;
const TAIL_BINS: usize = 64;

/// Cuts bins of about equal weight. A value heavier than a bin's share gets a bin to itself, and so does every
/// value if there are no more values than bins.
pub fn equal_weight(summary: &QuantileSummary, bins: usize) -> Vec<usize> {
    let entries = &summary.0;
    let heavy = if entries.len() <= bins { 0.0 } else { summary.fair_share(bins) };
    let is_heavy = |weight: f64| weight >= heavy;
    let mut heavy_left = entries.iter().filter(|entry| is_heavy(entry.weight)).count();
    let mut light_left: f64 = entries.iter().map(|entry| entry.weight).filter(|&w| !is_heavy(w)).sum();
    let (mut cuts, mut filled) = (Vec::new(), 0.0);
    for (index, pair) in entries.windows(2).enumerate() {
        let (this, next) = (pair[0], pair[1]);
        let bins_left = bins - cuts.len();
        let full = if is_heavy(this.weight) {
            heavy_left -= 1;
            true
        } else {
            filled += this.weight;
            let share = light_left / bins_left.saturating_sub(heavy_left).max(1) as f64;
            if is_heavy(next.weight) {
                bins_left > heavy_left + 1
            } else {
                filled + next.weight / 2.0 > share
            }
        };
        if full && bins_left > 1 {
            cuts.push(index + 1);
            light_left -= std::mem::take(&mut filled);
        }
    }
    cuts
}

/// The best cut of one bin.
struct Division {
    bin: Range<usize>,
    cut: usize,
    /// The square root of the fall in the values' sum of squares about their bin's mean.
    gain: f64,
}

/// `None` if the bin is no wider than `wide`.
fn divide(entries: &[WeightedValue], bin: Range<usize>, wide: f64) -> Option<Division> {
    let (low, high) = (entries[bin.start].value, entries[bin.end - 1].value);
    let width = high - low;
    if low == high || width <= wide {
        return None;
    }
    if width == f64::INFINITY {
        let cut = if high > -low { bin.end - 1 } else { bin.start + 1 };
        return Some(Division { bin, cut, gain: width });
    }
    let add = |(weight, sum): (f64, f64), entry: &WeightedValue| {
        (weight + entry.weight, sum + entry.weight * ((entry.value - low) / width))
    };
    let (total, mut left) = (entries[bin.clone()].iter().fold((0.0, 0.0), add), (0.0, 0.0));
    let mut best = (0.0, bin.start + 1);
    for cut in bin.start + 1..bin.end {
        left = add(left, &entries[cut - 1]);
        let right = (total.0 - left.0, total.1 - left.1);
        let gap = right.1 / right.0 - left.1 / left.0;
        let gain = gap * gap * left.0 * (right.0 / total.0);
        best = if gain > best.0 { (gain, cut) } else { best };
    }
    Some(Division { bin, cut: best.1, gain: best.0.sqrt() * width })
}

/// Further cuts for what the equal-weight `cuts` cannot tell apart: the most extreme rows, and values that
/// share a bin though they are far from each other. Wide bins are divided greedily, by the spread that it saves.
pub fn tails_and_gaps(entries: &[WeightedValue], cuts: &[usize], bins: usize) -> Vec<usize> {
    let mut extra = Vec::new();
    let [first, _, .., last] = *cuts else { return extra };
    let widths: Vec<f64> = cuts.windows(2).map(|bin| entries[bin[1]].value - entries[bin[0]].value).collect();
    let wide = WIDE * sorted_values(&widths)[widths.len() / 2];
    let (starts, ends) = ([0].iter().chain(cuts), cuts.iter().copied().chain([entries.len()]));
    let mut divisions: Vec<Division> =
        starts.zip(ends).filter_map(|(&start, end)| divide(entries, start..end, wide)).collect();
    while extra.len() < bins / WIDE_SHARE
        && let Some(best) =
            (0..divisions.len()).max_by(|&a, &b| divisions[a].gain.total_cmp(&divisions[b].gain))
    {
        let Division { bin, cut, .. } = divisions.swap_remove(best);
        divisions.extend(
            [bin.start..cut, cut..bin.end].into_iter().filter_map(|half| divide(entries, half, wide)),
        );
        extra.push(cut);
    }
    for halvings in (1..=TAIL_HALVINGS).filter(|_| bins >= TAIL_BINS) {
        let [below, above] = [first, entries.len() - last].map(|length| length >> halvings);
        extra.extend((below > 1).then_some(below));
        extra.extend((above > 1).then_some(entries.len() - above));
    }
    extra
}
