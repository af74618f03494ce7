//! The check of one tick: each link against the cell and the other links, over its motion since the last tick.

use spherule::{Aabb, AnyShape, Compound, Error, Shape, Sphere, Vec3};

/// Where a link is: its three axes, and its origin.
pub type Frame = [[f32; 3]; 4];

/// What the arm must keep to. The base is bolted down, so it is checked only against the other links.
pub struct Cell<'a, F> {
    pub envelope: Aabb<f32>,
    pub obstacles: &'a [AnyShape<f32>],
    pub fixture: F,
    /// The least gap that is allowed.
    pub margin: f32,
    /// The links whose spheres always touch, with the lower first. Neighbours need not be listed.
    pub unchecked_pairs: &'a [(usize, usize)],
}

/// How a link's spheres have moved since the last tick: by `mean`, and by up to `spread` more or less.
#[derive(Clone, Copy, Default)]
struct Travel {
    mean: Vec3<f32>,
    spread: f32,
}

impl Travel {
    fn of(before: &[Sphere<f32>], now: &[Sphere<f32>]) -> Self {
        let moves = || now.iter().zip(before).map(|(now, before)| now.center - before.center);
        let mean = moves().sum::<Vec3<f32>>() / now.len() as f32;
        let larger = |a: f32, b: f32| if a < b { b } else { a };
        Self { mean, spread: moves().map(|own| own.distance(mean)).fold(0.0, larger) }
    }

    /// The farthest that any sphere has moved, as seen from any of another link. Links that move together lose no margin.
    fn past(&self, other: &Self) -> f32 {
        self.mean.distance(other.mean) + self.spread + other.spread
    }
}

/// The monitor of an arm that has `LINKS` links, and up to `SPHERES` spheres in all.
pub struct Monitor<'a, F, const LINKS: usize, const SPHERES: usize> {
    cell: Cell<'a, F>,
    links: [Compound<'a, f32>; LINKS],
    /// Where the spheres were in the last pose that was allowed.
    last: Option<[Sphere<f32>; SPHERES]>,
}

impl<'a, F: Shape<f32>, const LINKS: usize, const SPHERES: usize> Monitor<'a, F, LINKS, SPHERES> {
    /// A fixture that is wholly outside the envelope is an error, since it is probably in other units.
    pub fn new(cell: Cell<'a, F>, spheres: &[&'a [Sphere<f32>]]) -> Result<Self, Error> {
        let Aabb { min, max } = cell.fixture.bounds();
        if !Aabb::new(min.max(cell.envelope.min), max.min(cell.envelope.max)).is_valid() {
            return Err(Error::OutOfRange);
        }
        let mut links = [Compound::new(spheres.first().ok_or(Error::Empty)?)?; LINKS];
        for (link, spheres) in links.iter_mut().zip(spheres) {
            *link = Compound::new(spheres)?;
        }
        Ok(Self { cell, links, last: None })
    }

    /// Whether the arm may be here, and may have come here from the last pose that was allowed. So a refused
    /// move stays refused, however often it is tried.
    ///
    /// A frame that has a NaN or is not rigid is an error.
    pub fn allows(&mut self, frames: &[Frame; LINKS]) -> Result<bool, Error> {
        let (mut spheres, mut links) = ([Sphere::EMPTY; SPHERES], self.links);
        let mut free = &mut spheres[..];
        for (link, frame) in links.iter_mut().zip(frames) {
            let (buffer, rest) =
                free.split_at_mut_checked(link.spheres().len()).ok_or(Error::TooMany)?;
            (*link, free) = (link.placed(frame, buffer)?, rest);
        }

        let mut travels = [Travel::default(); LINKS];
        let mut before = self.last.as_ref().map_or(&[][..], |spheres| spheres);
        for (travel, link) in travels.iter_mut().zip(&links) {
            *travel = Travel::of(before, link.spheres());
            before = before.get(link.spheres().len()..).unwrap_or(&[]);
        }
        let is_allowed = self.is_clear(&links, &travels)?;
        if is_allowed {
            self.last = Some(spheres);
        }
        Ok(is_allowed)
    }

    /// Forgets the last pose. Call this once the arm has been moved by other means, as after a stop.
    pub fn reset(&mut self) {
        self.last = None;
    }

    /// Whether each link keeps the margin, and on top of that as far as it has moved. It was then clear all the way.
    fn is_clear(
        &self,
        links: &[Compound<'_, f32>; LINKS],
        travels: &[Travel; LINKS],
    ) -> Result<bool, Error> {
        let Cell { envelope, obstacles, fixture, unchecked_pairs, .. } = &self.cell;
        let numbered = || links.iter().zip(travels).enumerate();
        for (number, (link, travel)) in numbered().skip(1) {
            let margin = self.cell.margin + travel.past(&Travel::default());
            let (inner, Aabb { min, max }) = (envelope.inflated(-margin), link.bounds());
            let mut is_clear = inner.contains_point(min) && inner.contains_point(max)
                || link.spheres().iter().all(|sphere| inner.contains_sphere(sphere));
            for obstacle in *obstacles {
                is_clear &= link.is_clear_of(obstacle, margin)?;
            }
            for (lower, (other, other_travel)) in numbered().take(number - 1) {
                let margin = self.cell.margin + travel.past(other_travel);
                is_clear &= unchecked_pairs.contains(&(lower, number))
                    || link.is_clear_of(other, margin)?;
            }
            if !(is_clear && link.is_clear_of(fixture, margin)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
