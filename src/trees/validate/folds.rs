//! Divides the rows into training and validation sets: stratified folds, or the holdout that the user asked
//! for.

use crate::dataset::{Dataset, MEMORY_ADVICE};
use crate::exec::memory;
use crate::support::error::{Error, Result};
use crate::support::rng::{Purpose, key, mix};
use crate::support::sort::{key_of, sorted};
use crate::trees::loss::Loss;
use crate::trees::problem::{Holdout, Problem};
use crate::trees::sample::RowSample;
use std::sync::Arc;

/// A numeric target is stratified in runs of this many rows with neighbouring values.
const STRATUM_ROWS: usize = 40;

/// In folds that the user did not choose, a held-out row weighs at most the table's weight divided by this.
const HELD_OUT_WEIGHT_PARTS: f64 = 20.0;

pub struct Fold {
    pub train: Arc<Dataset>,
    pub validation: Option<Arc<Dataset>>,
    /// The rows of the table that are in `validation`, ascending. Empty if that is a table of its own.
    pub held_rows: Vec<u32>,
}

/// What is dealt into folds: rows, or whole queries in ranking.
struct SamplingUnits {
    /// The unit of each row.
    of_row: Vec<u32>,
    /// The units of each class or range of the target, in a random order.
    strata: Vec<Vec<u32>>,
    count: usize,
}

/// Shuffles by sorting on a hash of each unit. The hash and the unit share one integer, since that is what
/// the radix sort takes, and a table may have millions of rows.
fn shuffled(units: &[u32], salt: u64) -> Vec<u32> {
    let keyed = |&unit: &u32| mix(salt ^ u64::from(unit)) << 32 | u64::from(unit);
    sorted(&units.iter().map(keyed).collect::<Vec<_>>()).into_iter().map(|key| key as u32).collect()
}

impl SamplingUnits {
    fn new(problem: &Problem) -> Self {
        let (labels, salt) = (&problem.data.labels, key(problem.seed, Purpose::Folds, 0, 0));
        let mut of_row: Vec<u32> = (0..labels.target.len() as u32).collect();
        let mut queries = labels.queries();
        queries.sort_by_key(|rows| rows[0]);
        (0..)
            .zip(&queries)
            .for_each(|(query, rows)| rows.iter().for_each(|&row| of_row[row as usize] = query));
        let count = if queries.is_empty() { of_row.len() } else { queries.len() };
        let target = |unit: u32| if queries.is_empty() { labels.target[unit as usize] } else { 0.0 };
        let all_units: Vec<u32> = (0..count as u32).collect();
        // The sort is stable, so units with equal targets stay shuffled.
        let mut by_target: Vec<(u64, u32)> =
            shuffled(&all_units, salt).into_iter().map(|unit| (key_of(target(unit)), unit)).collect();
        by_target.sort_by_key(|&(key, _)| key);
        let order: Vec<u32> = by_target.into_iter().map(|(_, unit)| unit).collect();
        let strata = match problem.objective.loss {
            Loss::Log(_) => order.chunk_by(|&a, &b| target(a) == target(b)).map(<[u32]>::to_vec).collect(),
            _ => order.chunks(STRATUM_ROWS).map(|units| shuffled(units, salt)).collect(),
        };
        Self { of_row, strata, count }
    }

    /// Holds out the units that `is_held` picks. Returns `None` if that leaves either side empty.
    fn fold(
        &self,
        data: &Dataset,
        most_weight: f64,
        is_held: impl Fn(usize) -> bool,
    ) -> Result<Option<Fold>> {
        memory::check_room(data.bytes() + 16.0 * data.rows() as f64, "Holding out rows", MEMORY_ADVICE)?;
        Ok(RowSample::of(data.rows(), |row| !is_held(self.of_row[row] as usize)).map(|rows| {
            let mut held = data.subset(&rows.outside);
            held.labels.weights.iter_mut().flatten().for_each(|weight| *weight = weight.min(most_weight));
            Fold {
                train: Arc::new(data.subset(&rows.inside)),
                validation: Some(Arc::new(held)),
                held_rows: rows.outside,
            }
        }))
    }
}

/// The most that a held-out row may weigh. Without a cap, one very heavy row would be the whole validation
/// score, and would stop training by chance. The cap is a share of the capped total, so it is found by
/// iteration.
fn held_out_weight_cap(weights: &[f64]) -> f64 {
    let lower =
        |cap: f64, _| weights.iter().map(|weight| weight.min(cap)).sum::<f64>() / HELD_OUT_WEIGHT_PARTS;
    (0..16).fold(f64::INFINITY, lower)
}

/// The one fold that the user asked for: with their holdout, their validation table, or no validation at all.
pub fn as_asked(problem: &Problem) -> Result<Fold> {
    let Some(Holdout { fraction, last }) = problem.holdout else {
        return Ok(Fold {
            train: problem.data.clone(),
            validation: problem.validation.clone(),
            held_rows: Vec::new(),
        });
    };
    let units = SamplingUnits::new(problem);
    let wanted =
        |seen: usize| ((seen as f64 * fraction).round() as usize).max(usize::from(seen == units.count));
    let mut is_held = vec![false; units.count];
    if last {
        is_held[(units.count - wanted(units.count)).max(1)..].fill(true);
    } else {
        let (mut seen, mut held) = (0, 0);
        for stratum in &units.strata {
            seen += stratum.len();
            // Every class keeps a row to learn from.
            let taken = (wanted(seen) - held).min(stratum.len() - 1);
            stratum[..taken].iter().for_each(|&unit| is_held[unit as usize] = true);
            held += taken;
        }
    }
    let too_few = "There are too few rows (or queries) to hold any out. Leave out the option \"validation\".";
    units.fold(&problem.data, f64::INFINITY, |unit| is_held[unit])?.ok_or(Error::data(too_few))
}

/// The folds to train on. They are stratified if stopping needs folds, and otherwise are `as_asked`.
pub fn for_problem(problem: &Problem) -> Result<Vec<Fold>> {
    if !problem.chooses_folds() {
        return Ok(vec![as_asked(problem)?]);
    }
    // More folds make the held-out score less noisy. A large table can spare a tenth of its rows.
    let (count, used) = match problem.data.rows() {
        0..=100_000 if problem.has_many_classes() => (5, 2),
        0..=10_000 => (4, 4),
        10_001..=100_000 => (3, 3),
        _ => (10, 1),
    };
    let units = SamplingUnits::new(problem);
    let mut fold_of = vec![0; units.count];
    let in_order = units.strata.iter().flatten().enumerate();
    in_order.for_each(|(position, &unit)| fold_of[unit as usize] = position % count);
    if let Loss::Log(_) = problem.objective.loss {
        // The only row of its class is never held out.
        units
            .strata
            .iter()
            .filter(|class| class.len() == 1)
            .for_each(|class| fold_of[class[0] as usize] = count);
    }
    let cap = problem.data.labels.weights.as_deref().map_or(f64::INFINITY, held_out_weight_cap);
    let folds: Vec<Fold> = (0..used)
        .filter_map(|fold| units.fold(&problem.data, cap, |unit| fold_of[unit] == fold).transpose())
        .collect::<Result<_>>()?;
    Ok(if folds.is_empty() { vec![as_asked(problem)?] } else { folds })
}
