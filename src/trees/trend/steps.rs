//! Turns the trends into one tree, which finds a row's series and then its step in time.

use super::level::{Blend, History, damped};
use super::series::REST;
use crate::dataset::{Dataset, Kind};
use crate::model::trees::{Rule, Tree};
use crate::trees::lookup::{LookupBuilder, Node};
use std::ops::Range;

const LEAST_STEPS: usize = 8;
/// The steps go on for this many spans after the last time, and then the level holds.
const REACH: f64 = 3.0;
/// A future step is at least this share as wide as it is far off.
const LEAST_GROWTH: f64 = 0.03;
/// The cover of a step that no row reached, as a share of that of the last one with rows.
const EMPTY_COVER: f64 = 1e-4;

struct Step {
    /// Its last time.
    end: f64,
    value: f64,
    cover: f64,
}

pub struct Steps {
    steps: Vec<Step>,
    /// The last step with training rows, which a missing time gets.
    present: usize,
}

impl Steps {
    /// Up to about `count` steps for the past, and as many for the future. `margin` gives a level's margin.
    pub fn new(history: &History, blend: &Blend, count: usize, margin: &dyn Fn(f64) -> f64) -> Self {
        let (points, span, count) = (&history.points, history.span, count.max(LEAST_STEPS));
        let (levels, each) = (history.smoothed(blend), points.len().div_ceil(count));
        let last = points[points.len() - 1].last;
        // With few points, each is one tick of the series' clock, and steps of that width have a tick in the middle.
        let tick = if points.iter().all(|point| point.first == point.last) {
            points.len() - 1
        } else {
            4 * count.min(256)
        };
        let tick = span / tick.max(1) as f64;
        let mut steps = Vec::new();
        for (index, (own, levels)) in points.chunks(each).zip(levels.chunks(each)).enumerate() {
            let next = points.get((index + 1) * each).map_or(last + tick, |point| point.first);
            let (first, last) = (own[0].first, own[own.len() - 1].last);
            let level = levels.iter().sum::<f64>() / levels.len() as f64;
            steps.push(Step {
                end: last / 2.0 + next / 2.0,
                value: margin(history.season.applied(level, first / 2.0 + last / 2.0, last - first)),
                cover: own.iter().map(|point| point.weight).sum(),
            });
        }
        let (present, [level, slope]) = (steps.len() - 1, history.forecast(blend));
        let (growth, cover) = (LEAST_GROWTH.max(4.0 / count as f64), EMPTY_COVER * steps[present].cover);
        let mut ahead = tick / 2.0;
        while tick > 0.0 && ahead < REACH * span {
            let width = tick * (growth * ahead / tick).floor().max(1.0);
            let middle = ahead + width / 2.0;
            let value =
                margin(history.season.applied(level + slope * damped(middle / span), last + middle, width));
            ahead += width;
            steps.push(Step { end: last + ahead, value, cover });
        }
        Self { steps, present }
    }

    fn build(&self, builder: &mut LookupBuilder, time_feature: usize, share: f64) -> Node {
        let rule_for =
            |left: Range<usize>| (Rule::AtMost(self.steps[left.end - 1].end), self.present < left.end);
        builder.search(time_feature, 0..self.steps.len(), &rule_for, &|builder, at| {
            builder.leaf(self.steps[at].value, share * self.steps[at].cover)
        })
    }
}

struct TrendTree<'a> {
    data: &'a Dataset,
    time_feature: usize,
    keys: &'a [usize],
    pooled: &'a Steps,
}

impl TrendTree<'_> {
    /// The subtree for `series`, whose codes agree on the first `depth` keys.
    fn build(&self, builder: &mut LookupBuilder, series: &[(&[u16], Steps)], depth: usize) -> Node {
        let Some(&key) = self.keys.get(depth) else {
            return series[0].1.build(builder, self.time_feature, 1.0);
        };
        let parts: Vec<_> = series.chunk_by(|a, b| a.0[depth] == b.0[depth]).collect();
        let (cuts, code) = (&self.data.cuts[key], |at: usize| parts[at][0].0[depth]);
        let rule_for = |left: Range<usize>| match cuts.kind {
            Kind::Category => (Rule::OneOf(left.map(|at| code(at).into()).collect()), false),
            _ => (Rule::AtMost(cuts.value_in(code(left.end - 1).into())), false),
        };
        // Unseen and missing values end in the last entry, so there must be one for them.
        let entries = parts.len() + usize::from(code(parts.len() - 1) != REST);
        builder.search(key, 0..entries, &rule_for, &|builder, at| match parts.get(at) {
            Some(part) => self.build(builder, part, depth + 1),
            None => self.pooled.build(builder, self.time_feature, EMPTY_COVER),
        })
    }
}

/// `all` has the codes and steps of each series in order, and last the steps of all rows together.
pub fn as_tree(data: &Dataset, time_feature: usize, keys: &[usize], all: &[(&[u16], Steps)]) -> Tree {
    let (last, mut builder) = (all.len() - 1, LookupBuilder::default());
    let series = if keys.is_empty() { all } else { &all[..last] };
    TrendTree { data, time_feature, keys, pooled: &all[last].1 }.build(&mut builder, series, 0);
    builder.tree
}
