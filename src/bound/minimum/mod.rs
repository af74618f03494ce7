//! The smallest enclosing sphere, by pivoting.
//!
//! The method is that of Gärtner, "Fast and Robust Smallest Enclosing Balls" (1999), which
//! resembles the simplex method of linear programming. Each small subproblem is solved here by
//! trying subsets, and not by Welzl's recursion.
//!
//! # The problem
//!
//! An *item* is a sphere with centre `pᵢ` and radius `rᵢ`, or a point, for which `rᵢ = 0`. We want
//! the centre `c` and the least radius `R` with `|pᵢ - c| + rᵢ <= R` for every item. A sphere that
//! contains every item is the least one exactly when some one to four of them satisfy
//!
//! ```text
//! |pᵢ - c| + rᵢ = R                      each touches the surface from inside, and
//! c = Σ wᵢ pᵢ,  Σ wᵢ = 1,  wᵢ >= 0       the centre is in their convex hull.
//! ```
//!
//! Such items are a *basis*, and the `wᵢ` are their barycentric *weights*. An item's *excess* is
//! `|pᵢ - c| + rᵢ - R`, and an item with a positive excess is a *violator*. In floating point, the
//! excess must be more than the few epsilons that rounding could explain.
//!
//! # The method
//!
//! 1. Start with one item as the basis.
//! 2. Make a *pass* over the input to find the item with the greatest excess (`bound::farthest`).
//! 3. If that item is no violator, stop, and round the radius up to contain that item.
//! 4. Otherwise *pivot*: replace the basis by the basis of its own members and the violator. Go
//!    to 2.
//!
//! A basis's radius is a lower bound on the answer, and every pivot raises it. So in exact
//! arithmetic no basis comes twice, and the search ends. `basis` says what rounding changes.
//!
//! | Module | Its job |
//! |---|---|
//! | `basis` | Steps 2 to 4, and the pivot's search for the right subset |
//! | `subset` | Subsets of the members, and the order in which they are tried |
//! | `tangent` | The first equation above, solved for one subset |
//! | `sample` | A better step 1 for a long input |
//! | `segments` | Step 2 on a long input, without reading most of it again |
//! | `support` | The last basis, as callers see it |

mod basis;
mod sample;
mod segments;
mod subset;
mod support;
mod tangent;

use basis::Basis;
use num_traits::Float;
use sample::Sample;
pub use support::Support;

use super::farthest::{farthest, refusal};
use super::input::{Indices, Input};
use super::item::Item;
use crate::util::simd::vectorised;
use crate::{Error, Sphere, Vec3};

/// An input of up to this many items is read whole for each pivot.
const MAX_SHORT: usize = 512;

/// The smallest bound.
impl<T: Float> Sphere<T> {
    /// The smallest sphere around the points. It contains them in exact arithmetic.
    ///
    /// The radius is the true minimum to within rounding, by the bound in the
    /// [guarantees](crate::guarantees). That holds for flat, repeated and cospherical points too.
    /// The input is left untouched, memory is constant, and nothing is random.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`], [`Error::NonFinite`], or [`Error::OutOfRange`] if the squared distances
    /// come near to overflow. [`Error::NoConvergence`] guards the cap on iterations; no input is
    /// known to reach it.
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let points = [[1.0, 0.0, 0.0], [0.0, 0.5, 0.0], [-1.0, 0.0, 0.0]];
    /// assert!(Sphere::minimum_enclosing(&points)?.approx_eq(&Sphere::UNIT));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    #[doc(alias = "welzl", alias = "miniball", alias = "smallest_enclosing_ball")]
    pub fn minimum_enclosing<P: Copy + Into<[T; 3]>>(points: &[P]) -> Result<Self, Error> {
        minimum(points, Vec3::of).map(|(sphere, _)| sphere)
    }

