//! Every tree query against a plain loop over the single query, bit for bit.

use spherule::tree::{Node, Storage, nodes_for};
use spherule::{
    Aabb, AnyShape, Capsule, Error, Frustum, HalfSpace, Obb, Plane, Ray, Shape, Sphere, Tree,
    Triangle, Vec3,
};

use crate::common::level::Beams;
use crate::common::strategies::{Scene, scenes};
use crate::common::*;

in_both_scalars!(
    queries_match_a_loop,
    queries_match_a_loop_after_edits,
    a_restored_tree_goes_on_as_the_saved_one,
    spheres_pair_and_cull_as_in_a_loop,
    bad_input_is_named_and_changes_nothing,
    an_empty_tree_finds_nothing,
    a_large_ball_finds_a_small_skewed_box,
);

/// The shapes by index, with `None` for a free index.
type List<S> = Vec<Option<S>>;

/// Worlds that could trip a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
enum World {
    /// Large shapes of every kind, slivers and unbounded ones among them, all overlapping.
    Clump,
    Scattered,
    Identical,
    GiantAmongDust,
    /// Equal boxes and spheres that touch, where nearly every answer is a tie.
    Lattice,
    Floor,
    EndlessPillars,
    /// Oriented boxes whose axes are only just valid.
    Skewed,
    /// Slabs, walls, beams and finely meshed props, in any order.
    Level,
}

fn world(s: &mut Scene) -> World {
    use World::*;
    s.pick(&[
        Clump,
        Scattered,
        Scattered,
        Identical,
        GiantAmongDust,
        Lattice,
        Floor,
        EndlessPillars,
        Skewed,
        Level,
    ])
}

/// A count at or beside a power of the node's width.
fn count(s: &mut Scene) -> usize {
    let any = s.count(0..200);
    s.pick(&[0, 1, 2, 7, 8, 9, 63, 64, 65, 72, 73, 511, 512, 513, any, any])
}

/// A shape of about this size, as a share of the scene's.
fn small<T: Real>(s: &mut Scene, share: f64) -> AnyShape<T> {
    let (a, share) = (s.point::<T>(), T::of(share));
    let (b, c, radius) = (a + s.vector() * share, a + s.vector() * share, s.length::<T>() * share);
    let shapes = [
        Sphere::new(a, radius).into(),
        Aabb::new(a.min(b), a.max(b)).into(),
        Obb::new(a, s.axes().map(Vec3::cast), (b - a).abs()).into(),
        Capsule::new(a, b, radius).into(),
        Triangle::new(a, b, c).into(),
        Triangle::new(a, b, a.lerp(b, T::of(0.3))).into(),
    ];
    s.pick(&shapes)
}

fn shapes_of<T: Real>(s: &mut Scene, world: World, count: usize) -> Vec<AnyShape<T>> {
    let (first, corner, unit) = (s.shape(), s.point::<T>(), T::of(s.size / 8.0));
    let floor = shapes::sheet([48, 48], |i, j| corner + v(i.into(), 0.0, j.into()) * unit);
    let mut hall = Vec::new();
    if world == World::Level {
        let beams = s.pick(&[Beams::None, Beams::AlongAxes, Beams::Diagonal]);
        hall = level::hall::<f64>(&level::ring([10, 8]), beams, s.rng.u64(..));
        hall = level::mapped(&hall, |vertex| corner.cast() + vertex * (s.size / 50.0));
        s.rng.shuffle(&mut hall);
    }
    let hall = level::mapped::<f64, T>(&hall, |vertex| vertex);
    let draw = |i: usize| match world {
        World::Level => hall[i].into(),
        World::Clump => s.shape(),
        World::Identical => first,
        World::GiantAmongDust if i == 5 => Sphere::new(corner, T::of(s.size * 0.7)).into(),
        World::GiantAmongDust => small(s, 1e-4),
        World::Lattice => {
            let at = corner + v((i % 8) as f64, (i / 8 % 8) as f64, (i / 64) as f64) * unit;
            s.pick(&[Aabb::new(at, at + Vec3::splat(unit)).into(), Sphere::new(at, unit).into()])
        }
        World::Floor => floor[i].into(),
        World::EndlessPillars if i % 16 == 3 => {
            let (mut min, axis) = (s.point::<T>(), s.rng.usize(..3));
            let mut max = min + Vec3::splat(unit);
            (min[axis], max[axis]) = (T::neg_infinity(), s.pick(&[max[axis], T::infinity()]));
            Aabb::new(min, max).into()
        }
        World::Skewed => {
            let axes =
                s.axes().map(|axis| (axis + shapes::in_cube(&mut s.rng) * 16.0 * T::EPS).cast());
            Obb::new(s.point(), axes, s.vector::<T>().abs() * T::of(0.1)).into()
        }
        _ => small(s, 0.1),
    };
    (0..count).map(draw).collect()
}

