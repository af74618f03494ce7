//! The search for good centres.
//!
//! A centre's depth is its distance from the outside of the mesh. A sphere that holds a point
//! sticks out by the distance to that point less its depth, which is the point's cost for that
//! sphere. Each point is assigned to the sphere for which it costs least, and the search lowers the
//! greatest cost. That is a k-centre problem.
//!
//! As in Lloyd's method, it alternates between assigning the points and moving the centres. Each
//! centre descends the gradient of a soft maximum: towards its costliest points, and away from its
//! nearest empty balls. The soft maximum's temperature is annealed.

use alloc::vec;
use alloc::vec::Vec;

use num_traits::Float;

use super::samples::Samples;
use crate::math::scalar::{half, int, larger, smaller, sqrt};
use crate::util::simd::vectorised;
use crate::{Sphere, Vec3};

/// The steps of a search. On robots' links, twice as many gain under 1% of the margin.
const LAYOUT_STEPS: u8 = 100;
const REFINING_STEPS: u8 = 25;

/// Centres for a cover.
#[derive(Clone)]
pub(super) struct Layout<T> {
    /// Each centre, with its depth for a radius. That is negative in an empty ball.
    pub inscribed: Vec<Sphere<T>>,
    /// The greatest cost of a sample point.
    pub estimate: T,
    /// Empty balls with a smaller radius than this were ignored, since a sphere may swallow one of
    /// those whole.
    least_empty_ball: T,
}

impl<T: Float> Layout<T> {
    /// A layout of each size from 1 to `count`. The unit ball sticks out by `margin`.
    pub(super) fn series(samples: &Samples<T>, count: usize, mut margin: T) -> Vec<Self> {
        let mut search = Search::new(&samples.points);
        let mut series: Vec<Self> = Vec::new();
        let mut inscribed = vec![Sphere::point(Vec3::zero())];
        for _ in 0..count {
            // The next layout should do a little better than the best so far.
            let least_empty_ball = margin * int(19) / int(20);
            search.keep_out_of(&samples.empty_balls, least_empty_ball);
            if !series.is_empty() {
                search.add_to(&mut inscribed);
            }
            let estimate = search.optimise(&mut inscribed, margin * half(), LAYOUT_STEPS);
            margin = smaller(margin, larger(estimate, T::epsilon()));
            series.push(Self { inscribed: inscribed.clone(), estimate, least_empty_ball });
        }
        series
    }

