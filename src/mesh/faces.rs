//! Searching a BVH of triangles. Each answer is that of a loop over them, with the lowest index on
//! a tie.

use core::cell::Cell;
use core::ops::ControlFlow::{self, Break, Continue};

use num_traits::Float;

use super::cull::{Passage, least_distance, least_time, may_overlap, may_reach};
use super::packet::{Leaf, Packet};
use crate::math::scalar::{at_most, comes_before, min, non_negative, sqrt};
use crate::query::passes_clear;
use crate::tree::node_test::{
    Along, Around, Crossed, NodeTest, Overlapping, Touching, reach_squared, swept,
};
use crate::tree::queue::{Ordered, Queue, Rank};
use crate::tree::{Node, has_nan};
use crate::{Aabb, Contact, Hit, Ray, Shape, Sphere, Tree, Triangle, Vec3};

/// Triangles, and a BVH over the leaves that hold them.
#[derive(Debug)]
pub struct Faces<'a, T, L> {
    pub(super) leaves: &'a [L],
    pub(super) nodes: &'a [Node<T>],
    /// What each triangle adds to the winding number behind it. This is empty in a surface.
    pub(super) weights: &'a [i8],
}

impl<T: Float, L: Leaf<T>> Faces<'_, T, L> {
    /// Calls `visit` with each triangle that neither `node_test` nor `cull` rules out, with its
    /// index.
    #[inline(always)]
    fn search<Q: Queue>(
        &self,
        node_test: impl NodeTest<T>,
        cutoff: Rank,
        cull: impl Fn(&Packet<T>) -> Q,
        mut visit: impl FnMut(usize, &Triangle<T>, &mut Rank) -> ControlFlow<()>,
    ) {
        Tree::borrowing(self.leaves, self.nodes).traverse(
            node_test,
            cutoff,
            #[inline(always)]
            |index, leaf, cutoff| {
                leaf.for_each(
                    index,
                    #[inline(always)]
                    |packet| cull(packet),
                    cutoff,
                    #[inline(always)]
                    |face, triangle, cutoff| visit(face, triangle, cutoff),
                )
            },
        );
    }

    /// Visits each triangle that may touch `sphere`.
    #[inline(always)]
    pub(super) fn for_each_near(
        &self,
        sphere: &Sphere<T>,
        mut visit: impl FnMut(usize, &Triangle<T>) -> ControlFlow<()>,
    ) {
        let reach_squared = reach_squared(sphere.radius, T::zero());
        let reach = sqrt(reach_squared);
        self.search(
            Touching::new(sphere),
            Rank::of(reach_squared),
            #[inline(always)]
            |packet| by_distance(packet, sphere.center, reach),
            #[inline(always)]
            |face, triangle, _| visit(face, triangle),
        );
    }

    /// Visits each triangle whose box meets `aabb`, and perhaps others.
    #[inline(always)]
    pub(super) fn for_each_overlapping(
        &self,
        aabb: &Aabb<T>,
        mut visit: impl FnMut(usize, &Triangle<T>),
    ) {
        self.search(
            Overlapping(*aabb),
            Rank::ANY,
            #[inline(always)]
            |packet| {
                packet.passing(
                    #[inline(always)]
                    |triangle| may_overlap(triangle, aabb),
                )
            },
            #[inline(always)]
            |face, triangle, _| {
                visit(face, triangle);
                Continue(())
            },
        );
    }

    pub(super) fn touches(&self, sphere: &Sphere<T>) -> bool {
        let mut found = false;
        if !has_nan(sphere, Vec3::zero()) {
            self.for_each_near(
                sphere,
                #[inline(always)]
                |_, triangle| {
                    found = if L::IS_CULLED {
                        sphere.intersects_triangle(triangle)
                    } else {
                        triangle.contact_towards_within(sphere, T::zero()).is_some()
                    };
                    if found { Break(()) } else { Continue(()) }
                },
            );
        }
        found
    }

    /// The contact with the least distance, if that is at most `max_gap`.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn nearest(&self, sphere: &Sphere<T>, max_gap: T) -> Option<Contact<T>> {
        if has_nan(sphere, Vec3::splat(max_gap)) {
            return None;
        }
        let reach = Cell::new(T::zero());
        let cutoff_for = |gap: T| {
            let reach_squared = reach_squared(sphere.radius, gap);
            reach.set(sqrt(reach_squared));
            Rank::of(reach_squared)
        };
        let (mut nearest, mut to_beat) = (None, (usize::MAX, max_gap));
        self.search(
            Around(sphere.center),
            cutoff_for(max_gap),
            #[inline(always)]
            |packet| by_distance(packet, sphere.center, reach.get()),
            #[inline(always)]
            |part, triangle, cutoff| {
                let contact = if L::IS_CULLED {
                    Some(sphere.contact_triangle(triangle))
                } else {
                    triangle.contact_towards_within(sphere, to_beat.1)
                };
                if let Some(contact) = contact
                    && comes_before(&(part, contact.distance), &to_beat)
                {
                    nearest = Some(Contact { part, ..contact });
                    (to_beat, *cutoff) = ((part, contact.distance), cutoff_for(contact.distance));
                }
                Continue(())
            },
        );
        nearest
    }

    /// Visits the contact of each triangle, as [`Shape::for_each_part_near`] does.
    pub(super) fn for_each_contact(
        &self,
        sphere: &Sphere<T>,
        max_gap: T,
        visit: &mut dyn FnMut(Contact<T>, T),
    ) {
        self.for_each_near(&sphere.inflated(non_negative(max_gap)), |part, triangle| {
            triangle.for_each_part_near(sphere, max_gap, &mut |contact, tolerance| {
                visit(Contact { part, ..contact }, tolerance);
            });
            Continue(())
        });
    }

    /// The first hit of a ray.
    pub(super) fn cast_ray(&self, ray: &Ray<T>, max_t: T) -> Option<Hit<T>> {
        let (&Ray { origin, direction }, point) = (ray, Sphere::point(ray.origin));
        if has_nan(&point, direction) || !at_most(T::zero(), max_t) {
            return None;
        }
        let (mut first, latest) = (None, Cell::new(min(max_t, T::max_value())));
        self.search(
            Along::new(&point, direction),
            Rank::of(latest.get()),
            #[inline(always)]
            |packet| {
                let latest = latest.get();
                packet.ranked(
                    #[inline(always)]
                    |triangle| Passage::new(triangle, origin, direction, latest).may_hit(),
                    #[inline(always)]
                    |triangle| Passage::new(triangle, origin, direction, latest).least_time,
                )
            },
            #[inline(always)]
            |face, triangle, cutoff| {
                if let Some(t) = keep_earlier(&mut first, face, triangle.ray_hit(ray, max_t)) {
                    *cutoff = Rank::of(t);
                    latest.set(t);
                }
                Continue(())
            },
        );
        first
    }

    /// The first hit of a moving sphere.
    pub(super) fn sweep(&self, sphere: &Sphere<T>, motion: Vec3<T>) -> Option<Hit<T>> {
        if sphere.radius == T::zero() {
            return self.cast_ray(&Ray::new(sphere.center, motion), T::one());
        }
        let mut first = None;
        self.for_each_on_path(sphere, motion, &mut |face, triangle, cutoff| {
            if let Some(t) = keep_earlier(&mut first, face, triangle.hit_by(sphere, motion)) {
                *cutoff = Rank::of(t);
            }
            Continue(())
        });
        first
    }

    /// Whether a moving sphere hits any triangle that passes `filter`. The path must be finite.
    pub(super) fn is_hit(
        &self,
        sphere: &Sphere<T>,
        motion: Vec3<T>,
        filter: &dyn Fn(usize) -> bool,
    ) -> bool {
        let mut found = false;
        let mut report = |is_hit: bool| {
            found = is_hit;
            if found { Break(()) } else { Continue(()) }
        };
        if sphere.radius == T::zero() {
            let passage = {
                #[inline(always)]
                |triangle: &Triangle<T>| Passage::new(triangle, sphere.center, motion, T::one())
            };
            self.search(
                Crossed(Along::new(&Sphere::point(sphere.center), motion)),
                Rank::ANY,
                #[inline(always)]
                |packet| {
                    packet.passing(
                        #[inline(always)]
                        |triangle| passage(triangle).may_hit(),
                    )
                },
                #[inline(always)]
                |face, triangle, _| {
                    report(
                        (passage(triangle).must_hit() || triangle.hit_by(sphere, motion).is_some())
                            && filter(face),
                    )
                },
            );
        } else {
            self.for_each_on_path(sphere, motion, &mut |face, triangle, _| {
                report(filter(face) && triangle.hit_by(sphere, motion).is_some())
            });
        }
        found
    }

    /// Visits each triangle that a moving sphere may hit, roughly in order of time.
    fn for_each_on_path(&self, sphere: &Sphere<T>, motion: Vec3<T>, visit: &mut Visitor<'_, T>) {
        if has_nan(sphere, motion) {
            return;
        }
        self.search(
            swept(sphere, motion),
            Rank::of(T::one()),
            #[inline(always)]
            |packet| {
                packet.ranked(
                    #[inline(always)]
                    |triangle| !passes_clear(sphere, motion, triangle),
                    #[inline(always)]
                    |triangle| least_time(triangle, sphere, motion),
                )
            },
            visit,
        );
    }
}

/// Takes a triangle's index, the triangle, and the cutoff, which it may lower.
type Visitor<'a, T> = dyn FnMut(usize, &Triangle<T>, &mut Rank) -> ControlFlow<()> + 'a;

/// The triangles that may be within `reach` of a point, ranked by their least squared distance.
#[inline(always)]
fn by_distance<T: Float>(packet: &Packet<T>, point: Vec3<T>, reach: T) -> Ordered {
    packet.ranked(
        #[inline(always)]
        |triangle| may_reach(triangle, point, reach),
        #[inline(always)]
        |triangle| {
            let distance = least_distance(triangle, point);
            distance * distance
        },
    )
}

/// Replaces `first` with a face's `hit` if that comes before it, and then returns the new time.
#[inline(always)]
fn keep_earlier<T: Float>(
    first: &mut Option<Hit<T>>,
    part: usize,
    hit: Option<Hit<T>>,
) -> Option<T> {
    let hit = hit.filter(|hit| {
        first.is_none_or(|first| comes_before(&(part, hit.t), &(first.part, first.t)))
    })?;
    *first = Some(Hit { part, ..hit });
    Some(hit.t)
}
