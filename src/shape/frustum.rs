//! View frustums, and how their planes are read from a matrix.

use core::array::from_fn;

use num_traits::Float;

use crate::math::scalar::{below, eps, int};
use crate::math::simplex::Simplex;
use crate::util::index::At;
use crate::{Error, Plane, Vec3};

/// The depths that a projection maps the visible space to. Reversed depth is the same range.
///
/// # Examples
///
/// ```
/// use spherule::{DepthRange, Frustum, Sphere, Vec3};
///
/// // The identity matrix shows the clip volume itself. Only OpenGL's reaches below z = 0.
/// let identity = [0, 1, 2, 3].map(|i| [0, 1, 2, 3].map(|j| if i == j { 1.0 } else { 0.0 }));
/// let view = |depth| Frustum::from_view_projection(&identity, depth);
/// let ball = Sphere::new(Vec3::Z * -0.5, 0.25);
/// assert!(ball.intersects_frustum(&view(DepthRange::NegOneToOne)?));
/// assert!(!ball.intersects_frustum(&view(DepthRange::ZeroToOne)?));
/// # Ok::<(), spherule::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthRange {
    /// 0 to 1, as in Vulkan, Direct3D, Metal and WebGPU.
    ZeroToOne,
    /// -1 to 1, as in OpenGL.
    NegOneToOne,
}

/// The space inside up to six planes.
///
/// # Examples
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
    /// It allows for the rounding of the matrix, and so never culls what is visible. Without
    /// reversed depth, that rounding decides where a distant far plane is. The plane is then moved
    /// out, or left out if it could be anywhere.
    ///
    /// # Errors
    ///
    /// [`Error::NonFinite`] with the column's index, [`Error::Degenerate`] if the matrix is
    /// singular to within rounding or shows nothing, or [`Error::OutOfRange`] on overflow.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{DepthRange, Frustum, Sphere, Vec3};
    ///
    /// // An orthographic camera that shows x and y from -10 to 10, and z from 0 to 100.
    /// let camera = [
    ///     [0.1, 0.0, 0.0, 0.0],
    ///     [0.0, 0.1, 0.0, 0.0],
    ///     [0.0, 0.0, 0.01, 0.0],
    ///     [0.0, 0.0, 0.0, 1.0],
    /// ];
    /// let view = Frustum::from_view_projection(&camera, DepthRange::ZeroToOne)?;
    /// assert!(Sphere::new(Vec3::Z * 99.0, 1.0).intersects_frustum(&view));
    /// assert!(!Sphere::new(Vec3::Z * 102.0, 1.0).intersects_frustum(&view));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn from_view_projection(matrix: &[[T; 4]; 4], depth: DepthRange) -> Result<Self, Error> {
        if let Some(index) = matrix.iter().position(|column| !column.iter().all(|x| x.is_finite()))
        {
            return Err(Error::NonFinite { index });
        }
        // Each face of the clip volume, such as `x <= w`, is a sum of two rows of the matrix: `w`
        // times the last row, plus `own` times row `k`.
        let (zero, one) = (T::zero(), T::one());
        let row = |w: T, own: T, k: usize| {
            matrix.each_ref().map(|column| column[3] * w + *column.at(k) * own)
        };
        // Subtracting one row from another keeps the determinant, but changes its rounding. Far
        // from the origin the depth row is nearly the last row, so test their difference as well.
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
            let own = if side % 2 == 0 { one } else { -one };
            let Some([a, b, c, d]) = clip_plane(matrix, w, own, side / 2) else { continue };
            let inward = Vec3::new(a, b, c);
            let normal = inward.direction();
            let length = inward.dot(normal).abs();
            let offset = -d / length;
            if !(length.is_finite() && d.is_finite()) {
                return Err(Error::OutOfRange);
            } else if offset.is_finite() {
                *planes.at_mut(len) = Plane { normal, offset };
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
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Frustum, Plane, Sphere, Vec3};
    ///
    /// // A corridor from x = 0 to x = 4, which is open in every other direction.
    /// let left = Plane::from_point_normal(Vec3::ZERO, Vec3::X)?;
    /// let right = Plane::from_point_normal(Vec3::X * 4.0, -Vec3::X)?;
    /// let corridor = Frustum::from_planes(&[left, right])?;
    /// assert!(Sphere::new(Vec3::new(2.0, 99.0, 0.0), 1.0).intersects_frustum(&corridor));
    /// assert!(!Sphere::new(Vec3::X * 6.0, 1.0).intersects_frustum(&corridor));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn from_planes(planes: &[Plane<T>]) -> Result<Self, Error> {
        let first = planes.first().ok_or(Error::Empty)?;
        if planes.len() > 6 {
            return Err(Error::TooMany);
        }
        Ok(Self { planes: from_fn(|k| *planes.get(k).unwrap_or(first)), len: planes.len() })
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

