//! Many spheres, for the searches for pairs.

use spherule::{Sphere, Vec3};

use super::strategies::Scene;
use super::{Real, v};

/// Scenes that defeat a plain grid.
#[derive(Clone, Copy, PartialEq)]
enum Crowd {
    SimilarSizes,
    TouchingLattice,
    Points,
    Concentric,
    GiantAmongDust,
    SixDecades,
    SharedX,
    TinyRadii,
    TwoClumps,
    NestedScales,
    AnySizes,
    DustAroundAClump,
}

impl Scene {
    /// One kind of [`Crowd`], with pairs planted that just touch.
    pub fn crowd<T: Real>(&mut self, count: usize) -> Vec<Sphere<T>> {
        use Crowd::*;
        let kind = self.pick(&[
            SimilarSizes,
            TouchingLattice,
            Points,
            Concentric,
            GiantAmongDust,
            SixDecades,
            SharedX,
            TinyRadii,
            TwoClumps,
            NestedScales,
            AnySizes,
            DustAroundAClump,
        ]);
        let (anchor, unit) = (self.point::<T>(), self.size / 8.0);
        let mut spheres: Vec<Sphere<T>> = Vec::new();
        for i in 0..count {
            let (p, x) = (self.point::<T>(), self.rng.f64());
            let (center, radius) = match kind {
                SimilarSizes => (p, unit * (0.5 + 0.5 * x)),
                TouchingLattice => (
                    anchor + v((i % 7) as f64, (i / 7 % 7) as f64, (i / 49) as f64) * T::of(unit),
                    unit / 2.0,
                ),
                Points => (p, 0.0),
                Concentric => (anchor, unit * x.round()),
                GiantAmongDust => (p, if i == 3 { 6.0 * unit } else { unit / 1e3 }),
                SixDecades => (p, 8.0 * unit * 1e-6_f64.powf(x)),
                SharedX => (Vec3 { x: anchor.x, ..p }, unit * x),
                TinyRadii => (p, unit * 1e-14),
                TwoClumps => {
                    (anchor * T::of((i % 2) as f64) + self.vector() / T::of(4096.0), unit / 4096.0)
                }
                NestedScales => (
                    anchor + self.vector() * T::of(1e-6_f64.powf(x)),
                    2.0 * unit * 1e-6_f64.powf(x),
                ),
                AnySizes => (p, self.length::<f64>()),
                DustAroundAClump if i % 3 == 0 => {
                    (anchor + self.vector() / T::of(16.0), 4.0 * unit)
                }
                DustAroundAClump => (anchor + self.vector(), unit / 64.0),
            };
            let mut sphere = Sphere::new(center, T::of(radius));
            if i > 0 && kind != TouchingLattice && self.rng.u8(..4) == 0 {
                let other = spheres[self.rng.usize(..i)];
                sphere.center = self.at_distance(other.center, other.radius + sphere.radius);
            }
            spheres.push(sphere);
        }
        spheres
    }
}
