//! The area and the volume of the part of the unit ball that is inside a convex polyhedron.
//!
//! # The method
//!
//! Seen from the centre, the surface that is left has the same directions as those parts of the
//! faces that are *outside* the ball, if a face that is seen from behind counts against the others.
//! So its area is their signed solid angle. Those parts are never near the centre. The sum
//! therefore changes smoothly, and needs no special case for a centre on a face, an edge or a
//! vertex.
//!
//! A face lies at a signed *height* `h` from the centre, and the ball cuts a disc of radius
//! `√(1 - h²)` from its plane, around the *foot* of the centre. Each piece of an edge that is
//! outside the ball makes a triangle with the foot. Let `Ω` be its solid angle, and `θ` its angle
//! at the foot. Taking the disc's sector away leaves
//!
//! ```text
//! area   = Σ ± (Ω - (1 - |h|) θ)                with the sign of h
//! volume = (area + Σ h a) / 3                   by the divergence theorem
//! ```
//!
//! where `a` is the area of a face inside the ball: those sectors, and the triangles of the pieces
//! inside. Every term belongs to one edge, so the edges may come in any order.

use num_traits::Float;

use crate::Vec3;
use crate::math::scalar::{atan2, convert, half, int, larger, pi, smaller, sqrt};

/// A face of the polyhedron, whose plane is `normal · p = height`. The normal is a unit vector that
/// points out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face<T> {
    pub normal: Vec3<T>,
    pub height: T,
    /// The sum of `θ` so far.
    sector: Angle<T>,
}

impl<T: Float> Face<T> {
    #[inline(always)]
    pub(crate) fn new(normal: Vec3<T>, height: T) -> Self {
        Self { normal, height, sector: Angle::zero() }
    }
}

/// What an edge's terms need of its ends. Finding this takes all the roots and no branch, so it
/// pays to do that for several edges at once.
#[derive(Clone, Copy)]
pub(crate) struct Chord<T> {
    /// The cross product of the ends.
    moment: Vec3<T>,
    /// The fraction of the edge that is inside the ball.
    inside: T,
    /// The pieces before and after that. Either may have no length.
    pieces: [Piece<T>; 2],
}

impl<T: Float> Chord<T> {
    #[inline(always)]
    pub(crate) fn new([from, to]: [Vec3<T>; 2]) -> Self {
        let (along, (enter, leave)) = (to - from, part_inside(from, to));
        let before = Piece::new(from, from + along * enter, enter);
        let after = Piece::new(from + along * leave, to, T::one() - leave);
        Self { moment: from.cross(along), inside: leave - enter, pieces: [before, after] }
    }

    /// Its numbers in a row, so that those of several can be stored by column for vector
    /// instructions.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn to_array(self) -> [T; 12] {
        let Self { moment: Vec3 { x, y, z }, inside, pieces: [a, b] } = self;
        [
            x,
            y,
            z,
            inside,
            a.share,
            a.dot,
            a.product_of_lengths,
            a.sum_of_lengths,
            b.share,
            b.dot,
            b.product_of_lengths,
            b.sum_of_lengths,
        ]
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn from_array(numbers: [T; 12]) -> Self {
        let piece = |k: usize| Piece {
            share: numbers[k],
            dot: numbers[k + 1],
            product_of_lengths: numbers[k + 2],
            sum_of_lengths: numbers[k + 3],
        };
        let [x, y, z, inside, ..] = numbers;
        Self { moment: Vec3::new(x, y, z), inside, pieces: [piece(4), piece(8)] }
    }
}

/// The sums over the edges so far, except for those that each face keeps.
pub(crate) struct Sums<T> {
    /// The sum of `± Ω / 2`.
    half_solid_angle: Angle<T>,
    /// The sum of `2 h a` over the triangles inside the ball.
    triangles: T,
}

impl<T: Float> Sums<T> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { half_solid_angle: Angle::zero(), triangles: T::zero() }
    }

    /// Adds the terms of an edge between two of the faces. Seen from outside, it runs anticlockwise
    /// around the first, and clockwise around the second.
    #[inline(always)]
    pub(crate) fn add(&mut self, chord: &Chord<T>, [left, right]: [u32; 2], faces: &mut [Face<T>]) {
        let Ok([left, right]) = faces.get_disjoint_mut([left as usize, right as usize]) else {
            return;
        };
        // Twice the area of the triangle that the whole edge makes with each face's foot.
        let (left_area, right_area) =
            (chord.moment.dot(left.normal), -chord.moment.dot(right.normal));
        self.triangles =
            self.triangles + (left.height * left_area + right.height * right_area) * chord.inside;
        for piece in &chord.pieces {
            if piece.share > T::zero() {
                piece.add_to(left, left_area * piece.share, &mut self.half_solid_angle);
                piece.add_to(right, right_area * piece.share, &mut self.half_solid_angle);
            }
        }
    }

    /// The area of the unit sphere inside the polyhedron, and the volume of the unit ball. Each is
    /// within a few epsilons for each edge, if no vertex is more than a few units from the centre.
    #[inline(always)]
    pub(crate) fn area_and_volume(&self, faces: &[Face<T>]) -> (T, T) {
        let (mut area, mut cones) =
            (self.half_solid_angle.radians() * int(2), self.triangles * half());
        for Face { height, sector, .. } in faces.iter().filter(|face| !face.sector.is_zero()) {
            let (h, angle) = (*height, sector.radians());
            area = area - (if h < T::zero() { -T::one() } else { T::one() } - h) * angle;
            cones = cones + h * (T::one() - h) * (T::one() + h) * angle * half();
        }
        let within = |x: T, most: T| smaller(larger(x, T::zero()), most);
        (
            within(area, pi::<T>() * int(4)),
            within((area + cones) / int(3), pi::<T>() * int(4) / int(3)),
        )
    }
}

