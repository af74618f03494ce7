//! The trait that lets code be written once for every shape.

use num_traits::Float;

use crate::math::limits::max_length;
use crate::math::scalar::{at_most, min, sqrt};
use crate::{Aabb, Contact, Frustum, Hit, Ray, Sphere, Vec3};

/// Something that a sphere or a ray can run into.
///
/// To query a shape, call [`Sphere::intersects`], [`Sphere::contact`], [`Sphere::sweep`] or
/// [`Ray::cast`]. The methods here are for implementing a shape of your own. Five are required, and
/// the others only save time. So a wrapper that forwards those five behaves as the shape inside it.
///
/// The answers must agree with [`bounds`](Self::bounds) to within rounding, since a search skips
/// any shape whose box it does not reach. No point of the shape may be outside the box, and no
/// depth inside the shape may be more than the depth inside the box.
///
/// # Examples
///
/// A box with rounded edges is a plain box, met by a larger sphere.
///
/// ```
/// use spherule::{Aabb, Contact, Hit, Shape, Sphere, Vec3};
///
/// struct Rounded(Aabb<f32>, f32);
///
/// impl Shape<f32> for Rounded {
///     fn bounds(&self) -> Aabb<f32> {
///         self.0.inflated(self.1)
///     }
///     fn is_valid(&self) -> bool {
///         self.0.is_valid() && (0.0..f32::INFINITY).contains(&self.1)
///     }
///     fn contact_towards(&self, sphere: &Sphere<f32>) -> Contact<f32> {
///         let core = sphere.inflated(self.1).contact(&self.0);
///         Contact::new(core.distance, core.point + core.normal * self.1, core.normal)
///     }
///     fn hit_by(&self, sphere: &Sphere<f32>, motion: Vec3<f32>) -> Option<Hit<f32>> {
///         let core = sphere.inflated(self.1).sweep(motion, &self.0)?;
///         Some(Hit::new(core.t, core.point + core.normal * self.1, core.normal))
///     }
///     // It is convex, so it has one part.
///     fn for_each_part_near(&self, sphere: &Sphere<f32>, _: f32, visit: &mut dyn FnMut(Contact<f32>, f32)) {
///         visit(self.contact_towards(sphere), 0.0);
///     }
/// }
///
/// let cushion = Rounded(Aabb::new(-Vec3::ONE, Vec3::ONE), 0.5);
/// assert_eq!(Sphere::new(Vec3::Y * 4.0, 1.0).contact(&cushion).distance, 1.5);
/// ```
pub trait Shape<T: Float> {
    /// A box that contains the shape. It may be infinite on any side.
    fn bounds(&self) -> Aabb<T>;

    /// Whether the other methods give meaningful answers.
    fn is_valid(&self) -> bool;

    /// The [`Contact`] whose normal points from this shape towards `sphere`. It serves
    /// [`Sphere::contact`].
    fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T>;

    /// The [`Hit`] that this shape takes from `sphere`, which moves by `motion`. It serves
    /// [`Sphere::sweep`].
    fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>>;

    /// Calls `visit` with the contact of each convex part that is within `max_gap` of `sphere`. It
    /// may report farther parts too, but must report the same ones in the same order each time.
    ///
    /// This is how [`Sphere::for_each_contact`] and [`Tree::slide`](crate::Tree::slide) find both
    /// the floor and the wall of one room. A convex shape reports its one contact. Any other passes
    /// the call on to its parts.
    ///
    /// The second argument of `visit` is a tolerance: how far the part's own size can throw off
    /// that distance by rounding. Zero will do, unless the part is thousands of times the size of
    /// the sphere.
    fn for_each_part_near(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(Contact<T>, T),
    );

    /// Whether `sphere` touches or overlaps the shape. It serves [`Sphere::intersects`].
    #[inline]
    fn touches_sphere(&self, sphere: &Sphere<T>) -> bool {
        self.contact_towards(sphere).distance <= T::zero()
    }

    /// False only if no sphere inside `bound` [touches](Self::touches_sphere) the shape. It serves
    /// [`Compound::is_clear_of`](crate::Compound::is_clear_of).
    ///
    /// By default, this tests the shape's box. Most shapes can test whether `bound` touches them.
    /// A solid mesh with a face missing cannot: a sphere in the opening touches it only if its
    /// centre is inside.
    #[inline]
    fn may_be_touched_within(&self, bound: &Sphere<T>) -> bool {
        bound.intersects_aabb(&self.bounds())
    }

    /// The [contact](Self::contact_towards), if its distance is at most `max_gap`.
    ///
    /// Searches for the nearest shape ask this. Write your own if the shape can tell early that it
    /// is too far away.
    #[inline(always)]
    fn contact_towards_within(&self, sphere: &Sphere<T>, max_gap: T) -> Option<Contact<T>> {
        self.contact_towards(sphere).within(max_gap)
    }

    /// The first point of `ray` in the shape, with `t` from 0 to `max_t`. It serves [`Ray::cast`].
    ///
    /// By default, this sweeps a point along the ray until it is past the shape's box. If the box
    /// is infinite, it stops after 10⁹ units in `f32` or 10⁷⁶ in `f64`.
    fn ray_hit(&self, ray: &Ray<T>, max_t: T) -> Option<Hit<T>> {
        let max_t = at_most(T::zero(), max_t).then(|| min(max_t, T::max_value()))?;
        let distance = self.bounds().reach_from(ray.origin).sum_abs();
        let distance = if distance.is_finite() { distance + distance } else { sqrt(max_length()) };
        let speed = ray.direction.max_abs();
        let end = if speed == T::zero() { T::zero() } else { min(distance / speed, max_t) };
        let hit = self.hit_by(&Sphere::point(ray.origin), ray.direction * end)?;
        Some(Hit { t: hit.t * end, ..hit })
    }

    /// False only if no point of the shape is in `frustum`. It serves
    /// [`Tree::for_each_visible`](crate::Tree::for_each_visible).
    ///
    /// By default, this tests the shape's box. A sphere tests itself, and so is culled a little
    /// sooner.
    #[inline]
    fn may_be_visible(&self, frustum: &Frustum<T>) -> bool {
        at_most(frustum.distance_outside(&self.bounds()), T::zero())
    }
}
