//! Cyclic boosting on one fold: each round takes a small step in every shape in turn, each from fresh
//! gradients.

use super::step::{StepRules, Totals};
use crate::dataset::{Dataset, is_sparse};
use crate::exec::Parallelism;
use crate::trees::loss::{Gradient, RowChunk};
use crate::trees::margins::MarginTracker;
use crate::trees::problem::Problem;
use crate::trees::validate::folds::Fold;
use crate::trees::validate::stopping::{IterativeLearner, Scores};

/// One feature's bins on some rows.
pub struct FeatureBins {
    /// For a sparse feature, the rows that are not in its default bin. Its steps leave that bin alone, so
    /// they need visit only these rows. `None` means all rows.
    rows: Option<Vec<u32>>,
    bins: Vec<u16>,
}

impl FeatureBins {
    /// With a `default`, only the rows at another bin are held.
    pub fn of(data: &Dataset, index: usize, default: Option<u16>) -> Self {
        let (feature, column) = (&data.features[index], data.column_of(index));
        let Some(default) = default else {
            let mut bins = vec![0; data.rows()];
            column.decode(column.all_rows(), &mut bins);
            bins.iter_mut().for_each(|bin| *bin = feature.bin_of(*bin));
            return Self { rows: None, bins };
        };
        let (mut rows, mut bins) = (Vec::new(), Vec::new());
        let mut note = |row: u32, bin: u16| {
            if bin != default {
                rows.push(row);
                bins.push(bin);
            }
        };
        if default == feature.default_bin {
            column.each_other_than(column.default_code(), |row, code| note(row, feature.bin_of(code)));
        } else {
            (0..).zip(Self::of(data, index, None).bins).for_each(|(row, bin)| note(row, bin));
        }
        Self { rows: Some(rows), bins }
    }

    /// The bin that is skipped for `feature`, if it is sparse in the training table.
    pub fn skipped_bin(problem: &Problem, feature: usize) -> Option<u16> {
        let feature = &problem.data.features[feature];
        is_sparse(4 * feature.off_default as usize, problem.data.rows()).then_some(feature.default_bin)
    }

    /// Calls `visit(row, bin)` for each row that it holds.
    #[inline]
    pub fn each(&self, mut visit: impl FnMut(usize, usize)) {
        match &self.rows {
            Some(rows) => {
                rows.iter().zip(&self.bins).for_each(|(&row, &bin)| visit(row as usize, bin as usize))
            }
            None => self.bins.iter().enumerate().for_each(|(row, &bin)| visit(row, bin as usize)),
        }
    }
}

/// For each output: the intercept, and an effect for each term and bin.
#[derive(Clone)]
pub struct Shapes {
    pub intercepts: Vec<f64>,
    pub effects: Vec<Vec<Vec<f64>>>,
}

pub struct CyclicBooster<'a> {
    problem: &'a Problem,
    /// The features that have a shape.
    terms: &'a [usize],
    rules: StepRules,
    rate: f64,
    parallelism: Parallelism,
    /// The training rows, then any validation rows; each with the bins of every term.
    sets: Vec<(MarginTracker, Vec<FeatureBins>)>,
    shapes: Shapes,
    pub kept: Shapes,
    /// For each output, the margins of the validation rows under the kept shapes.
    pub kept_held_out: Vec<Vec<f64>>,
}

impl<'a> CyclicBooster<'a> {
    pub fn new(
        problem: &'a Problem,
        terms: &'a [usize],
        fold: &Fold,
        rules: StepRules,
        rate: f64,
        parallelism: Parallelism,
    ) -> Self {
        let intercepts = problem.objective.base(&fold.train.labels);
        let set = |data| {
            let tracker = MarginTracker::new(problem, data, &intercepts, parallelism);
            let bins = terms
                .iter()
                .map(|&term| FeatureBins::of(&tracker.data, term, FeatureBins::skipped_bin(problem, term)))
                .collect();
            (tracker, bins)
        };
        let sets = std::iter::once(&fold.train).chain(&fold.validation).map(set).collect();
        let flat =
            terms.iter().map(|&term| vec![0.0; problem.data.cuts[term].missing_bin as usize + 1]).collect();
        let shapes = Shapes { effects: vec![flat; intercepts.len()], intercepts };
        Self {
            problem,
            terms,
            rules,
            rate,
            parallelism,
            sets,
            kept: shapes.clone(),
            kept_held_out: Vec::new(),
            shapes,
        }
    }