/// A sphere and a motion, which often start on, inside or just touching a shape, or graze one.
fn mover<T: Real>(s: &mut Scene, list: &List<AnyShape<T>>) -> (Sphere<T>, Vec3<T>) {
    let mut sphere = Sphere::new(s.point(), s.length::<T>() * T::of(0.2));
    let shape = list.get(s.rng.usize(..list.len().max(1))).copied().flatten();
    let shape = shape.unwrap_or(sphere.into());
    // From far along an axis, the contact is where the shape touches its own box.
    let along_axis = s.pick(&[Vec3::X, -Vec3::Y, Vec3::Z]) * T::of(s.size);
    let seen_from = sphere.translated(along_axis * T::of(s.pick(&[0.0, 1e4])));
    let contact = seen_from.contact(&shape);
    let touching = s.at_distance(contact.point + contact.normal * sphere.radius, T::ZERO);
    let (tangent, far) = (contact.normal.cross(s.vector()), s.vector::<T>() * T::of(8.0));
    let (center, motion) = [
        (sphere.center, s.vector()),
        (sphere.center, Vec3::ZERO),
        (sphere.center, along_axis),
        (contact.point, s.vector()),
        (touching, s.vector()),
        (touching - tangent, tangent + tangent),
        (touching - along_axis, along_axis),
        (touching + far, -far),
        (sphere.center, (contact.point - sphere.center) * T::of(2.0)),
    ][s.rng.usize(..9)];
    sphere.center = center;
    (sphere, motion)
}

/// The items in order of `key`, and of position on a tie.
fn ranked<T: Real, I>(items: impl Iterator<Item = I>, key: impl Fn(&I) -> T) -> Vec<I> {
    let mut items: Vec<_> = items.collect();
    items.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
    items
}

/// Equality of the text, which tells zeros of either sign apart.
macro_rules! assert_same {
    ($tree:expr, $loop:expr) => {
        assert_eq!(format!("{:?}", $tree), format!("{:?}", $loop), "{}", stringify!($tree))
    };
}

