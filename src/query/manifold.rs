//! The contact manifold of a sphere: one contact for each place where it touches a shape.
//!
//! A touch is a local minimum of the distance over the shape's surface. Each convex part reports
//! its own nearest point, but most of those are *ghost contacts*: points on an edge that the part
//! shares with a nearer part. A convex part lies behind its tangent plane, so such a ghost is on or
//! behind the plane of a nearer contact.

use num_traits::Float;

use crate::math::scalar::{at_most, eps, half, int, non_negative};
use crate::{Contact, Shape, Sphere, Vec3};

/// The contact of one convex part.
#[derive(Clone, Copy)]
struct Candidate<T> {
    contact: Contact<T>,
    /// A bound on the rounding of its distance.
    error: T,
    /// Its place in the order in which the shape reports its parts.
    ordinal: usize,
}

impl<T: Float> Candidate<T> {
    fn is_before(&self, other: &Self) -> bool {
        let key = |c: &Self| (c.contact.distance, c.contact.part, c.ordinal);
        key(self) < key(other)
    }

    /// Whether `later` comes after this contact, and its point is on or behind this one's tangent
    /// plane.
    fn shadows(&self, later: &Self) -> bool {
        let height = (later.contact.point - self.contact.point).dot(self.contact.normal);
        self.is_before(later) && height <= self.error + later.error
    }

    /// Whether the two normals differ by no more than a tie in the distance allows. A point of a
    /// plane that is seen at an angle `a` from its normal is farther than the plane by `1 - cos a`
    /// of its distance.
    fn is_parallel_to(&self, other: &Self, radius: T) -> bool {
        let one_less_cosine = self.contact.normal.distance_squared(other.contact.normal) * half();
        let distance = (other.contact.distance + radius).abs();
        one_less_cosine < half() && distance * one_less_cosine <= self.error + other.error
    }
}

impl<T: Float> Sphere<T> {
    /// Calls `visit` with one contact for each place where `shape` is within `max_gap`, in no
    /// useful order.
    ///
    /// A flat floor gives one contact, however many triangles it has, and a crease gives two. So a
    /// simulation can apply one force for each. A sphere whose centre is inside a solid mesh gets
    /// one. Nothing is allocated.
    ///
    /// Contacts whose normals are within 2 degrees count as one. A coarsely faceted bowl gives one
    /// for each facet that the sphere rests on.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{HalfSpace, Sphere, Tree, Vec3, tree};
    ///
    /// let sides = [Vec3::X, Vec3::Y, Vec3::Z].map(|normal| HalfSpace::new(normal, 0.0));
    /// let mut nodes = [tree::Node::EMPTY; 1];
    /// let room = Tree::in_place(&sides, &mut nodes)?;
    ///
    /// let (ball, mut push) = (Sphere::new(Vec3::new(0.75, 0.5, 5.0), 1.0), Vec3::ZERO);
    /// ball.for_each_contact(&room, 0.0, |contact| push -= contact.normal * contact.distance);
    /// assert_eq!(push, Vec3::new(0.25, 0.5, 0.0));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "manifold", alias = "contacts")]
    pub fn for_each_contact<S: Shape<T> + ?Sized>(
        &self,
        shape: &S,
        max_gap: T,
        mut visit: impl FnMut(Contact<T>),
    ) {
        let (mut nearest, mut count) = (None::<Candidate<T>>, 0);
        self.for_each_candidate(shape, max_gap, &mut |candidate| {
            count += 1;
            if nearest.is_none_or(|nearest| candidate.is_before(&nearest)) {
                nearest = Some(*candidate);
            }
        });
        let Some(nearest) = nearest else { return };
        visit(nearest.contact);
        if count == 1 {
            return;
        }
        // The cracks of an unwelded floor give contacts that are almost parallel to one that was
        // reported.
        let (mut normals, mut reported) = ([nearest.contact.normal; 4], 1);
        self.for_each_candidate(shape, max_gap, &mut |candidate| {
            let normal = candidate.contact.normal;
            let is_parallel = |other: &Vec3<T>| other.distance(normal) * int(32) <= T::one();
            if !(normals.iter().any(is_parallel)
                || self.is_beside_nearer_part(shape, candidate, &nearest)
                || self.is_ghost(shape, max_gap, candidate, &nearest))
            {
                if let Some(free) = normals.get_mut(reported) {
                    (*free, reported) = (normal, reported + 1);
                }
                visit(candidate.contact);
            }
        });
    }

