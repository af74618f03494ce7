//! What a robot's safety check is made of: `is_clear`, baked nodes, a work envelope, and three ranges.

use fastrand::Rng;
use spherule::tree::{Node, nodes_for};
use spherule::{Aabb, AnyShape, Capsule, Error, HalfSpace, Obb, Sphere, Tree, Triangle, Vec3};

use crate::common::strategies::{scenes, wild};
use crate::common::*;

in_both_scalars!(
    a_robot_is_checked_as_by_a_loop,
    a_bad_pose_or_margin_is_an_error,
    a_shape_that_overflows_is_an_error,
    damaged_nodes_are_refused_or_harmless,
    nodes_that_make_no_sound_tree_are_refused,
    an_envelope_is_exact,
    three_spheres_meet_where_they_were_made_to,
    spheres_that_do_not_meet_give_none,
    centres_on_a_rounded_line_give_none,
    a_thin_triangle_of_centres_still_finds_a_touch,
);

type V = Vec3<f64>;

/// Mixed obstacles in the cube that reaches 1 to each side of the origin, and a floor under it.
fn cell<T: Real>(rng: &mut Rng, count: usize) -> Vec<AnyShape<T>> {
    let shape = |k: usize| {
        let [a, b, c] = [(); 3].map(|()| shapes::in_cube(rng));
        let (a, b, c, radius) =
            (a.cast(), (b * 0.1).cast::<T>(), (c * 0.1).cast::<T>(), T::of(c.x.abs() * 0.05));
        match k % 5 {
            _ if k == 3 => HalfSpace::new(Vec3::Z, T::of(-1.5)).into(),
            0 => Sphere::new(a, radius).into(),
            1 => Aabb::new(a, a + b.abs()).into(),
            2 => Obb::new(a, [Vec3::Y, Vec3::Z, Vec3::X], b.abs()).into(),
            3 => Capsule::new(a, a + b, radius).into(),
            _ => Triangle::new(a, a + b, a + c).into(),
        }
    };
    (0..count).map(shape).collect()
}

/// A chain of spheres with steps from none to long, so that its runs are of every length.
fn arm<T: Real>(rng: &mut Rng) -> Vec<Sphere<T>> {
    let (mut at, step) = (shapes::in_cube(rng), [0.0, 0.02, 0.1, 1.0][rng.usize(..4)]);
    let count = rng.usize(1..40);
    let sphere = |_| {
        at += shapes::in_cube(rng) * step;
        Sphere::new(at.cast(), T::of([0.0, 0.01, 0.03][rng.usize(..3)]))
    };
    (0..count).map(sphere).collect()
}

fn a_robot_is_checked_as_by_a_loop<T: Real>() {
    let (mut rng, mut clear) = (Rng::with_seed(setting("SPHERULE_SEED").into()), 0);
    let trials = 1500 * setting("SPHERULE_EFFORT");
    for _ in 0..trials {
        let count = rng.usize(..300);
        let (shapes, arm, skipped) =
            (cell::<T>(&mut rng, count), arm::<T>(&mut rng), rng.usize(2..9));
        let mut nodes = vec![Node::EMPTY; nodes_for(count)];
        let tree = Tree::in_place(&shapes, &mut nodes).unwrap();
        let counts = |sphere: usize, shape: usize| !(sphere + shape).is_multiple_of(skipped);

        let pairs = (0..arm.len())
            .flat_map(|i| (0..count).map(move |j| (i, j)))
            .filter(|&(i, j)| counts(i, j));
        let least = pairs.map(|(i, j)| (i, j, arm[i].contact(&shapes[j])));
        let least = least
            .reduce(|least, next| if next.2.distance < least.2.distance { next } else { least });
        assert_eq!(tree.clearance(&arm, counts), Ok(least));
        let gap = least.map_or(T::ONE, |(.., contact)| contact.distance);
        for margin in [T::ZERO, gap.abs(), gap.abs() * (T::ONE - T::epsilon()), T::of(0.02)] {
            assert_eq!(tree.is_clear(&arm, margin, counts), Ok(least.is_none() || gap > margin));
        }
        clear += u32::from(gap > T::ZERO);
    }
    assert!(clear > trials / 4 && clear < trials * 9 / 10);
}