fn assert_matches_loop<T: Real>(
    tree: &Tree<T, AnyShape<T>, impl Storage<T, AnyShape<T>>>,
    list: &List<AnyShape<T>>,
    s: &mut Scene,
) {
    let all =
        || list.iter().enumerate().filter_map(|(index, shape)| Some((index, shape.as_ref()?)));
    assert!(tree.iter().eq(all()) && tree.len() == all().count());
    for _ in 0..6 {
        let ((sphere, motion), skipped) = (mover(s, list), s.pick(&[2, 5, usize::MAX]));
        let filter = |index: usize| index % skipped != 1;
        let kept = || all().filter(|&(index, _)| filter(index));

        let mut touched = Vec::new();
        tree.for_each_intersecting(&sphere, |index| touched.push(index));
        touched.sort_unstable();
        assert_same!(
            touched,
            all().filter(|(_, x)| sphere.intersects(x)).map(|x| x.0).collect::<Vec<_>>()
        );
        assert_eq!(tree.any_intersecting(&sphere, filter), touched.into_iter().any(filter));

        let contacts =
            ranked(kept().map(|(index, x)| (index, sphere.contact(x))), |x| x.1.distance);
        let exact = contacts.get(s.rng.usize(..4)).map_or(T::ONE, |x| x.1.distance);
        let max_gap = s.pick(&[T::infinity(), T::ZERO, exact, exact, -sphere.radius]);
        let within = || contacts.iter().filter(|x| x.1.distance <= max_gap);
        assert_same!(tree.nearest(&sphere, max_gap, filter), within().next());
        let mut found = vec![(0, T::nan()); s.pick(&[0, 1, 3, 20])];
        let count = tree.k_nearest(&sphere, max_gap, filter, &mut found);
        let expected = within().map(|(index, contact)| (index, contact.distance)).take(found.len());
        assert_same!(&found[..count], expected.collect::<Vec<_>>());

        let hits = kept().filter_map(|(index, x)| Some((index, sphere.sweep(motion, x)?)));
        let hits: Vec<_> = hits.collect();
        let first = ranked(hits.iter(), |x| x.1.t).first().copied();
        assert_same!(tree.sweep(&sphere, motion, filter), first);
        assert_eq!(tree.is_path_clear(&sphere, motion, filter), Ok(first.is_none()));
        let mut each = Vec::new();
        tree.for_each_hit(&sphere, motion, |index, hit| each.push((index, hit)));
        each.retain(|x| filter(x.0));
        each.sort_by_key(|x| x.0);
        assert_same!(each, hits);
        let (ray, max_t) =
            (Ray::new(sphere.center, motion), s.pick(&[T::ZERO, T::ONE, T::infinity()]));
        let hits = kept().filter_map(|(index, x)| Some((index, x.ray_hit(&ray, max_t)?)));
        assert_same!(tree.cast_ray(&ray, max_t, filter), ranked(hits, |x| x.1.t).first());

        let arm = [sphere, sphere.translated(motion), sphere];
        let pairs = (0..3).flat_map(|k| all().map(move |(index, x)| (k, index, arm[k].contact(x))));
        let pairs = ranked(pairs.filter(|x| filter(x.0 + x.1)), |x| x.2.distance);
        assert_same!(tree.clearance(&arm, |k, index| filter(k + index)).unwrap(), pairs.first());
    }
}

fn queries_match_a_loop<T: Real>() {
    for (cases, counts) in [(500, &[][..]), (4, &[4095, 4096, 4097])] {
        check(cases, scenes::<T, _>(|s| (world(s), s.clone())), |(world, mut scene)| {
            let s = &mut scene;
            let count = if counts.is_empty() { count(s) } else { s.pick(counts) };
            let shapes = shapes_of::<T>(s, world, count);
            let list = shapes.iter().copied().map(Some).collect();
            let mut nodes = vec![Node::EMPTY; nodes_for(count) + s.pick(&[0, 1, 16, 30, 999])];
            assert_matches_loop(&Tree::in_place(&shapes, &mut nodes).unwrap(), &list, s);
            assert_matches_loop(&Tree::new(shapes).unwrap(), &list, s);
        });
    }
}

/// Makes the same random edits to a tree and to a list. New shapes come from `stock`.
fn edit<T: Real, S: Shape<T> + Copy + PartialEq + std::fmt::Debug>(
    tree: &mut Tree<T, S>,
    list: &mut List<S>,
    stock: &[S],
    s: &mut Scene,
) {
    let share_of_inserts = s.pick(&[0.0, 0.3, 0.5, 1.0]);
    for _ in 0..s.pick(&[1, 10, 100, 600]) {
        let (index, shape) = (s.rng.usize(..list.len() + 2), s.pick(stock));
        let old = list.get(index).copied().flatten();
        if s.rng.u8(..4) == 0 {
            assert_eq!(tree.set(index, shape).ok(), old);
            old.inspect(|_| list[index] = Some(shape));
        } else if s.rng.f64() < share_of_inserts {
            let index = tree.insert(shape).unwrap();
            assert_eq!(index, list.iter().position(Option::is_none).unwrap_or(list.len()));
            list.resize(list.len().max(index + 1), None);
            assert_eq!(list[index].replace(shape), None);
        } else {
            assert_eq!(tree.remove(index), list.get_mut(index).and_then(Option::take));
        }
    }
    if s.rng.bool() {
        let (share, mut order) = (s.pick(&[0.0, 0.02, 1.0]), Vec::new());
        let update = |index: usize, old: &S| {
            order.push(index);
            assert_eq!(list[index], Some(*old));
            *list[index].insert(if s.rng.f64() < share { s.pick(stock) } else { *old })
        };
        tree.update_all(update).unwrap();
        assert!(order.into_iter().eq(tree.iter().map(|(index, _)| index)));
    }
    if s.rng.u8(..8) == 0 {
        tree.rebuild();
    }
}

