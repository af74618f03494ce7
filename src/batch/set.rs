//! A list of spheres that answers a query for all of them at once.

use alloc::vec::Vec;
use core::ops::Index;
use core::{fmt, iter, slice};

use num_traits::Float;

use crate::util::columns::Columns;
use crate::util::simd::{LANES, ones, vectorised};
use crate::{Aabb, Frustum, Ray, Sphere, Vec3};

/// A list of spheres, stored for vector loads.
///
/// Every query tests every sphere, and gives exactly what a loop over the single query would. There
/// is no spatial index, so moving a sphere takes constant time. An invalid sphere is stored like
/// any other, and never hit. A query that takes `hits` clears it, then fills it in order.
///
/// # Examples
///
/// ```
/// use spherule::{Sphere, SphereSet, Vec3};
///
/// let row: SphereSet<f32> = (0..100).map(|i| Sphere::new(Vec3::X * i as f32, 0.25)).collect();
/// let mut hits = Vec::new();
/// row.intersecting_sphere(&Sphere::new(Vec3::X * 50.0, 1.0), &mut hits);
/// assert_eq!(hits, [49, 50, 51]);
/// ```
#[derive(Clone)]
pub struct SphereSet<T> {
    spheres: Vec<Sphere<T>>,
    /// The same spheres, padded to a whole number of blocks. Padding and invalid spheres are NaN.
    columns: Columns<T>,
}

impl<T: Float> SphereSet<T> {
    /// An empty set. It allocates nothing until a sphere is added.
    #[must_use]
    pub const fn new() -> Self {
        Self { spheres: Vec::new(), columns: Columns::new() }
    }

    /// An empty set with room for `capacity` spheres, so that adding that many allocates nothing.
    ///
    /// As with a `Vec`, asking for more memory than there is panics or aborts.
    #[must_use]
    pub fn with_capacity(capacity: usize) -> Self {
        let mut set = Self { spheres: Vec::with_capacity(capacity), columns: Columns::new() };
        set.columns.reserve_for(capacity.next_multiple_of(LANES));
        set
    }

    /// The number of spheres.
    #[must_use]
    pub fn len(&self) -> usize {
        self.spheres.len()
    }

