//! Link functions, which turn margins into predictions.

use crate::support::math::{exp, ln_1p, sigmoid, softmax};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    Identity,
    Logistic,
    Softmax,
    Exp,
    /// A curve of the margins times a factor. Only imported models have it.
    Scaled(Curve, f64),
}

/// The numbers are those that a file stores, so they must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    Identity = 0,
    Logistic = 1,
    Softmax = 2,
    Exp = 3,
    SignedSquare = 4,
    Softplus = 5,
    Step = 6,
    /// A row's margins in ascending order, as XGBoost gives several quantiles.
    Sorted = 7,
    /// The first margin, and then a positive gap from each prediction to the next, as for XGBoost's expectiles.
    SoftplusGaps = 8,
}

/// The least gap between two of XGBoost's expectiles.
const LEAST_GAP: f64 = 1e-6;

/// An insertion sort, since quantiles are few and seldom cross.
fn sort(values: &mut [f64]) {
    for end in 1..values.len() {
        let mut at = end;
        while at > 0 && values[at] < values[at - 1] {
            values.swap(at, at - 1);
            at -= 1;
        }
    }
}

fn add_up_gaps(values: &mut [f64]) {
    for at in 1..values.len() {
        let margin = values[at];
        values[at] = values[at - 1] + LEAST_GAP + margin.max(0.0) + ln_1p(exp(-margin.abs()));
    }
}

impl Link {
    pub(super) fn from_parts(curve: u8, factor: f64) -> Option<Self> {
        use Curve::*;
        let curves = [Identity, Logistic, Softmax, Exp, SignedSquare, Softplus, Step, Sorted, SoftplusGaps];
        let curve = *curves.get(curve as usize)?;
        Some(match (curve, factor == 1.0) {
            (Identity, true) => Link::Identity,
            (Logistic, true) => Link::Logistic,
            (Softmax, true) => Link::Softmax,
            (Exp, true) => Link::Exp,
            _ => Link::Scaled(curve, factor),
        })
    }

    pub(super) fn parts(self) -> (Curve, f64) {
        match self {
            Link::Identity => (Curve::Identity, 1.0),
            Link::Logistic => (Curve::Logistic, 1.0),
            Link::Softmax => (Curve::Softmax, 1.0),
            Link::Exp => (Curve::Exp, 1.0),
            Link::Scaled(curve, factor) => (curve, factor),
        }
    }

    /// Turns the margins of one row into its predictions, in place.
    pub fn apply(self, margins: &mut [f64]) {
        let (curve, factor) = self.parts();
        for margin in margins.iter_mut() {
            let x = *margin * factor;
            *margin = match curve {
                Curve::Identity | Curve::Softmax | Curve::Sorted | Curve::SoftplusGaps => x,
                Curve::Logistic => sigmoid(x),
                Curve::Exp => exp(x),
                Curve::SignedSquare => x * x.abs(),
                Curve::Softplus => ln_1p(exp(x)),
                Curve::Step => f64::from(x > 0.0),
            };
        }
        match curve {
            Curve::Softmax => softmax(margins),
            Curve::Sorted => sort(margins),
            Curve::SoftplusGaps => add_up_gaps(margins),
            _ => {}
        }
    }
}
