//! G7 and G8 for meshes, their contact manifolds, and their baked form.

use fastrand::Rng;
use spherule::mesh::{Baked, Storage};
use spherule::{
    Contact, Error, Frustum, Hit, Mesh, Placed, Plane, Ray, Shape, Sphere, Tree, Triangle, Vec3,
};

use crate::common::level::{block, mapped};
use crate::common::solids::{solid, surface};
use crate::common::strategies::scenes;
use crate::common::wrapper::Wrapper;
use crate::common::*;

in_both_scalars!(
    a_surface_gives_the_answers_of_a_loop,
    nothing_passes_between_faces,
    a_floor_gives_one_contact_and_a_crease_two,
    cracks_and_fine_facets_add_no_contacts,
    separate_bodies_each_give_a_contact,
    a_wrapper_behaves_as_its_mesh,
    a_placed_mesh_names_its_face,
    any_shapes_are_culled,
);

type V = Vec3<f64>;

/// The least of the faces' answers, with its face. The first wins a tie.
fn least<T: Real, A>(
    faces: &[Triangle<T>],
    answer: impl Fn(&Triangle<T>) -> Option<A>,
    key: impl Fn(&A) -> T,
) -> Option<(usize, A)> {
    let answers = faces.iter().enumerate().filter_map(|(index, face)| Some((index, answer(face)?)));
    answers.reduce(|a, b| if key(&b.1) < key(&a.1) { b } else { a })
}

fn a_surface_gives_the_answers_of_a_loop<T: Real>() {
    check(120, scenes::<T, _>(|s| s.clone()), |mut s| {
        let (origin, size, axes) = (s.point::<f64>(), s.size, s.axes());
        let squash = s.pick(&[1.0, 1.0, 1e-3, 0.0]);
        let placed =
            |p: V| origin + (axes[0] * p.x + axes[1] * p.y * squash + axes[2] * p.z) * size;
        let mut faces: Vec<Triangle<T>> = match s.rng.u8(..3) {
            0 => mapped(&level::ring([16, 9]), placed),
            1 => mapped(&[block([0.0; 3], [1.0; 3]), block([0.5; 3], [0.5; 3])].concat(), placed),
            _ => (0..s.count(1..200))
                .map(|_| Triangle::new(s.point(), s.point(), s.point()))
                .collect(),
        };
        faces.extend_from_within(..faces.len() / 8);
        let mesh = surface(&faces);
        assert_eq!(mesh.triangles(), faces);
        for _ in 0..60 {
            // Queries aim at vertices and edges, where there are ties.
            let face = s.pick(&faces);
            let target = face
                .a
                .lerp(face.b, T::of(s.pick(&[0.0, 0.5, 0.3])))
                .lerp(face.c, T::of(s.pick(&[0.0, 0.2])));
            let center = target + s.vector::<T>() * T::of(s.pick(&[0.0, 1e-4, 0.1, 1.0, 300.0]));
            let sphere = Sphere::new(center, T::of(size * s.pick(&[0.0, 0.0, 1e-6, 0.02, 0.5])));
            let motion = (target - center) * T::of(s.pick(&[0.5, 1.0, 3.0]))
                + s.vector::<T>() * T::of(s.pick(&[0.0, 0.3]));

            let contact = sphere.contact(&mesh);
            let (part, expected) =
                least(&faces, |face| Some(sphere.contact(face)), |c| c.distance).unwrap();
            assert_eq!(
                (contact.part, Contact::new(contact.distance, contact.point, contact.normal)),
                (part, expected)
            );
            assert_eq!(sphere.intersects(&mesh), faces.iter().any(|face| sphere.intersects(face)));

            let split = |hit: Hit<T>| (hit.part, Hit::new(hit.t, hit.point, hit.normal));
            let swept = least(&faces, |face| sphere.sweep(motion, face), |hit| hit.t);
            assert_eq!(sphere.sweep(motion, &mesh).map(split), swept);
            assert_eq!(mesh.is_path_clear(&sphere, motion), Ok(swept.is_none()));
            let (ray, max_t) = (Ray::new(center, motion), T::of(s.pick(&[0.7, f64::INFINITY])));
            assert_eq!(
                ray.cast(&mesh, max_t).map(split),
                least(&faces, |face| ray.cast(face, max_t), |hit| hit.t)
            );
        }
    });
}

