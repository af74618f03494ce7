//! The owned tree's invariants, and its speed claims, held by counts of work and not by time.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::ControlFlow::Continue;

use fastrand::Rng;

use super::store::{Item, Store};
use crate::tree::link::{LaneRef, Link};
use crate::tree::node_test::{NodeTest, Touching};
use crate::tree::queue::{Rank, Unordered};
use crate::tree::traverse::MAX_LEVELS;
use crate::tree::{Node, nodes_for};
use crate::{Shape, Sphere, Tree, Vec3};

type Spheres = Tree<f32, Sphere<f32>>;

const COUNT: usize = 4000;

struct Counting<'a>(Touching<f32>, &'a Cell<u32>);

impl NodeTest<f32> for Counting<'_> {
    type Queue = Unordered;

    fn test(&self, node: &Node<f32>) -> Unordered {
        self.1.set(self.1.get() + 1);
        self.0.test(node)
    }
}

/// The mean number of nodes that are tested to find what touches each of the tree's own spheres.
fn work(tree: &Spheres) -> f32 {
    let tested = Cell::new(0);
    for (_, sphere) in tree.iter() {
        tree.traverse(Counting(Touching::new(sphere), &tested), Rank::ANY, |_, _, _| Continue(()));
    }
    tested.get() as f32 / tree.len() as f32
}

/// Checks what the comments of `store` claim of its arrays.
fn assert_sound<S: Shape<f32>>(store: &Store<f32, S>) {
    assert!(store.levels() <= MAX_LEVELS);
    for (position, (record, node)) in store.records.iter().zip(store.nodes.iter()).enumerate() {
        let mut count = 0;
        for (lane, link) in node.used() {
            let slot = LaneRef::new(position, lane);
            assert_eq!(link.is_shape(), store.shape_in(slot).is_some());
            if link.is_shape() {
                assert_eq!(store.slots[link.index()], slot);
            } else {
                assert_eq!(store.records[link.position()].parent, slot);
                assert_eq!(node.aabb(lane), store.nodes[link.position()].bounds());
                assert!(store.nodes[link.position()].used().count() >= 2);
            }
            assert!(store.height(link) < record.height);
            count += store.count(link);
        }
        assert_eq!(record.count, count);
        assert!(position != store.root || count as usize == store.len());
    }
}

fn vector(rng: &mut Rng) -> Vec3<f32> {
    Vec3::from([(); 3].map(|()| 2.0 * rng.f32() - 1.0))
}

fn sphere(rng: &mut Rng) -> Sphere<f32> {
    Sphere::new(vector(rng) * 16.0, 0.8)
}

/// Ranges `frame` many times, and checks that the tree stays nearly as good as a fresh one.
fn assert_stays_fast(mut frame: impl FnMut(&mut Spheres, &mut Rng)) {
    let mut rng = Rng::with_seed(1);
    let mut tree = Tree::new((0..COUNT).map(|_| sphere(&mut rng)).collect()).unwrap();
    for count in 0..150 {
        frame(&mut tree, &mut rng);
        assert!(tree.memory.store.nodes.len() <= nodes_for(tree.len()) * 3 / 2);
        if count % 15 == 14 {
            assert_sound(&tree.memory.store);
            let fresh = Tree::new(tree.iter().map(|(_, &sphere)| sphere).collect()).unwrap();
            assert!(work(&tree) <= 1.4 * work(&fresh), "{} against {}", work(&tree), work(&fresh));
        }
    }
}

#[test]
fn drift_leaves_the_tree_fast() {
    let mut rng = Rng::with_seed(2);
    let velocities: Vec<_> = (0..COUNT).map(|_| vector(&mut rng) * 0.05).collect();
    let moved = |index: usize, sphere: &Sphere<f32>| sphere.translated(velocities[index]);
    assert_stays_fast(|tree, _| tree.update_all(moved).unwrap());
    assert_stays_fast(|tree, _| {
        for index in 0..COUNT {
            tree.set(index, moved(index, tree.get(index).unwrap())).unwrap();
        }
    });
}

#[test]
fn a_few_teleports_leave_the_tree_fast() {
    assert_stays_fast(|tree, rng| {
        tree.update_all(|_, &old| if rng.u16(..1000) == 0 { sphere(rng) } else { old }).unwrap();
    });
}

#[test]
fn churn_leaves_the_tree_fast() {
    assert_stays_fast(|tree, rng| {
        for _ in 0..30 {
            tree.remove(rng.usize(..COUNT));
            tree.insert(sphere(rng)).unwrap();
        }
    });
}

