//! The finder's searches for pairs, which take only the nearest image in a box.

use alloc::vec::Vec;

use num_traits::Float;

use super::PairFinder;
use crate::periodic::{Lists, PeriodicBox, Tiling};
use crate::{Error, Sphere};

/// If one list of `pairs_between` is no longer than this, the other is not sorted into a grid.
const SHORT: usize = 256;

/// Touching pairs. In a box, only the nearest image counts.
impl<T: Float> PairFinder<T> {
    /// Every touching pair `(i, j)` with `i < j`.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// assert_eq!(PairFinder::new().pairs(&spheres)?, [(0, 2)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn pairs(&mut self, spheres: &[Sphere<T>]) -> Result<&[(usize, usize)], Error> {
        let (tiling, [spheres, _]) = prepare(&self.periodic, [spheres, &[]], &mut self.wrapped)?;
        self.grids[0].fill(spheres, tiling.as_ref());
        self.pairs.clear();
        self.grids[0].pairs(0..spheres.len(), tiling.as_ref(), |i, j| self.pairs.push((i, j)));
        Ok(&self.pairs)
    }

    /// Calls `visit(i, j)` for each of [`pairs`](Self::pairs), and stores none.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let mut contacts = [0; 3];
    /// PairFinder::new().for_each_pair(&spheres, |i, j| [i, j].iter().for_each(|&k| contacts[k] += 1))?;
    /// assert_eq!(contacts, [1, 0, 1]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn for_each_pair(
        &mut self,
        spheres: &[Sphere<T>],
        visit: impl FnMut(usize, usize),
    ) -> Result<(), Error> {
        let (tiling, [spheres, _]) = prepare(&self.periodic, [spheres, &[]], &mut self.wrapped)?;
        self.grids[0].fill(spheres, tiling.as_ref());
        self.grids[0].pairs(0..spheres.len(), tiling.as_ref(), visit);
        Ok(())
    }

    /// Every touching pair `(index in a, index in b)`.
    ///
    /// Pairs within one list cost nothing, and a few spheres against many cost one scan of the many.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors). An error's index counts `b` on from `a.len()`.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// let probes = [Sphere::new(Vec3::X * 6.0, 0.5)];
    /// assert_eq!(PairFinder::new().pairs_between(&probes, &spheres)?, [(0, 1)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn pairs_between(
        &mut self,
        a: &[Sphere<T>],
        b: &[Sphere<T>],
    ) -> Result<&[(usize, usize)], Error> {
        let (tiling, [a, b]) = prepare(&self.periodic, [a, b], &mut self.wrapped)?;
        let (tiling, [first, second], pairs) = (tiling.as_ref(), &mut self.grids, &mut self.pairs);
        pairs.clear();
        if a.len().min(b.len()) <= SHORT {
            let is_a_short = a.len() <= b.len();
            let (short, long) = if is_a_short { (a, b) } else { (b, a) };
            first.fill_as_one_clump(short, tiling);
            let long = long.iter().map(|sphere| Tiling::wrapped(tiling, sphere)).enumerate();
            let visit = |i, j| pairs.push(if is_a_short { (j, i) } else { (i, j) });
            first.pairs_with(long, tiling, |_, _| true, visit);
        } else {
            first.fill(a, tiling);
            second.fill(b, tiling);
            // A pair is found from its smaller sphere, and from the one in `a` if they are equal.
            second.pairs_with(first.spheres(), tiling, |a, b| a <= b, |i, j| pairs.push((i, j)));
            first.pairs_with(second.spheres(), tiling, |b, a| b < a, |j, i| pairs.push((i, j)));
        }
        Ok(pairs)
    }

    /// [`pairs`](Self::pairs), in the same order, searched on rayon's threads.
    ///
    /// It keeps a second copy of the pairs, and rayon's own queue may allocate.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::broad_phase::PairFinder;
    /// use spherule::{Sphere, Vec3};
    ///
    /// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
    /// assert_eq!(PairFinder::new().par_pairs(&spheres)?, [(0, 2)]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[cfg(feature = "rayon")]
    pub fn par_pairs(&mut self, spheres: &[Sphere<T>]) -> Result<&[(usize, usize)], Error>
    where
        T: Send + Sync,
    {
        use rayon::prelude::*;

        /// How many spheres make one task.
        const PART: usize = 8192;

        let (tiling, [spheres, _]) = prepare(&self.periodic, [spheres, &[]], &mut self.wrapped)?;
        self.grids[0].par_fill(spheres, tiling.as_ref());
        self.parts.resize_with(spheres.len().div_ceil(PART), Vec::new);
        let (grid, tiling) = (&self.grids[0], tiling.as_ref());
        self.parts.par_iter_mut().enumerate().for_each(|(n, part)| {
            // The headers of neighbouring `Vec`s share a cache line, so push to a local one.
            let mut pairs = core::mem::take(part);
            pairs.clear();
            grid.pairs(n * PART..(n + 1) * PART, tiling, |i, j| pairs.push((i, j)));
            *part = pairs;
        });
        self.pairs.clear();
        self.parts.iter().for_each(|part| self.pairs.extend_from_slice(part));
        Ok(&self.pairs)
    }
}

/// Checks two lists, and returns the tiling to search in and the lists to search.
fn prepare<'a, T: Float>(
    periodic: &Option<PeriodicBox<T>>,
    lists: Lists<'a, T>,
    buffer: &'a mut Vec<Sphere<T>>,
) -> Result<(Option<Tiling<T>>, Lists<'a, T>), Error> {
    Sphere::check_lists(lists[0], lists[1])?;
    let Some(periodic) = periodic else { return Ok((None, lists)) };
    Tiling::new(periodic, lists, buffer).map(|(tiling, lists)| (Some(tiling), lists))
}
