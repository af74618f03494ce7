//! The box tests that steer a traversal. Each is written for one lane, and vectorised over all
//! eight.
//!
//! A node test must let through every box whose shape the single query could report. The boxes are
//! padded for the errors that grow with a shape's size, and each node test allows for those that
//! grow with the query's own lengths.

use num_traits::Float;

use super::node::{Node, WIDTH, relative_error};
use super::queue::{Ordered, Queue, Rank, Unordered};
use crate::math::rounding::padded;
use crate::math::scalar::{at_most, below, eps, int, larger, smaller, sqrt};
use crate::util::index::At;
use crate::util::simd::HAS_VECTORS;
use crate::{Aabb, Frustum, Sphere, Vec3};

/// A test of a node's eight boxes, which says which lanes to visit, and in what order.
pub(crate) trait NodeTest<T> {
    type Queue: Queue;

    fn test(&self, node: &Node<T>) -> Self::Queue;
}

/// The largest component of either vector, or zero if that is more. A NaN does not count.
#[inline(always)]
fn most<T: Float>(a: Vec3<T>, b: Vec3<T>) -> T {
    let raise = |most: T, x: T| if below(most, x) { x } else { most };
    let across = |v: Vec3<T>| raise(raise(raise(T::zero(), v.x), v.y), v.z);
    larger(across(a), across(b))
}

/// The step from a point to the nearest point of a box.
#[inline(always)]
fn step_to<T: Float>(point: Vec3<T>, aabb: &Aabb<T>) -> Vec3<T> {
    point.zip(aabb.min, larger).zip(aabb.max, smaller) - point
}

/// The square of the farthest that a box can be from a sphere's centre, if its shape is within
/// `gap` of the sphere. A box that holds the centre always qualifies, however negative the
/// distance.
#[inline(always)]
pub(crate) fn reach_squared<T: Float>(radius: T, gap: T) -> T {
    let reach = padded(larger(radius + gap, T::zero()) + radius.abs() * relative_error(), 0);
    reach * reach * (T::one() + relative_error::<T>() * int(2))
}

/// The boxes that a sphere may touch.
pub(crate) struct Touching<T> {
    center: Vec3<T>,
    reach_squared: T,
}

impl<T: Float> Touching<T> {
    #[inline(always)]
    pub(crate) fn new(sphere: &Sphere<T>) -> Self {
        // A box's distance drops a NaN in the centre. In the reach, it rules out every box.
        let reach_squared = reach_squared(sphere.radius, T::zero());
        let is_nan = sphere.center.sum_abs().is_nan();
        Self { center: sphere.center, reach_squared: if is_nan { T::nan() } else { reach_squared } }
    }
}

impl<T: Float> NodeTest<T> for Touching<T> {
    type Queue = Unordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Unordered {
        // With no vectors, it pays to stop at the first side that rules a box out.
        let reach = Vec3::splat(padded(sqrt(self.reach_squared), 4));
        let around = Aabb::new(self.center - reach, self.center + reach);
        Unordered::passing(
            #[inline(always)]
            |lane| {
                (HAS_VECTORS || !is_apart(node, lane, &around))
                    && at_most(node.aabb(lane).distance_squared(self.center), self.reach_squared)
            },
        )
    }
}

/// Whether a lane's box is apart from another, by a test of one side after another.
#[inline(always)]
fn is_apart<T: Float>(node: &Node<T>, lane: usize, other: &Aabb<T>) -> bool {
    let Aabb { min, max } = node.aabb(lane);
    min.x > other.max.x
        || max.x < other.min.x
        || min.y > other.max.y
        || max.y < other.min.y
        || min.z > other.max.z
        || max.z < other.min.z
}

/// The boxes that overlap another box of the tree, which has padding of its own.
pub(crate) struct Overlapping<T>(pub Aabb<T>);

impl<T: Float> NodeTest<T> for Overlapping<T> {
    type Queue = Unordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Unordered {
        if !HAS_VECTORS {
            return Unordered::passing(|lane| !is_apart(node, lane, &self.0));
        }
        Unordered::within(
            T::zero(),
            #[inline(always)]
            |lane| {
                let aabb = node.aabb(lane);
                most(aabb.min - self.0.max, self.0.min - aabb.max)
            },
        )
    }
}

