//! G9: a cover holds its mesh in exact arithmetic, and sticks out no more than it says.

use spherule::{Error, Sphere, Triangle, Vec3};

use crate::common::covering::{holds, sampled_margin};
use crate::common::strategies::{scenes, wild};
use crate::common::*;

in_both_scalars!(
    any_mesh_is_held_within_the_margin,
    more_spheres_are_never_worse,
    a_cube_has_the_known_margins,
    no_hollow_is_left_in_a_solid,
    repeated_faces_leave_a_mesh_closed,
    bad_input_is_named,
    any_bits_give_a_cover_or_an_error,
);

type V = Vec3<f64>;

#[test]
fn the_exact_check_sees_the_smallest_gap() {
    let pair = |radius: f64| [Sphere::new(-V::X, 1.0), Sphere::new(V::X, radius)];
    let sliver = |width: f64| [Triangle::new(-V::X, V::X, V::X + V::Y * width)];
    assert!(holds(&pair(1.0), &sliver(0.0)));
    assert!(!holds(&pair(1.0_f64.next_down()), &sliver(0.0)));
    assert!(!holds(&pair(1.0), &sliver(1e-100)));

    // Spheres at the corners hold the edges from a radius of 0.71, and the middle from 0.82.
    let face = [Triangle::new(V::X, V::Y, V::Z)];
    let at_corners = |radius: f64| [V::X, V::Y, V::Z].map(|center| Sphere::new(center, radius));
    assert!(holds(&at_corners(0.82), &face) && !holds(&at_corners(0.81), &face));
}

fn any_mesh_is_held_within_the_margin<T: Real>() {
    let meshes = scenes::<T, _>(|s| {
        let axes = s.axes();
        let sizes = [1.0, s.pick(&[1.0, 0.3, 0.01]), s.pick(&[0.5, 0.1, 1e-5])];
        let block = level::cuboid(V::ZERO, [0, 1, 2].map(|k| axes[k] * sizes[k]));
        let mut random = || shapes::in_cube(&mut s.rng);
        let soup: Vec<_> = (0..4).map(|_| Triangle::new(random(), random(), random())).collect();
        let (mut mesh, is_closed) = match s.rng.u8(..7) {
            0 => (block, true),
            1 => (level::ring([8, 5]), true),
            2 => ([block, level::block([0.3, 0.0, 0.1], [0.2, 0.9, 0.3])].concat(), true),
            3 => (block[1..].to_vec(), true),
            4 => (soup, false),
            // Slivers, segments and points.
            5 => (
                soup.iter()
                    .map(|t| Triangle::new(t.a, t.b, t.a.lerp(t.b, 0.3) + t.c * 1e-7))
                    .collect(),
                false,
            ),
            _ => (
                soup.iter()
                    .flat_map(|t| [Triangle::new(t.a, t.b, t.b), Triangle::new(t.c, t.c, t.c)])
                    .collect(),
                false,
            ),
        };
        let (origin, count) = (s.point::<f64>(), s.pick(&[1, 2, 3, 5, 9]));
        let unflipped: Vec<Triangle<T>> = level::mapped(&mesh, |p| origin + p * s.size);
        if mesh.len() != 24 && s.rng.bool() {
            mesh.iter_mut().step_by(3).for_each(|t| *t = Triangle::new(t.a, t.c, t.b));
        }
        (level::mapped::<f64, T>(&mesh, |p| origin + p * s.size), unflipped, is_closed, count)
    });
    check(40, meshes, |(mesh, unflipped, is_closed, count)| {
        let cover = Sphere::cover(&mesh, count).unwrap();
        assert!((1..=count).contains(&cover.spheres.len()));
        assert!(holds(&cover.spheres, &mesh));
        assert!(sampled_margin(&cover.spheres, &unflipped, is_closed) <= cover.margin.wide());
        assert_eq!(Sphere::cover(&mesh, count), Ok(cover));
    });
}

fn more_spheres_are_never_worse<T: Real>() {
    let ring: Vec<Triangle<T>> =
        level::mapped(&level::ring([12, 6]), |p| p * V::new(1.0, 2.0, 0.6));
    for mesh in [&ring[..], &ring[20..]] {
        let margins: Vec<_> =
            (1..=9).map(|count| Sphere::cover(mesh, count).unwrap().margin).collect();
        assert!(margins.is_sorted_by(|a, b| a >= b) && margins[8] < margins[0], "{margins:?}");
    }
}