    /// [`minimum_enclosing`](Self::minimum_enclosing) of the points `point(0)` to `point(len - 1)`.
    ///
    /// This suits index buffers, ring buffers and integer samples, since nothing is copied. The
    /// result has the same bits as for a slice of those points. `point` is called in no fixed order
    /// and several times for one index, and must give the same point each time.
    ///
    /// # Errors
    ///
    /// As for [`minimum_enclosing`](Self::minimum_enclosing).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Sphere;
    ///
    /// let (vertices, indices) = ([[1.0, 0.0, 0.0], [9.0, 9.0, 9.0], [-1.0, 0.0, 0.0]], [2, 0, 2]);
    /// let bound = Sphere::minimum_enclosing_by(indices.len(), |k| vertices[indices[k]])?;
    /// assert!(bound.approx_eq(&Sphere::UNIT));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn minimum_enclosing_by<P: Into<[T; 3]>>(
        len: usize,
        point: impl Fn(usize) -> P,
    ) -> Result<Self, Error> {
        let indices = Indices { start: 0, end: len };
        minimum(indices, |index| Vec3::of(point(index))).map(|(sphere, _)| sphere)
    }

    /// [`minimum_enclosing`](Self::minimum_enclosing), with the one to four points that hold it.
    ///
    /// The minimum sphere of those points alone is the same, to within the tightness above.
    ///
    /// # Errors
    ///
    /// As for [`minimum_enclosing`](Self::minimum_enclosing).
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::Sphere;
    ///
    /// let points = [[1.0, 0.0, 0.0], [0.0, 0.5, 0.0], [-1.0, 0.0, 0.0]];
    /// let (_, support) = Sphere::minimum_enclosing_with_support(&points)?;
    /// assert_eq!(*support, [0, 2]);
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn minimum_enclosing_with_support<P: Copy + Into<[T; 3]>>(
        points: &[P],
    ) -> Result<(Self, Support), Error> {
        minimum(points, Vec3::of)
    }

    /// The smallest sphere around spheres, as sure and as tight as
    /// [`minimum_enclosing`](Self::minimum_enclosing).
    ///
    /// # Errors
    ///
    /// As for [`minimum_enclosing`](Self::minimum_enclosing), and [`Error::NegativeRadius`].
    ///
    /// # Examples
    ///
    /// ```
    /// use spherule::{Sphere, Vec3};
    ///
    /// let atoms = [Sphere::new(Vec3::X * -2.0, 1.0), Sphere::new(Vec3::X, 2.0)];
    /// assert!(Sphere::minimum_enclosing_spheres(&atoms)?.approx_eq(&Sphere::new(Vec3::ZERO, 3.0)));
    /// # Ok::<(), spherule::Error>(())
    /// ```
    pub fn minimum_enclosing_spheres(spheres: &[Self]) -> Result<Self, Error> {
        minimum(spheres, |sphere| sphere).map(|(sphere, _)| sphere)
    }
}

/// The smallest sphere around the items that `read` finds in `input`, and those that hold it.
#[inline]
fn minimum<T: Float, P: Input, I: Item<T>>(
    input: P,
    read: impl Copy + Fn(P::Element) -> I,
) -> Result<(Sphere<T>, Support), Error> {
    let first = &input.get(0).ok_or(Error::Empty)?;
    let item = move |index| read(input.get_or(index, first));
    let sample = (input.len() > MAX_SHORT).then(|| Sample::new(item, input.len()));
    // The item farthest from the first is a good start. The pass that finds it costs less than a
    // pivot.
    let origin = read(*first).ball().center;
    let start = match &sample {
        Some(sample) => sample.violator(origin, T::zero()),
        None => farthest(input, read, origin, T::zero()).and_then(|far| far.violator),
    };
    let mut basis = Basis::new(item, start.unwrap_or(0));
    let radius = match &sample {
        Some(sample) => vectorised(
            #[inline(always)]
            || {
                sample.converge(&mut basis);
                segments::converge(&mut basis, input, read)
            },
        ),
        None => basis.converge(input, read),
    };
    let Some(radius) = radius else {
        return Err(match refusal(input, read) {
            Error::OutOfRange if basis.has_given_up() => Error::NoConvergence,
            error => error,
        });
    };
    // An item that contains all the others is the answer as it stands, with no padding.
    let Sphere { center, radius: unpadded } = basis.sphere;
    let is_one_item = basis.members().len() == 1
        && input.elements().all(|element| read(element).ball().reach_from(center) <= unpadded);
    let radius = if is_one_item { unpadded } else { radius };
    Ok((Sphere::new(center, radius), Support::new(basis.members())))
}
