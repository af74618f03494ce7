//! Other crates' types: slices of them with no feature on, and each feature's conversions.
//!
//! nalgebra is slow to build, so `.ci/consumer` tests its points.

use ordered_float::OrderedFloat;
use spherule::{FitOptions, Float, Sphere};

use crate::common::shapes;

#[derive(Clone, Copy)]
#[repr(C)]
struct Vertex {
    normal: [f32; 3],
    position: [f32; 3],
    uv: [f32; 2],
}

impl From<Vertex> for [f32; 3] {
    fn from(vertex: Vertex) -> Self {
        vertex.position
    }
}

/// What every slice function says, through no bound but `Float`.
fn answers<T: Float, P: Copy + Into<[T; 3]>>(
    points: impl Iterator<Item = P>,
) -> (Vec<Sphere<f32>>, Vec<usize>) {
    let points: Vec<P> = points.collect();
    let (minimum, support) = Sphere::minimum_enclosing_with_support(&points).unwrap();
    let mut indices = support.to_vec();
    Sphere::new(minimum.center, T::one()).for_each_contained(&points, |index| indices.push(index));
    let spheres = [
        minimum,
        Sphere::from_points(&points),
        Sphere::fit_with(&points, &FitOptions::new().accept_doubtful()).unwrap().sphere,
        Sphere::through(&points[..4]).unwrap(),
    ];
    (spheres.iter().map(Sphere::cast).collect(), indices)
}

#[test]
fn foreign_slices_give_the_same_bits_as_arrays() {
    let arrays = shapes::cast::<f32>(&shapes::cloud(2000, shapes::in_cube));
    let each = || arrays.iter().copied();
    let expected = answers::<f32, _>(each());
    assert_eq!(answers::<f32, _>(each().map(glam_034::Vec3::from)), expected);
    assert_eq!(answers::<f32, _>(each().map(glam_034::Vec3A::from)), expected);
    assert_eq!(
        answers::<f32, _>(each().map(|position| Vertex {
            normal: [9.0; 3],
            position,
            uv: [9.0; 2]
        })),
        expected
    );
    assert_eq!(answers::<OrderedFloat<f32>, _>(each().map(|p| p.map(OrderedFloat))), expected);
}

#[test]
#[cfg(all(feature = "glam-033", feature = "glam-034", feature = "mint"))]
fn vectors_convert_both_ways() {
    use spherule::Vec3;

    fn round_trip<
        T: crate::common::Real,
        V: Copy + From<Vec3<T>> + Into<Vec3<T>> + Into<[T; 3]>,
    >() {
        let ours = crate::common::v::<T>(1.0, 2.0, 3.0);
        assert_eq!((V::from(ours).into(), V::from(ours).into()), (ours, ours.to_array()));
    }
    round_trip::<f32, glam_033::Vec3>();
    round_trip::<f32, glam_033::Vec3A>();
    round_trip::<f64, glam_033::DVec3>();
    round_trip::<f32, glam_034::Vec3>();
    round_trip::<f32, glam_034::Vec3A>();
    round_trip::<f64, glam_034::DVec3>();
    round_trip::<f32, mint::Point3<f32>>();
    round_trip::<f64, mint::Vector3<f64>>();
}

#[test]
#[cfg(feature = "bytemuck")]
fn a_sphere_is_a_vec4() {
    assert_eq!(
        bytemuck::cast::<_, [f32; 4]>(crate::common::ball::<f32>(1.0, 2.0, 3.0, 4.0)),
        [1.0, 2.0, 3.0, 4.0]
    );
    assert_eq!(bytemuck::bytes_of(&Sphere::<f32>::UNIT).len(), 16);
}

#[test]
#[cfg(feature = "approx-05")]
fn the_older_approx_works() {
    use spherule::Vec3;

    approx_05::assert_relative_eq!(Sphere::new(Vec3::X, 0.1 + 0.2), Sphere::new(Vec3::X, 0.3));
    approx_05::assert_ulps_ne!(Sphere::new(Vec3::X, 0.3), Sphere::new(Vec3::Y, 0.3));
}
