//! How many rows a level needs before a split may single it out.
//!
//! A level's mean is worth more than the overall mean once it has more rows than the variance within levels
//! divided by that between them (Bühlmann's credibility). Both come from a one-way analysis of variance.

use crate::dataset::{Dataset, Kind};
use crate::support::sort::{sorted, sorted_values};
use crate::trees::loss::Loss;
use crate::trees::problem::Problem;

/// Levels with this many rows on average lose nothing by the usual minimum.
const AMPLE_ROWS: usize = 200;
/// A level needs this many times the break-even number of rows, since plain trees do not shrink it.
const CAUTION: f64 = 8.0;

/// The sum of squares about the mean. For classes, it is that of each class's indicator, added up.
fn squares(targets: &[f64], has_classes: bool) -> f64 {
    let count = targets.len() as f64;
    if has_classes {
        let classes = sorted_values(targets);
        let sizes = classes.chunk_by(|a, b| a == b).map(|class| class.len() as f64);
        return count - sizes.map(|size| size * size / count).sum::<f64>();
    }
    let mean = targets.iter().sum::<f64>() / count;
    targets.iter().map(|target| (target - mean) * (target - mean)).sum()
}

/// The break-even number of rows, or `None` if the levels differ no more than by chance.
fn break_even_rows(data: &Dataset, feature: usize, has_classes: bool) -> Option<f64> {
    let target = &data.labels.target;
    // A key holds a row's bin, and then the row.
    let keys: Vec<u64> =
        (0..).zip(data.bins_of(feature)).map(|(row, bin)| u64::from(bin) << 32 | row).collect();
    let (count, mut levels, mut within) = (target.len() as f64, 0.0, 0.0);
    for level in sorted(&keys).chunk_by(|a, b| a >> 32 == b >> 32) {
        let targets: Vec<f64> = level.iter().map(|&key| target[key as u32 as usize]).collect();
        (levels, within) = (levels + 1.0, within + squares(&targets, has_classes));
    }
    let between = (squares(target, has_classes) - within) / (levels - 1.0);
    let noise = within / (count - levels);
    // Levels that are nearly all single rows say too little of the noise.
    (count >= 1.5 * levels && between > noise).then(|| noise / (between - noise) * (count / levels))
}

/// The categories of small levels that differ clearly, each with the rows that a level needs.
pub fn telling_levels(problem: &Problem) -> Vec<(usize, usize)> {
    let (data, has_classes) = (&problem.data, matches!(problem.objective.loss, Loss::Log(_)));
    let has_small_levels = |&feature: &usize| {
        let cuts = &data.cuts[feature];
        cuts.kind == Kind::Category && data.rows() < AMPLE_ROWS * usize::from(cuts.missing_bin)
    };
    let needed = |feature: usize| {
        break_even_rows(data, feature, has_classes)
            .map(|rows| (feature, 1 + (CAUTION * rows).min(1e6) as usize))
    };
    (0..data.features.len()).filter(has_small_levels).filter_map(needed).collect()
}