fn a_bad_pose_or_margin_is_an_error<T: Real>() {
    // The first sphere collides, so a check that stopped there would miss the bad one.
    let (shapes, mut nodes) = ([Sphere::<T>::UNIT], [Node::EMPTY]);
    let tree = Tree::in_place(&shapes, &mut nodes).unwrap();
    let with = |last: Sphere<T>, margin: f64| {
        tree.is_clear(&[Sphere::UNIT, last], T::of(margin), |_, _| true)
    };
    assert!(matches!(
        with(ball(f64::NAN, 0.0, 0.0, 1.0), 0.0),
        Err(Error::NonFinite { index: 1, .. })
    ));
    assert!(matches!(
        with(ball(9.0, 0.0, 0.0, -1.0), 0.0),
        Err(Error::NegativeRadius { index: 1, .. })
    ));
    assert_eq!(with(point(Vec3::splat(T::max_value())), 0.0), Err(Error::OutOfRange));
    for margin in [-1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(with(Sphere::UNIT, margin), Err(Error::InvalidMargin));
    }
}

/// Each shape passes through the sphere, or holds it. An answer must say so, or be an error.
fn a_shape_that_overflows_is_an_error<T: Real>() {
    let (body, mut errors) = ([ball::<T>(0.25, 0.25, 0.5, 1.0)], 0);
    for size in [T::max_value(), T::max_value() / T::of(4.0), T::max_value().powf(T::of(0.7))] {
        let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis: Vec3<T>| axis * size);
        let shapes: [AnyShape<T>; 5] = [
            Sphere::new(x * T::of(0.5), size).into(),
            Capsule::new(-x, x, T::ONE).into(),
            Triangle::new(x, y, -x - y).into(),
            Obb::new(x * T::of(0.5), [Vec3::Y, Vec3::Z, Vec3::X], x + y + z).into(),
            Aabb::new(-x - y - z, x + y).into(),
        ];
        for (kind, shape) in shapes.chunks(1).enumerate() {
            let mut nodes = [Node::EMPTY];
            let tree = Tree::in_place(shape, &mut nodes).unwrap();
            let outcomes = [
                tree.clearance(&body, |_, _| true)
                    .map(|least| least.is_some_and(|(.., c)| c.distance < T::ZERO)),
                tree.is_clear(&body, T::ZERO, |_, _| true).map(|is_clear| !is_clear),
                tree.slide(&body[0], Vec3::ZERO, T::ZERO, |_| true)
                    .map(|s| s.is_stuck || s.center != body[0].center),
            ];
            for outcome in outcomes {
                // A floor that is as wide as the scalar allows still works.
                assert!(
                    outcome == Ok(true) || kind < 4 && outcome == Err(Error::OutOfRange),
                    "{shape:?}: {outcomes:?}"
                );
                errors += usize::from(outcome.is_err());
            }
        }
    }
    assert!(errors >= 18);
}

