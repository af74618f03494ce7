//! The trait that lets code be written once for every shape.

use num_traits::Float;

use crate::math::limits::max_length;
use crate::math::scalar::{at_most, eps, min, sqrt};
use crate::{Aabb, Contact, Hit, Ray, Sphere, Vec3};

/// Something that a sphere or a ray can run into.
///
/// To ask a shape something, call [`Sphere::intersects`], [`Sphere::contact`] or [`Sphere::sweep`].
/// These methods are their other side, for implementing a shape of your own.
///
/// The answers must agree with [`bounds`](Self::bounds) to within a few epsilons, since a search
/// skips any shape whose box it does not reach. No point of the shape may be outside the box, and
/// no depth inside the shape may be more than the depth inside the box.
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
///     fn sphere_contact(&self, sphere: &Sphere<f32>) -> Contact<f32> {
///         let core = sphere.inflated(self.1).contact(&self.0);
///         Contact::new(core.distance, core.point + core.normal * self.1, core.normal)
///     }
///     fn sphere_hit(&self, sphere: &Sphere<f32>, motion: Vec3<f32>) -> Option<Hit<f32>> {
///         let core = sphere.inflated(self.1).sweep(motion, &self.0)?;
///         Some(Hit::new(core.t, core.point + core.normal * self.1, core.normal))
///     }
/// }
///
/// let cushion = Rounded(Aabb::new(-Vec3::ONE, Vec3::ONE), 0.5);
/// assert_eq!(Sphere::new(Vec3::Y * 4.0, 1.0).contact(&cushion).distance, 1.5);
/// ```
pub trait Shape<T: Float> {
    /// A box that contains the shape. It may be infinite on any side.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Capsule, Shape, Sphere, Vec3};
    ///
    /// let pole = Capsule::new(Vec3::ZERO, Vec3::Y * 4.0, 0.5);
    /// let scene: [&dyn Shape<f32>; 2] = [&Sphere::UNIT, &pole];
    /// let both = scene[0].bounds().merged(&scene[1].bounds());
    /// assert_eq!(both, Aabb::new(-Vec3::ONE, Vec3::new(1.0, 4.5, 1.0)));
    /// ```
    fn bounds(&self) -> Aabb<T>;

    /// Whether the other methods give meaningful answers.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Shape, Sphere, Vec3};
    ///
    /// let scene: [&dyn Shape<f32>; 2] = [&Sphere::UNIT, &Aabb::new(Vec3::ONE, Vec3::ZERO)];
    /// assert_eq!(scene.iter().position(|shape| !shape.is_valid()), Some(1));
    /// ```
    fn is_valid(&self) -> bool;

    /// The signed gap to `sphere`, by the rules of [`Contact`].
    ///
    /// Here `self` is the shape. So for two spheres, `a.sphere_contact(&b)` is `b.contact_sphere(&a)`, and its normal
    /// is **opposite** to that of [`a.contact_sphere(&b)`](Sphere::contact_sphere).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Shape, Sphere, Vec3};
    ///
    /// // The normal points from the shape towards the argument.
    /// let contact = Sphere::UNIT.sphere_contact(&Sphere::new(Vec3::X * 5.0, 2.0));
    /// assert_eq!((contact.distance, contact.normal), (2.0, Vec3::X));
    /// ```
    fn sphere_contact(&self, sphere: &Sphere<T>) -> Contact<T>;

