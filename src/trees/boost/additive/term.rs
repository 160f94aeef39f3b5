//! One feature's part of the additive model. Its bins are merged into groups, and it has an effect for each.

use crate::dataset::{Cuts, Dataset, Kind};

/// A number's values fall into at most this many groups. The missing ones have one more.
pub const NUMBER_GROUPS: usize = 32;
/// The curves that a number may follow besides its line.
const CURVES: usize = 5;
/// This share of the weight at each end is moved inwards, so that an outlier cannot tilt the line.
const TRIMMED: f64 = 0.005;
/// Penalties are in units of a row's hessian under the squared error.
pub const FIRST_PENALTY: f64 = 5.0;
const LEAST_PENALTY: f64 = 0.01;
const MOST_PENALTY: f64 = 1e9;

pub struct Term {
    pub feature: usize,
    pub group_of_bin: Vec<u16>,
    pub group_of_row: Vec<u16>,
    /// The weight of each group's rows. The last group is that of the missing values.
    pub covers: Vec<f64>,
    /// For a number, functions of the group: its value, whether it is missing, and the curves. A category has
    /// none, since each of its levels has a coefficient.
    basis: Vec<Vec<f64>>,
}

/// The first this many functions of a basis are penalised as slopes.
const SLOPES: usize = 2;

pub struct Coefficients {
    values: Vec<f64>,
    /// On the curves, or on the levels.
    pub penalty: f64,
}

/// What some coefficients say about their penalty.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub degrees_of_freedom: f64,
    squares: f64,
}

pub struct Step {
    /// For each group, with the change of the intercept included.
    pub changes: Vec<f64>,
    pub intercept: f64,
    pub slope: Evidence,
    pub rest: Evidence,
}

impl Evidence {
    fn of(coefficient: f64, hessian: f64, penalty: f64) -> Self {
        Self { degrees_of_freedom: hessian / (hessian + penalty), squares: coefficient * coefficient }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            degrees_of_freedom: self.degrees_of_freedom + other.degrees_of_freedom,
            squares: self.squares + other.squares,
        }
    }

    pub fn penalty(self, dispersion: f64) -> f64 {
        let penalty = dispersion * self.degrees_of_freedom / self.squares;
        if penalty.is_nan() { MOST_PENALTY } else { penalty.clamp(LEAST_PENALTY, MOST_PENALTY) }
    }
}

/// Each bin's value and its rank, both from 0 to 1. `weights` leaves out the missing values' bin.
fn positions(cuts: &Cuts, weights: &[f64]) -> Vec<[f64; 2]> {
    let edge = |index: usize| cuts.thresholds.get(index.min(cuts.thresholds.len().max(1) - 1));
    let half = |index: usize| edge(index).map_or(0.0, |edge| edge.clamp(f64::MIN, f64::MAX) / 4.0);
    let mut middles: Vec<f64> = (0..weights.len()).map(|bin| half(bin.max(1) - 1) + half(bin)).collect();
    // An end bin has only one edge, so it is taken to be as wide as its neighbour.
    if let [first, second, .., last] = middles[..] {
        let end = middles.len() - 1;
        (middles[0], middles[end]) = (first - (second - first), last + (last - middles[end - 1]));
    }
    let (total, mut below) = (weights.iter().sum::<f64>().max(f64::MIN_POSITIVE), 0.0);
    let rank = |weight: &f64| {
        below += weight;
        (below - weight / 2.0) / total
    };
    let ranks: Vec<f64> = weights.iter().map(rank).collect();
    let low = middles[ranks.partition_point(|&rank| rank < TRIMMED).max(1) - 1];
    let high = middles[ranks.partition_point(|&rank| rank < 1.0 - TRIMMED).min(ranks.len() - 1)];
    let position = |(middle, rank): (f64, f64)| {
        let value = (middle - low) / (high - low);
        [if value.is_nan() { rank } else { value.clamp(0.0, 1.0) }, rank]
    };
    middles.into_iter().zip(ranks).map(position).collect()
}