/// Whether the nodes are accepted. If they are, every shape must be found as by a loop.
fn is_accepted<T: Real>(shapes: &[AnyShape<T>], nodes: &[Node<T>]) -> bool {
    let tree = match Tree::from_nodes(shapes, nodes) {
        Ok(tree) => tree,
        Err(Error::InvalidNodes { .. }) => return false,
        Err(error) => panic!("{error}"),
    };
    for (k, shape) in shapes.iter().enumerate() {
        let probe = point(
            Sphere::new(v::<T>(k as f64 % 3.0 - 1.0, 2.0, 0.0), T::ZERO).contact(shape).point,
        );
        let (mut found, probe) = (Vec::new(), probe.inflated(T::of(1e-5)));
        tree.for_each_intersecting(&probe, |index| found.push(index));
        found.sort_unstable();
        assert!(
            found
                .iter()
                .copied()
                .eq((0..shapes.len()).filter(|&index| probe.intersects(&shapes[index])))
        );
        let only = |index: usize| index == k;
        assert_eq!(
            tree.nearest(&Sphere::UNIT, T::infinity(), only),
            Some((k, Sphere::UNIT.contact(shape)))
        );
        let motion = (probe.center - Vec3::ONE) * T::of(2.0);
        assert_eq!(
            tree.sweep(&point(Vec3::ONE), motion, only).map(|(_, hit)| hit),
            point(Vec3::ONE).sweep(motion, shape)
        );
    }
    true
}

fn flipped<T: Real>(x: T, bit: u32) -> T {
    let bits =
        if T::EPS > f64::EPSILON { (x.wide() as f32).to_bits().into() } else { x.wide().to_bits() };
    T::from_random_bits(bits ^ 1 << bit)
}

fn damaged_nodes_are_refused_or_harmless<T: Real>() {
    let mut rng = Rng::with_seed(setting("SPHERULE_SEED").into());
    // Twins make a link's damage hard to see, since the box still suits the wrong shape.
    let shapes = cell::<T>(&mut rng, 10).repeat(2);
    let mut room = vec![Node::EMPTY; 100];
    let nodes = Tree::in_place(&shapes, &mut room).unwrap().nodes();
    assert!(is_accepted(&shapes, nodes) && is_accepted::<T>(&[], &[]));
    assert!((0..nodes.len()).all(|len| !is_accepted(&shapes, &nodes[..len])));
    assert!(!is_accepted(&shapes, &nodes.repeat(2)) && !is_accepted(&shapes[1..], nodes));
    assert!(
        !is_accepted(&cell(&mut rng, 20), nodes)
            && !is_accepted(&[&shapes[..], &shapes[..1]].concat(), nodes)
    );

    let (width, mut accepted) = (8 * size_of::<T>() as u32, 0);
    for (position, node) in nodes.iter().enumerate() {
        for (word, bit) in (0..56)
            .flat_map(|word| (0..if word < 48 { width } else { 32 }).map(move |bit| (word, bit)))
        {
            let (mut corners, mut links) = node.to_parts();
            match corners.as_flattened_mut().as_flattened_mut().get_mut(word) {
                Some(x) => *x = flipped(*x, bit),
                None => links[word - 48] ^= 1 << bit,
            }
            let mut damaged = nodes.to_vec();
            damaged[position] = Node::from_parts(corners, links);
            accepted += usize::from(is_accepted(&shapes, &damaged));
        }
    }
    assert!(accepted > 100);
}

fn nodes_that_make_no_sound_tree_are_refused<T: Real>() {
    let node = |links: &[u32]| {
        let side = |x: T| {
            [std::array::from_fn(|lane| if lane < links.len() { x } else { -x * T::infinity() }); 3]
        };
        Node::from_parts(
            [side(T::of(-9.0)), side(T::of(9.0))],
            std::array::from_fn(|lane| *links.get(lane).unwrap_or(&u32::MAX)),
        )
    };
    let (child, twins) =
        (|position: u32| position | 1 << 31, [AnyShape::from(Sphere::<T>::UNIT); 18]);
    assert!(is_accepted(&twins[..2], &[node(&[child(1), 0]), node(&[1])]));
    assert!(!is_accepted(&twins[..2], &[node(&[child(1), 0]), node(&[0])]));
    assert!(!is_accepted(&twins[..2], &[node(&[child(1), 0]), node(&[1, child(0)])]));
    assert!(!is_accepted(&twins[..2], &[node(&[child(1), child(1), 0]), node(&[1])]));
    assert!(!is_accepted(&twins[..2], &[node(&[0]), node(&[1])]));
    // A box that only just holds its shape lacks the padding that the searches rely on.
    let exact_fit = [AnyShape::from(ball::<T>(0.0, 0.0, 0.0, 9.0))];
    assert!(!is_accepted(&exact_fit, &[node(&[0])]));
    // A chain in which every node has a lane left when the walk goes down.
    for levels in [16, 17] {
        let chain: Vec<_> = (1..levels).map(|k| node(&[child(k), k])).chain([node(&[0])]).collect();
        assert_eq!(is_accepted(&twins[..levels as usize], &chain), levels == 16);
    }
}

