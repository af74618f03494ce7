//! The search for a slide's step.

use num_traits::Float;

use super::skin::Skin;
use super::{Constraints, Slide};
use crate::math::index::At;
use crate::math::scalar::{half, int, max, min};
use crate::tree::Storage;
use crate::{Contact, Shape, Sphere, Tree, Vec3};

/// The most surfaces that one search may meet. A floor takes one, and a corner three.
const MAX_ROUNDS: usize = 24;

/// The most times that a slide may start again with a thicker skin.
const MAX_RESTARTS: usize = 4;

/// The most skins that are tried for a push. Thirteen span the digits of an `f64`.
const MAX_PUSHES: usize = 20;

/// A sphere, the world around it, and what it has met so far.
pub(super) struct Mover<'a, T, S, M> {
    pub tree: &'a Tree<T, S, M>,
    pub filter: &'a mut dyn FnMut(usize) -> bool,
    pub radius: T,
    pub skin: Skin<T>,
    /// The result so far, whose centre is where the next step starts.
    pub slide: &'a mut Slide<T>,
}

/// The two kinds of step that are searched for.
#[derive(Clone, Copy, PartialEq)]
enum Mode<T> {
    /// Out of an overlap. Only the centre is swept, and it may leave any solid that holds it.
    Escape,
    /// From a clear position. The sphere is swept with this margin, which is less than its gap.
    Move(T),
}

/// A surface that a step ran into, or ended too near to.
struct Obstacle<T> {
    index: usize,
    normal: Vec3<T>,
    /// A part of the step, and the sphere's gap from the surface after that part.
    step: Vec3<T>,
    gap: T,
    /// Whether the sweep hit it. If not, the whole step is known to be free.
    is_hit: bool,
}

