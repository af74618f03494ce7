//! Frustums from glam's projections, and spheres under affine maps.

use glam::dcamera::{lh, rh};
use glam::{DMat4, DQuat, DVec3, DVec4};
use glam_034 as glam;
use num_bigint::BigInt;
use num_traits::Signed;
use spherule::{Containment, DepthRange, Error, Frustum, Plane, Sphere, Vec3};

use crate::common::strategies::{scenes, sphere_of, wild};
use crate::common::*;

in_both_scalars!(
    frustums_agree_with_clip_space,
    a_cancelled_offset_is_padded_by_two_to_four_epsilons,
    deep_cameras_keep_what_a_nearby_matrix_shows,
    known_cameras,
    bad_matrices_are_refused,
    planes_make_a_frustum,
    transformed_encloses_and_is_tight,
    transformed_encloses_any_bits_or_is_invalid,
    transformed_takes_inverted_matrices,
    known_transforms,
);

fn columns<T: Real>(matrix: DMat4) -> [[T; 4]; 4] {
    matrix.to_cols_array_2d().map(|column| column.map(T::of))
}

fn widened<T: Real>(matrix: &[[T; 4]; 4]) -> DMat4 {
    DMat4::from_cols_array_2d(&matrix.map(|column| column.map(T::wide)))
}

fn dvec(v: Vec3<f64>) -> DVec3 {
    v.to_array().into()
}

fn rotation(rng: &mut fastrand::Rng) -> DQuat {
    DQuat::from_scaled_axis(dvec(shapes::in_cube(rng)) * 3.0)
}

fn projections(unit: f64) -> Vec<(DMat4, DepthRange)> {
    use DepthRange::{NegOneToOne, ZeroToOne};
    let (near, far, side) = (0.1 * unit, 100.0 * unit, 5.0 * unit);
    macro_rules! handed {
        ($hand:ident) => {
            [
                ($hand::proj::directx::perspective(1.0, 1.5, near, far), ZeroToOne),
                ($hand::proj::directx::perspective(1.0, 1.5, far, near), ZeroToOne),
                ($hand::proj::vulkan::perspective(2.0, 0.5, near, far), ZeroToOne),
                ($hand::proj::opengl::perspective(1.0, 1.5, near, far), NegOneToOne),
                ($hand::proj::directx::perspective_infinite(1.0, 1.5, near), ZeroToOne),
                ($hand::proj::directx::perspective_infinite_reverse(1.0, 1.5, near), ZeroToOne),
                ($hand::proj::directx::orthographic(-side, side, 0.0, side, near, far), ZeroToOne),
                ($hand::proj::opengl::orthographic(-side, side, 0.0, side, near, far), NegOneToOne),
            ]
        };
    }
    [handed!(rh), handed!(lh)].concat()
}

/// Whether the point is in the clip volume, in exact arithmetic.
fn is_visible<T: Real>(matrix: &[[T; 4]; 4], depth: DepthRange, p: Vec3<T>) -> bool {
    let (m, _) = rational::integers(matrix.as_flattened());
    let (p, _) = rational::integers(&[p.x, p.y, p.z, T::ONE]);
    let [x, y, z, w]: [BigInt; 4] =
        std::array::from_fn(|row| (0..4).map(|k| &m[4 * k + row] * &p[k]).sum());
    x.abs() <= w
        && y.abs() <= w
        && z.abs() <= w
        && (depth == DepthRange::NegOneToOne || !z.is_negative())
}

/// How far a point is inside the clip volume, if each plane is moved out by `eps` epsilons of what cancels in its offset.
///
/// A perspective far plane is moved out by more than that, so the spheres that this judges stop short of one.
fn depth_inside<T: Real>(matrix: &[[T; 4]; 4], depth: DepthRange, p: Vec3<T>, eps: f64) -> f64 {
    let [x, y, z, w] = [0, 1, 2, 3].map(|k| widened(matrix).row(k));
    let near = if depth == DepthRange::ZeroToOne { DVec4::ZERO } else { w };
    let distances = [(w, x), (w, -x), (w, y), (w, -y), (w, -z), (near, z)].map(|(a, b)| {
        let plane = a + b;
        let padding = (a.w.abs() + b.w.abs() - plane.w.abs()) * eps * T::EPS;
        (plane.dot(dvec(p.cast()).extend(1.0)) + padding) / plane.truncate().length()
    });
    distances.into_iter().fold(f64::MAX, f64::min)
}

