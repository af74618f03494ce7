//! View frustums, and culling against them.

use core::array::from_fn;

use num_traits::Float;

use crate::scalar::{at_most, below, eps};
use crate::{Error, Plane, Sphere, Vec3};

/// The depths that a projection maps the visible space to. Reversed depth needs no mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthRange {
    /// 0 to 1, as in Vulkan, Direct3D, Metal and WebGPU.
    ZeroToOne,
    /// -1 to 1, as in OpenGL.
    NegOneToOne,
}

/// Where a sphere is, against a [`Frustum`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Containment {
    /// Wholly outside one plane, so surely invisible.
    Outside,
    /// Across a plane and wholly outside none. Beside an edge, it may still be invisible.
    Intersecting,
    /// Wholly inside every plane.
    Inside,
}

/// The space inside up to six planes.
///
/// ```
/// use spherule::{Containment, DepthRange, Frustum, Sphere, Vec3};
///
/// // Looking along z, with reversed depth and no far plane. Each inner array is a column.
/// let camera = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.1, 0.0]];
/// let view = Frustum::from_view_projection(&camera, DepthRange::ZeroToOne)?;
/// assert_eq!(view.classify_sphere(&Sphere::new(Vec3::Z * 1e6, 1.0)), Containment::Inside);
/// assert!(!Sphere::new(Vec3::Z * -5.0, 1.0).intersects_frustum(&view));
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frustum<T> {
    /// Spare places repeat the first plane, so that every test is the same six steps.
    pub(crate) planes: [Plane<T>; 6],
    pub(crate) len: usize,
}

impl<T: Float> Frustum<T> {
    /// The space that a view-projection matrix shows. The matrix is an array of columns.
    ///
    /// Either handedness, orthographic, reversed depth and an infinite far plane all work.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] with the column's index, [`Error::Degenerate`] if the matrix is
    /// singular to within rounding or shows nothing, or [`Error::OutOfRange`] on overflow.
    pub fn from_view_projection(matrix: &[[T; 4]; 4], depth: DepthRange) -> Result<Self, Error> {
        if let Some(index) = matrix.iter().position(|column| !column.iter().all(|x| x.is_finite()))
        {
            return Err(Error::NonFinite { index });
        }
        // `w` times the last row, plus `own` times another.
        let (zero, one) = (T::zero(), T::one());
        let row = |w: T, own: T, k: usize| {
            matrix.each_ref().map(|column| column[3] * w + column[k % 4] * own)
        };
        // The determinants are equal but for sign. Far from the origin, the depth row can be so
        // like the last that only their difference shows it.
        let is_regular = |w: T| {
            is_regular([row(zero, one, 0), row(zero, one, 1), row(w, -one, 2), row(one, zero, 0)])
        };
        if !is_regular(zero) && !is_regular(one) {
            return Err(Error::Degenerate);
        }

        let mut planes = [Plane { normal: Vec3::zero(), offset: zero }; 6];
        let mut len = 0;
        for side in 0..6 {
            let w = if side == 4 && depth == DepthRange::ZeroToOne { zero } else { one };
            let [a, b, c, d] = row(w, if side % 2 == 0 { one } else { -one }, side / 2);
            let inward = Vec3::new(a, b, c);
            let normal = inward.direction();
            let length = inward.dot(normal).abs();
            let offset = -d / length;
            if !(length.is_finite() && d.is_finite()) {
                return Err(Error::OutOfRange);
            } else if offset.is_finite() {
                planes[len % 6] = Plane { normal, offset };
                len += 1;
            } else if d <= T::zero() {
                // A plane at infinity has everything on one side, and here it is the outside.
                return Err(Error::Degenerate);
            }
        }
        Self::from_planes(planes.get(..len).unwrap_or(&[]))
    }

    /// The space inside one to six planes, whose normals point inwards.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`] or [`Error::TooMany`].
    pub fn from_planes(planes: &[Plane<T>]) -> Result<Self, Error> {
        let first = planes.first().ok_or(Error::Empty)?;
        if planes.len() > 6 {
            return Err(Error::TooMany);
        }
        Ok(Self { planes: from_fn(|k| *planes.get(k).unwrap_or(first)), len: planes.len() })
    }

    /// Whether the sphere is outside, inside or across the planes. A NaN is outside.
    #[inline]
    #[must_use]
    pub fn classify_sphere(&self, sphere: &Sphere<T>) -> Containment {
        if !sphere.intersects_frustum(self) {
            Containment::Outside
        } else if self.is_deeper(sphere.center, sphere.radius) {
            Containment::Inside
        } else {
            Containment::Intersecting
        }
    }

    /// Whether `point` is at least `depth` inside every plane. It does not branch.
    #[inline(always)]
    fn is_deeper(&self, point: Vec3<T>, depth: T) -> bool {
        // Written out, since a loop here would keep a loop over spheres from being vectorised.
        let [a, b, c, d, e, f] = &self.planes;
        let holds = |plane: &Plane<T>| at_most(depth, plane.signed_distance(point));
        holds(a) & holds(b) & holds(c) & holds(d) & holds(e) & holds(f)
    }
}

impl<T> Frustum<T> {
    /// The planes, with normals that point inwards. One at infinity is left out.
    #[inline]
    #[must_use]
    pub fn planes(&self) -> &[Plane<T>] {
        self.planes.get(..self.len).unwrap_or(&self.planes)
    }
}

/// Culling.
impl<T: Float> Sphere<T> {
    /// Whether the sphere may be visible: no plane has it wholly outside.
    ///
    /// This never culls a visible sphere, even by rounding. It may keep one beside an edge.
    #[doc(alias = "cull")]
    #[inline(always)]
    #[must_use]
    pub fn intersects_frustum(&self, frustum: &Frustum<T>) -> bool {
        // Each coefficient of a plane is off by 2u, and its test by 4u more. Near the plane, the
        // offset is no larger than the sum below, so the whole error is under 12u of that sum.
        let slack = (self.center.sum_abs() + self.radius) * eps(6);
        frustum.is_deeper(self.center, -(self.radius + slack))
    }
}

/// Whether the determinant is surely not zero.
fn is_regular<T: Float>(mut rows: [[T; 4]; 4]) -> bool {
    // Rows of size one keep the products in range.
    for row in &mut rows {
        let size = Vec3::new(row[0], row[1], row[2]).max_abs();
        let size = if size > T::zero() { size } else { row[3] };
        row.iter_mut().for_each(|x| *x = *x / size);
    }
    let [a, b, c, d] = &rows;
    // A 2 × 2 minor, and the sum of its terms' sizes.
    let minor = |p: &[T; 4], q: &[T; 4], i: usize, j: usize| {
        let (plus, minus) = (p[i % 4] * q[j % 4], p[j % 4] * q[i % 4]);
        (plus - minus, plus.abs() + minus.abs())
    };
    let (mut determinant, mut size) = (T::zero(), T::zero());
    for &[i, j, k, l] in
        &[[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 2, 0], [2, 3, 0, 1]]
    {
        let (top, bottom) = (minor(a, b, i, j), minor(c, d, k, l));
        (determinant, size) = (determinant + top.0 * bottom.0, size + top.1 * bottom.1);
    }
    // Each term is off by 5u from its entries, 5u from the minors and 5u from the sum.
    below(size * eps(8), determinant.abs())
}
