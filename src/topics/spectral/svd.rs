//! The top singular vectors, by the randomised subspace iteration of Halko, Martinsson and Tropp (2011),
//! "Finding structure with randomness".

use super::dense::{Dense, add_scaled, dot, normalise};
use super::tfidf::TfIdf;
use crate::exec::Job;
use crate::support::rng::{Stream, unit};

/// The fewest vectors that are iterated beyond those wanted, which speeds up the last of those.
const OVERSAMPLING: usize = 7;
/// The roots of the second Chebyshev polynomial on [0, 1]. Shifting the matrix by these shares of its least
/// wanted eigenvalue damps the rest of the spectrum much faster than plain powers do.
const SHIFTS: [f32; 2] = [0.146, 0.854];
/// While the eigenvalues are within this factor, floats stay precise enough over two products.
const NARROW_SPECTRUM: f32 = 10.0;
/// A column with less than this share of its squared length left is taken to depend on those before it.
const DEPENDENT: f64 = 1e-5;
/// A singular value below this share of the largest is rounding error.
const NEGLIGIBLE: f32 = 3e-3;
/// A gap in the spectrum as wide as this marks the end of the themes; what follows is noise.
pub const CLEAR_GAP: f32 = 0.06;
const MOST_JACOBI_SWEEPS: usize = 12;

pub struct Spectrum {
    /// Descending and above 0. There are more than were wanted, unless the matrix's rank is too low.
    pub values: Vec<f32>,
    /// A row for each word, and a column for each value.
    pub vectors: Dense,
}

/// Orthonormal columns with the same span, by the Cholesky factor of the Gram matrix. A column that depends
/// on those before it becomes zeros.
fn orthonormal(basis: &Dense) -> Dense {
    let (gram, size) = (basis.gram(), basis.columns());
    let (mut factor, mut inverse) = (vec![0.0; size * size], Dense::zeros(size, size));
    for i in 0..size {
        let mut combination = vec![0.0; size];
        combination[i] = 1.0;
        for j in 0..=i {
            let known: f64 = (0..j).map(|k| factor[i * size + k] * factor[j * size + k]).sum();
            let rest = f64::from(gram.row(i)[j]) - known;
            if j < i && factor[j * size + j] > 0.0 {
                factor[i * size + j] = rest / factor[j * size + j];
                add_scaled(&mut combination, -factor[i * size + j] as f32, inverse.row(j));
            } else if j == i && rest > DEPENDENT * f64::from(gram.row(i)[i]) {
                factor[i * size + i] = rest.sqrt();
                add_scaled(inverse.row_mut(i), (1.0 / rest.sqrt()) as f32, &combination);
            }
        }
    }
    basis.times(&inverse.transposed(size))
}

/// Rotates the rows of a positive semidefinite matrix until they are orthogonal (Hestenes 1958), when each is
/// an eigenvector times its eigenvalue. Returns the eigenvalues and eigenvectors, largest first.
fn eigenpairs(matrix: &Dense) -> Vec<(f32, Vec<f32>)> {
    let mut rows: Vec<Vec<f32>> = (0..matrix.rows()).map(|row| matrix.row(row).to_vec()).collect();
    for _ in 0..MOST_JACOBI_SWEEPS {
        let mut has_rotated = false;
        for j in 1..rows.len() {
            let (before, after) = rows.split_at_mut(j);
            let b = &mut after[0];
            for a in before {
                let (aa, ab, bb) = (f64::from(dot(a, a)), f64::from(dot(a, b)), f64::from(dot(b, b)));
                if ab * ab <= 1e-8 * aa * bb + 1e-40 {
                    continue;
                }
                has_rotated = true;
                let cotangent = (bb - aa) / (2.0 * ab);
                let tangent = cotangent.signum() / (cotangent.abs() + (1.0 + cotangent * cotangent).sqrt());
                let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
                // A rotation is three shears, each of which is one call of the vector kernel.
                let (sine, shear) = ((tangent * cosine) as f32, (tangent * cosine / (1.0 + cosine)) as f32);
                add_scaled(a, -shear, b);
                add_scaled(b, sine, a);
                add_scaled(a, -shear, b);
            }
        }
        if !has_rotated {
            break;
        }
    }
    let mut ranked: Vec<u64> =
        (0..).zip(&rows).map(|(at, row)| u64::from(!dot(row, row).to_bits()) << 32 | at).collect();
    ranked.sort_unstable();
    let pair = |rank: u64| {
        let mut row = std::mem::take(&mut rows[rank as u32 as usize]);
        let value = dot(&row, &row).sqrt();
        normalise(&mut row);
        (value, row)
    };
    ranked.into_iter().map(pair).collect()
}

