//! `defmt`: logging from firmware, with none of core's float printing.

use defmt::{Format, Formatter, write};

use crate::{
    Aabb, Capsule, Contact, Containment, DepthRange, Error, Fit, Frustum, Hit, Obb, Plane, Ray,
    Sphere, Support, Triangle, Vec3,
};

macro_rules! fields {
    ($($Type:ident: $text:tt, $($field:ident),+;)+) => {$(
        impl<T: Format> Format for $Type<T> {
            fn format(&self, f: Formatter<'_>) {
                write!(f, $text, $(self.$field),+);
            }
        }
    )+};
}

fields! {
    Vec3: "({},{},{})", x, y, z;
    Sphere: "Sphere3D[Center={}, Radius={}]", center, radius;
    Aabb: "Aabb3D[Min={}, Max={}]", min, max;
    Ray: "Ray3D[Origin={}, Direction={}]", origin, direction;
    Capsule: "Capsule3D[A={}, B={}, Radius={}]", a, b, radius;
    Triangle: "Triangle3D[A={}, B={}, C={}]", a, b, c;
    Plane: "Plane3D[Normal={}, Offset={}]", normal, offset;
    Obb: "Obb3D[Center={}, Axes={}, HalfExtents={}]", center, axes, half_extents;
    Contact: "Contact[Distance={}, Point={}, Normal={}]", distance, point, normal;
    Hit: "Hit[T={}, Point={}, Normal={}]", t, point, normal;
    Fit: "Fit[{}, Rms={}, Coverage={}]", sphere, rms, coverage;
}

impl<T: Format> Format for Frustum<T> {
    fn format(&self, f: Formatter<'_>) {
        self.planes().format(f);
    }
}

impl Format for Support {
    fn format(&self, f: Formatter<'_>) {
        self[..].format(f);
    }
}

/// These hold no floats, so their own text is cheap.
macro_rules! as_text {
    ($($Type:ident by $Adapter:ident),+) => {$(
        impl Format for $Type {
            fn format(&self, f: Formatter<'_>) {
                defmt::$Adapter(self).format(f);
            }
        }
    )+};
}

as_text!(Error by Display2Format, Containment by Debug2Format, DepthRange by Debug2Format);
