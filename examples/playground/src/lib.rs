//! The page's calls into spherule. Each passes a list of numbers in, and gets one back.
//!
//! The files in `figures/` give the answers, and the page shows them as they are. This one only packs and unpacks.

mod figures {
    pub mod bounds;
    pub mod broad;
    pub mod cast;
    pub mod pair;
    pub mod point;
}

use std::cell::RefCell;
use std::vec::IntoIter;

use figures::{bounds, broad, cast, pair, point};
use spherule::{Aabb, AnyShape, Capsule, Sphere, Triangle, Vec3};

thread_local! {
    /// The arguments of the next call, or the results of the last.
    static NUMBERS: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Adds an argument for the next call.
#[unsafe(no_mangle)]
pub extern "C" fn push(number: f64) {
    NUMBERS.with_borrow_mut(|numbers| numbers.push(number));
}

/// Takes the last result that is left.
#[unsafe(no_mangle)]
pub extern "C" fn pop() -> f64 {
    NUMBERS.with_borrow_mut(Vec::pop).unwrap_or(f64::NAN)
}

struct Arguments(IntoIter<f64>);

impl Arguments {
    fn number(&mut self) -> Option<f64> {
        self.0.next()
    }

    fn vector(&mut self) -> Option<Vec3<f64>> {
        Some(Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    fn sphere(&mut self) -> Option<Sphere<f64>> {
        Some(Sphere::new(self.vector()?, self.number()?))
    }

    /// The rest of the numbers, whose count tells the kind of shape.
    fn shape(&mut self) -> Option<AnyShape<f64>> {
        Some(match self.0.len() {
            4 => self.sphere()?.into(),
            6 => Aabb::new(self.vector()?, self.vector()?).into(),
            7 => Capsule::new(self.vector()?, self.vector()?, self.number()?)
                .into(),
            _ => Triangle::new(self.vector()?, self.vector()?, self.vector()?)
                .into(),
        })
    }
}

fn numbers_of(sphere: &Sphere<f64>) -> [f64; 4] {
    [sphere.center.x, sphere.center.y, sphere.center.z, sphere.radius]
}

/// Runs a figure on the arguments, and gives the number of its results. There are none if it has no answer.
fn call(figure: fn(&mut Arguments) -> Option<Vec<f64>>) -> usize {
    let results =
        figure(&mut Arguments(NUMBERS.take().into_iter())).unwrap_or_default();
    let count = results.len();
    NUMBERS.set(results);
    count
}

/// Takes a sphere and a point. Gives two squares, and 1 if the point is inside.
#[unsafe(no_mangle)]
pub extern "C" fn point() -> usize {
    call(|given| {
        let (distance, radius, is_inside) =
            point::answer(given.sphere()?, given.vector()?);
        Some(vec![distance, radius, is_inside.into()])
    })
}

/// Takes two spheres. Gives two lengths, 1 if they touch, and the contact's distance, point and normal.
#[unsafe(no_mangle)]
pub extern "C" fn pair() -> usize {
    call(|given| {
        let (distance, radii, touch, contact) =
            pair::answer(given.sphere()?, given.sphere()?);
        let vectors = [contact.point, contact.normal].map(Vec3::to_array);
        Some(
            [
                &[distance, radii, touch.into(), contact.distance],
                vectors.as_flattened(),
            ]
            .concat(),
        )
    })
}

/// Takes a ball, its end and a shape. Gives a hit's time, point and normal, and the ball's centre then.
#[unsafe(no_mangle)]
pub extern "C" fn cast() -> usize {
    call(|given| {
        let (hit, center) =
            cast::answer(given.sphere()?, given.vector()?, given.shape()?)?;
        let vectors = [hit.point, hit.normal, center].map(Vec3::to_array);
        Some([&[hit.t], vectors.as_flattened()].concat())
    })
}

/// Takes points. Gives the smallest sphere, the rough one, and the indices of the points that hold the smallest.
#[unsafe(no_mangle)]
pub extern "C" fn bounds() -> usize {
    call(|given| {
        let points: Vec<_> = std::iter::from_fn(|| given.vector()).collect();
        let (spheres, support) = bounds::answer(&points).ok()?;
        let indices = support.into_iter().map(|index| index as f64);
        Some(spheres.iter().flat_map(numbers_of).chain(indices).collect())
    })
}

/// Takes each object's centre, and the step from that to its two ends. Gives each one's bound and three spheres. Then
/// for each pair whose bounds touch, it gives two indices, and 1 if the objects do.
#[unsafe(no_mangle)]
pub extern "C" fn broad() -> usize {
    call(|given| {
        let rod = || {
            let (center, step) = (given.vector()?, given.vector()?);
            Some(
                [-1.0, 0.0, 1.0]
                    .map(|along| Sphere::new(center + step * along, 0.14)),
            )
        };
        let objects: Vec<_> = std::iter::from_fn(rod).collect();
        let bounds = objects
            .iter()
            .map(broad::bound)
            .collect::<Result<Vec<_>, _>>()
            .ok()?;
        let pairs = broad::answer(&objects, &bounds).ok()?;
        let spheres = bounds
            .iter()
            .zip(&objects)
            .flat_map(|(bound, [a, b, c])| [bound, a, b, c]);
        let pairs = pairs
            .into_iter()
            .flat_map(|(i, j, touch)| [i as f64, j as f64, touch.into()]);
        Some(spheres.flat_map(numbers_of).chain(pairs).collect())
    })
}