fn queries_match_a_loop_after_edits<T: Real>() {
    check(150, scenes::<T, _>(|s| (world(s), s.clone())), |(world, mut scene)| {
        let s = &mut scene;
        let (count, stock) = (count(s), shapes_of::<T>(s, world, 700));
        let mut tree = Tree::new(stock[..count].to_vec()).unwrap();
        let mut list = stock[..count].iter().copied().map(Some).collect();
        for _ in 0..4 {
            edit(&mut tree, &mut list, &stock, s);
            assert_matches_loop(&tree, &list, s);
        }
    });
}

/// Both trees are held to the same list, which fixes every index and every answer.
fn a_restored_tree_goes_on_as_the_saved_one<T: Real>() {
    check(40, scenes::<T, _>(|s| (world(s), s.clone())), |(world, mut scene)| {
        let s = &mut scene;
        let (count, stock) = (count(s), shapes_of::<T>(s, world, 700));
        let mut tree = Tree::new(stock[..count].to_vec()).unwrap();
        let mut list: List<_> = stock[..count].iter().copied().map(Some).collect();
        edit(&mut tree, &mut list, &stock, s);
        let restored = Tree::from_slots(list.clone()).unwrap();
        let [saved, restored] = [tree, restored].map(|mut tree| {
            let (s, mut list) = (&mut s.clone(), list.clone());
            for _ in 0..2 {
                edit(&mut tree, &mut list, &stock, s);
                assert_matches_loop(&tree, &list, s);
            }
            list
        });
        assert_eq!(saved, restored);
    });
}

fn assert_pairs_and_culling<T: Real>(
    tree: &Tree<T, Sphere<T>, impl Storage<T, Sphere<T>>>,
    s: &mut Scene,
) {
    let (all, mut pairs): (Vec<_>, _) = (tree.iter().collect(), Vec::new());
    tree.for_each_pair(|i, j| pairs.push((i, j)));
    pairs.sort_unstable();
    let every = all.iter().enumerate().flat_map(|(k, a)| all[k + 1..].iter().map(move |b| (a, b)));
    let touching = every.filter(|(a, b)| a.1.intersects_sphere(b.1)).map(|(a, b)| (a.0, b.0));
    assert_eq!(pairs, touching.collect::<Vec<_>>());

    // Each plane just touches a sphere from outside.
    let plane = |s: &mut Scene| {
        let sphere = if all.is_empty() { s.sphere() } else { *s.pick(&all).1 };
        let normal = s.axes()[0].cast();
        Plane::from_point_normal(sphere.center + normal * sphere.radius, normal).unwrap()
    };
    let planes: Vec<_> = (0..s.rng.u8(1..=6)).map(|_| plane(s)).collect();
    let (frustum, mut visible) = (Frustum::from_planes(&planes).unwrap(), Vec::new());
    tree.for_each_visible(&frustum, |index| visible.push(index));
    visible.sort_unstable();
    let kept = all.iter().filter(|(_, sphere)| sphere.intersects_frustum(&frustum));
    assert_eq!(visible, kept.map(|x| x.0).collect::<Vec<_>>());
}

fn spheres_pair_and_cull_as_in_a_loop<T: Real>() {
    check(300, scenes::<T, _>(|s| s.clone()), |mut scene| {
        let s = &mut scene;
        let (count, stock) = (count(s), s.crowd::<T>(700));
        let mut nodes = vec![Node::EMPTY; nodes_for(count)];
        assert_pairs_and_culling(&Tree::in_place(&stock[..count], &mut nodes).unwrap(), s);
        let mut tree = Tree::new(stock[..count].to_vec()).unwrap();
        edit(&mut tree, &mut stock[..count].iter().copied().map(Some).collect(), &stock, s);
        assert_pairs_and_culling(&tree, s);
    });
}

