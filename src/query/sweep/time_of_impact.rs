//! When a moving centre first comes within its radius of a shape, in closed form.
//!
//! A rounded shape is a union of slabs, cylinders and balls. A cylinder is a ball once its axis is
//! projected away, so the one accurate ray cast serves for every curved part.
//!
//! The centre moves by `t * motion`. Each function takes the `whole` span of times to search, and
//! gives 0 if the sphere starts in touch. Triangles are in `triangle`.

use num_traits::Float;

use crate::math::scalar::{at_most, larger, min, smaller};
use crate::util::index::At;
use crate::{Aabb, Capsule, HalfSpace, Plane, Ray, Sphere, Vec3};

/// The times that have met every condition so far. It is never empty.
#[derive(Clone, Copy)]
pub(crate) struct Span<T> {
    pub enter: T,
    pub leave: T,
}

impl<T: Float> Span<T> {
    /// The times of a sweep.
    #[inline]
    pub(crate) fn unit() -> Self {
        Self { enter: T::zero(), leave: T::one() }
    }

    /// The times of a ray, or `None` if `max_t` is negative or NaN. They are all finite.
    #[inline]
    pub(crate) fn up_to(max_t: T) -> Option<Self> {
        let leave = min(max_t, T::max_value());
        at_most(T::zero(), max_t).then_some(Self { enter: T::zero(), leave })
    }

    /// The part from `enter` to `leave`, or `None` if there is none.
    #[inline]
    pub(super) fn between(self, (enter, leave): (T, T)) -> Option<Self> {
        let (enter, leave) = (larger(enter, self.enter), smaller(leave, self.leave));
        // A NaN in the new times is kept, and gives `None`.
        (enter <= leave).then_some(Self { enter, leave })
    }

    /// The part in which `t * rate` is from `low` to `high`.
    #[inline]
    pub(super) fn slab(self, low: T, high: T, rate: T) -> Option<Self> {
        self.between(crossings(low, high, rate))
    }

    /// The part in which `t * motion` is in `ball`.
    #[inline(always)]
    pub(super) fn ball(self, ball: Sphere<T>, motion: Vec3<T>) -> Option<Self> {
        self.between(ball.ray_span(&Ray::new(Vec3::zero(), motion))?)
    }
}

/// When `t * rate` enters and leaves the range from `low` to `high`. Never, at rest outside it.
#[inline]
fn crossings<T: Float>(low: T, high: T, rate: T) -> (T, T) {
    if rate == T::zero() {
        let inside = low <= T::zero() && T::zero() <= high;
        (if inside { T::neg_infinity() } else { T::infinity() }, T::infinity())
    } else {
        // This has no branch on the sign, which could not be predicted. It keeps a NaN in either
        // time.
        let (at_low, at_high) = (low / rate, high / rate);
        (smaller(at_low, at_high), larger(at_high, at_low))
    }
}

/// The earlier of a time and the time at which a span begins.
#[inline]
pub(super) fn earlier<T: Float>(time: Option<T>, part: Option<Span<T>>) -> Option<T> {
    part.map(|span| time.map_or(span.enter, |time| min(time, span.enter))).or(time)
}

/// When the sphere first touches a plane, from either side.
#[inline]
pub(super) fn plane_impact_time<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    whole: Span<T>,
    plane: &Plane<T>,
) -> Option<T> {
    // From either side, a plane is the surface of the half-space beyond it.
    let (height, rate) = (plane.signed_distance(sphere.center), plane.normal.dot(motion));
    let closing = if height < T::zero() { rate } else { -rate };
    gap_closes(height.abs() - sphere.radius, closing, whole)
}

/// When the sphere first touches a half-space.
#[inline]
pub(super) fn half_space_impact_time<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    whole: Span<T>,
    half_space: &HalfSpace<T>,
) -> Option<T> {
    let gap = half_space.signed_distance(sphere.center) - sphere.radius;
    gap_closes(gap, -half_space.normal.dot(motion), whole)
}

/// When a gap that shrinks at the speed `closing` is first gone.
#[inline]
fn gap_closes<T: Float>(gap: T, closing: T, whole: Span<T>) -> Option<T> {
    if gap <= T::zero() {
        return (!closing.is_nan()).then(T::zero);
    }
    let t = gap / closing;
    (closing > T::zero() && t <= whole.leave).then_some(t)
}

