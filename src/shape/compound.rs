//! Spheres that move as one, and a sphere around them all.

use num_traits::Float;

use super::axes::deviation;
use super::checks::{check_body, check_margin};
use crate::math::limits::max_length;
use crate::math::rounding::{padded, root_up};
use crate::math::scalar::{at_most, comes_before, convert, eps, int, larger};
use crate::{Aabb, Contact, Error, Hit, Shape, Sphere, Vec3};

/// Spheres that move as one, such as a robot's link, with a bounding sphere that is tested first.
///
/// It borrows its spheres, and needs no allocator. It is a [`Shape`], whose `part` is a sphere's
/// position, so one link can be checked against another.
///
/// # Examples
///
/// ```
/// use spherule::{Compound, HalfSpace, Sphere, Vec3};
///
/// let spheres = [0.0, 1.0, 2.0].map(|z| Sphere::<f32>::new(Vec3::Z * z, 0.75));
/// let link = Compound::new(&spheres)?;
///
/// // The frame is three axes and a translation. This one lays the link along y, at a height of 2.
/// let (frame, mut buffer) = ([[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], [0.0, 0.0, 2.0]], spheres);
/// let moved = link.placed(&frame, &mut buffer)?;
/// assert!(moved.is_clear_of(&HalfSpace::new(Vec3::Z, 0.0), 1.0)?);
/// assert!(!moved.is_clear_of(&link, 0.0)?);
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compound<'a, T> {
    spheres: &'a [Sphere<T>],
    /// This is padded by 16 eps of its coordinates, so a test against it rules out nothing that a
    /// sphere's test finds.
    bound: Sphere<T>,
}

impl<'a, T> Compound<'a, T> {
    /// The spheres. There is at least one.
    #[inline]
    #[must_use]
    pub const fn spheres(&self) -> &'a [Sphere<T>] {
        self.spheres
    }
}

impl<'a, T: Float> Compound<'a, T> {
    /// Checks the spheres, and finds their bound.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`], [`Error::NonFinite`], [`Error::NegativeRadius`], or [`Error::OutOfRange`]
    /// near overflow.
    pub fn new(spheres: &'a [Sphere<T>]) -> Result<Self, Error> {
        check_body(spheres)?;
        let center = box_around(spheres).center();
        let reach =
            |s: &Sphere<T>| padded(root_up(s.center.distance_squared(center)) + s.radius, 1);
        let radius = spheres.iter().map(reach).fold(T::zero(), larger);
        Ok(Self {
            spheres,
            bound: Sphere::new(center, radius + (radius + center.sum_abs()) * eps(16)),
        })
    }