/// The coefficients of the plane `w * row 3 + own * row k`, moved out by what their cancellation
/// has made uncertain. `None` if that leaves a plane which culls nothing.
///
/// An error in proportion to a coefficient itself is left to the slack in `intersects_frustum`.
#[inline(never)]
fn clip_plane<T: Float>(matrix: &[[T; 4]; 4], w: T, own: T, k: usize) -> Option<[T; 4]> {
    let sums = matrix.map(|column| column[3] * w + *column.at(k) * own);
    let sizes = matrix.map(|column| (column[3] * w).abs() + column.at(k).abs());
    let xyz = |[x, y, z, _]: [T; 4]| Vec3::new(x, y, z);
    // Entries may be off by 2 eps. The third covers the rounding of this bound.
    let (normal, doubt) = (xyz(sums), eps::<T>(3));
    if xyz(sizes).max_abs() <= normal.max_abs() * int(2) || normal == Vec3::zero() {
        let offset = sums[3] + (sizes[3] - sums[3].abs()) * doubt;
        return Some([normal.x, normal.y, normal.z, offset]);
    }

    // The normal has cancelled, as a perspective camera's far plane does. Its value at `p` is then
    // uncertain by `doubt * (sizes · |p| + sizes[3])`. A visible point is `eye + depth * ray`,
    // where `depth` is row 3 times `p`, and `ray` is within the corner rays. So the uncertainty is
    // at most `fixed + slope * depth`, which is linear in `p`, and adding it gives another plane.
    let row = |k: usize| matrix.map(|column| *column.at(k));
    let rows = [row(0), row(1), row(3)];
    let mut simplex = Simplex::new();
    rows.iter().for_each(|&row| simplex.push(xyz(row)));
    let solve = |values: Vec3<T>| simplex.vector(simplex.solve(|k| *values.to_array().at(k)));
    let eye = solve(-Vec3::from(rows.map(|row| row[3])));
    let widest_ray = (0..3).map(|k| solve(Vec3::axis(k)).abs()).sum();
    let fixed = (xyz(sizes).dot(eye.abs()) + sizes[3]) * doubt;
    let slope = xyz(sizes).dot(widest_ray) * doubt;
    let (forward, depth_at_origin) = (xyz(rows[2]), rows[2][3]);
    let moved = normal + forward * slope;
    // A far plane faces the camera. Once it does not, it is at infinity or beyond.
    let is_lost = normal.dot(forward) <= T::zero() && !below(moved.dot(forward), T::zero());
    let offset = sums[3] + depth_at_origin * slope + fixed;
    (!is_lost && moved.is_finite()).then_some([moved.x, moved.y, moved.z, offset])
}

/// Whether the determinant is surely not zero.
fn is_regular<T: Float>(mut rows: [[T; 4]; 4]) -> bool {
    // Scale each row to a size of about one, so that no product overflows.
    for row in &mut rows {
        let size = Vec3::new(row[0], row[1], row[2]).max_abs();
        let size = if size > T::zero() { size } else { row[3] };
        row.iter_mut().for_each(|x| *x = *x / size);
    }
    let [a, b, c, d] = &rows;
    // A 2 × 2 minor, and the sum of its terms' sizes.
    let minor = |p: &[T; 4], q: &[T; 4], i: usize, j: usize| {
        let (plus, minus) = (*p.at(i) * *q.at(j), *p.at(j) * *q.at(i));
        (plus - minus, plus.abs() + minus.abs())
    };
    // Laplace's expansion by the minors of the top two rows.
    let (mut determinant, mut size) = (T::zero(), T::zero());
    for &[i, j, k, l] in
        &[[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 2, 0], [2, 3, 0, 1]]
    {
        let (top, bottom) = (minor(a, b, i, j), minor(c, d, k, l));
        determinant = determinant + top.0 * bottom.0;
        size = size + top.1 * bottom.1;
    }
    // Each term is off by 5u from its entries, 5u from the minors and 5u from the sum.
    below(size * eps(8), determinant.abs())
}
