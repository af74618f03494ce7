//! The crate's one error type.

use core::fmt;

use crate::Doubt;

/// Why input was refused. An `index` names the first offender, and is 0 for a lone value.
///
/// # Examples
///
/// ```
/// use spherule::{Error, Sphere};
///
/// let result = Sphere::minimum_enclosing(&[[0.0, 0.0, 0.0], [1.0, f32::NAN, 0.0]]);
/// assert!(matches!(result, Err(Error::NonFinite { index: 1, .. })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// The input has no elements.
    Empty,
    /// A coordinate or radius is NaN or infinite.
    #[non_exhaustive]
    NonFinite {
        /// Position of the element in the input.
        index: usize,
    },
    /// A radius is below zero.
    #[non_exhaustive]
    NegativeRadius {
        /// Position of the sphere in the input.
        index: usize,
    },
    /// The input is too flat, or too little, to determine an answer.
    Degenerate,
    /// The input is finite, but its lengths are too large or too small to compute with.
    OutOfRange,
    /// The input has more elements than the function can take.
    TooMany,
    /// An iteration reached its cap without an answer that it could vouch for.
    NoConvergence,
    /// The scratch slice is too short.
    #[non_exhaustive]
    ScratchTooShort {
        /// How many slots it must have.
        needed: usize,
    },
    /// A periodic box's length is zero, negative or NaN.
    #[non_exhaustive]
    BoxLength {
        /// 0, 1 or 2 for x, y or z.
        axis: usize,
    },
    /// A shape is not [valid](crate::Shape::is_valid).
    #[non_exhaustive]
    InvalidShape {
        /// Position of the shape in the input, or the index that it was to replace.
        index: usize,
    },
    /// The slice of nodes for a tree is too short.
    #[non_exhaustive]
    TooFewNodes {
        /// How many nodes it must have.
        needed: usize,
    },
    /// A tree has no shape with this index.
    #[non_exhaustive]
    NoSuchIndex {
        /// The index that was asked for.
        index: usize,
    },
    /// A motion is NaN or infinite.
    InvalidMotion,
    /// A skin is negative, NaN or infinite.
    InvalidSkin,
    /// A fit's tolerance is zero, negative or NaN.
    InvalidTolerance,
    /// A fit's radius is not positive and finite, or its bounds allow no such radius.
    InvalidRadius,
    /// No sphere of an allowed radius has enough points within the tolerance to stand out.
    NoSupport,
    /// A cutoff is negative, NaN or infinite.
    InvalidCutoff,
    /// A cutoff, or the greatest diameter of some spheres, spans more than 10 million images of a
    /// periodic box.
    TooManyImages,
    /// Two points are so many cells apart that a shift between them might not fit in an `i32`.
    ShiftOverflow,
    /// A matrix shears, scales unevenly, or has a scale that is zero or too extreme to square.
    InvalidPlacement,
    /// A count is below the least that the function takes.
    #[non_exhaustive]
    CountTooLow {
        /// The least count.
        least: usize,
    },
    /// A count is above the most that the function takes.
    #[non_exhaustive]
    CountTooHigh {
        /// The greatest count.
        most: usize,
    },
    /// A margin is negative, NaN or infinite.
    InvalidMargin,
    /// A tree's nodes are damaged, cut short, or for other shapes.
    #[non_exhaustive]
    InvalidNodes {
        /// Position of a node that is wrong, or the number of nodes if some shape is in none.
        index: usize,
    },
    /// A mesh's face has an index that is past the end of its vertices.
    #[non_exhaustive]
    NoSuchVertex {
        /// Position of the face.
        face: usize,
        /// The index that it has.
        vertex: u32,
    },
    /// The faces that were given as a solid are mostly a sheet, or are too far apart to enclose
    /// anything.
    NoInside,
    /// A fit should not be trusted.
    /// [`FitOptions::accept_doubtful`](crate::FitOptions::accept_doubtful) gives it anyway.
    Doubtful(Doubt),
    /// A frame is not a rotation and a translation: it is zeroed, scaled, sheared or mirrored.
    NotRigid,
    /// A character's fields make no body.
    InvalidCharacter,
    /// A streaming fit was given a tolerance or a least count, which need the samples themselves.
    NeedsSamples,
    /// A periodic box is so thin that two spheres could touch through more than one image.
    ThinCell,
    /// A search would store more pairs than its limit, which usually shows a mistake in units.
    #[non_exhaustive]
    TooManyPairs {
        /// The limit for this input: 50 million, or 1,000 for each sphere if that is more. It is
        /// less if memory is short.
        most: u64,
    },
}

