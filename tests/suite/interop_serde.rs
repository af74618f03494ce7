//! The stored form. Every release must read the files in `fixtures`, so never change them.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use spherule::{Aabb, AnyShape, Capsule, HalfSpace, Obb, Plane, Ray, Sphere, Triangle, Vec3};

use crate::common::strategies::wild;
use crate::common::*;

in_both_scalars!(
    the_fixtures_load_and_save,
    the_mixed_fixtures_load_and_save,
    whatever_was_saved_loads_again
);

type Shapes<T> =
    (Vec3<T>, Sphere<T>, Aabb<T>, Ray<T>, Capsule<T>, Triangle<T>, Obb<T>, Option<Plane<T>>);

fn shapes<T: Real>([a, b, c]: [Vec3<T>; 3], radius: T, normal: Vec3<T>) -> Shapes<T> {
    let plane = Plane::from_point_normal(a, normal).ok();
    let obb = Obb::new(a, [Vec3::Y, Vec3::Z, Vec3::X], c);
    (
        a,
        Sphere::new(a, radius),
        Aabb::new(a, b),
        Ray::new(a, c),
        Capsule::new(a, b, radius),
        Triangle::new(a, b, c),
        obb,
        plane,
    )
}

fn known_shapes<T: Real>() -> Shapes<T> {
    shapes([v(0.1, -2.0, 3.5), v(4.0, 5.0, 6.0), v(7.0, 8.0, 9.0)], T::of(0.25), -Vec3::Y)
}

fn the_fixtures_load_and_save<T: Real + Serialize + DeserializeOwned>() {
    assert_stored::<T, _>("shapes", &known_shapes::<T>());
}

fn the_mixed_fixtures_load_and_save<T: Real + Serialize + DeserializeOwned>() {
    let (_, sphere, aabb, _, capsule, triangle, obb, plane) = known_shapes::<T>();
    let floor = HalfSpace::new(Vec3::Z, T::of(-1.5));
    let mixed: [AnyShape<T>; 7] = [
        sphere.into(),
        aabb.into(),
        obb.into(),
        capsule.into(),
        triangle.into(),
        plane.unwrap().into(),
        floor.into(),
    ];
    assert_stored::<T, _>("mixed", &(floor, mixed));
}

/// Holds a value to the JSON and postcard files with this name, both ways.
fn assert_stored<T, V: Serialize + DeserializeOwned + PartialEq + Debug>(name: &str, value: &V) {
    let stem = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    let json = std::fs::read_to_string(format!("{stem}.json")).unwrap();
    assert_eq!(&serde_json::from_str::<V>(&json).unwrap(), value);
    assert_eq!(serde_json::to_string(value).unwrap(), json.split_whitespace().collect::<String>());

    let bytes = std::fs::read(format!("{stem}-f{}.postcard", 8 * size_of::<T>())).unwrap();
    assert_eq!(&postcard::from_bytes::<V>(&bytes).unwrap(), value);
    assert_eq!(postcard::to_allocvec(value).unwrap(), bytes);
}

fn whatever_was_saved_loads_again<T: Real + Serialize + DeserializeOwned>() {
    check(3000, wild::<T, 13>(), |n| {
        let at = |k: usize| Vec3::new(n[k], n[k + 1], n[k + 2]);
        let saved = shapes([at(0), at(3), at(6)], n[12], at(9));
        let bytes = postcard::to_allocvec(&saved).unwrap();
        assert_eq!(
            postcard::to_allocvec(&postcard::from_bytes::<Shapes<T>>(&bytes).unwrap()).unwrap(),
            bytes
        );
        // Every NaN prints alike, and every other number prints all its digits.
        let loaded: Shapes<T> =
            serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
        assert_eq!(format!("{loaded:?}"), format!("{saved:?}"));
    });
}