fn nothing_passes_between_faces<T: Real>() {
    let rng = &mut Rng::with_seed(1);
    let faces: Vec<Triangle<T>> = mapped(&level::ring([40, 20]), |p| p + V::new(30.0, -7.0, 0.0));
    let (as_surface, as_solid) = (surface(&faces), solid(&faces));
    for _ in 0..5000 {
        let face = faces[rng.usize(..faces.len())];
        let target = face.a.lerp(face.b, T::of([0.0, 0.5, rng.f64()][rng.usize(..3)]));
        let (sin, cos) = (7.0 * rng.f64()).sin_cos();
        let (inner, radius) =
            (v::<T>(30.0 + cos, sin - 7.0, 0.0), T::of([0.0, T::EPS][rng.usize(..2)]));
        let motion = (target - inner) * T::of(40.0);
        assert_eq!(as_surface.is_path_clear(&Sphere::new(inner, radius), motion), Ok(false));
        assert!(Ray::new(inner, motion).cast(&as_surface, T::ONE).is_some());
        assert!(Sphere::new(inner + motion, radius).sweep(-motion, &as_solid).is_some());
    }
}

fn contacts<T: Real>(sphere: &Sphere<T>, shape: &impl Shape<T>, max_gap: f64) -> Vec<Contact<T>> {
    let mut contacts = Vec::new();
    sphere.for_each_contact(shape, T::of(max_gap), |contact| contacts.push(contact));
    contacts
}

/// A floor and two walls that meet at the origin, each of many triangles.
fn corner() -> Vec<Triangle<f64>> {
    let floor = shapes::sheet([12, 12], |i, j| V::new(i.into(), 0.0, j.into()) * 0.5);
    let turned = |faces: &[Triangle<f64>]| mapped::<f64, f64>(faces, |p| V::new(p.y, p.z, p.x));
    [turned(&turned(&floor)), turned(&floor), floor].concat()
}

fn a_floor_gives_one_contact_and_a_crease_two<T: Real>() {
    check(60, scenes::<T, _>(|s| (s.rng.u64(..), s.axes())), |(seed, axes)| {
        let rng = &mut Rng::with_seed(seed);
        let origin = shapes::in_cube(rng) * [0.0, 30.0][rng.usize(..2)];
        let placed = |p: V| origin + axes[0] * p.x + axes[1] * p.y + axes[2] * p.z;
        let faces: Vec<Triangle<T>> = mapped(&corner(), placed);
        let (mesh, tree) = (surface(&faces), Tree::new(faces).unwrap());
        for _ in 0..40 {
            // Along each side, the ball is over a vertex, nearly over one, or anywhere.
            let mut coordinate =
                || [0.99, 0.6, 2.5, 2.5 + 1e-3 * rng.f64(), 2.0 + rng.f64()][rng.usize(..5)];
            let center = V::new(coordinate(), coordinate(), coordinate());
            let sphere = Sphere::new(placed(center).cast(), T::ONE);
            let depths = center.to_array().map(|x| (1.0 - x).max(0.0));
            let expected: V = (0..3).map(|k| axes[k] * depths[k]).sum();
            for found in [contacts(&sphere, &mesh, 0.2), contacts(&sphere, &tree, 0.0)] {
                assert_eq!(
                    found.len(),
                    depths.iter().filter(|&&depth| depth > 0.0).count(),
                    "{found:?} at {center}"
                );
                let push: V = found.iter().map(|c| (c.normal * -c.distance).cast()).sum();
                assert!(push.distance(expected) < 10.0 * T::EPS.sqrt(), "{push} for {expected}");
            }
        }
    });
}