/// Writes an error's message to `$f`, with core's `write!` or with defmt's.
macro_rules! describe {
    ($error:expr, $write:ident, $f:ident) => {
        match $error {
            Error::Empty => $write!($f, "the input is empty"),
            Error::NonFinite { index } => $write!($f, "element {} is NaN or infinite", index),
            Error::NegativeRadius { index } => {
                $write!($f, "sphere {} has a negative radius", index)
            }
            Error::Degenerate => $write!($f, "the input is degenerate: too flat, or too little"),
            Error::OutOfRange => $write!($f, "the input's lengths are outside the scalar's range"),
            Error::TooMany => $write!($f, "the input has too many elements"),
            Error::NoConvergence => $write!($f, "the iteration did not converge; in a fit, outliers can cause that, so give a tolerance"),
            Error::ScratchTooShort { needed } => $write!($f, "the scratch needs {} slots", needed),
            Error::BoxLength { axis } => {
                $write!($f, "the box's length on axis {} is not positive", axis)
            }
            Error::InvalidShape { index } => $write!($f, "shape {} is not valid", index),
            Error::TooFewNodes { needed } => $write!($f, "the tree needs {} nodes", needed),
            Error::NoSuchIndex { index } => $write!($f, "the tree has no shape {}", index),
            Error::InvalidMotion => $write!($f, "the motion is NaN or infinite"),
            Error::InvalidSkin => $write!($f, "the skin is negative, NaN or infinite"),
            Error::InvalidTolerance => $write!($f, "the tolerance is not positive"),
            Error::InvalidRadius => $write!($f, "the options allow no positive, finite radius"),
            Error::NoSupport => $write!($f, "no sphere has enough points within the tolerance"),
            Error::InvalidCutoff => $write!($f, "the cutoff is negative, NaN or infinite"),
            Error::TooManyImages => {
                $write!($f, "the cutoff or diameter spans over 10 million images")
            }
            Error::ShiftOverflow => $write!($f, "the points are too many cells apart for an i32"),
            Error::CountTooLow { least } => $write!($f, "the count must be at least {}", least),
            Error::CountTooHigh { most } => $write!($f, "the count must be at most {}", most),
            Error::InvalidMargin => $write!($f, "the margin is negative, NaN or infinite"),
            Error::InvalidNodes { index } => {
                $write!($f, "the nodes do not belong to the shapes, at node {}", index)
            }
            Error::NoSuchVertex { face, vertex } => {
                $write!($f, "face {} has the vertex index {}, which is out of range", face, vertex)
            }
            Error::Doubtful(doubt @ Doubt::FewSamples) => $write!(
                $f,
                "the fit is doubtful: {}; sample six or more places, or for just four use Sphere::through",
                doubt
            ),
            Error::Doubtful(doubt @ Doubt::PoorCoverage) => $write!(
                $f,
                "the fit is doubtful: {}; sample more of it, or leave out outliers with a tolerance",
                doubt
            ),
            Error::Doubtful(doubt @ Doubt::UnevenSamples) => $write!(
                $f,
                "the fit is doubtful: {}; sample more places near those, or if they are glitches, give fit_with a tolerance",
                doubt
            ),
            Error::Doubtful(doubt @ Doubt::WrongRadius) => {
                $write!($f, "the fit is doubtful: {}; check the radius or widen its bounds", doubt)
            }
            Error::Doubtful(doubt @ Doubt::ChanceSupport) => {
                $write!($f, "the fit is doubtful: {}; use a smaller tolerance or more points", doubt)
            }
            Error::Doubtful(doubt) => $write!(
                $f,
                "the fit is doubtful: {}; leave out outliers with a tolerance in fit_with, or use accept_doubtful",
                doubt
            ),
            Error::InvalidCharacter => $write!(
                $f,
                "a character needs a positive radius, a height of 2 to 100 radii, a finite step of 0 or more, a slope of 0 to pi/2 radians, and an up that is not zero"
            ),
            Error::NotRigid => $write!($f, "the frame is not rigid: it is zeroed, scaled, sheared or mirrored"),
            Error::NeedsSamples => {
                $write!($f, "a tolerance or a min_count needs the samples; use Sphere::fit_with")
            }
            Error::ThinCell => {
                $write!($f, "the cell is so thin that a pair can touch twice; use for_each_touching")
            }
            Error::TooManyPairs { most } => $write!(
                $f,
                "the search would store more than its limit of {} pairs; check the units of the radii or the cutoff",
                most
            ),
            Error::NoInside => {
                $write!(
                    $f,
                    "the faces enclose no volume; for a sheet or a level, use Mesh::surface"
                )
            }
            Error::InvalidPlacement => {
                $write!($f, "the matrix shears, or its scale is uneven, zero or extreme")
            }
        }
    };
}
#[cfg(feature = "defmt")]
pub(crate) use describe;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe!(self, write, f)
    }
}

impl core::error::Error for Error {}
