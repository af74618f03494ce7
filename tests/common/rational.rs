//! Oracles in exact arithmetic, which share nothing with the crate.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use spherule::{Sphere, Vec3};

use super::Real;

type Point = [BigInt; 3];

/// Finite numbers as whole multiples of one power of two, and that power's exponent.
///
/// Every float is such a rational. Sharing the denominator spares the cost of reducing it.
pub fn integers<T: Real>(values: &[T]) -> (Vec<BigInt>, i16) {
    assert!(values.iter().all(|x| x.is_finite()), "{values:?} is not finite");
    let parts = values.iter().map(|x| x.integer_decode());
    let unit = parts.clone().filter(|part| part.0 != 0).map(|part| part.1).min().unwrap_or(0);
    (
        parts
            .map(|(digits, exponent, sign)| {
                (BigInt::from(digits) * sign) << (exponent - unit).max(0)
            })
            .collect(),
        unit,
    )
}

/// Whether `|a - b| <= first + second`.
pub fn within<T: Real>(a: Vec3<T>, b: Vec3<T>, first: T, second: T) -> bool {
    let (n, _) = integers(&[a.x, a.y, a.z, b.x, b.y, b.z, first, second]);
    let reach = &n[6] + &n[7];
    !reach.is_negative()
        && (0..3).map(|k| (&n[k] - &n[k + 3]).pow(2)).sum::<BigInt>() <= reach.pow(2)
}

pub fn contains<T: Real>(outer: &Sphere<T>, inner: &Sphere<T>) -> bool {
    within(outer.center, inner.center, outer.radius, -inner.radius)
}

pub fn touches<T: Real>(a: &Sphere<T>, b: &Sphere<T>) -> bool {
    within(a.center, b.center, a.radius, b.radius)
}

/// How many of the first vector are in `point`, when that is made up of all three. This is Cramer's rule.
pub fn coordinate(point: Vec3<f64>, [a, b, c]: [Vec3<f64>; 3]) -> f64 {
    let [point, a, b, c] = on_one_scale([point, a, b, c]);
    let normal = cross(&b, &c);
    BigRational::new_raw(dot(&point, &normal), dot(&a, &normal)).to_f64().unwrap()
}

/// The direction of `a × b`, with each coordinate rounded once, however nearly parallel they are.
pub fn perpendicular(a: Vec3<f64>, b: Vec3<f64>) -> Vec3<f64> {
    let [a, b] = on_one_scale([a, b]);
    let normal = cross(&a, &b);
    let size: BigInt = normal.iter().map(Signed::abs).sum();
    normal.map(|x| BigRational::new_raw(x, size.clone()).to_f64().unwrap()).into()
}

fn on_one_scale<const N: usize>(vectors: [Vec3<f64>; N]) -> [Point; N] {
    let (n, _) = integers(vectors.map(Vec3::to_array).as_flattened());
    std::array::from_fn(|i| std::array::from_fn(|k| n[3 * i + k].clone()))
}

fn cross(a: &Point, b: &Point) -> Point {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| &a[i] * &b[j] - &a[j] * &b[i])
}

fn dot(a: &Point, b: &Point) -> BigInt {
    (0..3).map(|k| &a[k] * &b[k]).sum()
}

fn minus(a: &Point, b: &Point) -> Point {
    std::array::from_fn(|k| &a[k] - &b[k])
}

pub fn determinant(rows: &[Vec<BigInt>]) -> BigInt {
    let Some((top, rest)) = rows.split_first() else { return BigInt::one() };
    let minor =
        |k: usize| rest.iter().map(|row| [&row[..k], &row[k + 1..]].concat()).collect::<Vec<_>>();
    (0..top.len()).map(|k| &top[k] * determinant(&minor(k)) * if k % 2 == 0 { 1 } else { -1 }).sum()
}

/// The sphere about `origin + offset / scale` that passes through `origin`.
struct Ball {
    origin: Point,
    offset: Point,
    scale: BigInt,
    support: Vec<usize>,
}

impl Ball {
    /// The smallest sphere through the chosen points, by Cramer's rule, if its centre is among them.
    fn through(points: &[Point], support: Vec<usize>) -> Option<Self> {
        let origin = points[support[0]].clone();
        let edges: Vec<_> = support[1..].iter().map(|&i| minus(&points[i], &origin)).collect();
        let gram = |replaced: Option<usize>| {
            let row = |a| {
                edges
                    .iter()
                    .enumerate()
                    .map(|(k, b)| if Some(k) == replaced { dot(a, a) } else { dot(a, b) * 2 })
                    .collect()
            };
            determinant(&edges.iter().map(row).collect::<Vec<_>>())
        };
        let (scale, weights) =
            (gram(None), (0..edges.len()).map(|k| gram(Some(k))).collect::<Vec<_>>());
        let among = !scale.is_zero()
            && !weights.iter().any(Signed::is_negative)
            && weights.iter().sum::<BigInt>() <= scale;
        let offset =
            std::array::from_fn(|k| edges.iter().zip(&weights).map(|(e, w)| &e[k] * w).sum());
        among.then_some(Self { origin, offset, scale, support })
    }

    /// Positive exactly when the point is outside.
    fn power(&self, point: &Point) -> BigInt {
        let edge = minus(point, &self.origin);
        dot(&edge, &edge) * &self.scale - dot(&edge, &self.offset) * 2
    }

    /// The minimum sphere of the chosen points, by trying every subset of up to four.
    fn exhaustive(points: &[Point], chosen: &[usize]) -> Self {
        let subsets = (1..1_u32 << chosen.len()).filter(|bits| bits.count_ones() <= 4);
        let members = |bits: u32| {
            (0..chosen.len()).filter(|k| bits >> k & 1 == 1).map(|k| chosen[k]).collect()
        };
        let mut balls = subsets.filter_map(|bits| Self::through(points, members(bits)));
        balls.find(|ball| chosen.iter().all(|&i| !ball.power(&points[i]).is_positive())).unwrap()
    }
}

/// The true minimum radius, rounded to `f64`.
///
/// Up to eight points are searched exhaustively. Beyond that, outsiders are added until there is
/// none: a sphere that contains all, with its centre among its support, is the minimum.
pub fn minimum_radius<T: Real>(points: &[[T; 3]]) -> f64 {
    let (numbers, unit) = integers(points.as_flattened());
    let points: Vec<Point> = numbers.as_chunks().0.to_vec();
    let mut ball = Ball::exhaustive(&points, &(0..points.len().min(8)).collect::<Vec<_>>());
    loop {
        let (power, outsider) = points.iter().map(|p| ball.power(p)).zip(0..).max().unwrap();
        if !power.is_positive() {
            break;
        }
        ball = Ball::exhaustive(&points, &[&[outsider], &ball.support[..]].concat());
    }
    let (square, scale) = (dot(&ball.offset, &ball.offset), ball.scale.pow(2));
    let shift = 2 * usize::from(unit.unsigned_abs());
    let square = if unit < 0 {
        BigRational::new_raw(square, scale << shift)
    } else {
        BigRational::new_raw(square << shift, scale)
    };
    square.to_f64().unwrap().sqrt()
}