#[test]
fn a_plane_must_have_a_unit_normal() {
    for normal in ["[0, 0, 0]", "[0, 2, 0]", "[0, 1, 0.01]"] {
        let error =
            serde_json::from_str::<Plane<f32>>(&format!(r#"{{"normal": {normal}, "offset": 1}}"#));
        assert!(error.unwrap_err().to_string().contains("unit length"));
    }
}

#[cfg(feature = "alloc")]
mod trees {
    use spherule::Tree;

    use super::*;

    in_both_scalars!(the_fixtures_load_and_save, a_loaded_tree_goes_on_as_the_saved_one);

    /// A tree is stored as its slots, without those after its last shape.
    fn the_fixtures_load_and_save<T: Real + Serialize + DeserializeOwned>() {
        let (_, sphere, aabb, _, _, triangle, ..) = known_shapes::<T>();
        let slots: Vec<Option<AnyShape<T>>> =
            vec![None, Some(sphere.into()), None, Some(triangle.into())];
        assert_stored::<T, _>("tree", &slots);

        let mut tree =
            Tree::new(vec![aabb.into(), sphere.into(), aabb.into(), triangle.into(), aabb.into()])
                .unwrap();
        [4, 0, 2]
            .into_iter()
            .for_each(|index| assert_eq!(tree.remove(index), Some(AnyShape::from(aabb))));
        let (json, bytes) =
            (serde_json::to_string(&slots).unwrap(), postcard::to_allocvec(&slots).unwrap());
        assert_eq!(serde_json::to_string(&tree).unwrap(), json);
        assert_eq!(postcard::to_allocvec(&tree).unwrap(), bytes);
        let loaded: [Tree<T, AnyShape<T>>; 2] =
            [serde_json::from_str(&json).unwrap(), postcard::from_bytes(&bytes).unwrap()];
        assert!(loaded.iter().all(|loaded| loaded.iter().eq(&tree)));
    }

    fn a_loaded_tree_goes_on_as_the_saved_one<T: Real + Serialize + DeserializeOwned>() {
        check(30, strategies::scenes::<T, _>(|s| s.clone()), |mut scene| {
            // What each of some random edits returns, and the answers after it.
            let play = |tree: &mut Tree<T, AnyShape<T>>, s: &mut strategies::Scene| {
                let turn = |_| {
                    let (index, shape) = (s.rng.usize(..tree.len() + 9), s.shape());
                    let edited = match s.rng.u8(..4) {
                        0 => format!("{:?}", tree.remove(index)),
                        1 => format!("{:?}", tree.set(index, shape)),
                        _ => format!("{:?}", tree.insert(shape)),
                    };
                    let (ball, all) = (s.sphere(), |_| true);
                    (
                        edited,
                        tree.nearest(&ball, T::infinity(), all),
                        tree.sweep(&ball, s.vector(), all),
                    )
                };
                (0..200).map(turn).collect::<Vec<_>>()
            };
            let mut tree = Tree::default();
            play(&mut tree, &mut scene);
            let mut loaded = postcard::from_bytes(&postcard::to_allocvec(&tree).unwrap()).unwrap();
            assert_eq!(play(&mut loaded, &mut scene.clone()), play(&mut tree, &mut scene));
        });
    }

    #[test]
    fn an_infinite_box_survives_text() {
        let floor =
            Aabb::new(Vec3::splat(f32::NEG_INFINITY), Vec3::new(f32::INFINITY, 0.5, f32::INFINITY));
        let json = include_str!("../fixtures/infinite.json");
        assert_eq!(serde_json::to_string(&Tree::new(vec![floor]).unwrap()).unwrap(), json.trim());
        assert_eq!(serde_json::from_str::<Tree<f32, Aabb<f32>>>(json).unwrap()[0], floor);
    }

    #[test]
    fn an_invalid_shape_is_named() {
        let json = r#"[null, {"center": [0, 0, 0], "radius": -1}]"#;
        let error = serde_json::from_str::<Tree<f32, Sphere<f32>>>(json).unwrap_err();
        assert!(error.to_string().contains("shape 1 is not valid"), "{error}");
    }
}

#[cfg(feature = "alloc")]
mod meshes {
    use std::sync::Arc;

    use spherule::{Mesh, Placed, Tree};

    use super::*;

    in_both_scalars!(
        the_fixtures_load_and_save,
        a_loaded_solid_gives_the_same_answers,
        a_bad_level_is_refused
    );

    type Level<T> = Tree<T, Placed<T, Arc<Mesh<T>>>>;

    fn known_level<T: Real>() -> Level<T> {
        let corners = [v::<T>(0.0, 0.0, 0.0), v(4.0, 0.0, 0.0), v(0.0, 4.0, 0.0), v(0.0, 0.0, 4.5)];
        let wedge = Mesh::solid(&corners, &[[0, 2, 1], [0, 3, 2], [0, 1, 3], [1, 2, 3]]).unwrap();
        let sheet = Mesh::surface(&corners, &[[3, 1, 0]]).unwrap();
        let matrix = [[0.0, 2.0, 0.0], [-2.0, 0.0, 0.0], [0.0, 0.0, 2.0], [10.0, 0.5, 0.0]]
            .map(|c| c.map(T::of));
        Tree::new([wedge, sheet].map(|mesh| Placed::new(Arc::new(mesh), &matrix).unwrap()).to_vec())
            .unwrap()
    }

    fn the_fixtures_load_and_save<T: Real + Serialize + DeserializeOwned>() {
        let stem = format!("{}/tests/fixtures/level", env!("CARGO_MANIFEST_DIR"));
        let json = std::fs::read_to_string(format!("{stem}.json")).unwrap();
        let bytes = std::fs::read(format!("{stem}-f{}.postcard", 8 * size_of::<T>())).unwrap();
        let loaded: [Level<T>; 2] =
            [serde_json::from_str(&json).unwrap(), postcard::from_bytes(&bytes).unwrap()];
        for level in loaded.into_iter().chain([known_level()]) {
            assert_eq!(serde_json::to_string(&level).unwrap(), json.trim());
            assert_eq!(postcard::to_allocvec(&level).unwrap(), bytes);
            let contact = ball(9.0, 2.5, 2.0, 0.25).contact(&level[0]);
            assert_eq!((contact.distance, contact.part), (T::of(-1.25), 2));
        }
    }

    fn a_loaded_solid_gives_the_same_answers<T: Real + Serialize + DeserializeOwned>() {
        let (mut faces, rng) = (level::ring([20, 10]), &mut fastrand::Rng::with_seed(1));
        faces.retain(|_| rng.u8(..8) > 0);
        let saved = solids::solid::<T>(&level::mapped(&faces, |p| p));
        let loaded: Mesh<T> =
            postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap();
        assert_eq!(loaded.to_rust(), saved.to_rust());
    }

    fn a_bad_level_is_refused<T: Real + Serialize + DeserializeOwned>() {
        let json = serde_json::to_string(&known_level::<T>()).unwrap();
        for (good, bad, cause) in
            [("[0,", "[9,", "vertex index 9"), ("\"scale\":2.0", "\"scale\":0.0", "scale")]
        {
            let error = serde_json::from_str::<Level<T>>(&json.replacen(good, bad, 1)).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
