//! One tree for all classes. Its shape is grown on a random projection of the classes' gradients, and each
//! leaf then takes a Newton step for each class (Iosipoi and Vakhrushev 2022, "SketchBoost: fast gradient
//! boosted decision tree for multioutput problems").

use super::leaves::newton_step;
use super::partition::RowPartition;
use super::settings::TreeSettings;
use crate::model::trees::OutputValue;
use crate::support::rng::{Stream, unit};
use crate::support::sort::key_of;
use crate::trees::loss::{Gradient, Units};
use wide::f32x4;

/// A leaf moves only the classes that gain most, so that a model does not grow with their number.
const MOST_CLASSES: usize = 32;

/// Each row's gradient and hessian along one random direction.
pub fn project(gradients: &[Vec<Gradient>], mut rng: Stream) -> Vec<Gradient> {
    let mut direction: Vec<f64> = gradients.iter().map(|_| unit(&mut rng)).collect();
    // Moving every class alike changes no probability.
    let mean = direction.iter().sum::<f64>() / direction.len() as f64;
    direction.iter_mut().for_each(|part| *part -= mean);
    let length = direction.iter().map(|part| part * part).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
    let scale = (direction.len() as f64).sqrt() / length;
    let mut projected = vec![[0.0; 2]; gradients[0].len()];
    for (gradients, part) in gradients.iter().zip(direction) {
        let part = (part * scale) as f32;
        let factors = [part, part * part, part, part * part];
        let (sums, last_sum) = projected.as_flattened_mut().as_chunks_mut::<4>();
        let (twos, last) = gradients.as_flattened().as_chunks::<4>();
        for (sum, &two) in sums.iter_mut().zip(twos) {
            *sum = (f32x4::from_array(*sum) + f32x4::from_array(two) * f32x4::from_array(factors)).to_array();
        }
        last_sum.iter_mut().zip(last).zip(factors).for_each(|((sum, value), factor)| *sum += value * factor);
    }
    projected
}

/// The values of each leaf of `partition`.
pub fn leaf_vectors(
    partition: &RowPartition,
    gradients: &[Vec<Gradient>],
    units: Units,
    settings: &TreeSettings,
) -> Vec<Vec<OutputValue>> {
    let cap = settings.max_leaf_output.unwrap_or(f64::INFINITY);
    // For each leaf, the step and the gain of each class. A class is summed for all leaves while it is cached.
    let mut fits = vec![(Vec::new(), Vec::new()); partition.leaves.len()];
    for gradients in gradients {
        for (leaf, (steps, gains)) in fits.iter_mut().enumerate() {
            let [mut gradient, mut hessian] = [0.0; 2];
            for &row in partition.rows_of(leaf) {
                let pair = gradients[row as usize];
                (gradient, hessian) = (gradient + f64::from(pair[0]), hessian + f64::from(pair[1]));
            }
            let step =
                newton_step([gradient * units.gradient, hessian * units.hessian], settings).clamp(-cap, cap);
            steps.push(step);
            gains.push(-gradient * step);
        }
    }
    let vector = |(steps, gains): (Vec<f64>, Vec<f64>)| {
        // A key holds the top half of the negated gain, and then the class.
        let mut ranked: Vec<u64> =
            (0..).zip(&gains).map(|(class, &gain)| key_of(-gain) >> 32 << 32 | class).collect();
        ranked.sort_unstable();
        ranked.truncate(MOST_CLASSES);
        ranked.iter_mut().for_each(|key| *key &= u64::from(u32::MAX));
        ranked.sort_unstable();
        let values = ranked.into_iter().map(|class| (class as u32, steps[class as usize]));
        values.filter(|&(_, step)| step != 0.0).collect()
    };
    fits.into_iter().map(vector).collect()
}
