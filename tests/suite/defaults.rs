//! The obvious call gives the right answer, or a clear error.

use fastrand::Rng;
use spherule::{Aabb, Doubt, Error, FitOptions, HalfSpace, Obb, Sphere, Tree, Vec3, tree};

use crate::common::strategies::scenes;
use crate::common::*;

in_both_scalars!(
    a_doubtful_fit_is_an_error_that_says_what_to_do,
    a_stream_takes_a_radius,
    a_normal_may_have_any_length,
    axes_may_be_scaled_rounded_or_drifted,
    nothing_bad_reads_as_clear,
    a_small_voxel_is_filled_accurately,
    the_order_of_ranges_does_not_matter,
);

type V = Vec3<f64>;

fn cap<T: Real>(degrees: f64, radius: f64, count: usize) -> Vec<[T; 3]> {
    shapes::cast(&shapes::cloud(count, |rng| shapes::on_cap(rng, V::Z, degrees) * radius))
}

fn a_doubtful_fit_is_an_error_that_says_what_to_do<T: Real>() {
    let glitched = [cap::<T>(180.0, 2.0, 100), vec![[T::of(5.0); 3]]].concat();
    assert!(Sphere::fit(&glitched).unwrap_err().to_string().contains("tolerance"));

    let poses = [V::X, V::Y, V::Z, V::X * -2.0];
    let readings: Vec<Vec3<T>> = [V::X, V::Y, V::Z]
        .iter()
        .flat_map(|&offset| poses.map(|pose| (pose + offset * 0.001).cast()))
        .collect();
    for result in
        [Sphere::fit(&readings), fitter(&readings).fit(), Sphere::fit(&poses.map(V::cast::<T>))]
    {
        assert_eq!(result, Err(Error::Doubtful(Doubt::FewSamples)));
        assert!(result.unwrap_err().to_string().contains("Sphere::through"));
    }

    let touches = [Vec3::<T>::X, Vec3::Y, Vec3::Z].map(|axis| [axis, -axis]).concat();
    for fit in [Sphere::fit(&touches), fitter(&touches).fit()] {
        assert!(fit.unwrap().sphere.approx_eq(&Sphere::UNIT));
    }

    let (sin, cos) = (0.5, 0.5_f64.sqrt());
    let staggered = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [sin, sin, cos], [sin, -sin, cos]];
    let staggered = staggered.map(|[x, y, z]| [v::<T>(x, y, z), v(-x, -y, z)]).concat();
    assert!(Sphere::fit(&staggered).unwrap().sphere.approx_eq(&Sphere::UNIT));
    let counts = [[8, 1, 3], [9, 4, 3], [8, 3, 1], [7, 2, 2], [9, 1, 3], [8, 3, 4]];
    let still = fitter::<T>(&counts.map(|reading: [u8; 3]| reading.map(|n| T::of(n.into()))));
    assert_eq!(still.fit(), Err(Error::Doubtful(Doubt::FewSamples)));

    let (patch, bounded) =
        (cap::<T>(60.0, 1.0, 300), FitOptions::new().radius_between(T::of(0.5), T::of(0.96)));
    for result in [Sphere::fit_with(&patch, &bounded), fitter(&patch).fit_with(&bounded)] {
        assert_eq!(result, Err(Error::Doubtful(Doubt::WrongRadius)));
    }
    assert!(Sphere::fit(&patch).is_ok());
    assert_eq!(fitter(&patch).fit(), Err(Error::Doubtful(Doubt::PoorCoverage)));
}