/// One sphere must reach the corners, and so passes each face by `√3 - 1`. That is the least that it can. A long
/// box is a row of such cubes.
fn a_cube_has_the_known_margins<T: Real>() {
    for count in [1, 4] {
        let half = [count as f64, 1.0, 1.0];
        let mesh: Vec<Triangle<T>> = level::mapped(&level::block([5.0, -3.0, 2.0], half), |p| p);
        let (margin, of_a_cube) =
            (Sphere::cover(&mesh, count).unwrap().margin.wide(), 3_f64.sqrt() - 1.0);
        assert!(margin < of_a_cube * if count == 1 { 1.003 } else { 1.03 }, "{margin}");
        assert!(count > 1 || margin >= of_a_cube);
    }
}

fn no_hollow_is_left_in_a_solid<T: Real>() {
    // Parts that overlap, and a ring, have no one large sphere in the middle.
    let cross =
        [level::block([0.0; 3], [1.0, 0.8, 0.3]), level::block([0.0; 3], [0.4, 0.7, 1.0])].concat();
    for mesh in [level::block([0.0; 3], [1.0, 0.9, 0.8]), cross, level::ring([10, 6])] {
        let mesh: Vec<Triangle<T>> = level::mapped(&mesh, |p| p);
        covering::assert_fills(&Sphere::cover(&mesh, 20).unwrap().spheres, &mesh);
    }
}

fn repeated_faces_leave_a_mesh_closed<T: Real>() {
    let block: Vec<Triangle<T>> = level::mapped(&level::block([0.0; 3], [1.0; 3]), |p| p);
    let backs: Vec<_> = block.iter().map(|face| Triangle::new(face.a, face.c, face.b)).collect();
    let plain = Sphere::cover(&block, 8).unwrap();
    assert!(plain.is_closed && !Sphere::cover(&block[..2], 1).unwrap().is_closed);
    for repeats in [&backs[..], &block[..1]] {
        assert_eq!(Sphere::cover(&[&block, repeats].concat(), 8).as_ref(), Ok(&plain));
    }
    // A mirror image shares the faces of one side.
    let mirrored = level::mapped(&backs, |p| p * V::new(-1.0, 1.0, 1.0) + V::X * 2.0);
    assert!(Sphere::cover(&[block, mirrored].concat(), 1).unwrap().is_closed);
}

fn bad_input_is_named<T: Real>() {
    let face = Triangle::<T>::new(Vec3::X, Vec3::Y, Vec3::Z);
    assert_eq!(Sphere::<T>::cover(&[], 1), Err(Error::Empty));
    assert!(matches!(Sphere::cover(&[face], 0), Err(Error::CountTooLow { least: 1, .. })));
    assert!(matches!(Sphere::cover(&[face], 257), Err(Error::CountTooHigh { most: 256, .. })));
    let broken = Triangle { b: Vec3::splat(T::nan()), ..face };
    assert!(matches!(
        Sphere::cover(&[face, broken, broken], 2),
        Err(Error::InvalidShape { index: 1, .. })
    ));
    let dot = Sphere::<T>::cover(&[Triangle::new(Vec3::X, Vec3::X, Vec3::X)], 3).unwrap();
    assert_eq!((dot.spheres, dot.margin), (vec![point(Vec3::X)], T::ZERO));
}

fn any_bits_give_a_cover_or_an_error<T: Real>() {
    check_share(100, 20, wild::<T, 18>(), |numbers| {
        let corners: Vec<_> = numbers.as_chunks::<3>().0.iter().map(|&p| Vec3::from(p)).collect();
        let mesh: Vec<_> = corners.chunks(3).map(|c| Triangle::new(c[0], c[1], c[2])).collect();
        let Ok(cover) = Sphere::cover(&mesh, 2) else { return Case::Skipped };
        assert!(cover.margin.is_finite() && cover.spheres.iter().all(Sphere::is_valid));
        assert!(holds(&cover.spheres, &mesh));
        Case::Checked
    });
}