/// The least and the greatest Rayleigh quotient of the columns of `basis`, whose images are those of `image`.
fn eigenvalue_range(basis: &Dense, image: &Dense) -> (f32, f32) {
    let mut sums = vec![(0.0, 0.0); basis.columns()];
    for row in 0..basis.rows() {
        for ((product, square), (x, y)) in sums.iter_mut().zip(basis.row(row).iter().zip(image.row(row))) {
            *product += x * y;
            *square += x * x;
        }
    }
    let quotients = sums.iter().filter(|sums| sums.1 > 0.0).map(|(product, square)| product / square);
    quotients.fold((f32::MAX, 0.0), |(least, most), quotient| (least.min(quotient), most.max(quotient)))
}

/// Each of the `passes` multiplies by the matrix and by its transpose.
pub async fn spectrum(
    job: &Job,
    matrix: &TfIdf,
    wanted: usize,
    passes: usize,
    random: &mut Stream,
) -> Spectrum {
    // Orthonormalising costs as much as the products do, so the basis is kept on the shorter side.
    let is_of_words = matrix.by_word.rows() < matrix.by_document.rows();
    let (near, far) = if is_of_words {
        (&matrix.by_word, &matrix.by_document)
    } else {
        (&matrix.by_document, &matrix.by_word)
    };
    let mut basis = Dense::zeros(near.rows(), wanted + OVERSAMPLING);
    (0..near.rows()).for_each(|row| basis.row_mut(row).fill_with(|| unit(random) as f32 - 0.5));
    for pass in 0..passes {
        let mut image = near.times(&far.times(&basis));
        let (least, most) = eigenvalue_range(&basis, &image);
        // The quotients of a random basis say nothing of the top of the spectrum.
        if pass > 0 {
            let shift = SHIFTS[pass % 2] * least;
            (0..near.rows()).for_each(|row| add_scaled(image.row_mut(row), -shift, basis.row(row)));
        }
        job.checkpoint().await;
        let can_wait = pass > 0 && (passes - pass).is_multiple_of(2) && most < NARROW_SPECTRUM * least;
        basis = if can_wait { image } else { orthonormal(&image) };
        job.checkpoint().await;
    }

    let across = far.times(&basis);
    let pairs = eigenpairs(&across.gram());
    job.checkpoint().await;
    let mut values: Vec<f32> = pairs.iter().map(|pair| pair.0.sqrt()).collect();
    let floor = NEGLIGIBLE * values[0];
    values.retain(|&value| value > floor);
    let mut rotation = Dense::zeros(values.len(), basis.columns());
    for (row, (value, (_, vector))) in values.iter().zip(&pairs).enumerate() {
        add_scaled(rotation.row_mut(row), if is_of_words { 1.0 } else { 1.0 / value }, vector);
    }
    let of_words = if is_of_words { &basis } else { &across };
    Spectrum { values, vectors: of_words.times(&rotation.transposed(basis.columns())) }
}

impl Spectrum {
    /// How far the `count`th singular value is above the next, as a share of the first. It is 0 at the last.
    pub fn gap(&self, count: usize) -> f32 {
        self.values.get(count).map_or(0.0, |next| (self.values[count - 1] - next) / self.values[0])
    }

    /// How many vectors tell `clusters` apart. The first mostly tells common words from rare ones, so that is
    /// one more than the clusters, unless the extra one is plainly noise.
    pub fn vectors_for(&self, clusters: usize) -> usize {
        clusters + usize::from(self.gap(clusters) <= CLEAR_GAP)
    }
}
