//! The smallest enclosing sphere: pivot on the farthest outsider until there is none.

use num_traits::Float;

use super::Support;
use super::basis::Basis;
use super::farthest::{Far, farthest, refusal};
use super::item::Item;
use crate::rounding::{distance_up, padded};
use crate::scalar::max;
use crate::{Error, Sphere, Vec3};

/// The cap on pivots since the last new segment. Hard inputs take a few dozen.
const MAX_PIVOTS: u32 = 500;

/// Long inputs are cut into at most this many segments.
const SEGMENTS: usize = 16;

/// Segments are taken this far apart, so that the first few already span the input. It is odd.
const STRIDE: usize = 9;

/// A segment is at least this long, so that its pass outweighs its upkeep.
const MIN_SEGMENT: usize = 256;

/// The smallest bound.
impl<T: Float> Sphere<T> {
    /// The smallest sphere around the points. It contains them in exact arithmetic.
    ///
    /// The radius is at most `r (1 + 16 eps) + 2 eps m`, where `r` is the true minimum and `m`
    /// the centre's largest absolute coordinate. That holds for flat, repeated and cospherical
    /// points too. The input is left untouched, memory is constant, and nothing is random.
    ///
    /// # Errors
    ///
    /// [`Error::Empty`], [`Error::NonFinite`], or [`Error::OutOfRange`] if the squared distances
    /// come near to overflow. [`Error::NoConvergence`] guards the cap on iterations; no input
    /// is known to reach it.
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

    /// [`minimum_enclosing`](Self::minimum_enclosing), with the one to four points that hold it.
    ///
    /// The minimum sphere of those points alone is the same, to within the tightness above.
    ///
    /// # Errors
    ///
    /// As for [`minimum_enclosing`](Self::minimum_enclosing).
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
fn minimum<T: Float, P: Copy, I: Item<T>>(
    input: &[P],
    read: impl Copy + Fn(P) -> I,
) -> Result<(Sphere<T>, Support), Error> {
    let first = input.first().ok_or(Error::Empty)?;
    let is_short = input.len() <= 2 * MIN_SEGMENT;
    // An item at the rim is a better start, and a short pass is cheaper than the pivot it saves.
    let rim = if is_short { farthest(input, read, read(*first).ball().center) } else { None };
    let mut basis = Basis::new(
        move |index| read(*input.get(index).unwrap_or(first)),
        rim.map_or(0, |far| far.index),
    );
    let radius = if is_short {
        basis.settle(|center| farthest(input, read, center)).map(I::radius_for)
    } else {
        basis.settle_in_segments(input, read)
    };
    let Some(radius) = radius else {
        return Err(match refusal(input, read) {
            Error::OutOfRange if basis.pivots >= MAX_PIVOTS => Error::NoConvergence,
            error => error,
        });
    };
    // An item that contains all the others is the answer as it stands, with no padding.
    let alone = basis.len == 1
        && input.iter().all(|&element| {
            read(element).ball().reach_from(basis.sphere.center) <= basis.sphere.radius
        });
    let support = Support::new(basis.members.iter().take(basis.len).copied());
    Ok((
        Sphere::new(basis.sphere.center, if alone { basis.sphere.radius } else { radius }),
        support,
    ))
}

impl<T: Float, I: Item<T>, F: Copy + Fn(usize) -> I> Basis<T, F> {
    /// Pivots until `farthest` finds no outsider, and returns the highest score that is left.
    #[inline]
    fn settle(&mut self, farthest: impl Fn(Vec3<T>) -> Option<Far<T>>) -> Option<T> {
        while self.pivots < MAX_PIVOTS {
            let far = farthest(self.sphere.center)?;
            if far.score <= self.limit {
                return Some(far.score);
            }
            self.pivot(far.index);
        }
        None
    }

    /// Settles a long input in few passes, and returns the radius that contains it.
    ///
    /// Each segment has a delegate, the farthest item at its last pass, and a reach, which grows
    /// by every move of the centre. Segments that may reach outside are passed over in turn, and
    /// the delegates are settled whenever that finds an outsider.
    fn settle_in_segments<P: Copy>(
        &mut self,
        input: &[P],
        read: impl Copy + Fn(P) -> I,
    ) -> Option<T> {
        let length = input.len().div_ceil(SEGMENTS).next_multiple_of(MIN_SEGMENT);
        let (mut delegates, mut reaches) = ([0; SEGMENTS], [T::infinity(); SEGMENTS]);
        for (n, delegate) in delegates.iter_mut().enumerate() {
            *delegate = n * (input.len() / SEGMENTS);
        }
        let (item, mut n) = (self.item, 0);
        let mut before = self.sphere.center;
        'moved: loop {
            self.settle(|center| {
                let far = farthest(&delegates, item, center)?;
                Some(Far { index: *delegates.get(far.index)?, ..far })
            })?;
            let moved = distance_up(before, self.sphere.center);
            // The plain tests want 4u of room, and this line rounds twice.
            reaches.iter_mut().for_each(|reach| *reach = padded(*reach + moved, 4));

            let mut radius = T::zero();
            for _ in 0..SEGMENTS {
                n = (n + STRIDE) % SEGMENTS;
                let Some(segment) = input.chunks(length).nth(n) else { continue };
                if reaches[n] > self.sphere.radius {
                    if reaches[n] == T::infinity() {
                        self.forget_pivots();
                    }
                    let far = farthest(segment, read, self.sphere.center)?;
                    (delegates[n], reaches[n]) = (n * length + far.index, I::radius_for(far.score));
                    if far.score > self.limit {
                        before = self.sphere.center;
                        self.pivot(delegates[n]);
                        continue 'moved;
                    }
                }
                radius = max(radius, reaches[n]);
            }
            return Some(radius);
        }
    }
}