/// `means` has each group's mean value and rank. The curves are close to cosines of the rank, and each is
/// smaller than the last, so that under one penalty the wavier ones are shrunk more.
fn basis(means: &[[f64; 2]], covers: &[f64]) -> Vec<Vec<f64>> {
    let present: f64 = covers[..NUMBER_GROUPS].iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let mean =
        |values: &[f64]| values.iter().zip(covers).map(|(value, cover)| value * cover).sum::<f64>() / present;
    let centred = |values: &[f64]| -> Vec<f64> {
        let mean = mean(values);
        values.iter().map(|value| value - mean).chain([0.0]).collect()
    };
    let scaled = |values: Vec<f64>, factor: f64| values.into_iter().map(|value| value * factor).collect();
    let line = centred(&means.iter().map(|[value, _]| *value).collect::<Vec<_>>());
    let spread = mean(&line.iter().map(|value| value * value).collect::<Vec<_>>()).sqrt().max(0.05);
    let missing_share = covers[NUMBER_GROUPS] / (present + covers[NUMBER_GROUPS]);
    let is_missing =
        (0..=NUMBER_GROUPS).map(|group| f64::from(group == NUMBER_GROUPS) - missing_share).collect();
    let mut basis: Vec<Vec<f64>> = vec![scaled(line, 1.0 / spread), scaled(is_missing, 2.0)];
    let cosine = |&[_, rank]: &[f64; 2]| (1.0 - 2.0 * rank) * (1.0 + 2.0 * rank * (1.0 - rank));
    let first: Vec<f64> = means.iter().map(cosine).collect();
    let (mut before, mut curve) = (vec![1.0; NUMBER_GROUPS], first.clone());
    let filled = covers[..NUMBER_GROUPS].iter().filter(|&&cover| cover > 0.0).count();
    for order in 1..=CURVES.min(if filled > 2 { filled - 1 } else { 0 }) {
        basis.push(scaled(centred(&curve), 1.0 / order as f64));
        // Chebyshev's recurrence gives the cosine of the next multiple.
        let next =
            (0..NUMBER_GROUPS).map(|group| 2.0 * first[group] * curve[group] - before[group]).collect();
        before = std::mem::replace(&mut curve, next);
    }
    basis
}

impl Term {
    pub fn new(data: &Dataset, feature: usize) -> Self {
        let (cuts, mut group_of_row) = (&data.cuts[feature], data.bins_of(feature));
        let mut weights = vec![0.0; usize::from(cuts.missing_bin) + 1];
        group_of_row
            .iter()
            .enumerate()
            .for_each(|(row, &bin)| weights[usize::from(bin)] += data.labels.weight(row));
        if cuts.kind == Kind::Category {
            let group_of_bin = (0..=cuts.missing_bin).collect();
            return Self { feature, group_of_bin, group_of_row, covers: weights, basis: Vec::new() };
        }
        let positions = positions(cuts, &weights[..cuts.missing_bin.into()]);
        // Groups are even in the mean of value and rank, which resolves both the bulk and the tails.
        let group = |(bin, [value, rank]): (usize, &[f64; 2])| match positions.len() {
            ..=NUMBER_GROUPS => bin as u16,
            _ => (((value + rank) / 2.0 * NUMBER_GROUPS as f64) as u16).min(NUMBER_GROUPS as u16 - 1),
        };
        let group_of_bin: Vec<u16> =
            positions.iter().enumerate().map(group).chain([NUMBER_GROUPS as u16]).collect();
        let (mut covers, mut means) = (vec![0.0; NUMBER_GROUPS + 1], [[0.0; 2]; NUMBER_GROUPS]);
        group_of_bin.iter().zip(&weights).for_each(|(&group, weight)| covers[usize::from(group)] += weight);
        for ((&group, weight), position) in group_of_bin.iter().zip(&weights).zip(&positions) {
            let (mean, share) =
                (&mut means[usize::from(group)], weight / covers[usize::from(group)].max(f64::MIN_POSITIVE));
            *mean = [mean[0] + share * position[0], mean[1] + share * position[1]];
        }
        group_of_row.iter_mut().for_each(|bin| *bin = group_of_bin[usize::from(*bin)]);
        Self { feature, group_of_bin, group_of_row, basis: basis(&means, &covers), covers }
    }