fn frustums_agree_with_clip_space<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let (projection, depth) = projections(s.size / 16.0)[s.rng.usize(..16)];
        let eye = s.vector::<f64>() * [0.0, 1.0, 500.0][s.rng.usize(..3)];
        let matrix = projection
            * DMat4::from_rotation_translation(rotation(&mut s.rng), dvec(eye)).inverse();
        // Many of the points are on a face of the clip volume, or a rounding away from it.
        let clip = dvec(shapes::in_cube(&mut s.rng) * 1.3)
            .map(|x| if (1.0..1.15).contains(&x.abs()) { x.signum() } else { x });
        let p = Vec3::from(matrix.inverse().project_point3(clip.with_z(clip.z * 0.999)).to_array())
            .cast::<T>();
        let radius = s.length::<T>();
        (columns::<T>(matrix), depth, p, Sphere::new(s.at_distance(p, radius), radius), clip)
    });
    check(10_000, cases, |(matrix, depth, p, sphere, clip)| {
        let frustum = Frustum::from_view_projection(&matrix, depth).unwrap();
        let class = frustum.classify_sphere(&sphere);
        assert_eq!(sphere.intersects_frustum(&frustum), class != Containment::Outside);
        if is_visible(&matrix, depth, p) {
            assert!(point(p).intersects_frustum(&frustum));
            assert!(class != Containment::Outside || !rational::contains(&sphere, &point(p)));
        } else if clip.x.abs().max(clip.y.abs()) > 1.15 && magnitude(p) < 1e3 * sphere.radius.wide()
        {
            assert_ne!(class, Containment::Inside);
        }
        // What is kept is within rounding of every plane of the clip volume, once that has its padding.
        let [least, most] = [2.0, 3.0].map(|eps| depth_inside(&matrix, depth, sphere.center, eps));
        let radius = sphere.radius.wide();
        let slack = 40.0 * T::EPS * (magnitude(sphere.center) + radius);
        assert!(match class {
            Containment::Outside => least < -radius,
            Containment::Intersecting => least <= radius + slack && most >= -radius - slack,
            Containment::Inside => most >= radius - slack,
        });
    });
}

/// The near plane's offset is `1 - 1.002`. A matrix that is off by 2 eps moves it by 2,000 eps of its distance.
fn a_cancelled_offset_is_padded_by_two_to_four_epsilons<T: Real>() {
    let matrix = columns::<T>(lh::proj::opengl::orthographic(-5.0, 5.0, -5.0, 5.0, 0.1, 100.0));
    let frustum = Frustum::from_view_projection(&matrix, DepthRange::NegOneToOne).unwrap();
    let [scale, offset] = [matrix[2][2], matrix[3][2]].map(T::wide);
    for (eps, is_kept) in [(2.0, true), (4.0, false)] {
        let near = ((-offset - 1.0) - (1.0 - offset) * eps * T::EPS) / scale;
        assert_eq!(ball(0.0, 0.0, near, 0.0).intersects_frustum(&frustum), is_kept);
    }
}

fn deep_cameras_keep_what_a_nearby_matrix_shows<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let near = s.size / 16.0;
        let far = near * T::EPS.powf(-0.1 - s.rng.f64());
        let (projection, depth) = s.pick(&[
            (rh::proj::directx::perspective(1.0, 1.5, near, far), DepthRange::ZeroToOne),
            (lh::proj::opengl::perspective(2.0, 0.5, near, far), DepthRange::NegOneToOne),
            (
                rh::proj::opengl::orthographic(-far, far, 0.0, far, near, far),
                DepthRange::NegOneToOne,
            ),
        ]);
        let eye = s.vector::<f64>() * s.pick(&[0.0, 1.0, 50.0]);
        let camera = DMat4::from_rotation_translation(rotation(&mut s.rng), dvec(eye));
        let matrix = columns::<T>(projection * camera.inverse());
        // Rounding this product leaves each entry within 2 eps.
        let nearby =
            matrix.map(|column| column.map(|x| x * T::of(1.0 + T::EPS * s.pick(&[-1.0, 1.0]))));
        // Each line runs from a point that the camera sees, out through some face.
        let lines = [(); 4].map(|()| {
            let inside = camera
                .transform_point3(DVec3::new(0.0, 0.1, 2.0 * projection.z_axis.z.signum()) * near);
            let heading = dvec(shapes::in_cube(&mut s.rng) * 0.5) + DVec3::Z * s.pick(&[-1.0, 1.0]);
            [inside, camera.transform_vector3(heading) * near].map(|v| Vec3::from(v.to_array()))
        });
        (matrix, nearby, depth, lines)
    });
    check(300, cases, |(matrix, nearby, depth, lines)| {
        let frustum = Frustum::from_view_projection(&matrix, depth).unwrap();
        for [start, step] in lines {
            // Bisect for the last point that the nearby matrix shows.
            let (mut shown, mut hidden) = (-20.0, 1.3 * -T::EPS.log2());
            for _ in 0..60 {
                let middle = (shown + hidden) / 2.0_f64;
                let p = (start + step * middle.exp2()).cast();
                let is_shown = is_visible(&nearby, depth, p);
                assert!(!is_shown || point(p).intersects_frustum(&frustum), "{p:?} is culled");
                *if is_shown { &mut shown } else { &mut hidden } = middle;
            }
        }
    });
}

