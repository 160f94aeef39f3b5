//! When training stops, if the caller gave no count of sweeps.

/// Every this many sweeps, alpha is learned and convergence is checked, whatever `likelihood_interval` is.
pub const CHECK_INTERVAL: u32 = 10;

/// Training stops when the mean log-likelihood per token over `window` checks is less than `gain` above the
/// mean over as many checks before them.
pub struct Stopping {
    window: usize,
    gain: f64,
    least_checks: usize,
    pub most_sweeps: u32,
}

impl Stopping {
    /// Until the likelihood is level.
    pub const LEVEL: Self = Self { window: 5, gain: 0.01, least_checks: 10, most_sweeps: 1000 };
    /// Until it has stopped climbing fast. From a spectral start, the slow gain after that comes from
    /// gathering common words into topics of their own, which takes those topics from the themes.
    pub const BRIEF: Self = Self { window: 1, gain: 0.03, least_checks: 3, most_sweeps: 1000 };
    /// A mixture says itself when it has settled.
    pub const MIXTURE: Self = Self { most_sweeps: 20, ..Self::LEVEL };

    pub fn has_converged(&self, per_token: &[f64]) -> bool {
        let mean = |window: usize| {
            per_token.iter().rev().skip(window * self.window).take(self.window).sum::<f64>()
                / self.window as f64
        };
        per_token.len() >= self.least_checks && mean(0) - mean(1) < self.gain
    }
}