fn a_stream_takes_a_radius<T: Real>() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..300 {
        let (degrees, center) = (30.0 + 150.0 * rng.f64(), shapes::in_cube(rng) * 9.0);
        let mut sample =
            |_| (center + shapes::on_cap(rng, V::Z, degrees) + shapes::noise(rng) * 0.002).cast();
        let points: Vec<Vec3<T>> = (0..200).map(&mut sample).collect();
        for radius in [1.0, 0.97, 1.03] {
            let options = FitOptions::new().radius(T::of(radius)).accept_doubtful();
            let (streamed, geometric) = (
                fitter(&points).fit_with(&options).unwrap(),
                Sphere::fit_with(&points, &options).unwrap(),
            );
            assert_eq!((streamed.sphere.radius, streamed.radius_error), (T::of(radius), T::ZERO));
            assert_near(streamed.sphere.center.distance(geometric.sphere.center), 0.0, 0.003);
            assert_near(streamed.rms, geometric.rms.wide(), 0.1 * geometric.rms.wide() + 0.001);
        }
        for radius in [0.3, 0.7, 1.5, 9.0] {
            assert!(fitter(&points).fit_with(&FitOptions::new().radius(T::of(radius))).is_err());
        }
        for options in [FitOptions::new().tolerance(T::ONE), FitOptions::new().min_count(9)] {
            assert_eq!(fitter(&points).fit_with(&options), Err(Error::NeedsSamples));
        }
    }
}

fn a_normal_may_have_any_length<T: Real>() {
    let slope = HalfSpace::<T>::new(v(1.0, 1.0, 0.0), T::ZERO);
    assert_near(
        ball(0.6, 0.6, 0.0, 1.0).contact(&slope).distance,
        0.72_f64.sqrt() - 1.0,
        4.0 * T::EPS,
    );
    assert!(!HalfSpace::new(Vec3::ZERO, T::ONE).is_valid());
    check(
        1000,
        scenes::<T, _>(|s| (s.axes()[0], s.size, s.rng.f64())),
        |(unit, length, height)| {
            let half_space = HalfSpace::<T>::new((unit * length).cast(), T::of(height * length));
            assert!(half_space.is_valid());
            assert_near(
                half_space.signed_distance((unit * 2.0).cast()),
                2.0 - height,
                16.0 * T::EPS,
            );
            assert_eq!(HalfSpace::new(half_space.normal, half_space.offset), half_space);
        },
    );
}

fn axes_may_be_scaled_rounded_or_drifted<T: Real>() {
    check(1000, scenes::<T, _>(|s| (s.axes(), s.rng.u64(..))), |(axes, seed)| {
        let rng = &mut Rng::with_seed(seed);
        let (scales, digits) =
            ([(); 3].map(|()| [1.0, -1.0, 0.01, 30.0][rng.usize(..4)]), [1e3, 1e5][rng.usize(..2)]);
        let typed = |k: usize| {
            (V::from(axes[k].to_array().map(|x| (x * digits).round() / digits)) * scales[k]).cast()
        };
        let obb = Obb::<T>::new(Vec3::ZERO, [0, 1, 2].map(typed), v(1.0, 2.0, 3.0));
        assert!(obb.is_valid());
        for k in 0..3 {
            let reach = (k + 1) as f64 * scales[k];
            assert_near(
                (obb.axes[k] * obb.half_extents[k]).cast().distance(axes[k] * reach),
                0.0,
                2.0 * reach.abs() / digits,
            );
        }
        assert_eq!(Obb::new(obb.center, obb.axes, obb.half_extents), obb);
        let sheared = [axes[0], axes[1] + axes[0] * 0.01, axes[2]].map(V::cast::<T>);
        assert!(!Obb::new(Vec3::ZERO, sheared, Vec3::ONE).is_valid());
    });
    let step = glam_034::Quat::from_axis_angle(glam_034::Vec3::new(0.6, 0.0, 0.8), 0.37);
    let turned = (0..2000).fold(glam_034::Quat::IDENTITY, |all, _| all * step);
    let axes = glam_034::Mat3::from_quat(turned)
        .to_cols_array_2d()
        .map(|axis| Vec3::from(axis).cast::<T>());
    assert!(Obb::new(Vec3::ZERO, axes, Vec3::ONE).is_valid());
}

