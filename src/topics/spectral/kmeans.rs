//! Spherical k-means: points and centres have length 1, and are compared by their cosine.

use super::dense::{BLOCK, Dense, add_scaled, normalise};
use crate::exec::{self, Job};
use crate::support::rng::{Stream, unit};

const CHUNK_POINTS: usize = 256;
const CHUNKS_A_PAUSE: usize = 16;
/// A point this near a centre is the centre itself, but for rounding.
const SAME_POINT: f32 = 1e-5;

/// Centres as columns, so that one product gives a point's cosine with them all.
pub struct Centres {
    columns: Dense,
    count: usize,
}

impl Centres {
    /// The directions of the rows of `sums`.
    pub fn new(mut sums: Dense) -> Self {
        (0..sums.rows()).for_each(|row| normalise(sums.row_mut(row)));
        Self { columns: sums.transposed(sums.columns()), count: sums.rows() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The scratch space of `nearest`.
    pub fn cosines(&self) -> Vec<f32> {
        vec![0.0; self.columns.columns()]
    }

    /// The nearest centre and its cosine. If `allowed` is not empty, it is one of those.
    pub fn nearest(&self, point: &[f32], allowed: &[u16], cosines: &mut [f32]) -> (u16, f32) {
        self.columns.apply(point, cosines);
        let nearer = |best: (u16, f32), centre: u16| {
            let cosine = cosines[centre as usize];
            if cosine > best.1 { (centre, cosine) } else { best }
        };
        match allowed {
            [] => (0..self.count as u16).fold((0, f32::MIN), nearer),
            _ => allowed.iter().copied().fold((0, f32::MIN), nearer),
        }
    }

    /// `nearest` for every point. `allowed` may be shorter than the points.
    pub async fn assign(&self, job: &Job, points: &Dense, allowed: &[&[u16]]) -> Vec<(u16, f32)> {
        let mut found = vec![(0, 0.0); points.rows()];
        let mut chunks: Vec<_> = found.chunks_mut(CHUNK_POINTS).enumerate().collect();
        for group in chunks.chunks_mut(CHUNKS_A_PAUSE) {
            exec::for_each(group, |(chunk, found)| {
                let mut cosines = self.cosines();
                for (point, found) in (*chunk * CHUNK_POINTS..).zip(found.iter_mut()) {
                    let allowed = allowed.get(point).copied().unwrap_or_default();
                    *found = self.nearest(points.row(point), allowed, &mut cosines);
                }
            });
            job.checkpoint().await;
        }
        found
    }
}

/// The sum of each cluster's points, from `(point, cluster)`.
pub fn sums(points: &Dense, members: impl Iterator<Item = (usize, u16)>, clusters: usize) -> Dense {
    let mut sums = Dense::zeros(clusters, points.columns());
    members.for_each(|(point, cluster)| add_scaled(sums.row_mut(cluster.into()), 1.0, points.row(point)));
    sums
}

/// Each point's cluster, after drawing centres far from those so far, as in k-means++ (Arthur and
/// Vassilvitskii 2007). They are drawn in growing batches, which the kernel takes at the price of one.
async fn scatter(job: &Job, points: &Dense, clusters: usize, random: &mut Stream) -> Vec<u16> {
    let (mut labels, mut distances) = (vec![0; points.rows()], vec![2.0f32; points.rows()]);
    let mut drawn = 0;
    while drawn < clusters {
        let mut total = 0.0;
        let add = |&distance: &f32| {
            total += if distance > SAME_POINT { f64::from(distance) } else { 0.0 };
            total
        };
        let running: Vec<f64> = distances.iter().map(add).collect();
        let mut batch = Vec::new();
        for _ in 0..(drawn / 3).clamp(1, BLOCK).min(clusters - drawn) {
            let target = unit(random) * total;
            let point = running.partition_point(|&sum| sum <= target);
            if point < points.rows() && !batch.contains(&point) {
                batch.push(point);
            }
        }
        if batch.is_empty() {
            break;
        }
        let centres = Centres::new(sums(points, batch.iter().copied().zip(0..), batch.len()));
        for (point, (centre, cosine)) in centres.assign(job, points, &[]).await.into_iter().enumerate() {
            if 1.0 - cosine < distances[point] {
                (labels[point], distances[point]) = (drawn as u16 + centre, 1.0 - cosine);
            }
        }
        drawn += batch.len();
    }
    labels
}

/// Each point's cluster after `rounds` of Lloyd's algorithm. Some clusters may be empty.
pub async fn cluster(
    job: &Job,
    points: &Dense,
    clusters: usize,
    rounds: usize,
    random: &mut Stream,
) -> Vec<u16> {
    let mut labels = scatter(job, points, clusters, random).await;
    for _ in 0..rounds {
        let centres = Centres::new(sums(points, labels.iter().copied().enumerate(), clusters));
        labels = centres.assign(job, points, &[]).await.iter().map(|found| found.0).collect();
    }
    labels
}
