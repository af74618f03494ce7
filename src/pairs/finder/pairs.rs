//! The finder's searches for pairs, which take only the nearest image in a box.

use alloc::vec::Vec;

use num_traits::Float;

use super::PairFinder;
use crate::grid::Grid;
use crate::math::scalar::{int, larger, smaller};
use crate::pairs::limit::Job;
use crate::periodic::{Lists, PeriodicBox, Tiling};
use crate::{Error, Sphere};

/// If one list of `pairs_between` is no longer than this, the other is not sorted into a grid.
const SHORT: usize = 256;

const PAIR_BYTES: usize = size_of::<(usize, usize)>();

/// Touching pairs. In a box, each pair touches through one image at most.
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
        let (tiling, [spheres, _]) =
            prepare(&self.periodic, [spheres, &[]], || reach_within(spheres), &mut self.wrapped)?;
        self.grids[0].fill(spheres, tiling.as_ref());
        check_count_within(&self.grids[0], tiling.as_ref())?;
        self.pairs.clear();
        self.grids[0].pairs(0..spheres.len(), tiling.as_ref(), |i, j| self.pairs.push((i, j)));
        Ok(&self.pairs)
    }

    /// Calls `visit(i, j)` for each of [`pairs`](Self::pairs), and stores none.
    ///
    /// # Errors
    ///
    /// See [the type](Self#errors).
    pub fn for_each_pair(
        &mut self,
        spheres: &[Sphere<T>],
        visit: impl FnMut(usize, usize),
    ) -> Result<(), Error> {
        let (tiling, [spheres, _]) =
            prepare(&self.periodic, [spheres, &[]], || reach_within(spheres), &mut self.wrapped)?;
        self.grids[0].fill(spheres, tiling.as_ref());
        self.grids[0].pairs(0..spheres.len(), tiling.as_ref(), visit);
        Ok(())
    }

    /// Every touching pair `(index in a, index in b)`.
    ///
    /// Pairs within one list cost nothing, and a few spheres against many cost one scan of the
    /// many.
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
        let reach = || two_largest(a)[0] + two_largest(b)[0];
        let (tiling, [a, b]) = prepare(&self.periodic, [a, b], reach, &mut self.wrapped)?;
        let (tiling, [first, second], pairs) = (tiling.as_ref(), &mut self.grids, &mut self.pairs);
        pairs.clear();
        let (spheres, possible) = (a.len() + b.len(), a.len() as u64 * b.len() as u64);
        let job = |slots| Job { spheres, possible, bytes_for_each: PAIR_BYTES, slots };
        if a.len().min(b.len()) <= SHORT {
            let is_a_short = a.len() <= b.len();
            let (short, long) = if is_a_short { (a, b) } else { (b, a) };
            first.fill_as_one_cluster(short, tiling);
            let wrapped = |sphere| Tiling::wrapped(tiling, sphere);
            job(long.len()).check(&mut |slots| {
                let (some, mut count) = (long[slots].iter().map(wrapped).enumerate(), 0);
                first.pairs_with(some, tiling, |_, _| true, |_, _| count += 1);
                count
            })?;
            let long = long.iter().map(wrapped).enumerate();
            let visit = |i, j| pairs.push(if is_a_short { (j, i) } else { (i, j) });
            first.pairs_with(long, tiling, |_, _| true, visit);
        } else {
            first.fill(a, tiling);
            second.fill(b, tiling);
            job(spheres).check(&mut |slots| {
                let mut count = 0;
                for slot in slots {
                    let is_of_a = slot < a.len();
                    let (grid, sphere) = if is_of_a {
                        (&*second, first.sphere(slot))
                    } else {
                        (&*first, second.sphere(slot - a.len()))
                    };
                    let takes = |own: T, other: T| own < other || own == other && is_of_a;
                    grid.pairs_with([(0, sphere)].into_iter(), tiling, takes, |_, _| count += 1);
                }
                count
            })?;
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
    #[cfg(feature = "rayon")]
    pub fn par_pairs(&mut self, spheres: &[Sphere<T>]) -> Result<&[(usize, usize)], Error>
    where
        T: Send + Sync,
    {
        use rayon::prelude::*;

        /// How many spheres make one task.
        const PART: usize = 8192;

        let (tiling, [spheres, _]) =
            prepare(&self.periodic, [spheres, &[]], || reach_within(spheres), &mut self.wrapped)?;
        self.grids[0].par_fill(spheres, tiling.as_ref());
        check_count_within(&self.grids[0], tiling.as_ref())?;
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

/// Fails if the spheres in a grid have too many pairs to store.
fn check_count_within<T: Float>(grid: &Grid<T>, tiling: Option<&Tiling<T>>) -> Result<(), Error> {
    let len = grid.indices().len();
    Job::within(len, 1, PAIR_BYTES).check(&mut |slots| {
        let mut count = 0;
        grid.pairs_of_slots(slots, tiling, |_, _| count += 1);
        count
    })
}

/// The two largest radii. One that is missing is zero.
fn two_largest<T: Float>(spheres: &[Sphere<T>]) -> [T; 2] {
    let with = |[first, second]: [T; 2], s: &Sphere<T>| {
        [larger(first, s.radius), larger(second, smaller(first, s.radius))]
    };
    spheres.iter().fold([T::zero(); 2], with)
}

/// The greatest distance at which two of the spheres touch.
fn reach_within<T: Float>(spheres: &[Sphere<T>]) -> T {
    let [first, second] = two_largest(spheres);
    first + second
}

/// Checks two lists, and returns the tiling to search in and the lists to search. `reach` is the
/// greatest distance at which a pair touches.
fn prepare<'a, T: Float>(
    periodic: &Option<PeriodicBox<T>>,
    lists: Lists<'a, T>,
    reach: impl FnOnce() -> T,
    buffer: &'a mut Vec<Sphere<T>>,
) -> Result<(Option<Tiling<T>>, Lists<'a, T>), Error> {
    Sphere::check_lists(lists[0], lists[1])?;
    let Some(periodic) = periodic else { return Ok((None, lists)) };
    // Two images of a sphere are at least the shortest lattice vector apart.
    if reach() * int(2) >= periodic.shortest_period() {
        return Err(Error::ThinCell);
    }
    Tiling::new(periodic, lists, buffer).map(|(tiling, lists)| (Some(tiling), lists))
}
