//! A shape that has been turned, mirrored, evenly scaled and moved.

use num_traits::Float;

use super::axes::{are_orthonormal, orthonormalised};
use crate::math::rounding::padded;
use crate::math::scalar::{convert, eps, int, larger};
use crate::{Aabb, Contact, Error, Hit, Ray, Shape, Sphere, Vec3};

/// Another shape, turned, mirrored, evenly scaled and moved.
///
/// Each query is taken into the shape's own coordinates, so the shape is never copied or changed.
/// Many can share one mesh through a reference, an `Rc` or an `Arc`, and the seams of that mesh
/// stay watertight. A level is then a small [`Tree`](crate::Tree) of these, and moving a door is
/// one `set`.
///
/// # Examples
///
/// ```
/// use spherule::{Placed, Sphere, Triangle, Vec3};
///
/// let tile = Triangle::new(Vec3::X, -Vec3::X, Vec3::Z);
///
/// // Twice the size, and 5 higher. The last column is the translation.
/// let matrix = [[2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0], [0.0, 5.0, 0.0]];
/// let shelf = Placed::new(&tile, &matrix)?;
/// let contact = Sphere::new(Vec3::new(0.0, 8.0, 1.5), 1.0).contact(&shelf);
/// assert_eq!((contact.distance, contact.normal), (2.0, Vec3::Y));
/// # Ok::<(), spherule::Error>(())
/// ```
#[doc(alias = "instance", alias = "Isometry", alias = "Transformed")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed<T, S> {
    pub(crate) shape: S,
    /// Where the shape's own axes point. They are orthonormal to within a few epsilons.
    pub(crate) axes: [Vec3<T>; 3],
    pub(crate) scale: T,
    /// Where the shape's own origin is.
    pub(crate) origin: Vec3<T>,
}

impl<T, S> Placed<T, S> {
    /// The shape, in its own coordinates.
    #[inline]
    #[must_use]
    pub const fn shape(&self) -> &S {
        &self.shape
    }
}

impl<T: Float, S: Shape<T>> Placed<T, S> {
    /// Places `shape` by three axes and a translation, as in [`Sphere::transformed_affine`].
    ///
    /// The axes must be of one length and at right angles. They may have drifted from that by a
    /// part in 10,000, as a long chain of rotations does, and the nearest true rotation is then
    /// used.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidShape`], [`Error::NonFinite`] with the number of the column, or
    /// [`Error::InvalidPlacement`]. For an uneven scale, transform a copy of the triangles instead.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Error, Placed, Sphere};
    ///
    /// let stretched = [[2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]];
    /// assert_eq!(Placed::new(Sphere::UNIT, &stretched), Err(Error::InvalidPlacement));
    /// ```
    pub fn new(shape: S, affine: &[[T; 3]; 4]) -> Result<Self, Error> {
        if !shape.is_valid() {
            return Err(Error::InvalidShape { index: 0 });
        }
        Sphere::check_points(affine)?;
        let [x, y, z, origin] = affine.map(Vec3::from);
        // Written so, the mean of equal lengths is exact.
        let scale = x.length() + ((y.length() - x.length()) + (z.length() - x.length())) / int(3);
        let axes = [x / scale, y / scale, z / scale];
        // A drift of 1/10,000 in every entry moves a dot product by up to 1/2900. A stretch of
        // 1/1000 is refused.
        if !((scale * scale).is_normal() && are_orthonormal(&axes, convert::<T>(1600_u16).recip()))
        {
            return Err(Error::InvalidPlacement);
        }
        Ok(Self { shape, axes: orthonormalised(axes), scale, origin })
    }

