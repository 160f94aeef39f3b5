//! The level and slope of a series, by least squares in which older points count less (Brown's discounted least
//! squares, which allows uneven times). Several rates of forgetting are blended by how well each has forecast the
//! table's own past. The slope is damped, as in Gardner and McKenzie 1985, "Forecasting trends in time series".

use super::adjust::Season;
use crate::dataset::Dataset;
use crate::support::math::{exp, ln, softmax};

/// Rows are averaged within this many equal stretches of time.
const CELLS: usize = 256;
/// The ages at which a point's weight has fallen by a factor of e, as shares of the series' span.
const MEMORIES: [f64; 5] = [1.0 / 256.0, 1.0 / 64.0, 1.0 / 16.0, 1.0 / 4.0, 4.0];
/// The forecasts to blend: which of `MEMORIES` gives the level, and which the slope, if there is one.
#[rustfmt::skip]
const METHODS: [(usize, Option<usize>); 17] = [
    (0, None), (1, None), (2, None), (3, None), (4, None),
    (0, Some(2)), (1, Some(2)), (2, Some(2)),
    (0, Some(3)), (1, Some(3)), (2, Some(3)), (3, Some(3)),
    (0, Some(4)), (1, Some(4)), (2, Some(4)), (3, Some(4)), (4, Some(4)),
];
/// Methods are judged from this share of the points on, by forecasts over the next `HORIZON` of them.
const FIRST_ORIGIN: f64 = 0.4;
const HORIZON: f64 = 0.1;
/// A method's weight falls as its error to this power.
const SHARPNESS: f64 = 60.0;
/// The past is smoothed with this many times the memory of the level, which leaves short swings to the learner.
const SMOOTHING: f64 = 3.0;

/// The rows of one stretch of time.
#[derive(Clone, Copy, Default)]
pub struct Point {
    /// The mean time, as a share of the span.
    place: f64,
    value: f64,
    pub weight: f64,
    pub first: f64,
    pub last: f64,
}

/// A series' points in order of time.
pub struct History {
    pub points: Vec<Point>,
    pub span: f64,
    pub season: Season,
}

/// Weighted sums of 1, t, t², y and ty.
#[derive(Clone, Copy, Default)]
struct Moments([f64; 5]);

impl Moments {
    fn of(Point { place, value, weight, .. }: Point) -> Self {
        Self([1.0, place, place * place, value, place * value].map(|term| weight * term))
    }

    fn plus(self, other: Self, factor: f64) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + factor * other.0[at]))
    }

    fn slope(self) -> f64 {
        let [weight, t, tt, y, ty] = self.0;
        // The small constant gives a single point a slope of 0.
        (ty - t * (y / weight)) / (tt - t * (t / weight) + 1e-9 * weight)
    }

    /// The value at `place` of the line with this `slope` that fits best.
    fn at(self, place: f64, slope: f64) -> f64 {
        let [weight, t, _, y, _] = self.0;
        y / weight + slope * (place - t / weight)
    }
}

/// For each of `points`, the moments of it and those before it.
fn running(points: &mut dyn Iterator<Item = &Point>, memory: f64) -> Vec<Moments> {
    let (mut sums, mut place) = (Moments::default(), 0.0);
    let next = |&point: &Point| {
        sums = Moments::of(point).plus(sums, exp(-(point.place - place).abs() / memory));
        place = point.place;
        sums
    };
    points.map(next).collect()
}

/// How far a slope of 1 carries in `ahead` spans. It fades, since no trend lasts for ever.
pub fn damped(ahead: f64) -> f64 {
    const SPANS: f64 = 2.0;
    SPANS * (1.0 - exp(-ahead / SPANS))
}

/// The weight of each of `METHODS`.
pub struct Blend([f64; METHODS.len()]);

impl History {
    pub fn new(data: &Dataset, rows: &[u32], (values, season): (Vec<f64>, Season)) -> Self {
        let time = |row: &u32| data.structure.times()[*row as usize];
        let first = rows.iter().map(time).fold(f64::INFINITY, f64::min);
        let span = rows.iter().map(time).fold(first, f64::max) - first;
        let mut points =
            vec![Point { first: f64::INFINITY, last: f64::NEG_INFINITY, ..Point::default() }; CELLS];
        for (row, value) in rows.iter().zip(values) {
            let (place, weight) = (
                if span > 0.0 { (time(row) - first) / span } else { 0.0 },
                data.labels.weight(*row as usize),
            );
            let point = &mut points[((place * CELLS as f64) as usize).min(CELLS - 1)];
            point.weight += weight;
            point.place += (place - point.place) * (weight / point.weight);
            point.value += (value - point.value) * (weight / point.weight);
            (point.first, point.last) = (point.first.min(time(row)), point.last.max(time(row)));
        }
        points.retain(|point| point.weight > 0.0);
        Self { points, span, season }
    }

    /// Gives a function from a point to each method's level and slope, as known there.
    fn lines(&self) -> impl Fn(usize) -> [[f64; 2]; METHODS.len()] {
        let moments = MEMORIES.map(|memory| running(&mut self.points.iter(), memory));
        move |at| {
            METHODS.map(|(level, slope)| {
                let slope = slope.map_or(0.0, |memory| moments[memory][at].slope());
                [moments[level][at].at(self.points[at].place, slope), slope]
            })
        }
    }

    /// The level at the last time, and the slope for each span.
    pub fn forecast(&self, blend: &Blend) -> [f64; 2] {
        let last = self.points.len() - 1;
        let lines = self.lines()(last);
        let [level, slope] =
            [0, 1].map(|part| lines.iter().zip(blend.0).map(|(line, share)| share * line[part]).sum::<f64>());
        [level + slope * (1.0 - self.points[last].place), slope]
    }

    /// The level at each point, from the points on both sides of it.
    pub fn smoothed(&self, blend: &Blend) -> Vec<f64> {
        let log_memory: f64 =
            METHODS.iter().zip(blend.0).map(|(method, share)| share * ln(MEMORIES[method.0])).sum();
        let memory = SMOOTHING * exp(log_memory);
        let (before, after) =
            (running(&mut self.points.iter(), memory), running(&mut self.points.iter().rev(), memory));
        let level = |((&point, before), after): ((&Point, &Moments), &Moments)| {
            let sums = before.plus(*after, 1.0).plus(Moments::of(point), -1.0);
            sums.at(point.place, sums.slope())
        };
        self.points.iter().zip(&before).zip(after.iter().rev()).map(level).collect()
    }
}

/// Weighs the methods by their absolute errors over all `histories`.
pub fn choose(histories: &[History]) -> Blend {
    let mut errors = [f64::MIN_POSITIVE; METHODS.len()];
    for history in histories {
        let (points, lines) = (&history.points, history.lines());
        let share = |share: f64| (points.len() as f64 * share) as usize;
        let horizon = share(HORIZON).max(1);
        for origin in
            (share(FIRST_ORIGIN).max(1)..points.len().saturating_sub(horizon)).step_by(points.len() / 64 + 1)
        {
            let lines = lines(origin);
            for later in &points[origin + 1..=origin + horizon] {
                let ahead = damped(later.place - points[origin].place);
                for (error, [level, slope]) in errors.iter_mut().zip(lines) {
                    *error += later.weight * (level + slope * ahead - later.value).abs();
                }
            }
        }
    }
    let mut shares = errors.map(|error| -SHARPNESS * ln(error));
    softmax(&mut shares);
    Blend(shares)
}