    /// The compound in a rigid `frame`, which is three axes and a translation. Its spheres are
    /// written to the start of `buffer`.
    ///
    /// The axes may have drifted by a part in 10,000. The radii grow by that drift and by rounding,
    /// so the spheres still hold whatever they held.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] with the number of the column, [`Error::NotRigid`] for a frame that is
    /// zeroed, scaled, sheared or mirrored, [`Error::ScratchTooShort`], or [`Error::OutOfRange`]
    /// near overflow.
    pub fn placed<'b>(
        &self,
        frame: &[[T; 3]; 4],
        buffer: &'b mut [Sphere<T>],
    ) -> Result<Compound<'b, T>, Error> {
        Sphere::check_points(frame)?;
        let [x, y, z, origin] = frame.map(Vec3::from);
        let (axes, needed) = ([x, y, z], self.spheres.len());
        let drift = deviation(&axes);
        if !(at_most(drift * convert(1600_u16), T::one()) && x.cross(y).dot(z) > T::zero()) {
            return Err(Error::NotRigid);
        }
        let buffer = buffer.get_mut(..needed).ok_or(Error::ScratchTooShort { needed })?;
        let size = self.bound.center.sum_abs() + self.bound.radius * int(2) + origin.sum_abs();
        if size > max_length() {
            return Err(Error::OutOfRange);
        }

        // No length grows by more than 3/2 of the drift, which is measured to 2 eps. Each
        // coordinate of a centre is off by 2 eps of its terms, which makes under 4 eps of `size`.
        let (stretch, rounding) = (T::one() + drift * int(2) + eps(6), padded(size * eps(4), 0));
        let place = |sphere: &Sphere<T>, rounding: T| {
            Sphere::new(origin + sphere.center.combining(&axes), sphere.radius * stretch + rounding)
        };
        for (placed, sphere) in buffer.iter_mut().zip(self.spheres) {
            *placed = place(sphere, rounding);
        }
        // The bound must allow for its own centre's rounding, for each sphere's centre and radius,
        // and for its padding.
        let bound = place(&self.bound, rounding * int(8));
        debug_assert!(buffer.iter().all(|sphere| bound.contains_sphere(sphere)));
        Ok(Compound { spheres: buffer, bound })
    }

    /// Whether every sphere is more than `margin` from `shape`, which may be another compound, a
    /// mesh or a tree.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidMargin`] if that is negative, infinite or NaN. [`Error::InvalidShape`], or
    /// [`Error::OutOfRange`] for a shape or a margin so large that a distance could overflow. So
    /// bad input never reads as clear.
    #[doc(alias = "self_collision", alias = "in_collision")]
    pub fn is_clear_of<S: Shape<T> + ?Sized>(&self, shape: &S, margin: T) -> Result<bool, Error> {
        check_margin(margin)?;
        if !shape.is_valid() {
            return Err(Error::InvalidShape { index: 0 });
        } else if shape.bounds().finite_sides().sum_abs() + margin > max_length() {
            return Err(Error::OutOfRange);
        }
        let grown = |sphere: &Sphere<T>| Sphere::new(sphere.center, sphere.radius + margin);
        Ok(!(shape.may_be_touched_within(&grown(&self.bound))
            && self.spheres.iter().any(|sphere| shape.touches_sphere(&grown(sphere)))))
    }

    /// The least of the spheres' answers by `key`, with the lowest position on a tie.
    #[inline]
    fn least<A>(
        &self,
        answer: impl Fn(usize, &Sphere<T>) -> Option<A>,
        key: fn(&A) -> (usize, T),
    ) -> Option<A> {
        let answers = self.spheres.iter().enumerate().filter_map(|(part, own)| answer(part, own));
        answers.reduce(
            |least, next| if comes_before(&key(&next), &key(&least)) { next } else { least },
        )
    }
}

fn box_around<T: Float>(spheres: &[Sphere<T>]) -> Aabb<T> {
    let boxes = spheres.iter().map(Sphere::to_aabb);
    boxes.reduce(|all, next| all.merged(&next)).unwrap_or(Aabb::everywhere())
}

impl<T: Float> Shape<T> for Compound<'_, T> {
    /// This is the box around the bounding sphere, which takes no pass over the spheres.
    #[inline]
    fn bounds(&self) -> Aabb<T> {
        let reach = Vec3::splat(self.bound.radius);
        Aabb::new(self.bound.center - reach, self.bound.center + reach)
    }

    /// The spheres were checked when the compound was made.
    #[inline]
    fn is_valid(&self) -> bool {
        true
    }

    fn contact_towards(&self, sphere: &Sphere<T>) -> Contact<T> {
        let contact = |part, own: &Sphere<T>| Some(Contact { part, ..sphere.contact_sphere(own) });
        let nearest = self.least(contact, |contact| (contact.part, contact.distance));
        nearest.unwrap_or(Contact::new(T::nan(), sphere.center, Vec3::axis(0)))
    }

    fn hit_by(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
        let hit = |part, own: &Sphere<T>| Some(Hit { part, ..sphere.sweep_sphere(motion, own)? });
        self.least(hit, |hit| (hit.part, hit.t))
    }

    fn for_each_part_near(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(Contact<T>, T),
    ) {
        for (part, own) in self.spheres.iter().enumerate() {
            own.for_each_part_near(sphere, max_gap, &mut |contact, tolerance| {
                visit(Contact { part, ..contact }, tolerance)
            });
        }
    }

    #[inline]
    fn touches_sphere(&self, sphere: &Sphere<T>) -> bool {
        let touches = |own: &Sphere<T>| sphere.intersects_sphere(own);
        touches(&self.bound) && self.spheres.iter().any(touches)
    }

    #[inline]
    fn may_be_touched_within(&self, bound: &Sphere<T>) -> bool {
        self.touches_sphere(bound)
    }
}