/// A selection that ran out of rounds would leave these badly split.
#[test]
fn sorted_and_repeated_centres_are_split_well() {
    let along_x = |x: usize| Sphere::new(Vec3::X * x as f32, 0.25);
    let orders: [fn(usize) -> usize; 4] =
        [|i| i, |i| COUNT - i, |i| i.min(COUNT - i), |i| i % 1000];
    for order in orders {
        assert!(work(&Tree::new((0..COUNT).map(order).map(along_x).collect()).unwrap()) < 4.5);
    }
}

/// Ways to load a tree one shape at a time, in no order, along a front, along a line, ever farther
/// apart, ever denser towards a centre, all alike, and in one dense cluster.
const LOADS: [fn(&mut Rng, usize) -> Sphere<f32>; 7] = [
    |rng, _| sphere(rng),
    |rng, k| Sphere::new(Vec3 { x: k as f32 * 0.008, ..vector(rng) * 16.0 }, 0.8),
    |_, k| Sphere::new(Vec3::X * k as f32, 0.25),
    |_, k| Sphere::new(Vec3::Y * 1.005_f32.powi(k as i32), 0.001),
    |rng, k| Sphere::new(vector(rng) * 1.2_f32.powi(k as i32 % 40), 0.01),
    |_, _| Sphere::UNIT,
    |rng, _| Sphere::new(vector(rng) * 0.1, 1.0),
];

#[test]
fn a_tree_that_is_grown_and_emptied_stays_sound_and_fast() {
    for (load, limit) in LOADS.into_iter().zip([1.25, 1.25, 1.25, 1.25, 4.0, 1.6, 1.6]) {
        let (mut tree, mut rng) = (Spheres::default(), Rng::with_seed(3));
        for k in 0..COUNT {
            tree.insert(load(&mut rng, k)).unwrap();
            assert!(tree.memory.store.levels() <= MAX_LEVELS);
        }
        let mut order: Vec<_> = (0..COUNT).collect();
        rng.shuffle(&mut order);
        for indices in order.chunks(COUNT / 4) {
            assert_sound(&tree.memory.store);
            let mut fresh = tree.clone();
            fresh.rebuild();
            assert_sound(&fresh.memory.store);
            assert!(
                work(&tree) <= limit * work(&fresh),
                "{} against {}",
                work(&tree),
                work(&fresh)
            );
            indices.iter().for_each(|&index| assert!(tree.remove(index).is_some()));
        }
        assert_sound(&tree.memory.store);
    }
}

/// With no partial rebuild, each sphere that is twice as large as the last would deepen one path.
#[test]
fn no_path_outgrows_the_stack_of_a_traversal() {
    let (mut tree, mut most) = (Tree::<f64, Sphere<f64>>::default(), 0);
    for k in 0..500 {
        tree.memory.store.credit_needed = usize::MAX;
        tree.insert(Sphere::new(Vec3::ZERO, 2_f64.powi(k - 250))).unwrap();
        most = most.max(tree.memory.store.levels());
        let mut found = 0;
        tree.for_each_intersecting(&Sphere::UNIT, |_| found += 1);
        assert_eq!(found, tree.len());
    }
    assert!((MAX_LEVELS - 1..=MAX_LEVELS).contains(&most), "{most}");
}

/// The most nodes that one of these edits changes, in a tree of 100,000 spheres.
fn most_nodes_changed(mut edit: impl FnMut(&mut Spheres, &mut Rng, usize)) -> usize {
    let mut rng = Rng::with_seed(4);
    let spheres = (0..100_000).map(|_| Sphere::new(vector(&mut rng) * 46.0, 0.8));
    let mut tree = Tree::new(spheres.collect()).unwrap();
    let mut before: Vec<_> = tree.memory.store.nodes.iter().map(|node| node.links).collect();
    let changed_by = |k: usize| {
        edit(&mut tree, &mut rng, k);
        let after: Vec<_> = tree.memory.store.nodes.iter().map(|node| node.links).collect();
        let kept = before.iter().zip(&after).filter(|(old, new)| old == new).count();
        before = after;
        before.len() - kept
    };
    (0..3000).map(changed_by).max().unwrap()
}

#[test]
fn no_edit_changes_more_than_a_few_hundred_nodes() {
    let teleports = most_nodes_changed(|tree, rng, k| _ = tree.set(k, sphere(rng)).unwrap());
    assert!(teleports <= 300, "{teleports}");
    // The last two would sink the whole scene ever deeper, under large shapes or beside outliers.
    let loads = [
        LOADS[2],
        LOADS[5],
        |_, k| Sphere::new(Vec3::ZERO, 46.0 * 1.3_f32.powi(k as i32 % 80)),
        |rng, k| Sphere::new(vector(rng) * 46.0 * 1.1_f32.powi(k as i32 % 200), 1.0),
    ];
    for load in loads {
        let inserts = most_nodes_changed(|tree, rng, k| _ = tree.insert(load(rng, k)).unwrap());
        assert!(inserts <= 300, "{inserts}");
    }
}

