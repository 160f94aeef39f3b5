//! The distribution of a new value, as some weighted values suggest it.

use crate::support::math::ln;
use crate::trees::metrics::ranked;

/// How quickly a tail thins out is judged from this many of the most extreme values.
const TAIL_VALUES: usize = 10;

pub struct Distribution {
    /// Ascending.
    values: Vec<f64>,
    /// The chance that a new value is below each. With equal weights, it is i / (n + 1) for the ith of n.
    chances: Vec<f64>,
    /// How many values of equal weight would say as much (Kish's effective sample size).
    pub count: f64,
}

impl Distribution {
    /// There must be a value.
    pub fn new(values: &[f64], weight: &dyn Fn(usize) -> f64) -> Self {
        let (total, squares) =
            (0..values.len()).map(weight).fold((0.0, 0.0), |sums, own| (sums.0 + own, sums.1 + own * own));
        let mut this = Self { values: Vec::new(), chances: Vec::new(), count: total * total / squares };
        let mut below = 0.0;
        for at in ranked(values).into_iter().rev() {
            this.values.push(values[at]);
            this.chances.push((0.5 + this.count * (below + weight(at) / 2.0) / total) / (this.count + 1.0));
            below += weight(at);
        }
        this
    }

    /// Beyond the most extreme values, the tails are taken to be exponential.
    pub fn quantile(&self, chance: f64) -> f64 {
        let last = self.values.len() - 1;
        let reach = TAIL_VALUES.min(last.div_ceil(2));
        let (from, to, scale): (usize, usize, fn(f64) -> f64) =
            match self.chances.partition_point(|&other| other < chance) {
                0 => (0, reach, ln),
                above if above > last => (last, last - reach, |chance| ln(1.0 - chance)),
                above => (above - 1, above, |chance| chance),
            };
        let (start, end) = (scale(self.chances[from]), scale(self.chances[to]));
        let share = if start == end { 0.0 } else { (scale(chance) - start) / (end - start) };
        self.values[from] + share * (self.values[to] - self.values[from])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_of_an_exponential_sample_hold_inside_it_and_beyond() {
        let exact = |chance: f64| -ln(1.0 - chance);
        let values: Vec<f64> = (1..100).rev().map(|rank| exact(f64::from(rank) / 100.0)).collect();
        let distribution = Distribution::new(&values, &|_| 3.0);
        for chance in [0.01, 0.5, 0.95, 0.999, 0.99999] {
            assert!((distribution.quantile(chance) - exact(chance)).abs() < 1e-9, "{chance}");
        }
    }

    #[test]
    fn a_weight_counts_as_that_many_values() {
        let values: Vec<f64> = (0..1000).map(f64::from).collect();
        let median = Distribution::new(&values, &|at| if at < 500 { 1.0 } else { 3.0 }).quantile(0.5);
        assert!((median - 666.0).abs() < 1.0, "{median}");
    }
}
