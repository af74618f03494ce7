//! Spheres stored one coordinate to an array, as vector loads want them.

use alloc::vec::Vec;

use num_traits::Float;

use crate::util::simd::mask;
use crate::{Sphere, Vec3};

/// The x, y, z and radius of each sphere, in four arrays of one length.
#[derive(Clone, Debug)]
pub(crate) struct Columns<T>([Vec<T>; 4]);

impl<T: Float> Columns<T> {
    pub(crate) const fn new() -> Self {
        Self([const { Vec::new() }; 4])
    }

    /// Makes room for `len` spheres and no more.
    pub(crate) fn reserve_for(&mut self, len: usize) {
        for column in &mut self.0 {
            column.reserve_exact(len.saturating_sub(column.len()));
        }
    }

    /// Sets the length. New places hold NaN, which no query hits.
    pub(crate) fn resize(&mut self, len: usize) {
        self.0.iter_mut().for_each(|column| column.resize(len, T::nan()));
    }

    #[inline(always)]
    pub(crate) fn get(&self, at: usize) -> Sphere<T> {
        let [x, y, z, radius] = &self.0;
        Sphere::new(Vec3::new(x[at], y[at], z[at]), radius[at])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, at: usize, sphere: Sphere<T>) {
        let [x, y, z, radius] = &mut self.0;
        (x[at], y[at], z[at]) = sphere.center.into();
        radius[at] = sphere.radius;
    }

    /// Sets the first `len` places on rayon's threads.
    #[cfg(feature = "rayon")]
    pub(crate) fn par_set(&mut self, len: usize, sphere: impl Sync + Fn(usize) -> Sphere<T>)
    where
        T: Send,
    {
        use rayon::prelude::*;

        // Each task fills its share in a plain loop, in which many cache misses can overlap.
        const SHARE: usize = 4096;
        let shares = self.0.each_mut().map(|column| column[..len].par_chunks_mut(SHARE));
        <(_, _, _, _)>::from(shares).into_par_iter().enumerate().for_each(
            |(n, (x, y, z, radius))| {
                for k in 0..x.len() {
                    let sphere = sphere(n * SHARE + k);
                    ((x[k], y[k], z[k]), radius[k]) = (sphere.center.into(), sphere.radius);
                }
            },
        );
    }

    /// A bit for each of the `count` spheres from `start` that passes a branch-free `test`.
    #[inline(always)]
    pub(crate) fn mask(
        &self,
        start: usize,
        count: usize,
        test: impl Fn(&Sphere<T>) -> bool,
    ) -> u32 {
        let [x, y, z, radius] = &self.0;
        let end = start + count;
        let (x, y, z, radius) =
            (&x[start..end], &y[start..end], &z[start..end], &radius[start..end]);
        mask(
            count,
            #[inline(always)]
            |k| test(&Sphere::new(Vec3::new(x[k], y[k], z[k]), radius[k])),
        )
    }
}
