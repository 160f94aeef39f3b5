//! What a learner predicted for the rows that it had not learned from.

/// A margin for each row of the validation table, if there is one, and else of the training table. It is NaN or
/// absent for a row that was never held out. A model with several outputs keeps none.
#[derive(Clone, Default)]
pub struct HeldOut(pub Vec<f64>);

impl HeldOut {
    /// Adds `share` of one model's `margins`, which are those of `rows`, or with no rows listed, of every row.
    pub fn add(&mut self, rows: &[u32], margins: &[Vec<f64>], share: f64) {
        let [margins] = margins else { return };
        let length = rows.last().map_or(margins.len(), |&last| last as usize + 1);
        self.0.resize(length.max(self.0.len()), f64::NAN);
        for (at, margin) in margins.iter().enumerate() {
            let sum = &mut self.0[rows.get(at).map_or(at, |&row| row as usize)];
            *sum = share * margin + if sum.is_nan() { 0.0 } else { *sum };
        }
    }

    pub fn rows(&self) -> Vec<u32> {
        (0..self.0.len() as u32).filter(|&row| !self.0[row as usize].is_nan()).collect()
    }
}