    /// Whether there are no spheres.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.spheres.is_empty()
    }

    /// The spheres, in order.
    pub fn iter(&self) -> iter::Copied<slice::Iter<'_, Sphere<T>>> {
        self.spheres.iter().copied()
    }

    /// The spheres as a slice, such as [`broad_phase`](crate::broad_phase) takes.
    #[must_use]
    pub fn as_slice(&self) -> &[Sphere<T>] {
        &self.spheres
    }

    /// The sphere at `index`, or `None` past the end.
    #[must_use]
    pub fn get(&self, index: usize) -> Option<Sphere<T>> {
        self.spheres.get(index).copied()
    }

    /// Replaces the sphere at `index` and returns the old one. Past the end, does nothing.
    #[inline]
    pub fn set(&mut self, index: usize, sphere: Sphere<T>) -> Option<Sphere<T>> {
        let old = core::mem::replace(self.spheres.get_mut(index)?, sphere);
        self.columns.set(index, if sphere.is_valid() { sphere } else { Sphere::invalid() });
        Some(old)
    }

    /// Adds a sphere at the end.
    pub fn push(&mut self, sphere: Sphere<T>) {
        let index = self.len();
        if index.is_multiple_of(LANES) {
            self.columns.resize(index + LANES);
        }
        self.spheres.push(sphere);
        self.set(index, sphere);
    }

    /// Removes and returns the sphere at `index`, and moves the last one there. `None` past the
    /// end.
    pub fn swap_remove(&mut self, index: usize) -> Option<Sphere<T>> {
        let removed = self.set(index, *self.spheres.last()?)?;
        self.spheres.pop();
        self.columns.set(self.spheres.len(), Sphere::invalid());
        Some(removed)
    }

    /// Removes every sphere, and keeps the memory.
    pub fn clear(&mut self) {
        self.spheres.clear();
        self.columns.resize(0);
    }

    /// The indices of the spheres that [contain](Sphere::contains_point) `point`.
    pub fn containing_point(&self, point: Vec3<T>, hits: &mut Vec<usize>) {
        self.collect(hits, move |sphere| sphere.contains_point(point));
    }

    /// The indices of the spheres that [intersect](Sphere::intersects_sphere) `other`.
    pub fn intersecting_sphere(&self, other: &Sphere<T>, hits: &mut Vec<usize>) {
        let other = *other;
        self.collect(hits, move |sphere| sphere.intersects_sphere(&other));
    }

    /// The indices of the spheres that [intersect](Sphere::intersects_aabb) the box.
    pub fn intersecting_aabb(&self, aabb: &Aabb<T>, hits: &mut Vec<usize>) {
        let aabb = *aabb;
        self.collect(hits, move |sphere| sphere.intersects_aabb(&aabb));
    }

    /// The indices of the spheres that [may be visible](Sphere::intersects_frustum).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Frustum, Plane, Sphere, SphereSet, Vec3};
    ///
    /// let posts = SphereSet::from_iter([0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0)));
    /// let view = Frustum::from_planes(&[Plane::from_point_normal(Vec3::X * 6.0, Vec3::X)?])?;
    /// let mut visible = Vec::new();
    /// posts.intersecting_frustum(&view, &mut visible);
    /// assert_eq!(visible, [2]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn intersecting_frustum(&self, frustum: &Frustum<T>, hits: &mut Vec<usize>) {
        let frustum = *frustum;
        self.collect(
            hits,
            #[inline(always)]
            move |sphere| sphere.intersects_frustum(&frustum),
        );
    }

    /// Whether any sphere intersects `other`. It stops at the first block with a hit.
    #[must_use]
    pub fn any_intersects_sphere(&self, other: &Sphere<T>) -> bool {
        let other = *other;
        self.find(move |sphere| sphere.intersects_sphere(&other), |_| true)
    }

    /// The index and `t` of the nearest [hit](Sphere::cast_ray), with the lowest index on a tie.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Ray, Sphere, SphereSet, Vec3};
    ///
    /// let posts = SphereSet::from_iter([0.0, 4.0, 8.0].map(|x| Sphere::new(Vec3::X * x, 1.0)));
    /// assert_eq!(posts.cast_ray(&Ray::new(Vec3::X * 12.0, -Vec3::X)), Some((2, 3.0)));
    /// ```
    #[must_use]
    pub fn cast_ray(&self, ray: &Ray<T>) -> Option<(usize, T)> {
        let (ray, mut nearest) = (*ray, None);
        let visit = |index: usize| {
            if let Some(t) = self.columns.get(index).cast_ray(&ray)
                && nearest.is_none_or(|(_, best)| t < best)
            {
                nearest = Some((index, t));
            }
            false
        };
        self.find(move |sphere| !sphere.is_clear_of(&ray), visit);
        nearest
    }

    #[inline(always)]
    fn collect(&self, hits: &mut Vec<usize>, test: impl Copy + Fn(&Sphere<T>) -> bool) {
        hits.clear();
        self.find(test, |index| {
            hits.push(index);
            false
        });
    }

    /// Calls `is_done` with each index that passes `test`, until it returns true. Tells if it did.
    #[inline(always)]
    fn find(
        &self,
        test: impl Copy + Fn(&Sphere<T>) -> bool,
        mut is_done: impl FnMut(usize) -> bool,
    ) -> bool {
        vectorised(
            #[inline(always)]
            move || {
                for start in (0..self.len()).step_by(LANES) {
                    for lane in ones(self.columns.mask(start, LANES, test)) {
                        if is_done(start + lane) {
                            return true;
                        }
                    }
                }
                false
            },
        )
    }
}

impl<T: Float> Default for SphereSet<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// As with a slice, an index past the end panics. [`get`](SphereSet::get) does not.
impl<T> Index<usize> for SphereSet<T> {
    type Output = Sphere<T>;

    #[inline]
    fn index(&self, index: usize) -> &Sphere<T> {
        &self.spheres[index]
    }
}

impl<T: fmt::Debug> fmt::Debug for SphereSet<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spheres.fmt(f)
    }
}

impl<T: PartialEq> PartialEq for SphereSet<T> {
    fn eq(&self, other: &Self) -> bool {
        self.spheres == other.spheres
    }
}

impl<T: Float> Extend<Sphere<T>> for SphereSet<T> {
    fn extend<I: IntoIterator<Item = Sphere<T>>>(&mut self, spheres: I) {
        spheres.into_iter().for_each(|sphere| self.push(sphere));
    }
}

impl<T: Float> FromIterator<Sphere<T>> for SphereSet<T> {
    fn from_iter<I: IntoIterator<Item = Sphere<T>>>(spheres: I) -> Self {
        let mut set = Self::new();
        set.extend(spheres);
        set
    }
}

impl<'a, T: Float> IntoIterator for &'a SphereSet<T> {
    type Item = Sphere<T>;
    type IntoIter = iter::Copied<slice::Iter<'a, Sphere<T>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