/// The check ticks shapes off in batches, so this has twins in two of those.
#[test]
fn a_large_tree_is_checked_whole() {
    let shapes = vec![Sphere::<f32>::UNIT; 140_000];
    let mut room = vec![Node::EMPTY; nodes_for(shapes.len())];
    let mut nodes = Tree::in_place(&shapes, &mut room).unwrap().nodes().to_vec();
    assert!(Tree::from_nodes(&shapes, &nodes).is_ok());
    for node in &mut nodes {
        let (corners, links) = node.to_parts();
        *node = Node::from_parts(
            corners,
            links.map(|link| if link == 139_000 { 139_001 } else { link }),
        );
    }
    assert!(Tree::from_nodes(&shapes, &nodes).is_err());
}

/// The stored form. Every release must accept these nodes, so never change the file.
#[test]
fn the_baked_fixture_is_accepted() {
    #[allow(unused_qualifications, reason = "the stored form has whole paths")]
    let nodes: (&[Node<f32>], &[Node<f64>]) = include!("../fixtures/nodes.rs.txt");
    assert!(is_accepted(&fixture_shapes(), nodes.0) && is_accepted(&fixture_shapes(), nodes.1));
    let written = nodes.0.iter().map(Node::to_string).chain(nodes.1.iter().map(Node::to_string));
    assert!(
        written.into_iter().all(|text| include_str!("../fixtures/nodes.rs.txt").contains(&text))
    );
}

fn fixture_shapes<T: Real>() -> Vec<AnyShape<T>> {
    let row = |x: f64| -> [AnyShape<T>; 5] {
        let (a, b) = (v(x, 0.1, -0.3), v(x + 0.5, 0.7, 0.2));
        [
            Sphere::new(a, T::of(0.2)).into(),
            Aabb::new(a, b).into(),
            Obb::new(b, [v(0.6, 0.8, 0.0), v(-0.8, 0.6, 0.0), Vec3::Z], b - a).into(),
            Capsule::new(a, b, T::of(0.1)).into(),
            Triangle::new(a, b, v(x, 1.0, 0.0)).into(),
        ]
    };
    [-2.0, 0.0, 3.0]
        .into_iter()
        .flat_map(row)
        .chain([HalfSpace::new(Vec3::Z, T::of(-1.5)).into()])
        .collect()
}

fn an_envelope_is_exact<T: Real>() {
    check(20_000, wild::<T, 3>(), |[center, radius, nudge]| {
        let sphere = Sphere::new(Vec3::new(center, T::ZERO, T::ZERO), radius.abs());
        // The wall is at the rounded sum, or beside it.
        let wall = (center + sphere.radius)
            * (T::ONE + T::epsilon() * T::of(nudge.integer_decode().0 as f64 % 3.0 - 1.0));
        let envelope = Aabb::new(
            Vec3::splat(T::neg_infinity()),
            Vec3 { x: wall, ..Vec3::splat(T::infinity()) },
        );
        let mirrored = Aabb::new(-envelope.max, -envelope.min);
        let is_inside = envelope.contains_sphere(&sphere);
        assert_eq!(
            mirrored.contains_sphere(&Sphere { center: -sphere.center, ..sphere }),
            is_inside
        );
        if sphere.is_valid() && wall.is_finite() {
            let (n, _) = rational::integers(&[center, sphere.radius, wall]);
            assert_eq!(is_inside, &n[0] + &n[1] <= n[2]);
        } else {
            assert_eq!(is_inside, sphere.is_valid() && wall == T::infinity());
        }
    });
}

