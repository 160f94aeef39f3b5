//! The one place that decides which rows are held out. A unit is a row, or the rows of a query, a group, an entity
//! or a set of copies. Units are dealt at random within strata, or else taken in order of time.

use crate::dataset::Dataset;
use crate::support::rng::{Purpose, key, mix};
use crate::support::sort::{key_of, sort_by_key, sorted, sorted_values};

/// A numeric target is stratified in runs of this many units with neighbouring values.
const STRATUM_UNITS: usize = 40;
/// A forest draws its bags from this many stretches of time.
const TIME_BLOCKS: usize = 100;

/// Both lists ascend. With times, the rows after the held-out ones are in neither.
pub struct RowSplit {
    pub train: Vec<u32>,
    pub held: Vec<u32>,
}

pub struct Splitter<'a> {
    data: &'a Dataset,
    has_classes: bool,
    seed: u64,
    /// Units are numbered in the order of their first rows.
    unit_of_row: Vec<u32>,
    /// The rows in each unit.
    sizes: Vec<u32>,
}

/// Shuffles by sorting on a hash of each unit. The hash and the unit share one integer, since that is what
/// the radix sort takes, and a table may have millions of rows.
fn shuffled(units: &[u32], salt: u64) -> Vec<u32> {
    let keyed = |&unit: &u32| mix(salt ^ u64::from(unit)) << 32 | u64::from(unit);
    sorted(&units.iter().map(keyed).collect::<Vec<_>>()).into_iter().map(|key| key as u32).collect()
}

impl<'a> Splitter<'a> {
    pub fn new(data: &'a Dataset, has_classes: bool, seed: u64) -> Self {
        let given = data.labels.groups.as_ref().or(data.structure.units.as_ref());
        let mut numbers =
            vec![u32::MAX; given.and_then(|ids| ids.iter().max()).map_or(0, |&id| id as usize + 1)];
        let mut sizes = Vec::new();
        let unit_of = |row: usize| {
            let mut fresh = u32::MAX;
            let unit = given.map_or(&mut fresh, |ids| &mut numbers[ids[row] as usize]);
            if *unit == u32::MAX {
                *unit = sizes.len() as u32;
                sizes.push(0);
            }
            sizes[*unit as usize] += 1;
            *unit
        };
        let unit_of_row = (0..data.rows()).map(unit_of).collect();
        Self { data, has_classes, seed, unit_of_row, sizes }
    }

    /// The same splitter with each row as a unit of its own.
    pub fn by_row(self) -> Self {
        let rows = self.data.rows();
        Self { unit_of_row: (0..rows as u32).collect(), sizes: vec![1; rows], ..self }
    }

    pub fn units(&self) -> usize {
        self.sizes.len()
    }

    /// What each unit is stratified by: its rarest class, or its mean target. Queries are not stratified.
    fn unit_targets(&self) -> Vec<f64> {
        let (labels, mut targets) = (&self.data.labels, vec![0.0; self.units()]);
        let rows = || self.unit_of_row.iter().map(|&unit| unit as usize).zip(&labels.target);
        if self.has_classes {
            let mut counts =
                vec![0u32; labels.target.iter().fold(0.0, |most, &class| class.max(most)) as usize + 1];
            labels.target.iter().for_each(|&class| counts[class as usize] += 1);
            let mut least = vec![u32::MAX; self.units()];
            for (unit, &class) in rows() {
                if counts[class as usize] < least[unit] {
                    (least[unit], targets[unit]) = (counts[class as usize], class);
                }
            }
        } else if labels.groups.is_none() {
            rows().for_each(|(unit, target)| targets[unit] += target / f64::from(self.sizes[unit]));
        }
        targets
    }

    /// The units of each class or range of the target, in a random order.
    fn strata(&self) -> Vec<Vec<u32>> {
        let (targets, salt) = (self.unit_targets(), key(self.seed, Purpose::Folds, 0, 0));
        let mut order = shuffled(&(0..self.units() as u32).collect::<Vec<_>>(), salt);
        // The sort is stable, so units with equal targets stay shuffled.
        sort_by_key(&mut order, |&unit| key_of(targets[unit as usize]));
        match self.has_classes {
            true => order
                .chunk_by(|&a, &b| targets[a as usize] == targets[b as usize])
                .map(<[u32]>::to_vec)
                .collect(),
            false => order.chunks(STRATUM_UNITS).map(|units| shuffled(units, salt)).collect(),
        }
    }

