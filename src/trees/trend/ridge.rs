//! Least squares on rows that each involve only a few of the coefficients.

/// The coefficients that a row involves, each with its factor.
pub type Entries = Vec<(usize, f64)>;

pub struct NormalEquations {
    size: usize,
    /// Each equation's factors, and then its right side.
    system: Vec<f64>,
}

impl NormalEquations {
    /// There is a penalty for each coefficient, and each must be above 0.
    pub fn new(size: usize, penalty: &dyn Fn(usize) -> f64) -> Self {
        let mut system = vec![0.0; size * (size + 1)];
        (0..size).for_each(|at| system[at * (size + 2)] = penalty(at));
        Self { size, system }
    }

    pub fn add(&mut self, entries: &Entries, target: f64) {
        for &(equation, factor) in entries {
            let sums = &mut self.system[equation * (self.size + 1)..];
            entries.iter().for_each(|&(other, other_factor)| sums[other] += factor * other_factor);
            sums[self.size] += factor * target;
        }
    }

    /// The matrix is positive definite, so Gauss-Jordan elimination needs no pivoting.
    pub fn solve(self) -> Vec<f64> {
        let Self { size, mut system } = self;
        let width = size + 1;
        for pivot in 0..size {
            for row in (0..size).filter(|&row| row != pivot) {
                let factor = system[row * width + pivot] / system[pivot * width + pivot];
                (pivot..width).for_each(|at| system[row * width + at] -= factor * system[pivot * width + at]);
            }
        }
        (0..size).map(|row| system[row * width + size] / system[row * width + row]).collect()
    }
}
