//! Either kind of periodic box, as the search for pairs sees it.

use alloc::vec::Vec;

use num_traits::Float;

use super::aligned::Aligned;
use super::cell::Counts;
use super::{Form, Images, PeriodicBox, for_each_in};
use crate::math::limits::max_length;
use crate::math::scalar::at_most;
use crate::{Error, Sphere, Vec3};

/// A periodic box, made ready for one search.
pub(crate) enum Tiling<T> {
    Aligned(Aligned<T>),
    Oblique(Images<T>),
}

/// The image of a point that is at `point - vector`.
#[derive(Clone, Copy)]
pub(crate) struct Image<T> {
    pub vector: Vec3<T>,
    /// Which lattice vector that is.
    counts: Counts,
}

/// The two lists of spheres in a search. The second is empty for the pairs within the first.
pub(crate) type Lists<'a, T> = [&'a [Sphere<T>]; 2];

impl<T: Float> Tiling<T> {
    /// The tiling for a search of `lists`, and the lists to search in their place.
    ///
    /// Wrapping in an oblique box is slow, so it is done once, here, into `buffer`. In an aligned
    /// box it is quick, and saves that memory by being done [when needed](Self::wrapped).
    pub(crate) fn new<'a>(
        periodic: &PeriodicBox<T>,
        [a, b]: Lists<'a, T>,
        buffer: &'a mut Vec<Sphere<T>>,
    ) -> Result<(Self, Lists<'a, T>), Error> {
        let spheres = a.iter().chain(b);
        let (tiling, lists) = match &periodic.form {
            Form::Aligned(aligned) => {
                (Self::Aligned(aligned.opened_for(spheres.map(|sphere| sphere.center))), [a, b])
            }
            Form::Oblique(cell) => {
                buffer.clear();
                buffer
                    .extend(spheres.map(|s| Sphere::new(cell.roughly_wrapped(s.center), s.radius)));
                let images = Images::new(cell, buffer.iter().map(|sphere| sphere.center));
                (Self::Oblique(images), buffer.split_at(a.len()).into())
            }
        };
        // A centre that overflowed in wrapping makes the margin NaN.
        let is_in_range = at_most(tiling.margin(), max_length());
        if is_in_range { Ok((tiling, lists)) } else { Err(Error::OutOfRange) }
    }

    /// A sphere from the lists that [`new`](Self::new) returned, wrapped if there is a tiling.
    #[inline(always)]
    pub(crate) fn wrapped(tiling: Option<&Self>, sphere: &Sphere<T>) -> Sphere<T> {
        match tiling {
            Some(Self::Aligned(aligned)) => {
                Sphere::new(aligned.wrapped(sphere.center), sphere.radius)
            }
            Some(Self::Oblique(_)) | None => *sphere,
        }
    }

    /// How much farther than touching a search must look, to allow for rounding across a face.
    #[inline(always)]
    pub(crate) fn margin(&self) -> T {
        match self {
            Self::Aligned(aligned) => aligned.margin(),
            Self::Oblique(images) => images.margin(),
        }
    }

    /// Calls `visit` with each other image of a wrapped point that could be the nearest to some
    /// wrapped point within `reach` of it.
    #[inline(always)]
    pub(crate) fn for_each_image(&self, point: Vec3<T>, reach: T, mut visit: impl FnMut(Image<T>)) {
        let block = match self {
            Self::Aligned(aligned) => aligned.counts_near(point, reach),
            // `Cell::minimum_image_counts` gives no count beyond 2.
            Self::Oblique(images) => images.counts_near(point, reach, 2),
        };
        for_each_in(
            block,
            #[inline(always)]
            |counts| {
                let vector = match self {
                    Self::Aligned(aligned) => aligned.vector(counts),
                    Self::Oblique(images) => images.cell.vector(counts),
                };
                visit(Image { vector, counts });
            },
        );
    }

    /// Whether adding this image's vector to a step between wrapped points gives its minimum image.
    #[inline(always)]
    pub(crate) fn is_nearest(&self, step: Vec3<T>, image: &Image<T>) -> bool {
        match self {
            Self::Aligned(aligned) => aligned.minimum_image(step) == step + image.vector,
            Self::Oblique(images) => images.cell.minimum_image_counts(step) == image.counts,
        }
    }
}