/// The point is on each sphere to within rounding, so the answers must be. Where they are depends on the angles.
fn three_spheres_meet_where_they_were_made_to<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let ([x, y, z], origin, turn) = (s.axes(), s.point::<f64>(), s.rng.f64());
        let centers =
            [x, y * (0.5 + turn), -x - y * turn].map(|c| (origin + c * s.size).cast::<T>());
        let [a, b, c] = centers.map(Vec3::cast::<f64>);
        let target = a
            + (b - a) * s.rng.f64()
            + (c - a) * (2.0 * s.rng.f64() - 0.5)
            + z * s.size * s.pick(&[0.0, 1e-3, 1.0, 30.0]);
        (centers.map(|c| Sphere::new(c, T::of(c.cast().distance(target)))), target, s.size)
    });
    check_share(5000, 80, cases, |([a, b, c], target, size)| {
        let blur = T::EPS * magnitude(target);
        if blur > size * 1e-4 {
            return Case::Skipped;
        }
        let scale = size.max(a.radius.wide());
        let points = a.intersection_points(&b, &c).unwrap();
        for (point, sphere) in
            points.iter().flat_map(|point| [a, b, c].map(|sphere| (point, sphere)))
        {
            assert_near(
                sphere.cast::<f64>().center.distance(point.cast()),
                sphere.radius.wide(),
                64.0 * T::EPS * scale + 2.0 * blur,
            );
        }
        let normal: V = (b.center - a.center)
            .cast::<f64>()
            .try_normalize()
            .unwrap()
            .cross((c.center - a.center).cast());
        assert!((points[0] - points[1]).cast().dot(normal) >= 0.0);
        assert!(
            points
                .iter()
                .any(|point| point.cast().distance(target)
                    < 32.0 * T::EPS.sqrt() * scale + 2.0 * blur)
        );
        Case::Checked
    });
}

fn spheres_that_do_not_meet_give_none<T: Real>() {
    let [a, b] = [ball::<T>(0.0, 0.0, 0.0, 1.0), ball(1.0, 0.0, 0.0, 1.0)];
    for c in [
        ball(2.0, 0.0, 0.0, 1.7),
        a,
        ball(0.5, 3.0, 0.0, 2.1),
        ball(0.5, 0.1, 0.0, 5.0),
        ball(0.0, f64::NAN, 0.0, 1.0),
        ball(0.0, 1.0, 0.0, -1.0),
    ] {
        assert_eq!([a.intersection_points(&b, &c), c.intersection_points(&a, &b)], [None; 2]);
    }
}

/// These spheres meet in a whole circle, so any two points would be an accident of rounding.
fn centres_on_a_rounded_line_give_none<T: Real>() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let (along, target) = (shapes::on_sphere(&mut rng), shapes::in_cube(&mut rng));
        let [a, b, c] = [0.0, 1.0, -1.7]
            .map(|k| along * k)
            .map(|center| Sphere::new(center.cast(), T::of(center.distance(target))));
        assert_eq!(a.intersection_points(&b, &c), None);
    }
}

/// The spheres all just reach a point in the plane of their centres.
fn a_thin_triangle_of_centres_still_finds_a_touch<T: Real>() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let target = V::new(rng.f64(), 0.2 + 0.2 * rng.f64(), 0.0);
        let centers = [V::ZERO, V::X * 2.0, V::new(-2.0, 1.0 / 1024.0, 0.0)];
        let [a, b, c] =
            centers.map(|center| Sphere::new(center.cast(), T::of(center.distance(target))));
        for point in a.intersection_points(&b, &c).expect("they touch") {
            assert!(
                [a, b, c]
                    .iter()
                    .all(|sphere| sphere.signed_distance(point).abs().wide() < 64.0 * T::EPS)
            );
        }
    }
}