    /// The layout after a short and gentle search, which also sees the `extra` points.
    pub(super) fn refined(&self, samples: &Samples<T>, extra: &[Vec3<T>]) -> Self {
        let mut search = Search::new(&[&samples.points, extra].concat());
        search.keep_out_of(&samples.empty_balls, self.least_empty_ball);
        let mut inscribed = self.inscribed.clone();
        let estimate = search.optimise(&mut inscribed, self.estimate / int(12), REFINING_STEPS);
        Self { inscribed, estimate, ..*self }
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

/// The samples, and room to work.
struct Search<T> {
    points: Columns<T>,
    empty_balls: Columns<T>,
    /// Each point's least cost, and the sphere that has it.
    costs: Vec<T>,
    owners: Vec<u32>,
    gaps: Vec<T>,
}

impl<T: Float> Search<T> {
    fn new(points: &[Vec3<T>]) -> Self {
        Self {
            points: Columns::new(points.iter().map(|&point| Sphere::point(point))),
            empty_balls: Columns::new(core::iter::empty()),
            costs: vec![T::zero(); points.len()],
            owners: vec![0; points.len()],
            gaps: Vec::new(),
        }
    }

    fn keep_out_of(&mut self, empty_balls: &[Sphere<T>], least_radius: T) {
        // The largest always counts, so that every depth is finite.
        let largest =
            empty_balls.iter().fold(T::zero(), |most, empty_ball| larger(most, empty_ball.radius));
        let least_radius = smaller(least_radius, largest);
        self.empty_balls = Columns::new(
            empty_balls.iter().copied().filter(|empty_ball| empty_ball.radius >= least_radius),
        );
        self.gaps.resize(self.empty_balls.0[0].len(), T::zero());
    }

    /// Moves the centres for some steps, and leaves them at their best. Returns the greatest cost
    /// there.
    fn optimise(&mut self, inscribed: &mut Vec<Sphere<T>>, mut temperature: T, steps: u8) -> T {
        let (mut best, mut least) = (inscribed.clone(), T::infinity());
        let (mut forces, mut velocities) =
            (vec![Vec3::zero(); inscribed.len()], vec![Vec3::zero(); inscribed.len()]);
        // Over all the steps, the temperature falls to about a twentieth.
        let cooling = T::one() - int::<T>(3) / int(steps);
        let momentum = int::<T>(7) / int(10);
        for _ in 0..steps {
            for (ball, force) in inscribed.iter_mut().zip(&mut forces) {
                *force = self.measure_depth(ball, temperature);
            }
            let greatest = self.assign_points(inscribed);
            if greatest < least {
                best.clone_from(inscribed);
                least = greatest;
            }
            self.add_pulls(inscribed, temperature, &mut forces);
            // A force changes by about 1 over a temperature, so that is the size of a step. The
            // momentum carries a centre along the ridges of the depth.
            for ((ball, velocity), &force) in inscribed.iter_mut().zip(&mut velocities).zip(&forces)
            {
                *velocity = *velocity * momentum + force * temperature;
                ball.center += *velocity;
                ball.center /= larger(ball.center.length(), T::one());
            }
            temperature = temperature * cooling;
        }
        *inscribed = best;
        least
    }

    /// Sets an inscribed ball's radius to its depth, and returns the mean direction away from its
    /// nearest empty balls.
    fn measure_depth(&mut self, ball: &mut Sphere<T>, temperature: T) -> Vec3<T> {
        ball.radius = vectorised(
            #[inline(always)]
            || {
                self.gaps
                    .iter_mut()
                    .zip(self.empty_balls.gaps(ball.center))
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
            self.gaps.iter().enumerate().filter(|&(_, &gap)| gap < ball.radius + temperature)
        {
            push.add(ball.center - self.empty_balls.center(index), ball.radius + temperature - gap);
        }
        push.direction()
    }

    /// Gives each point to the sphere for which its cost is least, and returns the greatest cost.
    fn assign_points(&mut self, inscribed: &[Sphere<T>]) -> T {
        self.costs.fill(T::infinity());
        vectorised(
            #[inline(always)]
            || {
                for (index, ball) in (0..).zip(inscribed) {
                    let shares = self.costs.iter_mut().zip(&mut self.owners);
                    for ((least, owner), gap) in shares.zip(self.points.gaps(ball.center)) {
                        let cost = gap - ball.radius;
                        *owner = if cost < *least { index } else { *owner };
                        *least = smaller(*least, cost);
                    }
                }
            },
        );
        self.costs.iter().fold(T::zero(), |most, &cost| larger(most, cost))
    }

    /// Adds to each sphere's force the mean direction to its costliest points.
    fn add_pulls(&self, inscribed: &[Sphere<T>], temperature: T, forces: &mut [Vec3<T>]) {
        let shares = || self.owners.iter().map(|&owner| owner as usize).zip(&self.costs);
        let mut costliest = vec![T::neg_infinity(); inscribed.len()];
        for (owner, &cost) in shares() {
            costliest[owner] = larger(costliest[owner], cost);
        }
        let mut pulls = vec![Mean::new(); inscribed.len()];
        for (index, (owner, &cost)) in shares().enumerate() {
            let weight = cost - (costliest[owner] - temperature);
            if weight > T::zero() {
                pulls[owner].add(self.points.center(index) - inscribed[owner].center, weight);
            }
        }
        forces.iter_mut().zip(&pulls).for_each(|(force, pull)| *force += pull.direction());
    }

    /// Adds a sphere halfway from the costliest point to the sphere that has it.
    fn add_to(&mut self, inscribed: &mut Vec<Sphere<T>>) {
        let greatest = self.assign_points(inscribed);
        let costliest = self.costs.iter().position(|&cost| cost == greatest).unwrap_or(0);
        let Some(&owner) = self.owners.get(costliest) else { return };
        let mut ball = Sphere::point(
            self.points.center(costliest).lerp(inscribed[owner as usize].center, half()),
        );
        self.measure_depth(&mut ball, T::zero());
        inscribed.push(ball);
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

    /// Adds the direction of `offset`. Squaring its `closeness` to the extreme makes the mean
    /// change smoothly.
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
