//! What an owned tree promises about its edits, beyond the answers of its queries.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use spherule::{Aabb, Contact, Hit, Shape, Sphere, Tree, Triangle, Vec3};

use crate::common::level::{Beams, hall, ring, sight};
use crate::common::*;

fn specks(count: usize) -> Vec<Sphere<f32>> {
    shapes::cloud(count, shapes::in_cube).iter().map(|&[x, y, z]| ball(x, y, z, 0.01)).collect()
}

#[test]
fn the_next_index_does_not_depend_on_the_order_of_removals() {
    for order in [[2, 0], [0, 2]] {
        let mut tree = Tree::new(specks(4)).unwrap();
        order.into_iter().for_each(|index| _ = tree.remove(index));
        assert_eq!([(); 3].map(|()| tree.insert(Sphere::UNIT).unwrap()), [0, 2, 4]);
    }
}

#[test]
fn shapes_are_read_by_index_and_in_order() {
    let spheres = specks(4);
    let mut tree = Tree::new(spheres.clone()).unwrap();
    tree.remove(1);
    assert!((&tree).into_iter().eq([0, 2, 3].map(|index| (index, &spheres[index]))));
    assert!(tree.iter().rev().map(|(index, _)| tree[index]).eq([3, 2, 0].map(|k| spheres[k])));
    assert!(catch_unwind(|| tree[1]).is_err());
    tree.clear();
    assert!(tree.is_empty() && tree.iter().next().is_none());
    assert_eq!(tree.nearest(&Sphere::UNIT, f32::INFINITY, |_| true), None);
}

/// A sphere whose `bounds` panics when a count that it shares with others reaches zero.
struct Fragile<'a>(Sphere<f32>, &'a Cell<usize>);

impl Shape<f32> for Fragile<'_> {
    fn bounds(&self) -> Aabb<f32> {
        if self.1.replace(self.1.get().wrapping_sub(1)) == 0 {
            // This skips the hook, which would print thousands of messages.
            std::panic::resume_unwind(Box::new(()));
        }
        self.0.to_aabb()
    }

    fn is_valid(&self) -> bool {
        true
    }

    fn contact_towards(&self, sphere: &Sphere<f32>) -> Contact<f32> {
        sphere.contact(&self.0)
    }

    fn hit_by(&self, sphere: &Sphere<f32>, motion: Vec3<f32>) -> Option<Hit<f32>> {
        sphere.sweep(motion, &self.0)
    }

    fn for_each_part_near(
        &self,
        sphere: &Sphere<f32>,
        _: f32,
        visit: &mut dyn FnMut(Contact<f32>, f32),
    ) {
        visit(self.contact_towards(sphere), 0.0);
    }
}

#[test]
fn a_shape_that_panics_loses_no_other() {
    let (fuse, spheres, mut rng) = (Cell::new(usize::MAX), specks(300), Rng::with_seed(1));
    let any = |rng: &mut Rng| Fragile(spheres[rng.usize(..300)], &fuse);
    let (mut tree, mut panics) =
        (Tree::new((0..150).map(|_| any(&mut rng)).collect()).unwrap(), [0; 4]);
    for _ in 0..600 {
        let (kind, len) = (rng.usize(..4), tree.len());
        fuse.set(rng.usize(..if kind < 2 { 2 } else { 4 * len }));
        let edit = AssertUnwindSafe(|| match kind {
            0 => _ = tree.insert(any(&mut rng)).unwrap(),
            1 => _ = tree.set(rng.usize(..len), any(&mut rng)).unwrap(),
            2 => tree.update_all(|_, _| any(&mut rng)).unwrap(),
            _ => tree.rebuild(),
        });
        let has_panicked = catch_unwind(edit).is_err();
        panics[kind] += usize::from(has_panicked);
        assert_eq!(tree.len(), len + usize::from(kind == 0 && !has_panicked));
        assert_eq!(tree.iter().count(), tree.len());
        for (index, shape) in &tree {
            assert!(tree.any_intersecting(&shape.0, |other| other == index));
        }
    }
    assert!(panics.iter().all(|&count| count > 30), "{panics:?}");
}

/// An array that doubled, or a rebuild, would take megabytes at once.
#[test]
fn no_edit_allocates_for_the_whole_tree() {
    let spheres = specks(100_000);
    let mut tree = Tree::new(spheres[..60_000].to_vec()).unwrap();
    for (k, &sphere) in spheres.iter().enumerate() {
        let edit = allocation_counter::measure(|| match k % 4 {
            0 => _ = tree.remove(k / 2),
            1 => _ = tree.set(k / 3, sphere),
            _ => _ = tree.insert(sphere).unwrap(),
        });
        assert!(edit.bytes_total < 500_000, "edit {k}: {edit:?}");
    }
}

