//! The sphere through up to four points.

use num_traits::Float;

use crate::math::scalar::{eps, half, max};
use crate::math::simplex::Simplex;
use crate::util::index::At;
use crate::{Error, Sphere, Vec3};

/// Circumspheres.
impl<T: Float> Sphere<T> {
    /// The smallest sphere with these one to four points on its surface, up to rounding.
    ///
    /// # Errors
    ///
    /// [`Error::Degenerate`] if the points are affinely dependent to within the rounding of their
    /// coordinates: two equal, three on a line or four on a plane. Also [`Error::Empty`],
    /// [`Error::TooMany`], [`Error::NonFinite`], or [`Error::OutOfRange`] on overflow.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Error, Sphere, Vec3};
    ///
    /// assert!(Sphere::<f64>::through(&[Vec3::X, Vec3::Y, -Vec3::X])?.approx_eq(&Sphere::UNIT));
    /// assert_eq!(Sphere::<f64>::through(&[Vec3::X, Vec3::ZERO, -Vec3::X]), Err(Error::Degenerate));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "circumsphere")]
    pub fn through<P: Copy + Into<[T; 3]>>(points: &[P]) -> Result<Self, Error> {
        if points.len() > 4 {
            return Err(Error::TooMany);
        }
        Self::check_points(points)?;
        match *points {
            [] => Err(Error::Empty),
            [only] => Ok(Self::point(Vec3::of(only))),
            [first, ref others @ ..] => {
                let (origin, mut edges) = (Vec3::of(first), [Vec3::zero(); 3]);
                edges.iter_mut().zip(others).for_each(|(edge, &p)| *edge = Vec3::of(p) - origin);
                circumsphere(origin, edges, others.len())
            }
        }
    }
}

/// The sphere through `origin` and the ends of the first `count` edges.
fn circumsphere<T: Float>(
    origin: Vec3<T>,
    mut edges: [Vec3<T>; 3],
    count: usize,
) -> Result<Sphere<T>, Error> {
    let size = edges.iter().fold(T::zero(), |size, edge| max(size, edge.max_abs()));
    if !size.is_finite() {
        return Err(Error::OutOfRange);
    }
    edges.iter_mut().for_each(|edge| *edge /= size);
    let mut simplex = Simplex::new();
    edges.iter().take(count).for_each(|&edge| simplex.push(edge));

    // The simplex is flat if some vertex is within `noise` of the plane or line of the others. That
    // vertex's barycentric weight rises from 0 to 1 over this height, so the height is the inverse
    // of the weight's gradient. Rounding moves each point by up to eps of its coordinates, and
    // `noise` allows twice that for the vertex and for the plane.
    let noise = (origin.max_abs() / size + T::one()) * eps(4);
    for vertex in 0..=count {
        let rises = |k| if k == vertex || vertex == count { noise } else { T::zero() };
        let gradient = simplex.vector(simplex.solve(rises));
        if gradient.length_squared() >= T::one() || !gradient.is_finite() {
            return Err(Error::Degenerate);
        }
    }
    // A flat simplex leaves a residual, which solving for it again removes.
    let mut center = Vec3::zero();
    for _ in 0..2 {
        let residual = |k: usize| edges.at(k).dot(*edges.at(k) * half::<T>() - center);
        center += simplex.vector(simplex.solve(residual));
    }
    let sphere = Sphere::new(origin + center * size, center.length() * size);
    if sphere.is_valid() { Ok(sphere) } else { Err(Error::OutOfRange) }
}
