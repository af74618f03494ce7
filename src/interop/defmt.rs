//! `defmt`: logging from firmware, with nothing of `core::fmt` linked.

use defmt::{Format, Formatter, write};

use crate::error::describe;
use crate::fit::explain;
use crate::{Containment, DepthRange, Doubt, Error, Frustum, Support};

macro_rules! by_parts {
    ($kind:ident $Shape:ident $name:tt $text:tt $fields:tt $parts:tt) => {
        by_parts!($Shape $text $parts);
    };
    ($Type:ident $text:tt [$($part:ident $([$k:tt])?),+]) => {
        impl<T: Format> Format for crate::$Type<T> {
            fn format(&self, f: Formatter<'_>) {
                write!(f, $text, $(self.$part $([$k])?),+);
            }
        }
    };
}

for_each_shape!(by_parts);
by_parts!(Vec3 "({},{},{})" [x, y, z]);
by_parts!(Contact "Contact[Distance={}, Point={}, Normal={}, Part={}]" [distance, point, normal, part]);
by_parts!(Hit "Hit[T={}, Point={}, Normal={}, Part={}]" [t, point, normal, part]);
by_parts!(Character "Character[Radius={}, Height={}, StepHeight={}, MaxSlope={}, Up={}]"
    [radius, height, step_height, max_slope, up]);
by_parts!(Step "Step[Feet={}, Ground={}, HitCeiling={}, Crushed={}]" [feet, ground, hit_ceiling, is_crushed]);
by_parts!(FitOptions "FitOptions[Tolerance={}, Radii={}, MinCount={}, AcceptsDoubtful={}]"
    [tolerance, radii, min_count, accepts_doubtful]);

impl<T: Format> Format for crate::Fit<T> {
    fn format(&self, f: Formatter<'_>) {
        write!(
            f,
            "Fit[{}, Rms={}, Coverage={}, Count={}, CenterError={}, RadiusError={}, Doubt={}]",
            self.sphere,
            self.rms,
            self.coverage,
            self.count,
            self.center_error,
            self.radius_error,
            self.doubt()
        );
    }
}

impl<T: Format> Format for Frustum<T> {
    fn format(&self, f: Formatter<'_>) {
        self.planes().format(f);
    }
}

impl<T: Format> Format for crate::AnyShape<T> {
    fn format(&self, f: Formatter<'_>) {
        crate::shape::with_shape!(self, shape => shape.format(f));
    }
}

impl<T: Format> Format for crate::Slide<T> {
    fn format(&self, f: Formatter<'_>) {
        write!(
            f,
            "Slide[Center={}, Stuck={}, Normals={}, Indices={}, Resting={}]",
            self.center,
            self.is_stuck,
            self.normals(),
            self.indices(),
            self.resting_normals().len()
        );
    }
}

impl<T: Format> Format for crate::Compound<'_, T> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "Compound{}", self.spheres());
    }
}

impl Format for Support {
    fn format(&self, f: Formatter<'_>) {
        self[..].format(f);
    }
}

impl Format for Error {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        describe!(self, write, f);
    }
}

impl Format for Doubt {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        explain!(self, write, f);
    }
}

impl Format for Containment {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Outside => write!(f, "Outside"),
            Self::Intersecting => write!(f, "Intersecting"),
            Self::Inside => write!(f, "Inside"),
        }
    }
}

impl Format for DepthRange {
    #[inline]
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::ZeroToOne => write!(f, "ZeroToOne"),
            Self::NegOneToOne => write!(f, "NegOneToOne"),
        }
    }
}

#[cfg(feature = "alloc")]
impl<T: Format> Format for crate::Cover<T> {
    fn format(&self, f: Formatter<'_>) {
        write!(
            f,
            "Cover[Spheres={}, Margin={}, IsClosed={}]",
            self.spheres[..],
            self.margin,
            self.is_closed
        );
    }
}

#[cfg(feature = "alloc")]
impl<T: Format> Format for crate::broad_phase::Neighbor<T> {
    fn format(&self, f: Formatter<'_>) {
        let Self { i, j, shift, step, distance } = self;
        write!(
            f,
            "Neighbor[I={}, J={}, Shift={}, Step={}, Distance={}]",
            i, j, shift, step, distance
        );
    }
}

#[cfg(feature = "alloc")]
impl<T: Format> Format for crate::broad_phase::Share<T> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "Share[Area={}, Volume={}]", self.area, self.volume);
    }
}