fn nothing_bad_reads_as_clear<T: Real>() {
    let (wall, mut nodes) =
        ([Aabb::<T>::new(v(5.0, -9.0, -9.0), v(6.0, 9.0, 9.0))], [tree::Node::EMPTY]);
    let tree = Tree::in_place(&wall, &mut nodes).unwrap();
    assert_eq!(tree.is_clear(&[], T::ZERO, |_, _| true), Err(Error::Empty));
    assert_eq!(tree.clearance(&[], |_, _| true), Err(Error::Empty));
    check(3000, strategies::wild::<T, 3>(), |[x, y, radius]| {
        let (sphere, motion) = (
            Sphere::new(Vec3::ZERO, radius),
            Vec3::new(x.abs() + T::of(10.0), y * T::ZERO, T::ZERO),
        );
        assert_ne!(tree.is_path_clear(&sphere, motion, |_| true), Ok(true));
    });
    for motion in [v(f64::INFINITY, 0.0, 0.0), v(10.0, f64::NAN, 0.0)] {
        assert_eq!(tree.is_path_clear(&Sphere::UNIT, motion, |_| true), Err(Error::InvalidMotion));
    }
}

/// The oracle adds up columns along the axis that is nearest to the normal, in `f64`.
fn a_small_voxel_is_filled_accurately<T: Real>() {
    let rng = &mut Rng::with_seed(1);
    for k in 0..600 {
        let side = if k % 3 == 0 {
            1e-3
        } else {
            10_f64.powf(-1.0 - 2.5 * rng.f64() - if T::EPS < 1e-10 { 6.0 * rng.f64() } else { 0.0 })
        };
        let normal = if k % 10 == 0 { V::Z } else { shapes::on_cap(rng, V::Z, 55.0) };
        let (middle, half) = (
            normal + shapes::in_cube(rng) * side * 0.5,
            V::new(0.5, 0.5, [0.5, 1.5][k % 2]) * side,
        );
        let voxel = Aabb::<T>::new((middle - half).cast(), (middle + half).cast());
        let (min, sides) = (voxel.min.cast::<f64>(), voxel.max.cast::<f64>() - voxel.min.cast());
        let column = |n: u32| {
            let (x, y) = (
                min.x + sides.x * (f64::from(n % 60) + 0.5) / 60.0,
                min.y + sides.y * (f64::from(n / 60) + 0.5) / 60.0,
            );
            (((1.0 - x * x - y * y).sqrt() - min.z) / sides.z).clamp(0.0, 1.0)
        };
        let fill = Sphere::UNIT.overlap_volume_aabb(&voxel).wide() / (sides.x * sides.y * sides.z);
        assert_near(fill, (0..3600).map(column).sum::<f64>() / 3600.0, 0.003);
    }
}

fn the_order_of_ranges_does_not_matter<T: Real>() {
    let in_every_order = |centers: [Vec3<T>; 3], target: Vec3<T>| {
        let [a, b, c] = centers.map(|center| Sphere::new(center, center.distance(target)));
        let points = a.intersection_points(&b, &c);
        let mirrored = points.map(|[first, second]| [second, first]);
        assert_eq!([b.intersection_points(&c, &a), c.intersection_points(&a, &b)], [points; 2]);
        assert_eq!(
            [
                a.intersection_points(&c, &b),
                b.intersection_points(&a, &c),
                c.intersection_points(&b, &a)
            ],
            [mirrored; 3]
        );
        points
    };
    let target = v(1.0, 4.0, 0.0);
    let [point, _] =
        in_every_order([Vec3::ZERO, v(0.0, 5.0, 0.0), v(100.0, 100.0, 0.0)], target).unwrap();
    assert_near(point.distance(target), 0.0, 100.0 * T::EPS.sqrt());

    // The target is in the plane of the centres, so the spheres only just meet.
    let rng = &mut Rng::with_seed(1);
    for _ in 0..5000 {
        let mut place = |reach: i32| {
            v::<T>(rng.i32(-reach..=reach).into(), rng.i32(-reach..=reach).into(), 0.0)
        };
        let ([a, b, c], target) = ([place(9), place(9), place(100)], place(9));
        let points = in_every_order([a, b, c], target);
        assert_eq!(points.is_some(), (b - a).cross(c - a) != Vec3::ZERO, "{a} {b} {c} {target}");
    }
}