    /// `None` if either side would be empty.
    fn split(&self, is_held: &dyn Fn(usize) -> bool, may_train: &dyn Fn(usize) -> bool) -> Option<RowSplit> {
        let mut split = RowSplit { train: Vec::new(), held: Vec::new() };
        for (row, &unit) in self.unit_of_row.iter().enumerate() {
            if is_held(unit as usize) {
                split.held.push(row as u32);
            } else if may_train(row) {
                split.train.push(row as u32);
            }
        }
        (!split.train.is_empty() && !split.held.is_empty()).then_some(split)
    }

    /// The first `used` of `count` stratified folds. Those that would be empty are left out. If it `spares_classes`,
    /// the only unit of a class is never held out.
    pub fn random_folds(&self, count: usize, used: usize, spares_classes: bool) -> Vec<RowSplit> {
        let (mut fold_of, mut totals) = (vec![count; self.units()], vec![0; count]);
        for stratum in self.strata() {
            let mut shares = vec![0; count];
            for &unit in &stratum {
                let fold = (0..count).min_by_key(|&fold| (shares[fold], totals[fold])).unwrap_or(0);
                shares[fold] += self.sizes[unit as usize];
                totals[fold] += self.sizes[unit as usize];
                if !(spares_classes && self.has_classes && stratum.len() == 1) {
                    fold_of[unit as usize] = fold;
                }
            }
        }
        (0..used).filter_map(|fold| self.split(&|unit| fold_of[unit] == fold, &|_| true)).collect()
    }

    /// Up to `count` stretches of time with about equal rows, which hold the newest `share` of them. Each is
    /// predicted from the rows before it. A unit is held out with its first row, and equal times are never parted.
    pub fn forward_folds(&self, count: usize, share: f64) -> Vec<RowSplit> {
        let Some(times) = &self.data.structure.times else { return Vec::new() };
        let mut starts = vec![f64::INFINITY; self.units()];
        for (&unit, time) in self.unit_of_row.iter().zip(times) {
            starts[unit as usize] = time.min(starts[unit as usize]);
        }
        let by_row =
            sorted_values(&self.unit_of_row.iter().map(|&unit| starts[unit as usize]).collect::<Vec<_>>());
        let mut distinct = by_row.clone();
        distinct.dedup();
        let count = count.min(distinct.len() - 1);
        let (mut folds, mut end) = (Vec::new(), distinct.len());
        for fold in (0..count).rev() {
            let later_rows =
                (by_row.len() as f64 * share * (count - fold) as f64 / count as f64).round() as usize;
            let wanted = by_row[by_row.len() - later_rows.max(1)];
            // Each stretch gets a time of its own, and so do the rows before the first.
            let first = distinct.partition_point(|&time| time < wanted).clamp(fold + 1, end - 1);
            let stretch = distinct[first]..=distinct[end - 1];
            folds.extend(
                self.split(&|unit| stretch.contains(&starts[unit]), &|row| times[row] < distinct[first]),
            );
            end = first;
        }
        folds.reverse();
        folds
    }

    /// Holds out about `fraction` of the units: the newest if there are times, else the `last` or a stratified sample.
    pub fn holdout(&self, fraction: f64, last: bool) -> Option<RowSplit> {
        if self.data.structure.times.is_some() {
            return self.forward_folds(1, fraction).pop();
        }
        let count = self.units();
        let wanted =
            |seen: usize| ((seen as f64 * fraction).round() as usize).max(usize::from(seen == count));
        let mut is_held = vec![false; count];
        if last {
            is_held[(count - wanted(count)).max(1)..].fill(true);
        } else {
            let (mut seen, mut held) = (0, 0);
            for stratum in self.strata() {
                seen += stratum.len();
                // Every class keeps a unit to learn from.
                let taken = (wanted(seen) - held).min(stratum.len() - 1);
                stratum[..taken].iter().for_each(|&unit| is_held[unit as usize] = true);
                held += taken;
            }
        }
        self.split(&|unit| is_held[unit], &|_| true)
    }

    /// The folds of `crossValidate`. With times, they are a backtest on the newer half of the rows.
    pub fn folds(&self, count: usize) -> Vec<RowSplit> {
        match self.data.structure.times {
            Some(_) => self.forward_folds(count, 0.5),
            None => self.random_folds(count.min(self.units()), count.min(self.units()), false),
        }
    }

    /// For each row, the item that a forest draws to put it in a bag: its unit, or else its stretch of time.
    pub fn bag_items(self) -> Vec<u32> {
        let Some(times) = self.data.structure.times.as_ref().filter(|_| self.units() == self.data.rows())
        else {
            return self.unit_of_row;
        };
        let order = sorted_values(times);
        let block = |time: &f64| order.partition_point(|other| other < time) as f64 / order.len() as f64;
        times.iter().map(|time| (block(time) * TIME_BLOCKS as f64) as u32).collect()
    }
}