fn known_cameras<T: Real>() {
    let is_kept = |near: f64, far: f64, distance: f64, radius: f64| {
        let matrix = if T::EPS > f64::EPSILON {
            glam::camera::rh::proj::directx::perspective(1.0, 1.5, near as f32, far as f32)
                .as_dmat4()
        } else {
            rh::proj::directx::perspective(1.0, 1.5, near, far)
        };
        let frustum = Frustum::from_view_projection(&columns::<T>(matrix), DepthRange::ZeroToOne);
        ball(0.0, 0.0, -distance, radius).intersects_frustum(&frustum.unwrap())
    };
    assert!(is_kept(0.05, 1e6, 5e5, 1000.0) && is_kept(0.05, 1e6, 1e6, 0.0));
    assert!(is_kept(0.1, 100.0, 100.0, 0.0) && !is_kept(0.1, 100.0, 100.1, 0.0));
    assert!(!is_kept(0.05, 1e6, 0.04999, 0.0));
}

fn bad_matrices_are_refused<T: Real>() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (projection, depth) in projections(1.0) {
        let matrix = columns::<T>(
            projection * DMat4::from_rotation_translation(rotation(&mut rng), DVec3::ONE),
        );
        let changed = |change: &dyn Fn(&mut [[T; 4]; 4])| {
            let mut matrix = matrix;
            change(&mut matrix);
            Frustum::from_view_projection(&matrix, depth).unwrap_err()
        };
        assert!(matches!(changed(&|m| m[2][1] = T::nan()), Error::NonFinite { index: 2, .. }));
        assert!(matches!(changed(&|m| m[3][3] = T::infinity()), Error::NonFinite { index: 3, .. }));
        assert_eq!(changed(&|m| *m = [[T::ZERO; 4]; 4]), Error::Degenerate);
        assert_eq!(changed(&|m| m[1] = m[0]), Error::Degenerate);
        assert_eq!(changed(&|m| m.iter_mut().for_each(|c| c[2] = c[3])), Error::Degenerate);
        assert_eq!(
            changed(&|m| m.iter_mut().for_each(|c| c[0] = c[1] * T::of(0.3))),
            Error::Degenerate
        );
    }
}

fn planes_make_a_frustum<T: Real>() {
    let plane = Plane::from_point_normal(Vec3::ZERO, v::<T>(2.0, 0.0, 0.0)).unwrap();
    let half_space = Frustum::from_planes(&[plane]).unwrap();
    let classes =
        [-1.25, -0.75, 1.0, f64::NAN].map(|x| half_space.classify_sphere(&ball(x, 0.0, 0.0, 1.0)));
    assert_eq!(
        classes,
        [
            Containment::Outside,
            Containment::Intersecting,
            Containment::Inside,
            Containment::Outside
        ]
    );
    assert_eq!(half_space.planes(), [plane]);
    assert_eq!(
        (Frustum::<T>::from_planes(&[]), Frustum::from_planes(&[plane; 7])),
        (Err(Error::Empty), Err(Error::TooMany))
    );
}

/// Whether `outer` contains the image, divided by the matrix's corner `w`, in exact arithmetic.
///
/// With `room` the radius less a bound on the centre's error, both times `w`, `room² I - r² MᵀM`
/// must have no negative principal minor.
fn contains_image<T: Real>(outer: &Sphere<T>, matrix: &[[T; 4]; 4], sphere: &Sphere<T>) -> bool {
    let numbers = [
        matrix.as_flattened(),
        &sphere.center.to_array(),
        &[T::ONE, sphere.radius, outer.radius],
        &outer.center.to_array(),
    ]
    .concat();
    let (n, _) = rational::integers(&numbers);
    let error = |row: usize| {
        (0..4).map(|k| &n[4 * k + row] * &n[16 + k]).sum::<BigInt>() - &n[22 + row] * &n[15]
    };
    let room: BigInt =
        &n[21] * &n[15] - (0..3).map(|row| error(row).pow(2)).sum::<BigInt>().sqrt() - 1;
    let entry = |i: usize, j: usize| {
        room.pow(2) * u8::from(i == j)
            - n[20].pow(2) * (0..3).map(|k| &n[4 * i + k] * &n[4 * j + k]).sum::<BigInt>()
    };
    let minor = |chosen: Vec<usize>| {
        rational::determinant(
            &chosen
                .iter()
                .map(|&i| chosen.iter().map(|&j| entry(i, j)).collect())
                .collect::<Vec<_>>(),
        )
    };
    !room.is_negative()
        && (1..8).all(|bits| !minor((0..3).filter(|k| bits >> k & 1 == 1).collect()).is_negative())
}

