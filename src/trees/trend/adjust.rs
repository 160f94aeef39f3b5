//! Takes the seasons and the effects of other features out of a series, so that they are not taken for its trend.
//! They come from a ridge regression that also has a broken line in time. The effects either add to the level or
//! grow with it, as the fit suggests.

use super::ridge::{Entries, NormalEquations};
use crate::dataset::{Dataset, Kind};

const YEAR: f64 = 365.25 * 86_400_000.0;
/// In fewer years than this, the seasons cannot be told from the trend.
const LEAST_YEARS: f64 = 1.2;
/// The places of a date's weekday and hour after its time.
const CYCLES: [usize; 2] = [2, 3];
const YEAR_KNOTS: usize = 12;
const NUMBER_KNOTS: usize = 5;
const MOST_LEVELS: usize = 25;
const MOST_TERMS: usize = 16;
const MOST_COEFFICIENTS: usize = 80;
/// The penalty on each coefficient of a term, in rows.
const PENALTY: f64 = 0.1;
/// Effects on a positive amount usually grow with it, so that is assumed unless its squared error is this much larger.
const SCALED_TOLERANCE: f64 = 1.3;
/// About this many rows are enough to fit the coefficients.
const SAMPLE_ROWS: usize = 20_000;

/// A function of one feature that is linear between its knots.
struct Term {
    knots: usize,
    /// Where each row lies among the knots. Past the last comes the first again.
    places: Vec<f32>,
}

pub struct Adjustment<'a> {
    data: &'a Dataset,
    /// The time of year, if the times are dates.
    yearly: Option<Term>,
    terms: Vec<Term>,
}

/// A yearly swing that grows with the level. Trees add the same swing at any level, so the trend must add the rest.
#[derive(Default)]
pub struct Season {
    /// At each knot, as a share of the level. Empty if there is no such swing.
    shares: Vec<f64>,
    mean_level: f64,
}

fn place_in_year(time: f64) -> f64 {
    (time / YEAR - (time / YEAR).floor()) * YEAR_KNOTS as f64
}

/// The two knots around `place`, each with its share.
fn neighbours(place: f64, knots: usize) -> [(usize, f64); 2] {
    [(place as usize % knots, 1.0 - place.fract()), ((place as usize + 1) % knots, place.fract())]
}

impl Season {
    /// `level` with the swing's growth, in a step of `width` around `time`. A wide step has no one season.
    pub fn applied(&self, level: f64, time: f64, width: f64) -> f64 {
        if self.shares.is_empty() || width > YEAR / 6.0 {
            return level;
        }
        let share: f64 = neighbours(place_in_year(time), YEAR_KNOTS)
            .iter()
            .map(|&(at, part)| part * self.shares[at])
            .sum();
        level + share * (level.max(0.0) - self.mean_level)
    }
}

impl Term {
    /// Few values each get a knot. A number with more has knots at its quantiles.
    fn of(data: &Dataset, feature: usize) -> Self {
        let (cuts, bins) = (&data.cuts[feature], data.features[feature].bins as usize);
        let rows = data.bins_of(feature).into_iter();
        if bins <= MOST_LEVELS {
            return Self { knots: bins, places: rows.map(f32::from).collect() };
        }
        let last = NUMBER_KNOTS - 1;
        let knots: [f64; NUMBER_KNOTS] =
            std::array::from_fn(|knot| cuts.thresholds[knot * (cuts.thresholds.len() - 1) / last]);
        let place = |bin: u16| {
            let value = cuts.value_in(bin.into());
            let passed = |ends: &[f64]| ((value - ends[0]) / (ends[1] - ends[0])).clamp(0.0, 1.0);
            let place: f64 = knots.windows(2).map(passed).sum();
            (if place.is_nan() { last as f64 / 2.0 } else { place }) as f32
        };
        Self { knots: NUMBER_KNOTS, places: rows.map(place).collect() }
    }
}

/// The regression of one series.
struct Regression<'a> {
    data: &'a Dataset,
    rows: &'a [u32],
    line: Term,
    terms: Vec<&'a Term>,
}

struct Fit {
    coefficients: Vec<f64>,
    /// For each row, the value of the line and the sum of the terms.
    levels: Vec<f64>,
    effects: Vec<f64>,
    squared_error: f64,
}

