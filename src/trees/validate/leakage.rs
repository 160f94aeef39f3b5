//! Detects target leakage: a feature that alone predicts the target almost perfectly. That is usually a copy
//! of it, or something that is known only afterwards.

use crate::dataset::column::Rows;
use crate::dataset::{Dataset, Kind};
use crate::exec;
use crate::support::rng::mix;
use crate::support::sort;

const SAMPLE_ROWS: usize = 2048;
const LEAST_ROWS: usize = 30;
/// If chance would make fewer neighbours differ in their target than this, their agreement shows nothing.
const LEAST_EXPECTED: f64 = 10.0;
/// A feature is reported if neighbours disagree by less than this share of what chance would give. One limit
/// is for classes, and the other for the ranks of a numeric target.
const CLASS_LIMIT: f64 = 0.01;
const RANK_LIMIT: f64 = 0.002;

/// Orders a sample of the rows by each feature in turn, and sees whether neighbours then have the same
/// target.
pub fn find(data: &Dataset, has_classes: bool) -> Vec<u32> {
    let rows: Vec<u32> = (0..data.rows() as u32).step_by(data.rows().div_ceil(SAMPLE_ROWS) | 1).collect();
    if rows.len() < LEAST_ROWS {
        return Vec::new();
    }
    let target: Vec<f64> = rows.iter().map(|&row| data.labels.target[row as usize]).collect();
    let sorted = sort::sorted_values(&target);
    // Targets are compared by rank, so that a few huge ones do not decide.
    let ranks: Vec<f64> =
        target.iter().map(|&value| sorted.partition_point(|&other| other < value) as f64).collect();
    let (count, ties) = (rows.len() as f64, || sorted.chunk_by(|a, b| a == b).map(|tie| tie.len() as f64));
    let expected_changes = count - ties().map(|tie| tie * tie / count).sum::<f64>();
    let mean_rank = ranks.iter().sum::<f64>() / count;
    let (by_chance, limit) = match has_classes {
        true => (expected_changes / count, CLASS_LIMIT),
        false => (
            2.0 * ranks.iter().map(|rank| (rank - mean_rank) * (rank - mean_rank)).sum::<f64>() / count,
            RANK_LIMIT,
        ),
    };
    if expected_changes < LEAST_EXPECTED {
        return Vec::new();
    }
    let disagreement = |a: usize, b: usize| {
        if has_classes {
            f64::from(ranks[a] != ranks[b])
        } else {
            (ranks[a] - ranks[b]) * (ranks[a] - ranks[b])
        }
    };
    let is_leaking = |index: usize| {
        let (mut codes, is_category) = (vec![0; rows.len()], data.cuts[index].kind == Kind::Category);
        data.column_of(index).decode(Rows::List(&rows), &mut codes);
        // From the top, a key holds the bin (16 bits), a hash that shuffles the rows within a bin (32) and
        // the row's position in the sample (16). This runs for every feature, and the radix sort of such keys
        // is faster than a sort by comparison.
        let keyed = |(row, &code): (usize, &u16)| {
            u64::from(data.features[index].bin_of(code)) << 48 | mix(row as u64) >> 32 << 16 | row as u64
        };
        let order = sort::sorted(&codes.iter().enumerate().map(keyed).collect::<Vec<_>>());
        let neighbours = order.windows(2).filter(|pair| !is_category || pair[0] >> 48 == pair[1] >> 48);
        let (total, pairs) = neighbours.fold((0.0, 0.0), |(total, pairs), pair| {
            (total + disagreement(pair[0] as u16 as usize, pair[1] as u16 as usize), pairs + 1.0)
        });
        // Even a perfect ordering steps from each class, or each rank, to the next.
        let unavoidable = if is_category { 0.0 } else { ties().count() as f64 - 1.0 };
        let avoidable = by_chance * pairs - unavoidable;
        pairs >= count / 2.0 && avoidable >= LEAST_EXPECTED && total - unavoidable <= limit * avoidable
    };
    // A feature that is nearly always at its default cannot account for the changes in the target.
    let is_candidate = |&index: &usize| {
        let varies_enough = f64::from(data.features[index].off_default) / data.rows() as f64
            >= expected_changes / count / 4.0;
        varies_enough && matches!(data.cuts[index].kind, Kind::Number | Kind::Category)
    };
    let candidates: Vec<usize> = (0..data.features.len()).filter(is_candidate).collect();
    exec::map(candidates, |index| is_leaking(index).then_some(index as u32)).into_iter().flatten().collect()
}
