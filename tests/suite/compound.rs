//! A compound answers as a loop over its spheres does.

use spherule::{Compound, Error, HalfSpace, Placed, Shape, Sphere, Tree, Triangle, Vec3};

use crate::common::level::{block, mapped};
use crate::common::solids::solid;
use crate::common::strategies::scenes;
use crate::common::wrapper::Wrapper;
use crate::common::*;

in_both_scalars!(
    it_answers_as_its_spheres_do,
    placed_spheres_hold_what_they_held,
    a_buried_link_is_not_clear,
    a_link_that_reaches_in_through_a_missing_face_is_not_clear,
    bad_input_never_reads_as_clear,
);

fn it_answers_as_its_spheres_do<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let mut link = || {
            let (center, count) = (s.point::<T>(), s.count(1..12));
            let sphere =
                |_| Sphere::new(center + s.vector() * T::of(0.3), s.length::<T>() * T::of(0.1));
            (0..count).map(sphere).collect::<Vec<_>>()
        };
        ([link(), link()], s.shape::<T>(), s.length::<T>() * T::of(0.1), s.vector::<T>())
    });
    check(3000, cases, |([own, others], shape, margin, motion)| {
        let (link, other) = (Compound::new(&own).unwrap(), Compound::new(&others).unwrap());
        let grown = || own.iter().map(|sphere| sphere.inflated(margin));
        assert_eq!(link.is_clear_of(&shape, margin), Ok(!grown().any(|s| s.intersects(&shape))));
        assert_eq!(link.is_clear_of(&Wrapper(shape), margin), link.is_clear_of(&shape, margin));
        let touches_other = grown().any(|s| others.iter().any(|other| s.intersects_sphere(other)));
        assert_eq!(link.is_clear_of(&other, margin), Ok(!touches_other));

        let (tree, probe) = (Tree::new(own.clone()).unwrap(), others[0]);
        assert_eq!(probe.contact(&link), probe.contact(&tree));
        assert_eq!(probe.sweep(motion, &link), probe.sweep(motion, &tree));
        assert!(own.iter().all(|sphere| link.bounds().contains_sphere(sphere)));
    });
}

/// The frame has drifted, and the exact image of each sphere is found in `f64`.
fn placed_spheres_hold_what_they_held<T: Real>() {
    check(2000, scenes::<T, _>(|s| (s.rng.u64(..), s.axes())), |(seed, [x, y, _])| {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (drift, reach) = ([0.0, 1e-4][rng.usize(..2)], [1.0, 1e3][rng.usize(..2)]);
        let columns = [x, y, x.cross(y), shapes::in_cube(rng) * reach];
        let frame = columns.map(|c| (c + shapes::in_cube(rng) * drift).cast::<T>().to_array());
        let spheres = [(); 4].map(|()| Sphere::new(shapes::in_cube(rng).cast(), T::of(rng.f64())));
        let mut buffer = [Sphere::EMPTY; 5];
        let placed = Compound::new(&spheres).unwrap().placed(&frame, &mut buffer).unwrap();
        assert_eq!(placed.spheres().len(), 4);
        let [x, y, z, origin] = frame.map(|column| Vec3::from(column).cast::<f64>());
        for (own, moved) in spheres.iter().map(Sphere::cast::<f64>).zip(placed.spheres()) {
            let p = own.center + shapes::on_sphere(rng) * own.radius * (1.0 - 4.0 * T::EPS);
            let image = origin + (x * p.x + y * p.y + z * p.z);
            assert!(image.distance(moved.center.cast()) <= moved.radius.wide());
            assert_near(moved.radius, own.radius, 8.0 * drift + 80.0 * T::EPS * reach);
            assert!(placed.bounds().contains_sphere(moved));
        }
    });
}

fn a_buried_link_is_not_clear<T: Real>() {
    let (spheres, cube) =
        ([ball::<T>(1.0, 2.0, 3.0, 1.0)], solid(&mapped(&block([0.0; 3], [50.0; 3]), |p| p)));
    assert_eq!(Compound::new(&spheres).unwrap().is_clear_of(&cube, T::ZERO), Ok(false));
}

/// The link's bound fits in the opening, so it touches no face, and its centre may be outside. In
/// the cube that is a wide opening, and in the long box it is a hole that gets a cap.
fn a_link_that_reaches_in_through_a_missing_face_is_not_clear<T: Real>() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for depth in [1.0, 20.0] {
        let mut faces = block([0.0, 0.0, -depth], [1.0, 1.0, depth]);
        faces.retain(|face| face.a.z + face.b.z + face.c.z < 0.0);
        let mesh = solid::<T>(&mapped(&faces, |p| p));
        let frame = [Vec3::Y, -Vec3::X, Vec3::Z, Vec3::ZERO].map(Vec3::to_array);
        let placed = Placed::new(&mesh, &frame).unwrap();
        let tree = Tree::new(vec![placed]).unwrap();
        let shapes: [&dyn Shape<T>; 4] = [&mesh, &placed, &tree, &Wrapper(&mesh)];

        for _ in 0..200 {
            let (center, arm) = (shapes::in_cube(rng) * 0.4, shapes::on_sphere(rng) * 0.4);
            let lowest = center.z - arm.z.abs();
            if lowest.abs() < 1e-3 {
                continue;
            }
            let spheres = [center + arm, center - arm].map(|c| Sphere::new(c.cast(), T::of(0.02)));
            let link = Compound::new(&spheres).unwrap();
            for shape in shapes {
                assert_eq!(link.is_clear_of(shape, T::ZERO), Ok(lowest > 0.0), "{spheres:?}");
            }
        }
    }
}

fn bad_input_never_reads_as_clear<T: Real>() {
    let (spheres, nan) = ([Sphere::<T>::UNIT; 2], T::nan());
    assert_eq!(Compound::<T>::new(&[]), Err(Error::Empty));
    let lost = [spheres[0], Sphere::new(Vec3::X * nan, T::ONE)];
    assert!(matches!(Compound::new(&lost), Err(Error::NonFinite { index: 1, .. })));

    let link = Compound::new(&spheres).unwrap();
    let error = |columns: [Vec3<T>; 4], room: usize| {
        link.placed(&columns.map(Vec3::to_array), &mut vec![Sphere::EMPTY; room]).err()
    };
    let [x, y, z, zero] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO];
    for axis in [zero, -z, z * T::of(1.001), v(0.01, 0.0, 1.0), z * T::max_value()] {
        assert_eq!(error([x, y, axis, zero], 2), Some(Error::NotRigid));
    }
    assert!(matches!(error([x, y, z, x * nan], 2), Some(Error::NonFinite { index: 3, .. })));
    assert!(matches!(error([x, y, z, zero], 1), Some(Error::ScratchTooShort { needed: 2, .. })));
    assert_eq!(error([x, y, z, x * T::max_value()], 2), Some(Error::OutOfRange));

    for margin in [nan, -T::ONE, T::infinity()] {
        assert_eq!(link.is_clear_of(&link, margin), Err(Error::InvalidMargin));
    }
    let invalid = HalfSpace { normal: z, offset: nan };
    assert!(matches!(link.is_clear_of(&invalid, T::ZERO), Err(Error::InvalidShape { .. })));
    let [a, b, c] = [x, y, -x - y].map(|corner| corner * (T::max_value() / T::of(8.0)));
    assert_eq!(link.is_clear_of(&Triangle::new(a, b, c), T::ZERO), Err(Error::OutOfRange));
}