    /// The first touch of `sphere` as it moves by `motion`, by the rules of [`Hit`].
    ///
    /// Here **the argument moves**, and `self` stays still. In [`Sphere::sweep_sphere`] it is `self` that moves.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Shape, Sphere, Vec3};
    ///
    /// // The shape stays still, and the argument moves.
    /// let ball = Sphere::new(Vec3::X * 5.0, 2.0);
    /// let hit = Sphere::UNIT.sphere_hit(&ball, Vec3::X * -8.0).unwrap();
    /// assert_eq!((hit.t, hit.point), (0.25, Vec3::X));
    /// ```
    fn sphere_hit(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>>;

    /// Whether `sphere` touches or overlaps the shape. By default, this asks for the contact.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Shape, Sphere, Vec3};
    ///
    /// let ground = HalfSpace::new(Vec3::Y, 0.0);
    /// assert!(ground.touches_sphere(&Sphere::new(Vec3::Y, 1.0)));
    /// assert!(!ground.touches_sphere(&Sphere::new(Vec3::Y, 0.5)));
    /// ```
    #[inline]
    fn touches_sphere(&self, sphere: &Sphere<T>) -> bool {
        self.sphere_contact(sphere).distance <= T::zero()
    }

    /// The [contact](Self::sphere_contact) with `sphere`, if its gap is at most `max_gap`.
    ///
    /// A [`Tree`](crate::Tree) asks this when it seeks the nearest shape. By default, it finds the
    /// contact and compares. Write your own if the shape can tell sooner that it is too far away.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Shape, Sphere, Vec3};
    ///
    /// let (ground, ball) = (HalfSpace::new(Vec3::Y, 0.0), Sphere::new(Vec3::Y * 3.0, 1.0));
    /// assert_eq!(ground.sphere_contact_within(&ball, 2.0), Some(ball.contact(&ground)));
    /// assert_eq!(ground.sphere_contact_within(&ball, 1.5), None);
    /// ```
    #[inline(always)]
    fn sphere_contact_within(&self, sphere: &Sphere<T>, max_gap: T) -> Option<Contact<T>> {
        self.sphere_contact(sphere).within(max_gap)
    }

    /// The first point of `ray` in the shape, with `t` from 0 to `max_t`, which may be infinite.
    ///
    /// By default, this sweeps a point along the ray until it is past the shape's box. If the box is
    /// infinite, it stops after 10⁹ units in `f32` or 10⁷⁶ in `f64`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Aabb, Ray, Shape, Vec3};
    ///
    /// let (cube, ray) = (Aabb::new(-Vec3::ONE, Vec3::ONE), Ray::new(Vec3::X * 5.0, -Vec3::X));
    /// let hit = cube.ray_hit(&ray, f32::INFINITY).unwrap();
    /// assert_eq!((hit.t, hit.point, hit.normal), (4.0, Vec3::X, Vec3::X));
    /// assert_eq!(cube.ray_hit(&ray, 3.0), None);
    /// ```
    #[doc(alias = "cast_ray", alias = "raycast")]
    fn ray_hit(&self, ray: &Ray<T>, max_t: T) -> Option<Hit<T>> {
        let max_t = at_most(T::zero(), max_t).then(|| min(max_t, T::max_value()))?;
        let distance = self.bounds().reach_from(ray.origin).sum_abs();
        let distance = if distance.is_finite() { distance + distance } else { sqrt(max_length()) };
        let speed = ray.direction.max_abs();
        let end = if speed == T::zero() { T::zero() } else { min(distance / speed, max_t) };
        let hit = self.sphere_hit(&Sphere::point(ray.origin), ray.direction * end)?;
        Some(Hit { t: hit.t * end, ..hit })
    }

    /// Calls `visit` for each convex part of the shape that is within `max_gap` of `sphere`.
    ///
    /// [`Tree::slide`](crate::Tree::slide) asks this, to find the floor and the wall of one room. By
    /// default, the shape is one part. Write your own for a shape with creases or corners that a
    /// sphere can sit in, by passing the call on to its parts.
    ///
    /// `visit` gets the part's contact, and a tolerance for the rounding that the part's own size brings
    /// to that gap. A part counts as within `max_gap` if it is within its tolerance of that.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Shape, Sphere, Tree, Vec3, tree};
    ///
    /// let sides = [Vec3::X, Vec3::Y, Vec3::Z].map(|normal| HalfSpace::new(normal, 0.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let (room, ball) = (Tree::in_place(&sides, &mut nodes)?, Sphere::new(Vec3::new(1.0, 1.0, 5.0), 1.0));
    /// let mut sum = Vec3::ZERO;
    /// room.for_each_contact(&ball, 0.01, &mut |contact, _| sum += contact.normal);
    /// assert_eq!(sum, Vec3::X + Vec3::Y);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[inline]
    fn for_each_contact(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(Contact<T>, T),
    ) {
        visit_whole(self, self.bounds().finite_sides(), sphere, max_gap, visit);
    }
}

/// [`Shape::for_each_contact`] for a shape of one part, whose box has these `sides`.
///
/// A gap is a sum of terms as large as the shape, so it is off by up to 2 eps of the shape's depth along
/// the normal. That is much for a planet or a huge ramp, and nothing for a level triangle of any size.
/// The tolerance is eight times that error.
#[inline(always)]
pub(crate) fn visit_whole<T: Float>(
    shape: &(impl Shape<T> + ?Sized),
    sides: Vec3<T>,
    sphere: &Sphere<T>,
    max_gap: T,
    visit: &mut dyn FnMut(Contact<T>, T),
) {
    let most = sides.sum_abs() * eps(16);
    if let Some(contact) = shape.sphere_contact_within(sphere, max_gap + most) {
        let tolerance = sides.dot(contact.normal.abs()) * eps(16);
        if contact.distance <= max_gap + tolerance {
            visit(contact, tolerance);
        }
    }
}
