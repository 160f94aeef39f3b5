//! How the rows of a table depend on each other, which decides how they may be split.

mod exact;

use super::labels::pick;
pub use exact::ExactValues;

#[derive(Clone, Default, Debug, PartialEq)]
pub struct Structure {
    /// Rows with the same number here stay on one side of every split. The numbers are below the row count of
    /// the whole table.
    pub units: Option<Vec<u32>>,
    /// When each row happened. All are finite.
    pub times: Option<Vec<f64>>,
    pub key: Option<Key>,
}

/// A feature that names the entity of each row, where an entity's rows all have the same target.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub feature: usize,
    /// Each row's number or category code, or NaN.
    pub values: Vec<f64>,
}

impl Structure {
    /// Empty if the rows have none.
    pub fn times(&self) -> &[f64] {
        self.times.as_deref().unwrap_or_default()
    }

    pub fn subset(&self, rows: &[u32]) -> Self {
        Self {
            units: self.units.as_ref().map(|units| pick(units, rows)),
            times: self.times.as_ref().map(|times| pick(times, rows)),
            key: self.key.as_ref().map(|key| Key { feature: key.feature, values: pick(&key.values, rows) }),
        }
    }
}
