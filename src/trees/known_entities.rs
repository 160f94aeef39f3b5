//! Where a column names an entity that settles the target, the learners leave it alone and learn what holds for
//! new entities. These trees then add what is known of each entity that training saw, and nothing for any other.

use super::lookup::LookupBuilder;
use super::loss::Loss;
use super::margins::MarginTracker;
use super::problem::Problem;
use super::text_start::linear_margins;
use crate::dataset::{Dataset, Key, Kind};
use crate::exec::Parallelism;
use crate::model::linear::LinearModel;
use crate::model::trees::{Ensemble, Link, Rule, Tree};
use crate::support::math::{exp, ln};
use crate::support::sort::sorted_values;
use std::sync::Arc;

/// What is added to the margin of an entity's class. It multiplies the odds by about 3,000.
const CERTAIN: f64 = 8.0;
/// A count of 0 has no log, so a prediction is scaled down by at most this factor.
const LEAST_RATIO: f64 = 1e-3;

/// The weighted means over an entity's rows.
#[derive(Clone, Copy, Default)]
struct Entity {
    key: f64,
    weight: f64,
    target: f64,
    prediction: f64,
    /// Whether its rows differ in their target, as those of a few entities may.
    is_mixed: bool,
}

/// In the order of their keys.
fn entities(data: &Dataset, key: &Key, predictions: &[f64]) -> Vec<Entity> {
    let mut keys =
        sorted_values(&key.values.iter().copied().filter(|key| key.is_finite()).collect::<Vec<_>>());
    keys.dedup();
    let mut entities: Vec<Entity> = keys.iter().map(|&key| Entity { key, ..Entity::default() }).collect();
    for (row, value) in key.values.iter().enumerate().filter(|(_, value)| value.is_finite()) {
        let entity = &mut entities[keys.partition_point(|key| key < value)];
        let (target, weight) = (data.labels.target[row], data.labels.weight(row));
        entity.is_mixed |= entity.weight > 0.0 && entity.target != target;
        entity.weight += weight;
        entity.target = target;
        entity.prediction += (predictions[row] - entity.prediction) * (weight / entity.weight);
    }
    entities
}

/// A tree that gives each of `entities` its `value`, and any other key 0. `weight` is that of all rows.
fn tree(
    data: &Dataset,
    feature: usize,
    entities: &[Entity],
    value: &dyn Fn(&Entity) -> f64,
    weight: f64,
) -> Tree {
    let mut builder = LookupBuilder::default();
    let rest = (weight - entities.iter().map(|entity| entity.weight).sum::<f64>()).max(weight * 1e-6);
    if data.cuts[feature].kind == Kind::Category {
        // Entities with one value share a leaf. After them comes the leaf of all others.
        let sets: Vec<&[Entity]> = entities.chunk_by(|a, b| value(a) == value(b)).collect();
        let codes = |sets: &[&[Entity]]| sets.concat().iter().map(|entity| entity.key as u32).collect();
        builder.search(
            feature,
            0..sets.len() + 1,
            &|left| (Rule::OneOf(codes(&sets[left])), false),
            &|builder, at| match sets.get(at) {
                Some(set) => builder.leaf(value(&set[0]), set.iter().map(|entity| entity.weight).sum()),
                None => builder.leaf(0.0, rest),
            },
        );
    } else {
        // Each key has the gap below it, and then itself.
        let top = |at: usize| {
            if at.is_multiple_of(2) { entities[at / 2].key.next_down() } else { entities[at / 2].key }
        };
        let rule_for = |left: std::ops::Range<usize>| (Rule::AtMost(top(left.end - 1)), false);
        builder.search(feature, 0..2 * entities.len() + 1, &rule_for, &|builder, at| match at % 2 {
            0 => builder.leaf(0.0, rest / (entities.len() + 1) as f64),
            _ => builder.leaf(value(&entities[at / 2]), entities[at / 2].weight),
        });
    }
    builder.tree
}

/// Adds the entities of `data`, which are the rows that `model` has learned from.
pub fn add(problem: &Problem, data: &Arc<Dataset>, model: &mut Ensemble) {
    let Some(key) = &data.structure.key else { return };
    let mut tracker = MarginTracker::at_base(problem, data, &model.base);
    tracker.add_trees(&model.trees, Parallelism(true));
    let linear = LinearModel::from_bytes(&problem.text.section, model.base.len()).unwrap_or_default();
    if !linear.0.is_empty() {
        let margins = linear_margins(&linear, &data.texts.corpora, model.base.len());
        tracker.margins[0]
            .iter_mut()
            .zip(&data.texts.rows)
            .for_each(|(sum, &row)| *sum += margins[0][row as usize]);
    }
    let is_count = model.link == Link::Exp;
    let predictions: Vec<f64> =
        tracker.margins[0].iter().map(|&margin| if is_count { exp(margin) } else { margin }).collect();
    let entities = entities(data, key, &predictions);
    for output in 0..model.base.len() {
        let value = |entity: &Entity| match problem.objective.loss {
            _ if entity.is_mixed => 0.0,
            Loss::Log(2) => CERTAIN * (2.0 * entity.target - 1.0),
            Loss::Log(classes) => {
                (CERTAIN + ln(classes as f64)) * f64::from(entity.target as usize == output)
            }
            _ if is_count => ln((entity.target / entity.prediction).max(LEAST_RATIO)),
            _ => entity.target - entity.prediction,
        };
        let listed: Vec<Entity> = entities.iter().copied().filter(|entity| value(entity) != 0.0).collect();
        if !listed.is_empty() {
            model.trees.push(Tree {
                output: output as u32,
                ..tree(data, key.feature, &listed, &value, tracker.weight)
            });
        }
    }
}