fn bad_input_is_named_and_changes_nothing<T: Real>() {
    let good: Vec<AnyShape<T>> = (0..20).map(|x| ball(x.into(), 0.0, 0.0, 0.25).into()).collect();
    let inverted = AnyShape::from(Aabb::new(Vec3::ONE, Vec3::ZERO));
    let (bad, mut nodes) = ([&good[..3], &[inverted; 2]].concat(), [Node::EMPTY; 3]);
    let mut tree = Tree::new(good.clone()).unwrap();
    tree.remove(7);
    let before = format!("{tree:?}");
    let errors = [
        (Tree::new(bad.clone()).unwrap_err(), "shape 3 is not valid"),
        (Tree::in_place(&bad, &mut nodes).unwrap_err(), "shape 3 is not valid"),
        (Tree::in_place(&good, &mut nodes).unwrap_err(), "the tree needs 4 nodes"),
        (
            Tree::from_slots(vec![None, Some(good[0]), Some(inverted)]).unwrap_err(),
            "shape 2 is not valid",
        ),
        (tree.insert(inverted).unwrap_err(), "shape 0 is not valid"),
        (tree.set(4, inverted).unwrap_err(), "shape 4 is not valid"),
        (tree.set(7, good[0]).unwrap_err(), "the tree has no shape 7"),
        (tree.set(20, good[0]).unwrap_err(), "the tree has no shape 20"),
        (
            tree.clearance(&[Sphere::UNIT, ball(0.0, f64::NAN, 0.0, 1.0)], |_, _| false)
                .unwrap_err(),
            "element 1 is NaN or infinite",
        ),
    ];
    errors.iter().for_each(|(error, message)| assert_eq!(error.to_string(), *message));
    assert_eq!(
        (tree.remove(7), tree.remove(usize::MAX), format!("{tree:?}")),
        (None, None, before)
    );

    // A refused shape stays as it was, and the others still move.
    let floor = AnyShape::from(HalfSpace::new(Vec3::Y, T::of(-9.0)));
    let refused = tree.update_all(|index, _| if index % 10 == 2 { inverted } else { floor });
    assert!(matches!(refused, Err(Error::InvalidShape { index: 2, .. })));
    let mut touched = Vec::new();
    tree.for_each_intersecting(&ball(0.0, 5.0, 0.0, 13.0), |index| touched.push(index));
    touched.sort_unstable();
    assert_eq!(touched, [2, 12]);

    let (lost, all) = (ball(f64::NAN, 0.0, 0.0, 99.0), |_| true);
    assert!(!tree.any_intersecting(&lost, all) && tree.sweep(&lost, Vec3::X, all).is_none());
    assert_eq!(
        [tree.nearest(&lost, T::ONE, all), tree.nearest(&Sphere::UNIT, T::nan(), all)],
        [None; 2]
    );
    assert_eq!(tree.cast_ray(&Ray::new(Vec3::ZERO, Vec3::X), T::nan(), all), None);
    assert!(tree.is_path_clear(&lost, Vec3::X, all).is_err());
    tree.for_each_hit(&Sphere::UNIT, Vec3::splat(T::nan()), |index, _| panic!("it hit {index}"));
}