    /// Whether the fields are as [`new`](Self::new) leaves them.
    #[cfg(feature = "serde")]
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { shape, axes, scale, origin } = self;
        if !shape.is_valid() {
            Err(Error::InvalidShape { index: 0 })
        } else if are_orthonormal(axes, eps(16))
            && *scale > T::zero()
            && (*scale * *scale).is_normal()
            && origin.is_finite()
        {
            Ok(())
        } else {
            Err(Error::InvalidPlacement)
        }
    }

    #[inline]
    fn local_vector(&self, vector: Vec3<T>) -> Vec3<T> {
        vector.along(&self.axes) / self.scale
    }

    #[inline]
    fn local_sphere(&self, sphere: &Sphere<T>) -> Sphere<T> {
        Sphere::new(self.local_vector(sphere.center - self.origin), sphere.radius / self.scale)
    }

    /// A distance in the shape's own units, rounded up so that it misses nothing that is within
    /// `gap`.
    #[inline]
    fn local_gap(&self, gap: T) -> T {
        let local = gap / self.scale;
        local + padded(local.abs() * eps(2), 0)
    }

    #[inline]
    fn placed_point(&self, point: Vec3<T>) -> Vec3<T> {
        self.origin + point.combining(&self.axes) * self.scale
    }

    #[inline]
    fn placed_contact(&self, contact: Contact<T>) -> Contact<T> {
        Contact {
            distance: contact.distance * self.scale,
            point: self.placed_point(contact.point),
            normal: contact.normal.combining(&self.axes),
            ..contact
        }
    }

    #[inline]
    fn placed_hit(&self, hit: Hit<T>) -> Hit<T> {
        Hit { point: self.placed_point(hit.point), normal: hit.normal.combining(&self.axes), ..hit }
    }
}

impl<T: Float, S: Shape<T>> Shape<T> for Placed<T, S> {
    fn bounds(&self) -> Aabb<T> {
        let local = self.shape.bounds();
        if !(local.min.is_finite() && local.max.is_finite()) {
            return Aabb::everywhere();
        }
        let center = self.placed_point(local.center());
        let half_extents = local.half_extents().combining(&self.axes.map(Vec3::abs));
        // Changing coordinates costs up to 16 eps of the distance from the shape's own origin, and
        // `for_each_part_near` looks 32 eps farther. The last term is for adding the translation.
        let farthest = local.min.abs().zip(local.max.abs(), larger).sum_abs();
        let padding = Vec3::splat(padded(farthest * self.scale * eps(64), 0));
        let half_extents = half_extents * self.scale + padding + center.abs() * eps::<T>(2);
        Aabb::new(center - half_extents, center + half_extents)
    }

    #[inline]
    fn is_valid(&self) -> bool {
        self.shape.is_valid()
    }

    #[inline]
    fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T> {
        self.placed_contact(self.shape.contact_towards(&self.local_sphere(sphere)))
    }

    #[inline]
    fn contact_towards_within(&self, sphere: &Sphere<T>, max_gap: T) -> Option<Contact<T>> {
        let local = self.local_sphere(sphere);
        let contact = self.shape.contact_towards_within(&local, self.local_gap(max_gap))?;
        self.placed_contact(contact).within(max_gap)
    }

    #[inline]
    fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
        let hit = self.shape.hit_by(&self.local_sphere(sphere), self.local_vector(motion))?;
        Some(self.placed_hit(hit))
    }

    #[inline]
    fn touches_sphere(&self, sphere: &Sphere<T>) -> bool {
        self.shape.touches_sphere(&self.local_sphere(sphere))
    }

    #[inline]
    fn may_be_touched_within(&self, bound: &Sphere<T>) -> bool {
        self.shape.may_be_touched_within(&self.local_sphere(bound))
    }

    #[inline]
    fn ray_hit(&self, ray: &Ray<T>, max_t: T) -> Option<Hit<T>> {
        let origin = self.local_vector(ray.origin - self.origin);
        let hit = self.shape.ray_hit(&Ray::new(origin, self.local_vector(ray.direction)), max_t)?;
        Some(self.placed_hit(hit))
    }

    #[inline]
    fn for_each_part_near(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(Contact<T>, T),
    ) {
        // The centre is rounded again on its way into the shape's own coordinates, by up to 4 eps.
        let own = (sphere.center - self.origin).max_abs() * eps(32);
        let max_gap = self.local_gap(max_gap + own);
        self.shape.for_each_part_near(
            &self.local_sphere(sphere),
            max_gap,
            &mut |contact, tolerance| {
                visit(self.placed_contact(contact), tolerance * self.scale + own);
            },
        );
    }
}
