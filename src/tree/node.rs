//! The node: eight boxes, stored by coordinate so that one vector instruction tests them all.

use num_traits::{ConstZero, Float};

use super::link::Link;
use crate::math::rounding::padded;
use crate::math::scalar::{eps, finite_size, int, larger, smaller};
use crate::util::index::in_range;
use crate::{Aabb, Shape, Vec3};

/// The number of lanes in a node.
pub(crate) const WIDTH: usize = 8;

/// Room for part of a [`Tree`](super::Tree)'s BVH. It takes 224 bytes in `f32`, and 416 in `f64`.
///
/// Make an array of [`nodes_for`](super::nodes_for) of them for
/// [`Tree::in_place`](super::Tree::in_place).
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Node<T> {
    /// The boxes: `corners[0]` has their minima and `corners[1]` their maxima, each by axis and
    /// then by lane. A vacant lane has a box that is [inside out](empty_box).
    pub(super) corners: [[[T; WIDTH]; 3]; 2],
    pub(super) links: [Link; WIDTH],
}

impl<T: ConstZero + Copy> Node<T> {
    /// A node that is not yet in use. It is all zeros, so a `static` array of them takes no flash.
    pub const EMPTY: Self =
        Self { corners: [[[T::ZERO; WIDTH]; 3]; 2], links: [Link::to_shape(0); WIDTH] };
}

impl<T: Float> Default for Node<T> {
    /// A node that is not yet in use, for scalars that have no constants.
    #[inline]
    fn default() -> Self {
        let corners = [[[T::infinity(); WIDTH]; 3], [[T::neg_infinity(); WIDTH]; 3]];
        Self { corners, links: [Link::VACANT; WIDTH] }
    }
}

impl<T: Float> Node<T> {
    #[inline(always)]
    pub(super) fn aabb(&self, lane: usize) -> Aabb<T> {
        let lane = in_range::<WIDTH>(lane);
        let corner = |[x, y, z]: &[[T; WIDTH]; 3]| Vec3::new(x[lane], y[lane], z[lane]);
        Aabb::new(corner(&self.corners[0]), corner(&self.corners[1]))
    }

    #[inline(always)]
    pub(super) fn set_aabb(&mut self, lane: usize, aabb: &Aabb<T>) {
        let lane = in_range::<WIDTH>(lane);
        let [[x, y, z], [max_x, max_y, max_z]] = &mut self.corners;
        (x[lane], y[lane], z[lane]) = aabb.min.into();
        (max_x[lane], max_y[lane], max_z[lane]) = aabb.max.into();
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, link: Link, aabb: &Aabb<T>) {
        self.set_aabb(lane, aabb);
        self.links[lane] = link;
    }

    /// The number and the link of each lane that holds something.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn used(&self) -> impl Clone + Iterator<Item = (usize, Link)> + use<T> {
        self.links.into_iter().enumerate().filter(|&(_, link)| link != Link::VACANT)
    }

    /// The box around all the lanes.
    #[inline(always)]
    pub(super) fn bounds(&self) -> Aabb<T> {
        let [min, max] = &self.corners;
        Aabb::new(across_lanes(min, smaller), across_lanes(max, larger))
    }

    /// Gives each lane the padded box of its shape, which `shape` finds from the lane's number and
    /// its link. A lane with no shape gets the box of a vacant one.
    #[inline(always)]
    pub(super) fn fit_shapes<'a, S: Shape<T> + 'a>(
        &mut self,
        shape: impl Fn(usize, Link) -> Option<&'a S>,
    ) {
        for lane in 0..WIDTH {
            self.set_aabb(lane, &shape(lane, self.links[lane]).map_or_else(empty_box, S::bounds));
        }
        // Padding is a loop of its own, so that it is vectorised.
        for lane in 0..WIDTH {
            let aabb = with_padding(&self.aabb(lane));
            self.set_aabb(lane, &aabb);
        }
    }
}

/// Reduces each axis's lanes to one value.
#[inline(always)]
fn across_lanes<T: Float>([x, y, z]: &[[T; WIDTH]; 3], f: impl Fn(T, T) -> T) -> Vec3<T> {
    Vec3::new(reduce(x, &f), reduce(y, &f), reduce(z, &f))
}

/// Reduces the lanes to one value, in pairs, which keeps the chain of operations short.
#[inline(always)]
pub(super) fn reduce<T: Float>(v: &[T; WIDTH], f: impl Fn(T, T) -> T) -> T {
    f(f(f(v[0], v[4]), f(v[2], v[6])), f(f(v[1], v[5]), f(v[3], v[7])))
}

/// The box of a vacant lane. It is inside out, so it touches nothing and adds nothing to a bounding
/// box.
#[inline(always)]
pub(super) fn empty_box<T: Float>() -> Aabb<T> {
    Aabb::new(Vec3::splat(T::infinity()), Vec3::splat(T::neg_infinity()))
}

/// A bound on a single query's error, as a fraction of the lengths in it: the shape's size, the
/// radius, and the distance between them.
///
/// Rounding costs under 64 eps. The most comes from an oriented box whose axes are as far from
/// orthonormal as is valid. That moves its faces by up to 3 × 64 eps of its size, and stretches
/// distances by half as much.
#[inline(always)]
pub(crate) fn relative_error<T: Float>() -> T {
    eps::<T>(128) * int(4)
}

/// A shape's box, grown by the part of a query's error that depends on the shape. Node tests add
/// the rest.
#[inline(always)]
pub(super) fn with_padding<T: Float>(aabb: &Aabb<T>) -> Aabb<T> {
    // An infinite side adds no error, since nothing is measured from it.
    let padding = padded(aabb.finite_sides().sum_abs() * relative_error(), 0);
    // A coordinate's own rounding must not swallow the padding. A user's shape may be off by as
    // much.
    let margin = |x: T| padding + finite_size(x) * eps(4);
    Aabb::new(aabb.min.map(|x| x - margin(x)), aabb.max.map(|x| x + margin(x)))
}
