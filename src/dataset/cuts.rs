//! How a feature's values become bins.

use super::sketch::QuantileSummary;

/// The missing values' bin comes after the others, and must fit 16 bits too.
pub const MAX_BINS: usize = u16::MAX as usize;
/// Past its first few uses, a word's exact count says little.
const COUNT_CUTS: [f64; 7] = [0.5, 1.5, 2.5, 3.5, 5.5, 8.5, 15.5];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Category,
    WordCount,
    /// A part of the date before it, such as its month.
    Calendar,
}

impl Kind {
    /// In the order of their numbers in a file and in JavaScript.
    pub const ALL: [Kind; 4] = [Kind::Number, Kind::Category, Kind::WordCount, Kind::Calendar];
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cuts {
    pub kind: Kind,
    /// Ascending. Bin `i` holds the values up to and including threshold `i`. Empty for a category.
    pub thresholds: Vec<f64>,
    /// The bin of missing values, which is also the number of other bins.
    pub missing_bin: u16,
}

/// A threshold that `low` is at or below and `high` is above, whatever their size.
fn between(low: f64, high: f64) -> f64 {
    let middle = (low / 2.0 + high / 2.0).max(f64::MIN);
    if low <= middle && middle < high { middle } else { low }
}

impl Cuts {
    pub fn at(kind: Kind, thresholds: Vec<f64>) -> Self {
        Self { kind, missing_bin: thresholds.len() as u16 + 1, thresholds }
    }

    pub fn of_levels(levels: u16) -> Self {
        Self { kind: Kind::Category, thresholds: Vec::new(), missing_bin: levels.max(1) }
    }

    pub fn of_counts(largest: u32) -> Self {
        Self::at(Kind::WordCount, COUNT_CUTS.into_iter().filter(|&cut| cut < largest.into()).collect())
    }

    /// Cuts bins of about equal weight. A value heavier than a bin's share gets a bin to itself, and so does
    /// every value if there are no more values than bins.
    pub fn of_summary(kind: Kind, summary: &QuantileSummary, bins: usize) -> Self {
        let entries = &summary.0;
        let heavy = if entries.len() <= bins { 0.0 } else { summary.fair_share(bins) };
        let is_heavy = |weight: f64| weight >= heavy;
        let mut heavy_left = entries.iter().filter(|entry| is_heavy(entry.weight)).count();
        let mut light_left: f64 = entries.iter().map(|entry| entry.weight).filter(|&w| !is_heavy(w)).sum();
        let (mut thresholds, mut filled) = (Vec::new(), 0.0);
        for pair in entries.windows(2) {
            let (this, next) = (pair[0], pair[1]);
            let bins_left = bins - thresholds.len();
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
                thresholds.push(between(this.value, next.value));
                light_left -= std::mem::take(&mut filled);
            }
        }
        Self::at(kind, thresholds)
    }

    #[inline]
    pub fn bin_of(&self, value: f64) -> u16 {
        match self.kind {
            Kind::Category if value >= 0.0 => (value as u16).min(self.missing_bin),
            Kind::Category => self.missing_bin,
            _ if value.is_nan() => self.missing_bin,
            _ => self.thresholds.partition_point(|&threshold| threshold < value) as u16,
        }
    }

    /// A value that any split at one of these thresholds sends the same way as all of `bin`.
    #[inline]
    pub fn value_in(&self, bin: usize) -> f64 {
        match self.kind {
            _ if bin >= self.missing_bin as usize => f64::NAN,
            Kind::Category => bin as f64,
            _ => self.thresholds.get(bin).copied().unwrap_or(f64::INFINITY),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::sketch::WeightedValue;
    use super::*;

    fn cuts(entries: impl IntoIterator<Item = (f64, f64)>, bins: usize) -> Cuts {
        let entries = entries.into_iter().map(|(value, weight)| WeightedValue { value, weight });
        Cuts::of_summary(Kind::Number, &QuantileSummary(entries.collect()), bins)
    }

    #[test]
    fn few_values_get_a_bin_each_whatever_their_size() {
        assert_eq!(cuts([(1.0, 9.0), (2.0, 1.0), (4.0, 1.0)], 3).thresholds, [1.5, 3.0]);
        let values =
            [f64::NEG_INFINITY, -1e308, 1e-50, 2e-50, 1.0, 1.0_f64.next_up(), 1e308, f64::MAX, f64::INFINITY];
        let cuts = cuts(values.map(|value| (value, 1.0)), 255);
        assert_eq!(values.map(|value| cuts.bin_of(value)), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(cuts.bin_of(f64::NAN), 9);
    }

    #[test]
    fn a_heavy_value_takes_one_bin_and_the_rest_share_the_others() {
        let cuts = cuts((0..1000).map(|i| (f64::from(i), if i == 500 { 1e9 } else { 1.0 })), 21);
        let mut sizes = vec![0; cuts.missing_bin as usize];
        (0..1000).for_each(|i| sizes[cuts.bin_of(i.into()) as usize] += 1);
        assert_eq!(sizes.remove(cuts.bin_of(500.0) as usize), 1);
        assert!(sizes.len() == 20 && sizes.iter().all(|size| (49..=51).contains(size)), "{sizes:?}");
    }
}