fn cracks_and_fine_facets_add_no_contacts<T: Real>() {
    let rng = &mut Rng::with_seed(1);
    let mut jittered = |p: V| p + shapes::in_cube(rng) * 1e-5;
    let cracked = |t: &Triangle<f64>| Triangle::new(jittered(t.a), jittered(t.b), jittered(t.c));
    let faces: Vec<_> = corner().iter().map(cracked).collect();
    let mesh = surface::<T>(&mapped(&faces, |p| p));
    for _ in 0..500 {
        let [x, z] = [(); 2].map(|()| 2.0 + rng.f64());
        assert_eq!(contacts(&ball(x, 0.49, z, 0.5), &mesh, 0.0).len(), 1);
        assert_eq!(contacts(&ball(0.48, 0.49, z, 0.5), &mesh, 0.0).len(), 2);
    }

    // Thousands of this bowl's faces touch the ball.
    let bowl = shapes::sheet([200, 200], |i, j| {
        let [x, z] = [i, j].map(|n| f64::from(n) / 400.0 - 0.25);
        V::new(x, (x * x + z * z) / 2.0, z).cast()
    });
    assert_eq!(contacts(&ball::<T>(0.0, 0.49, 0.0, 0.5), &surface(&bowl), 0.0).len(), 1);
}

fn separate_bodies_each_give_a_contact<T: Real>() {
    // The second is behind the first's tangent plane, and the third is hidden by the first.
    let bodies =
        [ball::<T>(0.0, -1.0, 0.0, 0.2), ball(0.6, -1.0, 0.0, 0.1), ball(0.0, -1.5, 0.0, 0.1)];
    let found = contacts(&point(Vec3::ZERO), &Tree::new(bodies.to_vec()).unwrap(), 9.0);
    assert_eq!(found.iter().map(|contact| contact.part).collect::<Vec<_>>(), [0, 1]);

    // A ball on a thin plate feels neither its far side nor its rim.
    let plate = solid::<T>(&mapped(&block([0.0; 3], [0.3, 0.001, 0.3]), |p| p));
    assert_eq!(contacts(&ball(0.1, 0.9, 0.05, 1.0), &plate, 0.0).len(), 1);
    assert_eq!(
        allocation_counter::measure(|| Sphere::UNIT.for_each_contact(&plate, T::ONE, |_| {}))
            .count_total,
        0
    );
}

fn a_wrapper_behaves_as_its_mesh<T: Real>() {
    let mesh = surface::<T>(&mapped(&corner(), |p| p));
    let wrapper = Wrapper(&mesh);
    let [plain, wrapped] = [&mesh as &dyn Shape<T>, &wrapper].map(|shape| {
        let (tree, mut ball) = (Tree::new(vec![shape]).unwrap(), ball(2.0, 1.0, 3.0, 0.5));
        let frame = |_| {
            let slide = tree.slide(&ball, v(-0.1, -0.1, -0.1), T::of(0.005), |_| true).unwrap();
            ball.center = slide.center;
            slide
        };
        (0..40).map(frame).collect::<Vec<_>>()
    });
    assert_eq!(plain, wrapped);
    assert_eq!(wrapped[39].resting_normals().len(), 3);
}

fn a_placed_mesh_names_its_face<T: Real>() {
    let faces: Vec<Triangle<T>> = mapped(&block([0.0; 3], [1.0; 3]), |p| p);
    let (mesh, matrix) = (solid(&faces), level::placement(0.7, 2.0, V::X * 9.0));
    let props = [level::placement(0.0, 1.0, V::X * -50.0), matrix]
        .map(|matrix| Placed::new(&mesh, &matrix).unwrap());
    let level = Tree::new(props.to_vec()).unwrap();
    for (part, face) in level::transformed(&faces, &matrix).iter().enumerate() {
        let middle = (face.a + face.b + face.c) / T::of(3.0);
        let outwards = middle - v(9.0, 0.0, 0.0);
        let ray = Ray::new(middle + outwards, -outwards);
        assert_eq!(
            level.cast_ray(&ray, T::of(2.0), |_| true).map(|(prop, hit)| (prop, hit.part)),
            Some((1, part))
        );
        assert_eq!(ray.cast(&level, T::of(2.0)).unwrap().part, 1);
        assert_eq!(point(middle).contact(&props[1]).part, part);
    }
}

