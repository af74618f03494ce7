//! The search for good centres.
//!
//! To hold a point, a sphere needs the distance to it for a radius, and gets its depth for free. The
//! difference is the point's *cost* to that sphere: how far it would stick out. Each point goes to the sphere
//! that it costs least, and the search lowers the greatest cost.
//!
//! That is a k-centre problem. As in Lloyd's method, the points are shared out and the centres moved by
//! turns. Each centre is pulled towards its dearest points and pushed from its nearest voids. Those are all
//! within a *softness* of the extreme, which is lowered as the centres settle.

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::sketch::Sketch;
use crate::math::scalar::{half, int, larger, smaller, sqrt};
use crate::util::simd::vectorised;
use crate::{Sphere, Vec3};

/// The steps of a search. On robots' links, twice as many gain under 1% of the margin.
const LAYOUT_STEPS: u8 = 100;
const REFINING_STEPS: u8 = 25;

/// Centres for a cover.
#[derive(Clone)]
pub(super) struct Layout<T> {
    /// Each centre, with its depth for a radius. That is negative in a void.
    pub cores: Vec<Sphere<T>>,
    /// The greatest cost of a point of the sketch.
    pub estimate: T,
    /// Voids with a smaller radius than this were ignored, since a sphere may swallow one of those whole.
    least_void: T,
}

impl<T: Float> Layout<T> {
    /// A layout of each size from 1 to `count`. The unit ball sticks out by `margin`.
    pub(super) fn series(sketch: &Sketch<T>, count: usize, mut margin: T) -> Vec<Self> {
        let mut search = Search::new(&sketch.points);
        let mut series: Vec<Self> = Vec::new();
        let mut cores = vec![Sphere::point(Vec3::zero())];
        for _ in 0..count {
            // The next layout should do a little better than the best so far.
            let least_void = margin * int(19) / int(20);
            search.keep_out_of(&sketch.voids, least_void);
            if !series.is_empty() {
                search.add_to(&mut cores);
            }
            let estimate = search.settle(&mut cores, margin * half(), LAYOUT_STEPS);
            margin = smaller(margin, larger(estimate, T::epsilon()));
            series.push(Self { cores: cores.clone(), estimate, least_void });
        }
        series
    }

    /// The layout after a short and gentle search, which also sees the `extra` points.
    pub(super) fn refined(&self, sketch: &Sketch<T>, extra: &[Vec3<T>]) -> Self {
        let mut search = Search::new(&[&sketch.points, extra].concat());
        search.keep_out_of(&sketch.voids, self.least_void);
        let mut cores = self.cores.clone();
        let estimate = search.settle(&mut cores, self.estimate / int(12), REFINING_STEPS);
        Self { cores, estimate, ..*self }
    }
}

/// Balls, stored by coordinate so that vector instructions can measure many at once.
struct Columns<T>([Vec<T>; 4]);

impl<T: Float> Columns<T> {
    fn new(balls: impl Clone + Iterator<Item = Sphere<T>>) -> Self {
        let part = |ball: Sphere<T>, k: usize| {
            [ball.center.x, ball.center.y, ball.center.z, ball.radius][k]
        };
        Self([0, 1, 2, 3].map(|k| balls.clone().map(|ball| part(ball, k)).collect()))
    }

    fn center(&self, index: usize) -> Vec3<T> {
        Vec3::new(self.0[0][index], self.0[1][index], self.0[2][index])
    }

    /// The distance from a point to each ball's surface.
    #[inline(always)]
    fn gaps(&self, point: Vec3<T>) -> impl Iterator<Item = T> {
        let [xs, ys, zs, radii] = &self.0;
        (xs.iter().zip(ys).zip(zs).zip(radii)).map(move |(((&x, &y), &z), &radius)| {
            sqrt(Vec3::new(x, y, z).distance_squared(point)) - radius
        })
    }
}

/// The sketch, and room to work.
struct Search<T> {
    points: Columns<T>,
    voids: Columns<T>,
    /// Each point's least cost, and the sphere that has it.
    costs: Vec<T>,
    owners: Vec<u32>,
    gaps: Vec<T>,
}

impl<T: Float> Search<T> {
    fn new(points: &[Vec3<T>]) -> Self {
        Self {
            points: Columns::new(points.iter().map(|&point| Sphere::point(point))),
            voids: Columns::new(core::iter::empty()),
            costs: vec![T::zero(); points.len()],
            owners: vec![0; points.len()],
            gaps: Vec::new(),
        }
    }

    fn keep_out_of(&mut self, voids: &[Sphere<T>], least_radius: T) {
        // The largest always counts, so that every depth is finite.
        let largest = voids.iter().fold(T::zero(), |most, void| larger(most, void.radius));
        let least_radius = smaller(least_radius, largest);
        self.voids = Columns::new(voids.iter().copied().filter(|void| void.radius >= least_radius));
        self.gaps.resize(self.voids.0[0].len(), T::zero());
    }

