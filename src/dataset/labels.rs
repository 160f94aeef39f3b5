//! What is known of each row besides its features.

#[derive(Clone, Default, Debug, PartialEq)]
pub struct Labels {
    /// A number, a class from 0, or a relevance grade.
    pub target: Vec<f64>,
    /// All above 0.
    pub weights: Option<Vec<f64>>,
    /// Each row's query. The rows of a query need not be adjacent.
    pub groups: Option<Vec<u32>>,
}

pub(super) fn pick<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| values[row as usize]).collect()
}

impl Labels {
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub fn total_weight(&self) -> f64 {
        self.weights.as_ref().map_or(self.target.len() as f64, |weights| weights.iter().sum())
    }

    /// The weighted mean of `value(row)`.
    pub fn mean_of(&self, value: impl Fn(usize) -> f64) -> f64 {
        (0..self.target.len()).map(|row| self.weight(row) * value(row)).sum::<f64>() / self.total_weight()
    }

    /// Exact when the target is constant.
    pub fn mean_target(&self) -> f64 {
        self.target[0] + self.mean_of(|row| self.target[row] - self.target[0])
    }

    /// The share of the weight that each class has.
    pub fn class_shares(&self, classes: usize) -> Vec<f64> {
        let (mut weights, total) = (vec![0.0; classes], self.total_weight());
        self.target.iter().enumerate().for_each(|(row, &class)| weights[class as usize] += self.weight(row));
        weights.into_iter().map(|weight| weight / total).collect()
    }

    pub fn subset(&self, rows: &[u32]) -> Self {
        Self {
            target: pick(&self.target, rows),
            weights: self.weights.as_ref().map(|weights| pick(weights, rows)),
            groups: self.groups.as_ref().map(|groups| pick(groups, rows)),
        }
    }

    /// The rows of each query, in the order of the queries' numbers. Empty without groups.
    pub fn queries(&self) -> Vec<Vec<u32>> {
        let groups = self.groups.as_deref().unwrap_or_default();
        let mut queries = vec![Vec::new(); groups.iter().max().map_or(0, |&last| last as usize + 1)];
        (0..).zip(groups).for_each(|(row, &group)| queries[group as usize].push(row));
        queries.retain(|rows| !rows.is_empty());
        queries
    }
}