/// The whole scene hangs at the end of a path that is made too long by hand.
#[test]
fn a_long_path_is_shortened_without_opening_what_hangs_from_it() {
    let mut rng = Rng::with_seed(8);
    let mut tree = Tree::new((0..100_000).map(|_| sphere(&mut rng)).collect()).unwrap();
    let store = &mut tree.memory.store;
    let leaves = store.slots.iter().copied().collect::<Vec<_>>();
    while store.levels() < MAX_LEVELS {
        let (top, index) = (store.new_node(), store.claim_index());
        let large_shape = Sphere::new(Vec3::ZERO, 100.0);
        let aabb = large_shape.bounds();
        store.put(LaneRef::new(top, 0), store.as_item(store.root));
        store.put(
            LaneRef::new(top, 1),
            Item { link: Link::to_shape(index), aabb, shape: Some(large_shape) },
        );
        store.recount(top);
        store.root = top;
    }
    store.credit_needed = usize::MAX;
    store.after_edit(store.root);
    assert_sound(store);
    assert!(store.levels() <= MAX_LEVELS - 2);
    assert!(store.slots.iter().zip(&leaves).all(|(now, before)| now == before));
}

#[test]
fn equal_shapes_grow_no_long_path() {
    let mut tree = Spheres::default();
    for _ in 0..50_000 {
        tree.insert(Sphere::UNIT).unwrap();
        assert!(tree.memory.store.levels() <= 10);
    }
}

/// Every sphere covers the scene at first, so the build has nothing to go by.
#[test]
fn shrinking_large_shapes_leave_the_tree_fast() {
    let mut rng = Rng::with_seed(5);
    let small: Vec<_> = (0..5 * COUNT).map(|_| Sphere::new(vector(&mut rng) * 27.0, 0.8)).collect();
    let fresh = work(&Tree::new(small.clone()).unwrap());
    // The last is a pool of objects that wait in one place until they are spawned.
    let scenes = [(0.0, 100.0), (27.0, 100.0), (27.0, 15.0), (0.0, 0.8)];
    for (scatter, radius) in scenes {
        let large_shapes = small.iter().map(|_| Sphere::new(vector(&mut rng) * scatter, radius));
        let mut at_once = Tree::new(large_shapes.collect()).unwrap();
        let mut one_by_one = at_once.clone();
        at_once.update_all(|index, _| small[index]).unwrap();
        for (index, &sphere) in small.iter().enumerate() {
            one_by_one.set(index, sphere).unwrap();
        }
        assert!(work(&at_once) <= 1.1 * fresh, "{} against {fresh}", work(&at_once));
        assert!(work(&one_by_one) <= 1.4 * fresh, "{} against {fresh}", work(&one_by_one));
    }
}

#[test]
fn walls_leave_the_tree_fast() {
    use crate::{AnyShape, HalfSpace};

    let mut rng = Rng::with_seed(6);
    let small_one = |rng: &mut Rng| Sphere::new(vector(rng) * 58.0, 0.8);
    let normals = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z];
    let walls = normals.map(|normal| AnyShape::from(HalfSpace::new(normal, -60.0)));
    let small_ones: Vec<_> = (0..200_000).map(|_| AnyShape::from(small_one(&mut rng))).collect();
    let work = |tree: &Tree<f32, AnyShape<f32>>| {
        let (tested, mut rng) = (Cell::new(0), Rng::with_seed(7));
        for _ in 0..COUNT {
            tree.traverse(
                Counting(Touching::new(&small_one(&mut rng)), &tested),
                Rank::ANY,
                |_, _, _| Continue(()),
            );
        }
        tested.get() as f32
    };
    let mut added = Tree::new(small_ones.clone()).unwrap();
    let without = work(&added);
    walls.iter().for_each(|&wall| _ = added.insert(wall).unwrap());
    for mut tree in [added, Tree::new([&small_ones[..], &walls].concat()).unwrap()] {
        for _ in 0..4444 {
            tree.set(rng.usize(..small_ones.len()), small_one(&mut rng).into()).unwrap();
        }
        assert_sound(&tree.memory.store);
        assert!(work(&tree) <= 1.4 * without, "{} against {without}", work(&tree));
    }
}
