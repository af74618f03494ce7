//! One sphere against a slice of points.

use num_traits::Float;

use crate::util::simd::{HAS_VECTORS, LANES, mask, ones, vectorised};
use crate::{Sphere, Vec3};

/// Many points at once.
impl<T: Float> Sphere<T> {
    /// Calls `visit`, in order, with the index of each point that passes
    /// [`contains_point`](Self::contains_point).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Sphere;
    ///
    /// let mut inside = Vec::new();
    /// Sphere::<f32>::UNIT.for_each_contained(&[[2.0, 0.0, 0.0], [0.0, 1.0, 0.0]], |i| inside.push(i));
    /// assert_eq!(inside, [1]);
    /// ```
    pub fn for_each_contained<P: Copy + Into<[T; 3]>>(
        &self,
        points: &[P],
        mut visit: impl FnMut(usize),
    ) {
        let sphere = *self;
        if !HAS_VECTORS {
            // Vectorised for a Cortex-M55, this test takes a NaN to be inside. `black_box` keeps it
            // scalar.
            let is_inside = |&p: &P| core::hint::black_box(sphere.contains_point(Vec3::of(p)));
            return points
                .iter()
                .enumerate()
                .filter(|(_, p)| is_inside(p))
                .for_each(|(index, _)| visit(index));
        }
        vectorised(
            #[inline(always)]
            || {
                for (n, block) in points.chunks(LANES).enumerate() {
                    let inside = mask(block.len(), |k| {
                        block.get(k).is_some_and(|&p| sphere.contains_point(Vec3::of(p)))
                    });
                    ones(inside).for_each(|lane| visit(n * LANES + lane));
                }
            },
        );
    }
}