/// When the sphere first touches a capsule: the ball at either end, or the cylinder between them.
#[inline]
pub(super) fn capsule_impact_time<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    whole: Span<T>,
    capsule: &Capsule<T>,
) -> Option<T> {
    if sphere.intersects_capsule(capsule) {
        return Some(T::zero());
    }
    let end = |end: Vec3<T>| Sphere::new(end - sphere.center, sphere.radius + capsule.radius);
    let far_end = earlier(None, whole.ball(end(capsule.b), motion));
    edge_impact_time(far_end, whole, end(capsule.a), capsule.b - capsule.a, motion)
}

/// The earliest of `time` and the times at which `t * motion` enters `ball` and the cylinder that
/// `ball` sweeps along `axis`.
#[inline]
pub(super) fn edge_impact_time<T: Float>(
    time: Option<T>,
    whole: Span<T>,
    ball: Sphere<T>,
    axis: Vec3<T>,
    motion: Vec3<T>,
) -> Option<T> {
    let (start, rate, length_squared) =
        (ball.center.dot(axis), motion.dot(axis), axis.length_squared());
    let section = Sphere::new(ball.center - axis * (start / length_squared), ball.radius);
    let across = motion - axis * (rate / length_squared);
    let beside = whole.slab(start, start + length_squared, rate);
    earlier(
        earlier(time, whole.ball(ball, motion)),
        beside.and_then(|span| span.ball(section, across)),
    )
}

/// When a point first touches a box, by the slab test.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn slab_impact_time<T: Float>(
    start: Vec3<T>,
    motion: Vec3<T>,
    whole: Span<T>,
    aabb: &Aabb<T>,
) -> Option<T> {
    if aabb.contains_point(start) {
        return Some(T::zero());
    }
    let [low, high, rate] = [aabb.min - start, aabb.max - start, motion].map(Vec3::to_array);
    let slab = |span: Span<T>, k: usize| span.slab(*low.at(k), *high.at(k), *rate.at(k));
    (0..3).try_fold(whole, slab).map(|span| span.enter)
}

/// Follows the centre from one region around the box to the next.
///
/// The planes of the six faces cut space into regions, in each of which one face, edge or corner is
/// nearest. The centre passes through seven at most. Within a region, leaving out the axes on which
/// the centre is between the faces turns the rounded edge or corner into a ball.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
pub(super) fn box_impact_time<T: Float>(
    sphere: &Sphere<T>,
    motion: Vec3<T>,
    whole: Span<T>,
    aabb: &Aabb<T>,
) -> Option<T> {
    if sphere.intersects_aabb(aabb) {
        return Some(T::zero());
    }
    let [low, high, rate] =
        [aabb.min - sphere.center, aabb.max - sphere.center, motion].map(Vec3::to_array);
    let mut span = whole;
    for k in 0..3 {
        span = span.slab(low[k] - sphere.radius, high[k] + sphere.radius, rate[k])?;
    }
    let crossing = |k: usize| crossings(*low.at(k), *high.at(k), *rate.at(k));
    let times = [crossing(0), crossing(1), crossing(2)];
    for _ in 0..7 {
        let t = span.enter;
        // Within the grown box, being outside on one axis alone is being within reach of a face.
        if times.iter().filter(|&&(enter, leave)| t < enter || t > leave).count() <= 1 {
            return Some(t);
        }
        let (mut corner, mut across, mut next) = ([T::zero(); 3], [T::zero(); 3], T::infinity());
        for k in 0..3 {
            let (enter, leave) = times[k];
            if t < leave {
                next = min(next, if t < enter { enter } else { leave });
            }
            if t < enter || t >= leave {
                let below = if rate[k] == T::zero() {
                    low[k] > T::zero()
                } else {
                    (t < enter) == (rate[k] > T::zero())
                };
                (corner[k], across[k]) = (if below { low[k] } else { high[k] }, rate[k]);
            }
        }
        let stretch = span.between((t, next))?;
        if let Some(touch) = stretch.ball(Sphere::new(corner.into(), sphere.radius), across.into())
        {
            return Some(touch.enter);
        }
        span = span.between((next, whole.leave))?;
    }
    None
}