    pub fn zeros(&self) -> Coefficients {
        let count = if self.basis.is_empty() { self.covers.len() } else { self.basis.len() };
        Coefficients { values: vec![0.0; count], penalty: FIRST_PENALTY }
    }

    /// The effect of each group.
    pub fn effects(&self, Coefficients { values, .. }: &Coefficients) -> Vec<f64> {
        if self.basis.is_empty() {
            return values.clone();
        }
        let effect = |group: usize| {
            self.basis.iter().zip(values).map(|(function, value)| function[group] * value).sum()
        };
        (0..self.covers.len()).map(effect).collect()
    }

    /// Moves the coefficients and the intercept by coordinate descent, given each group's gradient and hessian.
    /// The move is scaled by `damping`, and further if a group would change by more than `largest`.
    pub fn step(
        &self,
        coefficients: &mut Coefficients,
        sums: &mut [[f64; 2]],
        slope_penalty: f64,
        damping: f64,
        largest: f64,
    ) -> Step {
        let (before, earlier_effects) = (coefficients.values.clone(), self.effects(coefficients));
        let Coefficients { values, penalty } = coefficients;
        let total_hessian = sums.iter().map(|sum| sum[1]).sum::<f64>().max(f64::MIN_POSITIVE);
        let (mut intercept, mut evidence) = (0.0, [Evidence::default(); 2]);
        // The line and the curves are alike, so they take some passes to share an effect out.
        for _ in 0..if self.basis.is_empty() { 2 } else { 6 } {
            evidence = [Evidence::default(); 2];
            let shift = -sums.iter().map(|sum| sum[0]).sum::<f64>() / total_hessian;
            sums.iter_mut().for_each(|sum| sum[0] += sum[1] * shift);
            intercept += shift;
            for (index, value) in values.iter_mut().enumerate() {
                let (function, sums) = match self.basis.get(index) {
                    Some(function) => (&function[..], &mut *sums),
                    None => (&[1.0][..], &mut sums[index..=index]),
                };
                let is_slope = !self.basis.is_empty() && index < SLOPES;
                let penalty = if is_slope { slope_penalty } else { *penalty };
                let add = |(gradient, hessian): (f64, f64), (x, sum): (&f64, &[f64; 2])| {
                    (gradient + x * sum[0], hessian + x * x * sum[1])
                };
                let (gradient, hessian) = function.iter().zip(&*sums).fold((0.0, 0.0), add);
                let change = -(gradient + penalty * *value) / (hessian + penalty);
                function.iter().zip(sums).for_each(|(x, sum)| sum[0] += sum[1] * x * change);
                *value += change;
                let own = &mut evidence[usize::from(!is_slope)];
                *own = own.plus(Evidence::of(*value, hessian, penalty));
            }
        }
        let moves = self.effects(coefficients).into_iter().zip(earlier_effects);
        let mut changes: Vec<f64> = moves.map(|(after, before)| after - before + intercept).collect();
        let filled = changes.iter().zip(&self.covers).filter(|(_, cover)| **cover > 0.0);
        let share = damping.min(largest / filled.fold(0.0, |most: f64, (change, _)| most.max(change.abs())));
        changes.iter_mut().for_each(|change| *change *= share);
        coefficients
            .values
            .iter_mut()
            .zip(before)
            .for_each(|(value, before)| *value = before + share * (*value - before));
        Step { changes, intercept: intercept * share, slope: evidence[0], rest: evidence[1] }
    }
}