/// A piece of an edge that is outside the ball, from `a` to `b`.
#[derive(Clone, Copy)]
struct Piece<T> {
    /// Its fraction of the edge.
    share: T,
    /// `a · b`
    dot: T,
    /// `|a| |b|`
    product_of_lengths: T,
    /// `|a| + |b|`
    sum_of_lengths: T,
}

impl<T: Float> Piece<T> {
    #[inline(always)]
    fn new(a: Vec3<T>, b: Vec3<T>, share: T) -> Self {
        let (first, second) = (a.length(), b.length());
        Self {
            share,
            dot: a.dot(b),
            product_of_lengths: first * second,
            sum_of_lengths: first + second,
        }
    }

    /// Adds `θ` and `± Ω / 2` for the triangle that it makes with a face's foot, whose area is half
    /// of `area`.
    #[inline(always)]
    fn add_to(&self, face: &mut Face<T>, area: T, half_solid_angle: &mut Angle<T>) {
        // This is Van Oosterom and Strackee's formula for a solid angle, with one corner at the
        // foot.
        let cosine = self.product_of_lengths + self.dot + face.height.abs() * self.sum_of_lengths;
        half_solid_angle.add(cosine, if face.height < T::zero() { -area } else { area });
        if face.height.abs() < T::one() {
            face.sector.add(self.dot - face.height * face.height, area);
        }
    }
}

/// The fractions of the way along an edge at which it enters and leaves the ball. Both are 1 if it
/// misses.
#[inline(always)]
fn part_inside<T: Float>(from: Vec3<T>, to: Vec3<T>) -> (T, T) {
    let along = to - from;
    let per_length_squared = along.length_squared().recip();
    let nearest = -from.dot(along) * per_length_squared;
    let reach_squared = (T::one() - (from + along * nearest).length_squared()) * per_length_squared;
    let reach = sqrt(reach_squared.abs());
    let within_edge = |t: T| smaller(larger(t, T::zero()), T::one());
    let is_inside = larger(from.length_squared(), to.length_squared()) <= T::one();
    let meets = (reach_squared > T::zero()) & (reach_squared < T::infinity());
    let choose = |if_inside: T, t: T| {
        let t = if meets { within_edge(t) } else { T::one() };
        if is_inside { if_inside } else { t }
    };
    (choose(T::zero(), nearest - reach), choose(T::one(), nearest + reach))
}

/// A sum of angles, kept as a product of complex numbers and a count of whole turns. So it takes
/// one arctangent in all.
#[derive(Clone, Copy, Debug)]
struct Angle<T> {
    x: T,
    y: T,
    turns: i32,
}

impl<T: Float> Angle<T> {
    #[inline(always)]
    fn zero() -> Self {
        Self { x: T::one(), y: T::zero(), turns: 0 }
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.y == T::zero() && self.x > T::zero() && self.turns == 0
    }

    /// Adds the angle of the point `(x, y)`, which is taken as zero if that is within rounding of
    /// the origin.
    #[inline(always)]
    fn add(&mut self, x: T, y: T) {
        let x = if x.abs() + y.abs() < T::epsilon() { T::one() } else { x };
        let was_below = self.y < T::zero();
        (self.x, self.y) = (self.x * x - self.y * y, self.x * y + self.y * x);
        // The arctangent jumps where the sum crosses the negative x axis. Turning anticlockwise
        // from above to below the axis can happen only there, and likewise the reverse.
        let (is_below, is_clockwise) = (self.y < T::zero(), y < T::zero());
        self.turns += i32::from(!was_below & is_below & !is_clockwise)
            - i32::from(was_below & !is_below & is_clockwise);
        let size = self.x.abs() + self.y.abs();
        if !(T::epsilon() < size && size < T::epsilon().recip()) {
            (self.x, self.y) = rescaled(self.x, self.y, size);
        }
    }

    fn radians(&self) -> T {
        // Adding zero turns a negative zero, which counted as above the axis, into a positive one.
        atan2(self.y + T::zero(), self.x) + pi::<T>() * int(2) * convert(self.turns)
    }
}

/// This is seldom needed. If it were inlined, the compiler would divide every time and then choose.
#[cold]
#[inline(never)]
fn rescaled<T: Float>(x: T, y: T, size: T) -> (T, T) {
    (x / size, y / size)
}