/// The boxes that no plane of a frustum has wholly outside.
pub(crate) struct Visible<'a, T>(pub &'a Frustum<T>);

impl<T: Float> NodeTest<T> for Visible<'_, T> {
    type Queue = Unordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Unordered {
        Unordered::within(
            T::zero(),
            #[inline(always)]
            |lane| self.0.distance_outside(&node.aabb(lane)),
        )
    }
}

/// Every box, ranked by its squared distance from a point.
pub(crate) struct Around<T>(pub Vec3<T>);

impl<T: Float> NodeTest<T> for Around<T> {
    type Queue = Ordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Ordered {
        Ordered::new(
            #[inline(always)]
            |lane| Rank::of(node.aabb(lane).distance_squared(self.0)),
        )
    }
}

/// The boxes that a moving cube may hit, ranked by when it could first touch them. With no size, it
/// is the node test for a ray.
///
/// This is the slab test. A hit's error grows with the distance travelled, so the path is taken as
/// a narrow cone: on each axis it covers `start + t (speed ± widening) ± radius`.
pub(crate) struct Along<T>([Slab<T>; 3]);

/// The boxes that a moving sphere may hit, ranked by when it could first touch them.
///
/// The slabs take the sphere for the cube around it. A ball that rests on a fine mesh would then
/// meet every box under that cube, so [`Ball`] gives a second bound on the time.
pub(crate) struct Swept<T> {
    cube: Along<T>,
    /// This is `None` for a motion of many radii. The bound is tight only near the start, and would
    /// then cost more than it saves.
    ball: Option<Ball<T>>,
}

/// A moving sphere, with the margins of [`Along`].
#[derive(Clone, Copy)]
struct Ball<T> {
    center: Vec3<T>,
    radius: T,
    motion: Vec3<T>,
    widening: T,
}

impl<T: Float> Ball<T> {
    /// A time before which the sphere cannot touch a box. It may be negative, or infinite for
    /// never.
    ///
    /// The distance to a box is a convex function of time, so the distance closes no faster than it
    /// does at the start. The rounding of that speed is far below `widening`. So is that of the
    /// distance, except for its part that goes with the radius, which has a margin of its own.
    #[inline(always)]
    fn earliest(&self, aabb: &Aabb<T>) -> T {
        let step = step_to(self.center, aabb);
        let distance = sqrt(step.length_squared());
        let gap = distance - padded(self.radius, 0);
        let closing = step.dot(self.motion) + self.widening * distance;
        let time = if closing > T::zero() { gap * (distance / closing) } else { T::infinity() };
        if gap > T::zero() { time } else { T::zero() }
    }
}

/// One axis of [`Along`]. The *front* face of a box is the one that the motion comes to first.
struct Slab<T> {
    /// Whether the front face is the maximum.
    is_backwards: bool,
    /// The cone's leading side starts at `ahead`, and takes `front_inverse_speed` of time for each
    /// unit.
    ahead: T,
    front_inverse_speed: T,
    /// Likewise its trailing side, which meets the back face.
    behind: T,
    back_inverse_speed: T,
    /// Infinity if the motion is so nearly parallel to the faces that the trailing side moves
    /// backwards. Meeting the back face is then an entry, not an exit. Otherwise minus infinity.
    parallel: T,
}

impl<T: Float> Ball<T> {
    #[inline(always)]
    fn new(sphere: &Sphere<T>, motion: Vec3<T>) -> Self {
        Self {
            center: sphere.center,
            // A sweep checks its hit at the moved centre, which is rounded as the coordinates are.
            radius: sphere.radius * (T::one() + relative_error())
                + sphere.center.sum_abs() * eps(4),
            motion,
            // The smallest normal number keeps every inverse speed finite, so that no product is
            // NaN.
            widening: motion.sum_abs() * relative_error() + T::min_positive_value(),
        }
    }
}