fn any_shapes_are_culled<T: Real>() {
    let rng = &mut Rng::with_seed(1);
    let mut face = |_| {
        let a = shapes::in_cube(rng) * 20.0;
        Triangle::new(
            a.cast(),
            (a + shapes::in_cube(rng)).cast(),
            (a + shapes::in_cube(rng)).cast(),
        )
    };
    let faces: Vec<Triangle<T>> = (0..500).map(&mut face).collect();
    let view =
        Frustum::from_planes(&[Plane::from_point_normal(Vec3::ZERO, Vec3::X).unwrap()]).unwrap();
    let mut visible = vec![false; faces.len()];
    Tree::new(faces.clone()).unwrap().for_each_visible(&view, |index| visible[index] = true);
    assert!(faces.iter().map(|t| t.a.x.max(t.b.x).max(t.c.x) >= T::ZERO).eq(visible));
}

#[test]
fn a_mesh_takes_under_sixty_bytes_a_face_and_its_queries_none() {
    let prop = level::unit_sized(&level::ring([40, 20]));
    let (vertices, faces) = level::unwelded::<f32>(&level::hall(&prop, level::Beams::AlongAxes, 1));
    let mut mesh = None;
    let bytes =
        allocation_counter::measure(|| mesh = Mesh::solid(&vertices, &faces).ok()).bytes_current;
    assert!(bytes < 60 * faces.len() as i64, "{bytes} for {}", faces.len());
    let (mesh, ball) = (mesh.unwrap(), ball(0.0, 0.05, 0.0, 0.5));
    let queries =
        || assert!(ball.contact(&mesh).distance < -0.5 && ball.sweep(Vec3::X, &mesh).is_some());
    assert_eq!(allocation_counter::measure(queries).count_total, 0);
}

/// A solid with a flipped face, a hole and a wide opening, so that it has every kind of stored data.
fn fixture_faces() -> Vec<Triangle<f32>> {
    let mut faces =
        [block([0.0; 3], [1.0, 2.0, 3.0]), block([4.0, 0.0, 0.0], [1.0, 1.0, 0.02])].concat();
    faces[5] = Triangle::new(faces[5].a, faces[5].c, faces[5].b);
    faces.remove(12);
    mapped(&faces[1..], |p| p)
}

fn answers(mesh: &Mesh<f32, impl Storage<f32>>) -> Vec<String> {
    let rng = &mut Rng::with_seed(1);
    let mut ask = |k: usize| {
        let sphere = Sphere::new((shapes::in_cube(rng) * 5.0).cast(), [0.0, 0.3][k % 2]);
        let motion = (shapes::in_cube(rng) * 9.0).cast();
        let (contact, hit) = (sphere.contact(mesh), sphere.sweep(motion, mesh));
        format!(
            "{:?}",
            (
                contact,
                hit,
                sphere.intersects(mesh),
                mesh.is_path_clear(&sphere, motion),
                mesh.bounds()
            )
        )
    };
    (0..3000).map(&mut ask).collect()
}

/// The stored form. Every release must accept this mesh, so never change the file.
#[allow(unused_qualifications, reason = "the stored form has whole paths")]
static BAKED: Baked<f32> = include!("../fixtures/mesh.rs.txt");

#[test]
fn the_baked_fixture_answers_as_the_mesh_that_was_built() {
    let (built, baked) = (solid(&fixture_faces()), Mesh::from_baked(&BAKED).unwrap());
    assert!(
        !BAKED.boundary.is_empty()
            && BAKED.caps.weights.contains(&0)
            && BAKED.caps.weights.iter().any(|&w| w != 0)
    );
    assert_eq!(answers(&baked), answers(&built));
    assert_eq!(built.to_rust(), include_str!("../fixtures/mesh.rs.txt"));
    assert!(
        baked.contains_point(Vec3::ZERO)
            && baked.contains_point(Vec3::X * 4.0)
            && !baked.contains_point(Vec3::X * 2.0)
    );
}

#[test]
fn a_baked_mesh_that_does_not_add_up_is_refused() {
    let (mut short, mut unweighted) = (BAKED, BAKED);
    short.faces.triangles = &BAKED.faces.triangles[1..];
    unweighted.caps.weights = &[];
    assert!(matches!(Mesh::from_baked(&short), Err(Error::InvalidNodes { .. })));
    assert!(matches!(Mesh::from_baked(&unweighted), Err(Error::InvalidShape { .. })));
}
