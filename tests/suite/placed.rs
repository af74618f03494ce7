//! Trees as shapes, and placed shapes.

use std::rc::Rc;
use std::sync::Arc;

use spherule::{Aabb, AnyShape, Error, HalfSpace, Placed, Ray, Shape, Sphere, Tree, Vec3};

use crate::common::nesting::assert_placed_copies_agree;
use crate::common::strategies::scenes;
use crate::common::*;

in_both_scalars!(
    placed_copies_answer_as_their_triangles_do,
    a_tree_of_placed_shapes_gives_the_answers_of_a_loop,
    a_nested_corner_gives_every_surface,
    a_matrix_must_be_a_similarity,
    a_placed_floor_stays_level,
    a_tree_as_a_shape_does_not_depend_on_its_history,
    a_speck_from_afar_stays_in_its_bounds,
);

fn placed_copies_answer_as_their_triangles_do<T: Real>() {
    let meshes =
        [level::unit_sized(&level::ring([12, 8])), level::block([0.0; 3], [0.8, 0.3, 0.5])];
    assert_placed_copies_agree::<T>(&meshes, 1000, 1);
}

/// G7 through a nesting, with shapes of every kind that lie far from their own origins.
fn a_tree_of_placed_shapes_gives_the_answers_of_a_loop<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let mut placed = |_| {
            let (scale, origin) = (0.5 + s.rng.f64(), s.vector::<f64>());
            let [x, y, z] = s.axes().map(|axis| axis * scale);
            let inner = Tree::new((0..s.count(1..4)).map(|_| s.shape::<T>()).collect()).unwrap();
            Placed::new(Arc::new(inner), &[x, y, z, origin].map(|c| c.cast().to_array())).unwrap()
        };
        let shapes: Vec<_> = (0..12).map(&mut placed).collect();
        let near = Sphere::new(s.point(), T::ZERO).contact(&shapes[0]).point;
        (
            shapes,
            Sphere::new(near + s.vector() * T::of(0.1), s.length::<T>() * T::of(0.1)),
            s.vector::<T>(),
        )
    });
    check(1000, cases, |(shapes, sphere, motion)| {
        let tree = Tree::new(shapes.clone()).unwrap();
        let least = |values: &mut dyn Iterator<Item = Option<T>>| {
            let found = values.enumerate().filter_map(|(index, value)| Some((value?, index)));
            found.min_by(|a, b| a.partial_cmp(b).unwrap())
        };
        let nearest = tree.nearest(&sphere, T::infinity(), |_| true).map(|(k, c)| (c.distance, k));
        assert_eq!(nearest, least(&mut shapes.iter().map(|s| Some(sphere.contact(s).distance))));
        // A shape at exactly the limit counts.
        for shape in &shapes {
            let contact = sphere.contact(shape);
            assert_eq!(shape.contact_towards_within(&sphere, contact.distance), Some(contact));
        }
        let swept = tree.sweep(&sphere, motion, |_| true).map(|(k, hit)| (hit.t, k));
        assert_eq!(swept, least(&mut shapes.iter().map(|s| Some(sphere.sweep(motion, s)?.t))));
        let (ray, end) = (Ray::new(sphere.center, motion), T::of(9.0));
        let cast = tree.cast_ray(&ray, end, |_| true).map(|(k, hit)| (hit.t, k));
        assert_eq!(cast, least(&mut shapes.iter().map(|s| Some(s.ray_hit(&ray, end)?.t))));
        assert_eq!(
            tree.any_intersecting(&sphere, |_| true),
            shapes.iter().any(|s| sphere.intersects(s))
        );
    });
}

fn a_nested_corner_gives_every_surface<T: Real>() {
    let room = Tree::new(level::mapped::<f64, T>(&level::block([0.0, 2.0, 0.0], [2.0; 3]), |p| p));
    let room = Placed::new(Rc::new(room.unwrap()), &level::placement(0.7, 1.5, v(9.0, 0.0, 9.0)));
    let level = Tree::new(vec![room.unwrap()]).unwrap();
    let (mut ball, motion) = (ball::<T>(9.0, 1.0, 9.0, 0.5), v(0.3, -0.1, 0.05));
    for frame in 0..100 {
        let slide = level.slide(&ball, motion, T::of(0.005), |_| true).unwrap();
        if frame > 50 {
            assert_eq!((slide.center, slide.indices()), (ball.center, &[0; 3][..]));
        }
        ball.center = slide.center;
    }
}