fn transformed_encloses_and_is_tight<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let scale = DVec3::from(
            [(); 3].map(|()| [0.0, 1.0, -1.0, 8.0 * s.rng.f64() - 4.0][s.rng.usize(..4)]),
        );
        let rigid =
            DMat4::from_scale_rotation_translation(scale, rotation(&mut s.rng), dvec(s.point()));
        let (matrix, excess) = if s.rng.bool() {
            (rigid, 1.0)
        } else {
            (rigid * DMat4::from_quat(rotation(&mut s.rng)), 1.2)
        };
        (columns::<T>(matrix), s.sphere::<T>(), scale.abs().max_element(), excess)
    });
    check(2000, cases, |(matrix, sphere, stretch, excess)| {
        let image = sphere.transformed(&matrix);
        assert!(contains_image(&image, &matrix, &sphere));
        let affine = sphere.transformed_affine(&matrix.map(|[x, y, z, _]| [x, y, z]));
        assert!(contains_image(&affine, &matrix, &sphere) && (affine == image || stretch == 0.0));
        let moved = 3.0 * stretch * magnitude(sphere.center)
            + widened(&matrix).w_axis.truncate().abs().max_element();
        let allowed =
            sphere.radius.wide() * stretch * excess * (1.0 + 24.0 * T::EPS) + 8.0 * T::EPS * moved;
        assert!(image.radius.wide() <= allowed + T::min_positive_value().sqrt().wide() / 256.0);
    });
}

fn transformed_encloses_any_bits_or_is_invalid<T: Real>() {
    check(1000, (wild::<T, 12>(), wild::<T, 4>()), |(m, n)| {
        let matrix = std::array::from_fn(|k| {
            [m[3 * k], m[3 * k + 1], m[3 * k + 2], T::of(f64::from(k == 3))]
        });
        let (sphere, affine) = (sphere_of(&n), matrix.map(|[x, y, z, _]| [x, y, z]));
        for image in [sphere.transformed(&matrix), sphere.transformed_affine(&affine)] {
            assert!(!image.is_valid() || contains_image(&image, &matrix, &sphere));
        }
        assert!(
            !Sphere::new(sphere.center, -T::min_positive_value())
                .transformed_affine(&affine)
                .is_valid()
        );
    });
}

fn transformed_takes_inverted_matrices<T: Real>() {
    let cases = scenes::<T, _>(|s| {
        let scale = DVec3::from([(); 3].map(|()| 0.1 + 9.0 * s.rng.f64()));
        let matrix = DMat4::from_scale_rotation_translation(scale, rotation(&mut s.rng), scale);
        let narrow = T::EPS > f64::EPSILON;
        let inverse = if narrow { matrix.as_mat4().inverse().as_dmat4() } else { matrix.inverse() };
        (columns::<T>(inverse), s.sphere::<T>())
    });
    check(500, cases, |(mut matrix, sphere)| {
        let image = sphere.transformed(&matrix);
        assert!(contains_image(&image, &matrix, &sphere));
        matrix[3][3] = T::ONE;
        assert!(contains_image(&image, &matrix, &sphere));
        matrix[3][3] = T::of(1.0 + 17.0 * T::EPS);
        assert!(!sphere.transformed(&matrix).is_valid());
    });
}

fn known_transforms<T: Real>() {
    let radius = |matrix| Sphere::<T>::UNIT.transformed(&columns(matrix)).radius;
    let golden = (1.0 + 5_f64.sqrt()) / 2.0;
    let shear = DMat4 { y_axis: glam::dvec4(1.0, 1.0, 0.0, 0.0), ..DMat4::IDENTITY };
    assert!((golden..1.2 * golden).contains(&radius(shear).wide()));
    assert_near(radius(DMat4::from_scale(DVec3::splat(-13.0))), 13.0, 13.0 * 16.0 * T::EPS);
    assert!(radius(projections(1.0)[0].0).is_nan());

    // Skin weights that are stored in 16 bits do not sum to 1.
    let weighted = DMat4::IDENTITY * (32768.0 / 65535.0);
    let blended = columns::<T>(weighted + weighted).map(|[x, y, z, _]| [x, y, z]);
    let image = Sphere::UNIT.transformed_affine(&blended);
    assert_eq!(image.center, Vec3::ZERO);
    assert_near(image.radius, 65536.0 / 65535.0, 8.0 * T::EPS);
}