impl<T: Float, S: Shape<T>, M: Storage<T, S>> Mover<'_, T, S, M> {
    /// Pushes the sphere out of any overlap, then takes the free step that is nearest to `motion`.
    pub(super) fn run(&mut self, motion: Vec3<T>) {
        for restarts in 0..=MAX_RESTARTS {
            let mut gap = self.gap();
            if gap < self.skin.tolerance() {
                self.push_out(gap <= T::zero());
                gap = self.gap();
            }
            let skin = self.skin;
            self.slide.is_stuck = gap <= T::zero();
            let step = if self.slide.is_stuck {
                None
            } else {
                self.search(motion, Mode::Move(gap * half()))
            };
            // A search stops early if it has to raise the skin, and all is then done again with that.
            if self.skin == skin || restarts == MAX_RESTARTS {
                self.slide.center += step.unwrap_or(Vec3::zero());
                return;
            }
        }
    }

    /// The least gap where the sphere is, or the skin if that is less. The skin is first made thick
    /// enough for the nearest shape.
    fn gap(&mut self) -> T {
        let Some((index, contact)) = self.nearest(Vec3::zero(), self.skin.thickness) else {
            return self.skin.thickness;
        };
        self.fit_skin(index, Vec3::zero());
        contact.distance
    }

    /// Moves the sphere out to the skin, or less far if there is no room for that.
    #[inline(never)]
    fn push_out(&mut self, is_touching: bool) {
        let (wanted, mut step) = (self.skin.thickness, None);
        for _ in 0..MAX_PUSHES {
            let tried = self.skin;
            step = self.search(Vec3::zero(), Mode::Escape);
            // If the search raised the skin, try again with that. Otherwise try a thinner one.
            if self.skin == tried {
                self.skin = tried.with_thickness(tried.thickness / int(16));
            }
            if step.is_some() || self.skin == tried {
                break;
            }
        }
        self.skin = self.skin.with_thickness(wanted);
        if is_touching && step.is_none() {
            step = self.escape_along_an_axis();
        }
        self.slide.center += step.unwrap_or(Vec3::zero());
    }

    /// The shortest escape that heads along an axis, past the box of the deepest shape.
    ///
    /// The nearest way out fails where solids abut, since each sends the sphere into the next.
    fn escape_along_an_axis(&mut self) -> Option<Vec3<T>> {
        let (index, deepest) = self.nearest(Vec3::zero(), T::zero())?;
        let (bounds, clear) = (self.tree.get(index)?.bounds(), self.radius + self.skin.thickness);
        // A sphere that is only squeezed does not go looking for the end of a long wall.
        let limit = if deepest.distance < -self.radius { T::infinity() } else { clear + clear };
        let mut shortest: Option<Vec3<T>> = None;
        for side in 0..6 {
            let (axis, is_up) = (side / 2, side % 2 == 0);
            let to_face =
                if is_up { bounds.max - self.slide.center } else { self.slide.center - bounds.min };
            let distance = min(*to_face.to_array().at(axis) + clear, limit);
            let is_shorter = |length: T| shortest.is_none_or(|step| length < step.length());
            if distance.is_finite() && is_shorter(distance) {
                let goal = Vec3::axis(axis) * if is_up { distance } else { -distance };
                let step = self.search(goal, Mode::Escape);
                shortest = step.filter(|step| is_shorter(step.length())).or(shortest);
            }
        }
        shortest
    }

    /// The step nearest to `goal` that leaves the sphere clear of everything, if one is found.
    #[inline(never)]
    fn search(&mut self, goal: Vec3<T>, mode: Mode<T>) -> Option<Vec3<T>> {
        let (skin, is_move, mut constraints) =
            (self.skin, mode != Mode::Escape, Constraints::new());
        // The most that any constraint pushes the sphere from its start.
        let mut push = T::zero();
        // The best step that has been swept, for a move whose rounds run out.
        let (mut found, mut fallback) = (None, Vec3::zero());
        for _ in 0..MAX_ROUNDS {
            // Nearly parallel planes meet far away, but the surfaces that they stand for end sooner.
            let range = goal.length() + skin.thickness + push * int(8);
            let is_in_range = |step: &Vec3<T>| step.length() <= range;
            let mut solution = constraints.nearest_to(goal).filter(is_in_range);
            if solution.is_none() && is_move {
                // There is no room for the whole skin, so just come no closer.
                constraints.allow_standing_still();
                solution = constraints.nearest_to(goal).filter(is_in_range);
            }
            let Some(step) = solution else { break };
            let Some(obstacle) = self.obstacle(step, mode) else {
                found = Some(step);
                break;
            };
            if obstacle.step.distance(goal) < fallback.distance(goal) {
                fallback = obstacle.step;
            }
            self.fit_skin(obstacle.index, obstacle.step);
            if self.skin.thickness > skin.thickness {
                break;
            }

            let mut least = obstacle.normal.dot(obstacle.step) + skin.thickness - obstacle.gap;
            // A sphere that starts at about the skin keeps its gap exactly, so that it does not jitter.
            if is_move && least.abs() <= skin.tolerance() * int(2) {
                least = T::zero();
            }
            // The step will do if it ends about the skin away, or as far away as there is room for.
            let is_settled = obstacle.gap >= skin.thickness - skin.tolerance()
                || obstacle.gap > T::zero() && is_move && constraints.has(obstacle.normal);
            constraints.push(obstacle.normal, least, step);
            push = max(push, least);
            if is_settled && !obstacle.is_hit {
                found = Some(step);
                break;
            }
        }
        if is_move && found.is_none() {
            found = self.nearest(fallback, T::zero()).is_none().then_some(fallback);
        }
        if is_move || found.is_some() {
            self.slide.surfaces.add_normals(&constraints, goal);
        }
        found
    }

    /// The first surface along `step`, or else the nearest at its end, if that is within about the skin.
    #[inline(always)]
    fn obstacle(&mut self, step: Vec3<T>, mode: Mode<T>) -> Option<Obstacle<T>> {
        self.first_hit(step, mode).or_else(|| {
            let about_the_skin = self.skin.thickness + self.skin.tolerance() * int(3);
            let (index, Contact { distance, normal, .. }) = self.nearest(step, about_the_skin)?;
            Some(Obstacle { index, normal, step, gap: distance, is_hit: false })
        })
    }

    /// The first surface that a sweep along `step` runs into.
    #[inline(never)]
    fn first_hit(&mut self, step: Vec3<T>, mode: Mode<T>) -> Option<Obstacle<T>> {
        let gap = if let Mode::Move(margin) = mode { margin } else { -self.radius };
        let (tree, swept) = (self.tree, Sphere::new(self.slide.center, self.radius + gap));
        let holds_center = |index| tree.get(index).is_some_and(|shape| swept.intersects(shape));
        let filter = |index| (self.filter)(index) && !(mode == Mode::Escape && holds_center(index));
        let (index, hit) = tree.sweep(&swept, step, filter)?;
        Some(Obstacle { index, normal: hit.normal, step: step * hit.t, gap, is_hit: true })
    }

    /// The nearest shape after `step`, if its gap is at most `max_gap`.
    #[inline(never)]
    fn nearest(&mut self, step: Vec3<T>, max_gap: T) -> Option<(usize, Contact<T>)> {
        let sphere = Sphere::new(self.slide.center + step, self.radius);
        self.tree.nearest(&sphere, max_gap, &mut *self.filter)
    }

    /// Makes the skin thick enough for the rounding on a shape that is met after `step`.
    #[inline(never)]
    fn fit_skin(&mut self, index: usize, step: Vec3<T>) {
        if let Some(shape) = self.tree.get(index) {
            self.skin.fit(&Sphere::new(self.slide.center + step, self.radius), step, shape);
        }
    }
}