impl Regression<'_> {
    /// Each row's terms are multiplied by its one of `scales`.
    fn fit(&self, scales: &[f64]) -> Fit {
        let design = |at: usize, entries: &mut Entries| {
            *entries = neighbours(self.line.places[at].into(), self.line.knots).into();
            let mut start = self.line.knots;
            for Term { knots, places } in &self.terms {
                let near = neighbours(places[self.rows[at] as usize].into(), *knots);
                entries.extend(near.map(|(knot, share)| (start + knot, share * scales[at])));
                start += knots;
            }
        };
        let size = self.line.knots + self.terms.iter().map(|term| term.knots).sum::<usize>();
        let mut equations =
            NormalEquations::new(size, &|at| if at < self.line.knots { 1e-9 } else { PENALTY });
        let (target, mut entries) = (|at: usize| self.data.labels.target[self.rows[at] as usize], Vec::new());
        // An odd stride keeps rows that alternate.
        for at in (0..self.rows.len()).step_by((self.rows.len() / SAMPLE_ROWS) | 1) {
            design(at, &mut entries);
            equations.add(&entries, target(at) - target(0));
        }
        let mut fit = Fit {
            coefficients: equations.solve(),
            levels: Vec::new(),
            effects: Vec::new(),
            squared_error: 0.0,
        };
        for at in 0..self.rows.len() {
            design(at, &mut entries);
            let sum = |entries: &[(usize, f64)]| {
                entries.iter().map(|&(at, share)| share * fit.coefficients[at]).sum::<f64>()
            };
            let (level, effect) = (target(0) + sum(&entries[..2]), sum(&entries[2..]));
            fit.squared_error += (target(at) - level - effect) * (target(at) - level - effect);
            fit.levels.push(level);
            fit.effects.push(effect);
        }
        fit
    }
}

impl<'a> Adjustment<'a> {
    pub fn new(data: &'a Dataset, time_feature: usize, keys: &[usize]) -> Self {
        let kind = |feature: usize| data.cuts.get(feature).map(|cuts| cuts.kind);
        let is_date = [1, 2, 3].iter().all(|part| kind(time_feature + part) == Some(Kind::Calendar));
        let cycles = CYCLES.into_iter().map(|part| time_feature + part).filter(|_| is_date);
        let others = (0..data.features.len()).filter(|feature| match kind(*feature) {
            _ if *feature == time_feature || keys.contains(feature) => false,
            Some(Kind::Category) => data.features[*feature].bins as usize <= MOST_LEVELS,
            other => other == Some(Kind::Number),
        });
        let varying = cycles.chain(others).filter(|&feature| data.features[feature].bins > 1);
        let places = || data.structure.times().iter().map(|&time| place_in_year(time) as f32).collect();
        let yearly = is_date.then(|| Term { knots: YEAR_KNOTS, places: places() });
        Self {
            data,
            yearly,
            terms: varying.take(MOST_TERMS).map(|feature| Term::of(data, feature)).collect(),
        }
    }

    /// The targets of `rows` less the terms' effects, which average 0, and the season that the trend must carry.
    pub fn adjusted(&self, rows: &[u32]) -> (Vec<f64>, Season) {
        let times = || rows.iter().map(|&row| self.data.structure.times()[row as usize]);
        let first = times().fold(f64::INFINITY, f64::min);
        let span = (times().fold(first, f64::max) - first).max(f64::MIN_POSITIVE);
        let yearly =
            self.yearly.as_ref().filter(|_| span >= LEAST_YEARS * YEAR && rows.len() >= 2 * YEAR_KNOTS);
        // The line bends at most once a year, or it would follow the seasons.
        let pieces = if yearly.is_some() { (span / YEAR) as usize } else { (rows.len() / 30).min(4) };
        let pieces = pieces.min(rows.len() / 8).clamp(1, 12);
        let line = Term {
            knots: pieces + 1,
            places: times().map(|time| ((time - first) / span * pieces as f64) as f32).collect(),
        };
        let mut size = line.knots + yearly.map_or(0, |term| term.knots);
        let fits = |term: &&Term| {
            let fits = size + term.knots <= MOST_COEFFICIENTS.min(rows.len() * 2 / 3);
            size += if fits { term.knots } else { 0 };
            fits
        };
        let terms = yearly.into_iter().chain(self.terms.iter().filter(fits)).collect();
        let regression = Regression { data: self.data, rows, line, terms };

        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let (mut fit, mut season) = (regression.fit(&vec![1.0; rows.len()]), Season::default());
        let mean_level = mean(&fit.levels);
        if fit.levels.iter().all(|&level| level > 0.0) {
            let scaled =
                regression.fit(&fit.levels.iter().map(|level| level / mean_level).collect::<Vec<_>>());
            if scaled.squared_error < SCALED_TOLERANCE * fit.squared_error {
                fit = scaled;
                let knots = fit.coefficients[pieces + 1..].iter().take(yearly.map_or(0, |term| term.knots));
                season = Season { shares: knots.map(|effect| effect / mean_level).collect(), mean_level };
            }
        }
        let centre = mean(&fit.effects);
        let adjusted = |(&row, effect): (&u32, f64)| self.data.labels.target[row as usize] - effect + centre;
        (rows.iter().zip(fit.effects).map(adjusted).collect(), season)
    }
}
