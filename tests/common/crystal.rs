//! Points in periodic cells of every shape, and their images by brute force in integers.

use std::array::from_fn;

use spherule::Vec3;
use spherule::broad_phase::PeriodicBox;

use super::Real;
use super::shapes::in_cube;
use super::strategies::Scene;

/// A vector in whole units of `2⁻⁶⁰` of the crystal's size, which every input is made of.
type Exact = [i128; 3];

const UNITS: f64 = (1_u64 << 60) as f64;

#[derive(Clone, Debug)]
pub struct Crystal<T> {
    /// None to three cell vectors.
    pub vectors: Vec<Vec3<T>>,
    pub points: Vec<Vec3<T>>,
    /// About the length of the cell before it was skewed. It is a power of two.
    pub size: f64,
    /// For each edge of the cell before it was skewed, the shift that gives it.
    unskewed: [[i128; 3]; 3],
}

impl Scene {
    /// A wire, a slab, a crystal or open space. The cell may be left-handed and very skewed, and the
    /// points on its faces or many cells away.
    pub fn crystal<T: Real>(&mut self, count: usize) -> Crystal<T> {
        let (rank, size) = (self.pick(&[0, 1, 2, 2, 3, 3, 3, 3]), self.size);
        let (axes, slant, is_round) = (self.axes(), self.pick(&[0.0, 0.5, 0.5]), self.rng.bool());
        let rng = &mut self.rng;
        let number = |x: f64| if is_round { (x * 4.0).round() / 4.0 } else { x };
        let mut edges = axes;
        for k in 0..3 {
            let length = number(0.5 + 2.0 * rng.f64()) * if rng.bool() { 1.0 } else { -1.0 };
            let lean = (0..k).map(|m| edges[m] * slant * number(2.0 * rng.f64() - 1.0));
            edges[k] = lean.fold(axes[k] * length, |sum, part| sum + part);
        }

        // Each step adds a multiple of one cell vector to another, which keeps the lattice.
        let (mut vectors, mut unskewed) = (edges, from_fn(|i| from_fn(|j| i128::from(i == j))));
        for _ in 0..if rank > 1 { rng.usize(..5) } else { 0 } {
            let (i, limit) = (rng.usize(..rank), T::EPS.powf(-0.16) as i32);
            let (j, times) = ((i + rng.usize(1..rank)) % rank, rng.i32(-limit..=limit));
            let skewed = vectors[i] + vectors[j] * f64::from(times);
            if skewed.length() < T::EPS.powf(-0.25).min(2000.0) {
                vectors[i] = skewed;
                unskewed
                    .iter_mut()
                    .for_each(|row: &mut Exact| row[j] -= i128::from(times) * row[i]);
            }
        }

        // The skew multiplies shifts, and they must fit in an `i32`.
        let skew = unskewed.iter().flatten().map(|n| n.abs()).max().unwrap() as f64;
        let away = [0.0, 0.0, 3.0, (1e8 / skew).min(0.01 / T::EPS)][rng.usize(..4)];
        let snap = |v: Vec3<f64>| {
            (Vec3::from(v.to_array().map(|x| (x * UNITS).round() / UNITS)) * size).cast::<T>()
        };
        let mut point = || {
            let cells = (in_cube(rng) * away).to_array().map(f64::round);
            let part =
                |k: usize| edges[k] * (number(rng.f64()) + if k < rank { cells[k] } else { 0.0 });
            snap([0, 1, 2].map(part).into_iter().sum())
        };
        let points = (0..count).map(|_| point()).collect();
        Crystal {
            vectors: vectors[..rank].iter().map(|&v| snap(v)).collect(),
            points,
            size,
            unskewed,
        }
    }
}

impl<T: Real> Crystal<T> {
    pub fn periodic_box(&self) -> Option<PeriodicBox<T>> {
        (!self.vectors.is_empty()).then(|| PeriodicBox::from_vectors(&self.vectors).unwrap())
    }

    /// Every image of point `j` within `reach` of point `i`, as its shift and the step to it.
    pub fn images(&self, i: usize, j: usize, reach: f64) -> Vec<([i32; 3], Vec3<f64>)> {
        let (from, to) = (self.exact(self.points[i]), self.exact(self.points[j]));
        let vectors: Vec<_> = self.vectors.iter().map(|&vector| self.exact(vector)).collect();
        let direct = from_fn(|k| to[k] - from[k]);
        let step = |start: Exact, shift: Exact| to_f64(combined(start, shift, &vectors));

        // Each count of unskewed edges is bounded by the distance across the faces that it crosses.
        let rank = vectors.len();
        let mut edges = [Vec3::X, Vec3::Y, Vec3::Z];
        (0..rank).for_each(|k| edges[k] = step([0; 3], self.unskewed[k]));
        if rank == 1 {
            edges[1] = edges[0].cross(Vec3::new(0.31, 0.57, 0.76));
        }
        if rank == 1 || rank == 2 {
            edges[2] = edges[0].cross(edges[1]);
        }
        let [first, second, third] = from_fn(|k| {
            let normal = edges[(k + 1) % 3].cross(edges[(k + 2) % 3]);
            let across = normal / normal.dot(edges[k]);
            let (middle, span) = (-to_f64(direct).dot(across), reach / self.size * across.length());
            if k < rank {
                (middle - span).floor() as i128..=(middle + span).ceil() as i128
            } else {
                0..=0
            }
        });

        let mut images = Vec::new();
        for a in first {
            for b in second.clone() {
                for c in third.clone() {
                    let shift = combined([0; 3], [a, b, c], &self.unskewed);
                    let step = step(direct, shift) * self.size;
                    if step.length() <= reach {
                        images.push((shift.map(|n| n.try_into().unwrap()), step));
                    }
                }
            }
        }
        images
    }

    fn exact(&self, vector: Vec3<T>) -> Exact {
        vector.to_array().map(|x| (x.wide() / self.size * UNITS) as i128)
    }
}

/// `start`, plus each count times its vector.
fn combined(start: Exact, counts: Exact, vectors: &[Exact]) -> Exact {
    from_fn(|k| start[k] + vectors.iter().zip(counts).map(|(v, n)| v[k] * n).sum::<i128>())
}

/// The vector in units of the crystal's size.
fn to_f64(vector: Exact) -> Vec3<f64> {
    vector.map(|x| x as f64 / UNITS).into()
}