    /// Whether the shape comes nearer just beside the candidate's point, which is then no local
    /// minimum. It does if it cuts a small ball that touches the point from the sphere's side. This
    /// quickly rules out most ghosts.
    fn is_beside_nearer_part<S: Shape<T> + ?Sized>(
        &self,
        shape: &S,
        candidate: &Candidate<T>,
        nearest: &Candidate<T>,
    ) -> bool {
        let Contact { point, normal, .. } = candidate.contact;
        let height = (nearest.contact.distance + self.radius) / int(8);
        let radius = height - (candidate.error + nearest.error) * int(2);
        radius > T::zero() && shape.touches_sphere(&Self::new(point + normal * height, radius))
    }

    #[inline(never)]
    fn for_each_candidate<S: Shape<T> + ?Sized>(
        &self,
        shape: &S,
        max_gap: T,
        visit: &mut dyn FnMut(&Candidate<T>),
    ) {
        let mut ordinal = 0;
        shape.for_each_part_near(self, max_gap, &mut |contact, tolerance| {
            if at_most(contact.distance, max_gap) {
                // The point is rounded as its coordinates are, and a triangle's tolerance is only
                // along its normal.
                let offset = (self.center - contact.point).sum_abs();
                let along_normal = contact.point.abs().dot(contact.normal.abs());
                let error = tolerance + (along_normal + offset + self.radius) * eps(2);
                ordinal += 1;
                visit(&Candidate { contact, error, ordinal });
            }
        });
    }

    /// Whether a nearer contact stands for the same touch as `candidate`, or hides it.
    #[inline(never)]
    fn is_ghost<S: Shape<T> + ?Sized>(
        &self,
        shape: &S,
        max_gap: T,
        candidate: &Candidate<T>,
        nearest: &Candidate<T>,
    ) -> bool {
        let (mut is_shadowed, mut is_repeat) = (false, false);
        let mut compare = |other: &Candidate<T>| {
            if other.shadows(candidate) {
                is_shadowed = true;
                is_repeat |= other.is_parallel_to(candidate, self.radius);
            }
        };
        // The nearest contact settles most cases, with no further pass over the parts.
        if nearest.shadows(candidate) {
            compare(nearest);
        } else {
            self.for_each_candidate(shape, max_gap, &mut compare);
        }
        // A separate body can be behind the plane too. It counts, unless something is in front of
        // it.
        is_repeat
            || is_shadowed && (is_shared(shape, candidate) || self.is_occluded(shape, candidate))
    }

    /// Whether the line from the centre meets the shape before it reaches the candidate's point.
    fn is_occluded<S: Shape<T> + ?Sized>(&self, shape: &S, candidate: &Candidate<T>) -> bool {
        let Contact { point, normal, .. } = candidate.contact;
        let clear_of_surface = candidate.error * int(4) + point.sum_abs() * eps(4);
        let length = non_negative((self.center - point).dot(normal) - clear_of_surface);
        // A centre that is inside one body still feels the others.
        shape
            .hit_by(&Self::point(self.center), -normal * length)
            .is_some_and(|hit| hit.t > T::zero())
    }
}

/// Whether the candidate's point is on more than one part.
fn is_shared<T: Float, S: Shape<T> + ?Sized>(shape: &S, candidate: &Candidate<T>) -> bool {
    let point = candidate.contact.point;
    let reach =
        candidate.error + (point.sum_abs() + shape.bounds().finite_sides().sum_abs()) * eps(4);
    let mut parts = 0_usize;
    shape.for_each_part_near(&Sphere::point(point), reach, &mut |contact, tolerance| {
        parts += usize::from(contact.distance <= reach + tolerance);
    });
    parts > 1
}
