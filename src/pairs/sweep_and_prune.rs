//! Pairs with no allocator: sort along one axis, and test what overlaps on it.

use num_traits::Float;

use crate::math::limits::with_predicate_error;
use crate::util::heap;
use crate::util::index::At;
use crate::{Error, Sphere};

/// Calls `visit(i, j)` for every touching pair with `i < j`, without allocating.
///
/// `scratch` needs one element for each sphere, and its contents do not matter. The spheres are
/// sorted along the axis on which they spread most, in O(n log n), and each pair that overlaps on
/// that axis is tested. **At worst that is all n(n - 1) / 2 pairs**, however few touch: for
/// instance a flat crowd with one sphere far off its plane. An even cloud takes about n^(5/3)
/// tests.
///
/// # Errors
///
/// Before any pair is reported: [`Error::NonFinite`], [`Error::NegativeRadius`],
/// [`Error::ScratchTooShort`], [`Error::TooMany`] beyond `u32::MAX` spheres, or
/// [`Error::OutOfRange`] for a radius whose square comes near to overflow.
///
/// # Examples
///
/// ```
/// use spherule::{Sphere, Vec3, broad_phase};
///
/// let spheres = [0.0, 5.0, 2.0].map(|x| Sphere::new(Vec3::X * x, 1.0));
/// let mut pairs = Vec::new();
/// broad_phase::for_each_pair(&spheres, &mut [0; 3], |i, j| pairs.push((i, j)))?;
/// assert_eq!(pairs, [(0, 2)]);
/// # Ok::<(), spherule::Error>(())
/// ```
#[doc(alias = "sweep_and_prune")]
pub fn for_each_pair<T: Float>(
    spheres: &[Sphere<T>],
    scratch: &mut [u32],
    mut visit: impl FnMut(usize, usize),
) -> Result<(), Error> {
    Sphere::check_lists(spheres, &[])?;
    let order =
        scratch.get_mut(..spheres.len()).ok_or(Error::ScratchTooShort { needed: spheres.len() })?;
    let Some(first) = spheres.first() else { return Ok(()) };

    let (low, high) = spheres.iter().fold((first.center, first.center), |(low, high), s| {
        (low.min(s.center), high.max(s.center))
    });
    let axis = (high - low).largest_axis();
    let sphere = |index: u32| spheres.get(index as usize).unwrap_or(first);
    // Rounding is monotonic, so intervals that truly overlap still do after these sums.
    let middle = |index: u32| *sphere(index).center.to_array().at(axis);
    let start = |index: u32| middle(index) - with_predicate_error(sphere(index).radius);
    let end = |index: u32| middle(index) + with_predicate_error(sphere(index).radius);

    order.iter_mut().zip(0..u32::MAX).for_each(|(slot, index)| *slot = index);
    heap::sort(order, |&a, &b| start(a) < start(b));
    let mut rest = &*order;
    while let [i, later @ ..] = rest {
        let end = end(*i);
        for j in later.iter().take_while(|&&j| start(j) <= end) {
            if sphere(*i).intersects_sphere(sphere(*j)) {
                visit(*i.min(j) as usize, *i.max(j) as usize);
            }
        }
        rest = later;
    }
    Ok(())
}