    /// The gradients of `rows` alone, in their order.
    fn gradients_of(&self, rows: &[u32]) -> Vec<Vec<Gradient>> {
        let train = &self.sets[0].0;
        let labels = train.data.labels.subset(rows);
        let margins: Vec<Vec<f64>> =
            train.margins.iter().map(|all| rows.iter().map(|&row| all[row as usize]).collect()).collect();
        let chunk = RowChunk {
            margins: margins.iter().map(Vec::as_slice).collect(),
            target: &labels.target,
            weights: labels.weights.as_deref(),
        };
        let mut gradients = vec![vec![[0.0; 2]; rows.len()]; margins.len()];
        self.problem
            .objective
            .chunk_gradients(&chunk, &mut gradients.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>());
        gradients
    }

    fn totals(&self, gradients: &[Gradient], bins: impl Iterator<Item = u16>, count: usize) -> Vec<Totals> {
        let mut totals = vec![Totals::default(); count];
        for (&[gradient, hessian], bin) in gradients.iter().zip(bins) {
            let total = &mut totals[bin as usize];
            *total = total.plus(Totals { gradient: gradient.into(), hessian: hessian.into(), rows: 1.0 });
        }
        let units = self.problem.objective.units;
        totals
            .into_iter()
            .map(|Totals { gradient, hessian, rows }| Totals {
                gradient: gradient * units.gradient,
                hessian: hessian * units.hessian,
                rows,
            })
            .collect()
    }

    fn step(&mut self, term: usize) {
        let cuts = &self.problem.data.cuts[self.terms[term]];
        let of_some = self.sets[0].1[term].rows.as_ref().map(|rows| self.gradients_of(rows));
        if of_some.is_none() {
            self.sets[0].0.update_gradients(&self.problem.objective, self.parallelism);
        }
        for output in 0..self.shapes.intercepts.len() {
            let (train, binned) = &self.sets[0];
            let gradients = &of_some.as_ref().unwrap_or(&train.gradients)[output];
            let totals =
                self.totals(gradients, binned[term].bins.iter().copied(), cuts.missing_bin as usize + 1);
            let rules = if of_some.is_some() {
                StepRules { l2: self.rules.single_bin_l2, ..self.rules }
            } else {
                self.rules
            };
            let mut changes: Vec<f64> =
                rules.fit(cuts, &totals).into_iter().map(|change| change * self.rate).collect();
            FeatureBins::skipped_bin(self.problem, self.terms[term])
                .into_iter()
                .for_each(|bin| changes[bin as usize] = 0.0);
            self.shapes.effects[output][term]
                .iter_mut()
                .zip(&changes)
                .for_each(|(effect, change)| *effect += change);
            for (tracker, binned) in &mut self.sets {
                let margins = &mut tracker.margins[output];
                binned[term].each(|row, bin| margins[row] += changes[bin]);
            }
        }
    }

    /// Sparse steps cannot move the rows at their default, so the intercept takes a step of its own.
    fn step_intercepts(&mut self) {
        self.sets[0].0.update_gradients(&self.problem.objective, self.parallelism);
        for output in 0..self.shapes.intercepts.len() {
            let total = self.totals(&self.sets[0].0.gradients[output], std::iter::repeat(0), 1)[0];
            let change = self.rules.output(total, self.rules.l2) / 2.0;
            self.shapes.intercepts[output] += change;
            self.sets
                .iter_mut()
                .flat_map(|(tracker, _)| &mut tracker.margins[output])
                .for_each(|margin| *margin += change);
        }
    }
}

impl IterativeLearner for CyclicBooster<'_> {
    fn round(&mut self) -> Scores {
        (0..self.terms.len()).for_each(|term| self.step(term));
        if self.sets[0].1.iter().any(|binned| binned.rows.is_some()) {
            self.step_intercepts();
        }
        let Self { problem, parallelism, .. } = *self;
        let mut scores = self
            .sets
            .iter_mut()
            .map(|(set, _)| (set.score(problem, &problem.objective, parallelism), set.weight));
        Scores { train: scores.next().map_or(0.0, |(score, _)| score), validation: scores.next() }
    }

    fn keep(&mut self) {
        self.kept.clone_from(&self.shapes);
        self.sets[1..].iter().for_each(|(held, _)| self.kept_held_out.clone_from(&held.margins));
    }
}