fn a_matrix_must_be_a_similarity<T: Real>() {
    let place = |matrix: [[f64; 3]; 4]| {
        Placed::new(ball::<T>(1.0, 2.0, 3.0, 1.0), &matrix.map(|c| c.map(T::of)))
    };
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let scale = 1000_f64.powf(2.0 * rng.f64() - 1.0) * if rng.bool() { 1.0 } else { -1.0 };
        let exact = level::placement::<f64>(7.0 * rng.f64(), scale, Vec3::ZERO);
        let drift = |x: f64| x + scale * if rng.bool() { 1e-4 } else { -1e-4 };
        let drifted = exact.as_flattened().iter().copied().map(drift).collect::<Vec<_>>();
        let placed = place(drifted.as_chunks().0.try_into().unwrap()).unwrap();
        let contact = Sphere::<T>::EMPTY.contact(&placed);
        assert_near(contact.normal.length(), 1.0, 8.0 * T::EPS);
        assert_near(contact.distance / T::of(scale.abs()), 14_f64.sqrt() - 1.0, 2e-3);

        let [x, y, z, origin] = exact.map(Vec3::from);
        for wrong in [[x * 1.002, y, z], [x + y * 0.002, y, z], [x, y, y], [Vec3::ZERO; 3]] {
            let matrix = [wrong[0], wrong[1], wrong[2], origin].map(Vec3::to_array);
            assert_eq!(place(matrix), Err(Error::InvalidPlacement));
        }
    }
    let too_small = T::min_positive_value().wide().sqrt() / 2.0;
    assert_eq!(place(level::placement(0.0, too_small, Vec3::ZERO)), Err(Error::InvalidPlacement));
    let lost = level::placement(0.0, 1.0, Vec3::X * f64::NAN);
    assert!(matches!(place(lost), Err(Error::NonFinite { index: 3, .. })));
    let empty =
        Placed::new(Tree::<T, Sphere<T>>::default(), &level::placement(0.0, 1.0, Vec3::ZERO));
    assert!(matches!(empty, Err(Error::InvalidShape { .. })));
}

fn a_placed_floor_stays_level<T: Real>() {
    let floors: [AnyShape<T>; 2] =
        [HalfSpace::new(Vec3::Y, T::ZERO).into(), Aabb::new(-Vec3::ONE, v(1.0, 0.0, 1.0)).into()];
    for (k, floor) in (0..100).zip(floors.iter().cycle()) {
        let placed =
            Placed::new(floor, &level::placement(f64::from(k), 0.3 + f64::from(k), Vec3::Y));
        let tree = Tree::new(vec![placed.unwrap()]).unwrap();
        let (_, contact) =
            tree.nearest(&ball(0.1, 3.0, 0.1, 0.5), T::infinity(), |_| true).unwrap();
        assert_eq!(contact.normal, Vec3::Y);
        assert_near(contact.distance, 1.5, 8.0 * T::EPS);
    }
}

fn a_tree_as_a_shape_does_not_depend_on_its_history<T: Real>() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut sphere = |size: f64| Sphere::new((shapes::in_cube(&mut rng) * size).cast(), T::ONE);
    let mut tree = Tree::new((0..300).map(|_| sphere(90.0)).collect()).unwrap();
    for index in 0..300 {
        tree.set(index, sphere(9.0)).unwrap();
        let fresh = Tree::new(tree.iter().map(|(_, &sphere)| sphere).collect()).unwrap();
        assert_eq!(tree.bounds(), fresh.bounds());
    }
    tree.clear();
    assert!(!tree.is_valid() && Sphere::UNIT.contact(&tree).distance == T::infinity());
}

/// It lies far from its own origin and is placed near the world's, so its rounding dwarfs its coordinates.
fn a_speck_from_afar_stays_in_its_bounds<T: Real>() {
    let (mut rng, mut touches) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let [x, y, z, _] =
            level::placement::<f64>(7.0 * rng.f64(), 1.0, Vec3::ZERO).map(Vec3::from);
        let speck = Sphere::new(shapes::on_sphere(&mut rng).cast(), T::of(T::EPS));
        let center = speck.center.cast::<f64>();
        let matrix = [x, y, z, -(x * center.x + y * center.y + z * center.z)];
        let placed = Placed::new(speck, &matrix.map(|column| column.cast().to_array())).unwrap();
        let probe = point::<T>((shapes::in_cube(&mut rng) * 2.0 * T::EPS).cast());
        if probe.intersects(&placed) {
            touches += 1;
            assert!(probe.intersects_aabb(&placed.bounds()));
        }
    }
    assert!(touches > 50, "{touches}");
}