    /// Moves the centres for some steps, and leaves them at their best. Returns the greatest cost there.
    fn settle(&mut self, cores: &mut Vec<Sphere<T>>, mut softness: T, steps: u8) -> T {
        let (mut best, mut least) = (cores.clone(), T::infinity());
        let (mut forces, mut velocities) =
            (vec![Vec3::zero(); cores.len()], vec![Vec3::zero(); cores.len()]);
        // Over all the steps, the softness falls to about a twentieth.
        let cooling = T::one() - int::<T>(3) / int(steps);
        let momentum = int::<T>(7) / int(10);
        for _ in 0..steps {
            for (core, force) in cores.iter_mut().zip(&mut forces) {
                *force = self.measure_depth(core, softness);
            }
            let greatest = self.share_out(cores);
            if greatest < least {
                best.clone_from(cores);
                least = greatest;
            }
            self.add_pulls(cores, softness, &mut forces);
            // A force changes by about 1 over a softness, so that is the size of a step. The momentum carries a
            // centre along the ridges of the depth.
            for ((core, velocity), &force) in cores.iter_mut().zip(&mut velocities).zip(&forces) {
                *velocity = *velocity * momentum + force * softness;
                core.center += *velocity;
                core.center /= larger(core.center.length(), T::one());
            }
            softness = softness * cooling;
        }
        *cores = best;
        least
    }

    /// Sets a core's radius to its depth, and returns the mean direction away from its nearest voids.
    fn measure_depth(&mut self, core: &mut Sphere<T>, softness: T) -> Vec3<T> {
        core.radius = vectorised(
            #[inline(always)]
            || {
                self.gaps
                    .iter_mut()
                    .zip(self.voids.gaps(core.center))
                    .for_each(|(place, gap)| *place = gap);
                let (blocks, rest) = self.gaps.as_chunks::<8>();
                let lanes = blocks.iter().fold([int(2); 8], |least, block| {
                    core::array::from_fn(|lane| smaller(least[lane], block[lane]))
                });
                lanes.iter().chain(rest).fold(int(2), |least, &gap| smaller(least, gap))
            },
        );
        let mut push = Mean::new();
        for (index, &gap) in
            self.gaps.iter().enumerate().filter(|&(_, &gap)| gap < core.radius + softness)
        {
            push.add(core.center - self.voids.center(index), core.radius + softness - gap);
        }
        push.direction()
    }

    /// Gives each point to the sphere that it costs least, and returns the greatest cost.
    fn share_out(&mut self, cores: &[Sphere<T>]) -> T {
        self.costs.fill(T::infinity());
        vectorised(
            #[inline(always)]
            || {
                for (index, core) in (0..).zip(cores) {
                    let shares = self.costs.iter_mut().zip(&mut self.owners);
                    for ((least, owner), gap) in shares.zip(self.points.gaps(core.center)) {
                        let cost = gap - core.radius;
                        *owner = if cost < *least { index } else { *owner };
                        *least = smaller(*least, cost);
                    }
                }
            },
        );
        self.costs.iter().fold(T::zero(), |most, &cost| larger(most, cost))
    }

    /// Adds to each sphere's force the mean direction to its dearest points.
    fn add_pulls(&self, cores: &[Sphere<T>], softness: T, forces: &mut [Vec3<T>]) {
        let shares = || self.owners.iter().map(|&owner| owner as usize).zip(&self.costs);
        let mut dearest = vec![T::neg_infinity(); cores.len()];
        for (owner, &cost) in shares() {
            dearest[owner] = larger(dearest[owner], cost);
        }
        let mut pulls = vec![Mean::new(); cores.len()];
        for (index, (owner, &cost)) in shares().enumerate() {
            let weight = cost - (dearest[owner] - softness);
            if weight > T::zero() {
                pulls[owner].add(self.points.center(index) - cores[owner].center, weight);
            }
        }
        forces.iter_mut().zip(&pulls).for_each(|(force, pull)| *force += pull.direction());
    }

    /// Adds a sphere halfway from the dearest point to the sphere that has it.
    fn add_to(&mut self, cores: &mut Vec<Sphere<T>>) {
        let greatest = self.share_out(cores);
        let dearest = self.costs.iter().position(|&cost| cost == greatest).unwrap_or(0);
        let Some(&owner) = self.owners.get(dearest) else { return };
        let mut core =
            Sphere::point(self.points.center(dearest).lerp(cores[owner as usize].center, half()));
        self.measure_depth(&mut core, T::zero());
        cores.push(core);
    }
}

/// A weighted mean of directions.
#[derive(Clone)]
struct Mean<T> {
    sum: Vec3<T>,
    weight: T,
}

impl<T: Float> Mean<T> {
    fn new() -> Self {
        Self { sum: Vec3::zero(), weight: T::zero() }
    }

    /// Adds the direction of `offset`. Squaring its `closeness` to the extreme makes the mean change smoothly.
    #[inline(always)]
    fn add(&mut self, offset: Vec3<T>, closeness: T) {
        let weight = closeness * closeness;
        self.sum += offset * (weight / (offset.length() + T::epsilon()));
        self.weight = self.weight + weight;
    }

    fn direction(&self) -> Vec3<T> {
        if self.weight > T::zero() { self.sum / self.weight } else { Vec3::zero() }
    }
}