impl<T: Float> Along<T> {
    #[inline(always)]
    pub(crate) fn new(sphere: &Sphere<T>, motion: Vec3<T>) -> Self {
        let Ball { center, radius, widening, .. } = Ball::new(sphere, motion);
        let slab = |start: T, speed: T| {
            let sign = T::one().copysign(speed);
            let is_parallel = speed.abs() < widening + widening;
            Slab {
                is_backwards: speed.is_sign_negative(),
                ahead: start + radius * sign,
                front_inverse_speed: sign / (speed.abs() + widening),
                behind: start - radius * sign,
                back_inverse_speed: sign
                    / if is_parallel { -widening } else { speed.abs() - widening },
                parallel: if is_parallel { T::infinity() } else { T::neg_infinity() },
            }
        };
        Self([slab(center.x, motion.x), slab(center.y, motion.y), slab(center.z, motion.z)])
    }

    /// When each lane's box is entered and left.
    #[inline(always)]
    fn times<'a>(&'a self, node: &'a Node<T>) -> impl Fn(usize) -> (T, T) {
        let faces = |axis: usize| {
            let (slab, corners) = (self.0.at(axis), &node.corners);
            let front = usize::from(slab.is_backwards);
            (slab, corners[front].at(axis), corners[1 - front].at(axis))
        };
        let [x, y, z] = [faces(0), faces(1), faces(2)];
        #[inline(always)]
        move |lane| {
            // When the cone enters and leaves the box's slab on one axis.
            let times = |(slab, fronts, backs): (&Slab<T>, &[T; WIDTH], &[T; WIDTH])| {
                let front = (*fronts.at(lane) - slab.ahead) * slab.front_inverse_speed;
                let back = (*backs.at(lane) - slab.behind) * slab.back_inverse_speed;
                (larger(front, smaller(back, slab.parallel)), larger(back, slab.parallel))
            };
            let (x, y, z) = (times(x), times(y), times(z));
            (larger(larger(x.0, y.0), z.0), smaller(smaller(x.1, y.1), z.1))
        }
    }

    /// The lanes that are entered before they are left, though none sooner than `earliest` says.
    #[inline(always)]
    fn entry_times(&self, node: &Node<T>, earliest: &[T; WIDTH]) -> Ordered {
        let times = self.times(node);
        Ordered::new(
            #[inline(always)]
            |lane| {
                let (enter, leave) = times(lane);
                let enter = larger(enter, *earliest.at(lane));
                if enter <= leave { Rank::of(enter) } else { Rank::MISS }
            },
        )
    }
}

/// The boxes that a point may hit by time 1, in no order. That is quicker when any hit will do.
pub(crate) struct Crossed<T>(pub Along<T>);

impl<T: Float> NodeTest<T> for Crossed<T> {
    type Queue = Unordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Unordered {
        let times = self.0.times(node);
        Unordered::passing(
            #[inline(always)]
            |lane| {
                let (enter, leave) = times(lane);
                larger(enter, T::zero()) <= smaller(leave, T::one())
            },
        )
    }
}

impl<T: Float> NodeTest<T> for Along<T> {
    type Queue = Ordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Ordered {
        self.entry_times(node, &[T::zero(); WIDTH])
    }
}

/// The node test for a moving sphere. Firmware prunes by the cube alone, which gives the same
/// answers with less stack.
#[inline(always)]
pub(crate) fn swept<T: Float>(sphere: &Sphere<T>, motion: Vec3<T>) -> Swept<T> {
    let is_short = !cfg!(target_os = "none") && motion.max_abs() < sphere.radius * int(16);
    Swept { cube: Along::new(sphere, motion), ball: is_short.then(|| Ball::new(sphere, motion)) }
}

impl<T: Float> NodeTest<T> for Swept<T> {
    type Queue = Ordered;

    #[inline(always)]
    fn test(&self, node: &Node<T>) -> Ordered {
        if cfg!(target_os = "none") {
            return self.cube.test(node);
        }
        let mut earliest = [T::zero(); WIDTH];
        if let Some(ball) = &self.ball {
            for (lane, time) in earliest.iter_mut().enumerate() {
                *time = ball.earliest(&node.aabb(lane));
            }
        }
        self.cube.entry_times(node, &earliest)
    }
}