fn an_empty_tree_finds_nothing<T: Real>() {
    let (tree, sphere) = (Tree::<T, AnyShape<T>>::default(), Sphere::UNIT);
    assert!(tree.is_empty() && !tree.any_intersecting(&sphere, |_| true));
    assert_eq!(tree.clearance(&[sphere], |_, _| true), Ok(None));
    assert_eq!(tree.slide(&sphere, Vec3::X, T::ZERO, |_| true).unwrap().center, Vec3::X);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn too_many_shapes_are_refused_at_once() {
    #[derive(Clone, Copy, Debug)]
    struct Unit;

    impl Shape<f32> for Unit {
        fn bounds(&self) -> Aabb<f32> {
            Sphere::UNIT.to_aabb()
        }

        fn is_valid(&self) -> bool {
            true
        }

        fn contact_towards(&self, sphere: &Sphere<f32>) -> spherule::Contact<f32> {
            sphere.contact(&Sphere::UNIT)
        }

        fn hit_by(&self, sphere: &Sphere<f32>, motion: Vec3<f32>) -> Option<spherule::Hit<f32>> {
            sphere.sweep(motion, &Sphere::UNIT)
        }

        fn for_each_part_near(
            &self,
            sphere: &Sphere<f32>,
            _: f32,
            visit: &mut dyn FnMut(spherule::Contact<f32>, f32),
        ) {
            visit(self.contact_towards(sphere), 0.0);
        }
    }

    assert_eq!(Tree::in_place(&[Unit; (1 << 31) + 1], &mut []).unwrap_err(), Error::TooMany);
}

#[test]
fn a_panic_in_an_update_leaves_the_tree_true() {
    let mut tree = Tree::new(vec![Sphere::<f32>::UNIT; 20]).unwrap();
    let (moved, path) = (ball(9.0, 0.0, 0.0, 1.0), [ball(9.0, 0.0, 0.0, 1.0)]);
    let update = std::panic::AssertUnwindSafe(|| tree.update_all(|index, _| path[index]));
    assert!(std::panic::catch_unwind(update).is_err());
    assert_eq!(tree.nearest(&moved, 0.0, |_| true).map(|x| x.0), Some(0));
}

#[test]
fn memory_is_small_and_no_query_allocates() {
    let count = 33_000;
    let spheres: Vec<_> = shapes::cloud(count, shapes::in_cube)
        .iter()
        .map(|&[x, y, z]| ball::<f32>(x, y, z, 0.01))
        .collect();
    assert!(nodes_for(count) * size_of::<Node<f32>>() <= 33 * count);
    let mut tree = Tree::default();
    let built = allocation_counter::measure(|| tree = Tree::new(spheres.clone()).unwrap());
    assert!(built.bytes_current as usize <= (48 + size_of::<Sphere<f32>>()) * count, "{built:?}");

    let (probe, all, mut found) = (ball(0.0, 0.0, 0.0, 0.1), |_| true, [(0, 0.0); 9]);
    let queries = allocation_counter::measure(|| {
        let mut count = tree.k_nearest(&probe, 1.0, all, &mut found);
        tree.for_each_pair(|_, _| count += 1);
        tree.for_each_intersecting(&probe, |_| count += 1);
        assert!(count > 9 && tree.sweep(&probe, Vec3::X, all).is_some());
        assert!(tree.cast_ray(&Ray::new(Vec3::ZERO, Vec3::ONE), 9.0, all).is_some());
        tree.for_each_hit(&probe, Vec3::X, |_, _| count += 1);
        assert_eq!(tree.is_path_clear(&probe, Vec3::X, all), Ok(false));
        assert!(
            tree.slide(&probe, Vec3::X, 0.0, all).is_ok()
                && tree.clearance(&[probe], |_, _| true).is_ok()
        );
    });
    assert_eq!(queries.count_total, 0);
}

/// A valid box's axes may be a little short, so it seems nearer than it is, by a part of the whole distance.
fn a_large_ball_finds_a_small_skewed_box<T: Real>() {
    let mut rng = fastrand::Rng::with_seed(1);
    let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * T::of(1.0 - 24.0 * T::EPS));
    for _ in 0..200 {
        let center = shapes::on_sphere(&mut rng).cast();
        let small = Obb::new(center, axes, Vec3::splat(T::of(1e-4)));
        let radius = Sphere::EMPTY.contact(&small).distance * T::of(1.0 + 2.0 * T::EPS);
        let (ball, motion) = (Sphere::new(Vec3::ZERO, radius), center * T::of(-0.01));
        let hit = ball.sweep(motion, &small).expect("it starts in touch");
        assert_eq!(Tree::new(vec![small]).unwrap().sweep(&ball, motion, |_| true), Some((0, hit)));
    }
}
