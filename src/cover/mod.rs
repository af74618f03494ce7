//! A few spheres that stand for a mesh: they hold all of it, and stick out as little as can be
//! found.
//!
//! The work has two parts. The *search* places centres by any means, looking only at `samples` of
//! the mesh. The *proof* then takes those centres and the whole mesh. It finds `radii` that hold
//! every triangle, and a bound on how far those spheres stick out, which is the `margin`. So a poor
//! search can only cost tightness.
//!
//! The search adds one sphere at a time, and each step gives a `layout`. The answer is the layout
//! with the least proven margin. The steps do not depend on how many follow, so more spheres are
//! never worse.
//!
//! All of it is done on a copy of the `mesh` that is moved and scaled into the unit ball.

mod layout;
mod margin;
mod mesh;
mod radii;
mod samples;

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::Debug;

use layout::Layout;
use mesh::UnitMesh;
use num_traits::Float;
use samples::Samples;

use crate::math::scalar::{eps, int, larger, smaller};
use crate::source::{slice, vector};
use crate::{Error, Sphere, Triangle, Vec3};

/// The most spheres in a cover. The time grows with the square of their number.
const MAX_SPHERES: usize = 256;

/// Spheres that hold a mesh, from [`Sphere::cover`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cover<T> {
    /// Every point of every triangle is in one of these, in exact arithmetic.
    pub spheres: Vec<Sphere<T>>,
    /// No point of a sphere is farther than this from the mesh, or from its solid if it is closed.
    pub margin: T,
    /// Whether [`Mesh::solid`](crate::Mesh::solid) finds an inside, which the spheres then fill. A
    /// sheet has none.
    pub is_closed: bool,
}

/// Covering a mesh, with the feature `alloc`.
impl<T: Float> Sphere<T> {
    /// At most `count` spheres that hold all the triangles, and stick out little: a robot link's
    /// collision model.
    ///
    /// Any triangles will do. They are repaired as by [`Mesh::solid`](crate::Mesh::solid), so
    /// cracks, small holes and flipped faces cost nothing. The spheres then fill the solid too,
    /// though that is checked only to within rounding. A sheet has no inside, and is not *closed*.
    /// Its spheres keep near the faces, and its margin is measured from both sides.
    ///
    /// More spheres never give a larger margin, and one sticks out no more than the
    /// [smallest](Self::minimum_enclosing) does. The result is the same on every run. The time is a
    /// fraction of a second for a link of 32 spheres, and grows with the square of `count` to about
    /// a minute.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`] with no triangles, [`Error::InvalidShape`], [`Error::CountTooLow`] for a
    /// count of 0, [`Error::CountTooHigh`] for one above 256, or [`Error::OutOfRange`] near
    /// overflow.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Triangle, Vec3};
    ///
    /// let spike = [Triangle::new(Vec3::ZERO, Vec3::X * 8.0, Vec3::Y)];
    /// let (one, four) = (Sphere::<f64>::cover(&spike, 1)?, Sphere::cover(&spike, 4)?);
    /// assert!(one.margin > 4.0 && four.margin < 1.2);
    /// assert!(four.spheres.iter().any(|sphere| sphere.contains_point(Vec3::X * 8.0)));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "spherize", alias = "sphere_tree", alias = "collision_spheres")]
    pub fn cover(triangles: &[Triangle<T>], count: usize) -> Result<Cover<T>, Error> {
        if count == 0 {
            return Err(Error::CountTooLow { least: 1 });
        } else if count > MAX_SPHERES {
            return Err(Error::CountTooHigh { most: MAX_SPHERES });
        } else if let Some(index) = triangles.iter().position(|triangle| !triangle.is_valid()) {
            return Err(Error::InvalidShape { index });
        }
        let corners: Vec<_> = triangles.iter().flat_map(|face| [face.a, face.b, face.c]).collect();
        let bound = Self::minimum_enclosing(&corners)?;
        if bound.radius == T::zero() {
            return Ok(Cover { spheres: vec![bound], margin: T::zero(), is_closed: true });
        }
        let mesh = UnitMesh::new(triangles, &bound)?;
        let samples = Samples::of(&mesh);

        // The smallest sphere is the unit ball, and holds the mesh with no more padding than it
        // has.
        let unit_ball = [Self::new(Vec3::zero(), T::one())];
        let margin = margin::of(&unit_ball, &mesh, &samples.empty_balls);
        let is_closed = mesh.is_closed();
        let mut best =
            Cover { spheres: vec![bound], margin: (margin + eps(64)) * bound.radius, is_closed };

        // A layout's margin is never given as less than the search's estimate. So a proof, which is
        // slow, is needed only where that estimate beats the best so far.
        for layout in Layout::series(&samples, count, margin).iter().rev() {
            if layout.estimate * bound.radius < best.margin {
                let spheres = radii::holding(&mesh, &samples, layout);
                let margin =
                    larger(margin::of(&spheres, &mesh, &samples.empty_balls), layout.estimate);
                let cover = Cover { spheres, margin, is_closed }.moved_back(&bound);
                // On a tie, the one with fewer spheres comes later.
                if smaller(best.margin, cover.margin) == cover.margin {
                    best = cover;
                }
            }
        }
        Ok(best)
    }
}

impl<T: Float + Debug> Cover<T> {
    /// Rust source for the spheres, as a constant `&[Sphere<T>]`, for a build script to write and
    /// the firmware to `include!`.
    ///
    /// It has every digit, since a rounded sphere might leave some of the mesh outside.
    #[doc(alias = "bake")]
    #[must_use]
    pub fn to_rust(&self) -> String {
        let sphere =
            |s: &Sphere<T>| format!("spherule::Sphere::new({}, {:?})", vector(s.center), s.radius);
        slice(self.spheres.iter().map(sphere))
    }
}

impl<T: Float> Cover<T> {
    /// This cover of the unit copy, as one of the mesh that has this `bound`.
    fn moved_back(self, bound: &Sphere<T>) -> Self {
        // In the unit ball, the copy's vertices are off by 2u, and the corners of a piece by 6u for
        // the first cut and u for each of up to 64 more. A distance of up to 2 is off by 7u, and
        // scaling back costs 4u more. That is under 64 eps. Adding the bound's centre rounds each
        // coordinate by u of itself.
        let padding = bound.radius * eps(64) + bound.center.sum_abs() * eps(1);
        let moved = |sphere: &Sphere<T>| {
            Sphere::new(
                bound.center + sphere.center * bound.radius,
                sphere.radius * bound.radius + padding,
            )
        };
        // A sphere has grown by the padding, and it and the mesh have moved by no more than that.
        Self {
            spheres: self.spheres.iter().map(moved).collect(),
            margin: self.margin * bound.radius + padding * int(2),
            ..self
        }
    }
}