#[test]
fn a_rebuild_frees_what_removals_left() {
    let mut tree = Tree::default();
    let kept = allocation_counter::measure(|| {
        tree = Tree::new(specks(50_000)).unwrap();
        (500..50_000).for_each(|index| _ = tree.remove(index));
        tree.rebuild();
    });
    assert!(kept.bytes_current < 70 * 500, "{kept:?}");
}

#[test]
fn a_small_update_allocates_nothing() {
    let mut tree = Tree::new(specks(5000)).unwrap();
    let nudge = |_, sphere: &Sphere<f32>| sphere.translated(Vec3::X * 0.5);
    assert_eq!(allocation_counter::measure(|| tree.update_all(nudge).unwrap()).count_total, 0);
}

/// Ties go to the lowest index, so a search must ask every twin that it reaches, but it need ask
/// each only once, and a search elsewhere need ask none.
#[test]
fn twins_slow_only_the_searches_that_reach_them() {
    let mut points: Vec<_> =
        specks(100_000).iter().map(|speck| point::<f32>(speck.center)).collect();
    let twin = points[70_000];
    points[70_000..].fill(twin);
    let tree = Tree::new(points.clone()).unwrap();
    let search = |from: &Sphere<f32>| {
        let (mut found, mut asked) = ([(0, 0.0); 8], 0);
        let count = |_| {
            asked += 1;
            true
        };
        tree.k_nearest(from, f32::INFINITY, count, &mut found);
        (found.map(|(index, _)| index), asked)
    };
    let (found, asked) = search(&twin);
    assert!(found.into_iter().eq(70_000..70_008) && asked < 30_100, "{found:?} after {asked}");
    let elsewhere =
        points.iter().filter(|point| point.center.distance(twin.center) > 0.2).take(2000);
    assert!(elsewhere.map(|point| search(point).1).max().unwrap() < 100);
}

/// The giants' boxes hold all the dust, though their spheres touch little of it.
#[test]
fn dust_among_giants_gives_its_pairs() {
    let giants =
        shapes::cloud(632, shapes::in_cube).into_iter().map(|[x, y, z]| ball(x, y, z, 100.0));
    let dust = specks(20_000)
        .into_iter()
        .map(|s| Sphere { center: s.center * 10.0 + Vec3::splat(65.0), ..s });
    let spheres: Vec<_> = giants.chain(dust).collect();
    let mut pairs = Vec::new();
    Tree::new(spheres.clone()).unwrap().for_each_pair(|i, j| pairs.push((i, j)));
    let mut expected = spherule::broad_phase::PairFinder::new().pairs(&spheres).unwrap().to_vec();
    pairs.sort_unstable();
    expected.sort_unstable();
    assert!(pairs.len() > 632 * 631 / 2 && pairs == expected);
}

/// The shapes that are asked by a sweep of a ball that rests on a fine mesh, and by `nearest` there.
#[test]
fn a_creeping_ball_asks_about_as_few_shapes_as_nearest() {
    let mesh: Vec<Triangle<f32>> = level::mapped(&ring([200, 100]), |vertex| vertex / 1.5);
    let (tree, mut rng, asked) =
        (Tree::new(mesh).unwrap(), Rng::with_seed(2), [const { Cell::new(0) }; 2]);
    let count = |k: usize| {
        let asked = &asked[k];
        move |_| asked.replace(asked.get() + 1) >= 0
    };
    for _ in 0..200 {
        let afar = point((shapes::on_sphere(&mut rng) * 3.0).cast::<f32>());
        let (_, contact) = tree.nearest(&afar, f32::INFINITY, |_| true).unwrap();
        let resting = Sphere::new(contact.point + contact.normal * 0.505, 0.5);
        _ = tree.sweep(&resting, shapes::on_sphere(&mut rng).cast() * 0.06, count(0));
        _ = tree.nearest(&resting, f32::INFINITY, count(1));
    }
    assert!(asked[0].get() < 3 * asked[1].get(), "{asked:?}");
}

#[test]
fn rays_in_an_edited_hall_hit_as_in_a_loop() {
    let faces = hall::<f32>(&ring([12, 8]), Beams::Diagonal, 7);
    let (mut tree, mut rng) = (Tree::new(faces.clone()).unwrap(), Rng::with_seed(3));
    for (index, face) in faces.iter().enumerate().rev() {
        tree.set(index, faces[rng.usize(..faces.len())]).unwrap();
        tree.set(index, *face).unwrap();
    }
    for _ in 0..300 {
        let ray = sight(&mut rng);
        let hits = faces.iter().filter_map(|face| face.ray_hit(&ray, f32::INFINITY));
        let first = hits.map(|hit| hit.t).reduce(f32::min);
        assert_eq!(tree.cast_ray(&ray, f32::INFINITY, |_| true).map(|(_, hit)| hit.t), first);
    }
}
