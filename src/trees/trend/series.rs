//! Finds the columns that tell a table's series apart: those whose values each take their own course over time.

use crate::dataset::{Dataset, Kind};
use crate::exec;
use crate::support::sort::{sorted, sorted_values};

const MOST_KEYS: usize = 3;
const MOST_CANDIDATES: usize = 32;
const MOST_SERIES: usize = 2000;
/// The least mean number of rows in a series.
const LEAST_ROWS: usize = 8;
/// Courses are compared by their means in this many stretches of time.
const PERIODS: usize = 4;
/// The least F statistic of a column's interaction with time. The second part is divided by the root of its
/// degrees of freedom, since few of those make it noisy.
const LEAST_F: [f64; 2] = [1.5, 8.0];

/// The code for a missing value, and for a level that has no code of its own.
pub const REST: u16 = u16::MAX;

/// The codes of its keys, and its rows.
pub type Series = (Vec<u16>, Vec<u32>);

fn codes(data: &Dataset, feature: usize) -> Vec<u16> {
    let cuts = &data.cuts[feature];
    let first_rest = cuts.missing_bin - u16::from(cuts.kind == Kind::Category);
    data.bins_of(feature).into_iter().map(|bin| if bin < first_rest { bin } else { REST }).collect()
}

/// Divides each of `sets` of rows by their `codes`. Each part comes with the codes so far, and they ascend.
fn divide(sets: &[Series], codes: &[u16]) -> Vec<Series> {
    let mut parts = Vec::new();
    for (key, rows) in sets {
        let keyed: Vec<u64> =
            rows.iter().map(|&row| u64::from(codes[row as usize]) << 32 | u64::from(row)).collect();
        for part in sorted(&keyed).chunk_by(|a, b| a >> 32 == b >> 32) {
            parts.push((
                [&key[..], &[(part[0] >> 32) as u16]].concat(),
                part.iter().map(|&row| row as u32).collect(),
            ));
        }
    }
    parts
}

fn all_rows(data: &Dataset) -> Vec<Series> {
    vec![(Vec::new(), (0..data.rows() as u32).collect())]
}

/// The codes and the rows of each series. There are none without `keys`.
pub fn rows_by_series(data: &Dataset, keys: &[usize]) -> Vec<Series> {
    let sets = keys.iter().fold(all_rows(data), |sets, &key| divide(&sets, &codes(data, key)));
    if keys.is_empty() { Vec::new() } else { sets }
}

/// The sum of squares that is left by a mean for each period of each of `sets`, and how many means that is. With
/// `finer` sets, each of those also gets a constant of its own.
fn misfit(target: &[f64], periods: &[u8], sets: &[Series], finer: &[Series]) -> (f64, f64) {
    let (mut left, mut means) = (target.to_vec(), 0);
    let mut centre = |rows: &[u32], by_period: bool| {
        let cell = |row: u32| if by_period { usize::from(periods[row as usize]) } else { 0 };
        let mut sums = [[0.0; 2]; PERIODS];
        for &row in rows {
            sums[cell(row)] = [sums[cell(row)][0] + left[row as usize], sums[cell(row)][1] + 1.0];
        }
        rows.iter().for_each(|&row| left[row as usize] -= sums[cell(row)][0] / sums[cell(row)][1]);
        sums.iter().filter(|sum| sum[1] > 0.0).count()
    };
    for _ in 0..if finer.is_empty() { 1 } else { 3 } {
        means = finer.iter().map(|(_, rows)| centre(rows, false)).sum::<usize>().saturating_sub(sets.len());
        means += sets.iter().map(|(_, rows)| centre(rows, true)).sum::<usize>();
    }
    (left.iter().map(|error| error * error).sum(), means as f64)
}

/// Whether `rows` are one at each tick of a steady clock, as a whole series is. Weekends may be left out.
fn is_whole_series(times: &[f64], rows: &[u32]) -> bool {
    let times = sorted_values(&rows.iter().map(|&row| times[row as usize]).collect::<Vec<_>>());
    let gaps = sorted_values(&times.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>());
    gaps.is_empty() || gaps[gaps.len() * 2 / 3] < 1.2 * gaps[gaps.len() / 20]
}

/// Adds one column at a time: the one whose interaction with time explains the most beyond chance. A `monotone` one is
/// passed over, since its values' trends could cross.
pub fn keys(data: &Dataset, time_feature: usize, monotone: &[i8]) -> Vec<usize> {
    let (times, target) = (data.structure.times(), &data.labels.target);
    let order = sorted_values(times);
    let period =
        |time: &f64| (1..PERIODS).filter(|part| *time >= order[order.len() * part / PERIODS]).count() as u8;
    let periods: Vec<u8> = times.iter().map(period).collect();
    let most_series = MOST_SERIES.min(data.rows() / LEAST_ROWS);
    let is_candidate = |&feature: &usize| {
        let has_levels = matches!(data.cuts[feature].kind, Kind::Category | Kind::Number);
        has_levels
            && feature != time_feature
            && monotone.get(feature).is_none_or(|&direction| direction == 0)
            && (2..=most_series + 2).contains(&(data.features[feature].bins as usize))
    };
    let candidates: Vec<usize> =
        (0..data.features.len()).filter(is_candidate).take(MOST_CANDIDATES).collect();
    let (mut keys, mut sets) = (Vec::new(), all_rows(data));
    while keys.len() < MOST_KEYS && !sets.iter().all(|(_, rows)| is_whole_series(times, rows)) {
        let gain = |&feature: &usize| {
            let finer = divide(&sets, &codes(data, feature));
            let ((shared, few), (own, many)) =
                (misfit(target, &periods, &sets, &finer), misfit(target, &periods, &finer, &[]));
            let (freedom, noise) = (many - few, own / (data.rows() as f64 - many));
            let gain = shared - own - noise * (LEAST_F[0] * freedom + LEAST_F[1] * freedom.sqrt());
            // A series lasts, so a column that only follows the time has too few of its cells filled.
            let lasts = many >= 0.6 * (PERIODS * finer.len()) as f64;
            if freedom > 0.0 && lasts && finer.len() <= most_series { gain } else { 0.0 }
        };
        let gains = candidates.iter().zip(exec::map(&candidates, gain));
        let Some((&key, _)) = gains.filter(|(_, gain)| *gain > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)) else {
            break;
        };
        sets = divide(&sets, &codes(data, key));
        keys.push(key);
    }
    keys
}
