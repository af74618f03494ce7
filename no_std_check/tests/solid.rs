//! The fixtures that `keep_out` takes, and those that it refuses.

#[path = "../keep_out/solid.rs"]
mod solid;

use spherule::{Triangle, Vec3};

/// A tetrahedron at the corner `at`. It is inside out if `size` is negative.
fn part(at: f32, size: f32) -> Vec<Triangle<f32>> {
    let [o, x, y, z] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|v| Vec3::splat(at) + v * size);
    [[o, y, x], [o, z, y], [o, x, z], [x, y, z]].map(|[a, b, c]| Triangle::new(a, b, c)).to_vec()
}

#[test]
fn parts_that_are_wound_alike_are_taken() {
    let needle = Triangle::new(Vec3::X, Vec3::X, Vec3::Y);
    for mesh in [
        part(0.0, -100.0),
        [part(0.0, 100.0), part(10.0, 100.0), vec![needle]].concat(),
        [part(0.0, 100.0), part(9000.0, 0.002)].concat(),
    ] {
        assert_eq!(solid::check(&mesh), Ok(()));
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let whole = part(0.0, 100.0);
    let back: Vec<_> = whole.iter().map(|face| Triangle::new(face.a, face.c, face.b)).collect();
    let opposite = "the parts with faces 0 and 4 are wound opposite ways";
    let sheet = |corners: &[[f32; 3]]| -> Vec<_> {
        // The back is cut along other diagonals than the front.
        let (at, last) = (|k: usize| Vec3::from(corners[k % corners.len()]), corners.len() - 1);
        (1..last)
            .flat_map(|k| [[0, k, k + 1], [1, k + 2, k + 1]])
            .map(|[a, b, c]| Triangle::new(at(a), at(b), at(c)))
            .collect()
    };
    let triangle = sheet(&[[-1.0, 0.0, 0.0], [-2.0, 0.0, 0.0], [-1.0, 1.0, 0.0]]);
    let slope = sheet(&[[0.0, 0.0, 0.1], [1.0, 0.0, 0.4], [1.0, 1.0, 1.1], [0.0, 1.0, 0.8]]);
    for (mesh, cause) in [
        (vec![], "it has no faces"),
        (whole[..3].to_vec(), "face 0 is beside a hole"),
        ([&whole[..], &back].concat(), "faces 2 and 4 run the same way along one edge"),
        ([&whole[..], &part(20.0, -10.0)].concat(), opposite),
        ([&whole[..], &part(20.0, -50.0)].concat(), opposite),
        ([&triangle[..], &whole, &part(20.0, -10.0)].concat(), "the part with face 0 is flat"),
        ([&whole[..], &slope].concat(), "the part with face 4 is flat"),
    ] {
        assert_eq!(solid::check(&mesh).unwrap_err(), cause);
    }
}
