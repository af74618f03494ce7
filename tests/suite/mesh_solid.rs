//! A solid knows its inside, whatever damage its faces have, and is solid to every query.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use spherule::{Aabb, Error, Mesh, Placed, Ray, Shape, Sphere, Tree, Triangle, Vec3};

use crate::common::level::{block, mapped};
use crate::common::solids::{assert_inside_is_by_winding, solid, surface, winding_number};
use crate::common::*;

in_both_scalars!(
    the_inside_is_that_of_the_winding_number,
    every_lattice_point_is_placed_exactly,
    damage_does_not_change_the_inside,
    a_solid_cube_answers_as_a_box_does,
    the_reported_meshes,
    a_wide_opening_follows_the_winding_number,
    nothing_enters_by_a_hole,
    a_path_that_ends_inside_is_not_clear,
    a_small_cracked_part_of_a_large_mesh_is_solid,
    thousands_of_holes_are_capped,
    bad_input_is_named,
    any_bits_give_a_solid_or_an_error,
);

type V = Vec3<f64>;
type Faces = Vec<Triangle<f64>>;

fn cast<T: Real>(faces: &[Triangle<f64>]) -> Vec<Triangle<T>> {
    mapped(faces, |vertex| vertex)
}

fn flipped(t: &Triangle<f64>) -> Triangle<f64> {
    Triangle::new(t.a, t.c, t.b)
}

/// The faces of a closed mesh, wound outwards.
fn outwards(faces: Faces) -> Faces {
    let volume: f64 = faces.iter().map(|t| t.a.dot(t.b.cross(t.c))).sum();
    if volume < 0.0 { faces.iter().map(flipped).collect() } else { faces }
}

/// A sphere as game engines make it, whose last column is at 2π and so is not quite its first.
fn uv_sphere(center: V, radius: f64, [rows, columns]: [u32; 2]) -> Faces {
    outwards(shapes::sheet([rows, columns], |i, j| {
        let (down, around) =
            (PI * f64::from(i) / f64::from(rows), TAU * f64::from(j) / f64::from(columns));
        center + V::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin()) * radius
    }))
}

/// Each face cut into four.
fn subdivided(faces: &[Triangle<f64>]) -> Faces {
    let four = |&Triangle { a, b, c }: &Triangle<f64>| {
        let [ab, bc, ca] = [a + b, b + c, c + a].map(|sum| sum * 0.5);
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
            .map(|[a, b, c]| Triangle::new(a, b, c))
    };
    faces.iter().flat_map(four).collect()
}

fn fine_block(center: [f64; 3], half: [f64; 3]) -> Faces {
    subdivided(&subdivided(&outwards(block(center, half))))
}

fn the_inside_is_that_of_the_winding_number<T: Real>() {
    let ring = level::ring([24, 16]);
    assert_inside_is_by_winding::<T>(&ring, 2000);
    // Two parts that overlap, so that some points have a winding number of 2.
    let shifted = mapped::<f64, f64>(&ring, |vertex| vertex + Vec3::X * 0.25);
    assert_inside_is_by_winding::<T>(&[ring, shifted].concat(), 2000);
}

/// Every line from these points runs through vertices and edges, or along faces.
fn every_lattice_point_is_placed_exactly<T: Real>() {
    let mut rng = Rng::with_seed(2);
    let corner = |k: usize, axis: usize| {
        [Vec3::X, Vec3::Y, Vec3::Z][axis] * if k >> axis & 1 == 0 { 3.0 } else { -3.0 }
    };
    let octahedron: Vec<_> =
        (0..8).map(|k| Triangle::new(corner(k, 0), corner(k, 1), corner(k, 2))).collect();
    let norms: [fn(Vec3<f64>) -> f64; 2] = [|p| p.x.abs() + p.y.abs() + p.z.abs(), magnitude];
    for (mesh, norm) in [octahedron, block([0.0; 3], [3.0; 3])].iter().zip(norms) {
        // The faces are wound anyhow.
        let wound = |t: &Triangle<f64>| if rng.bool() { *t } else { Triangle::new(t.b, t.a, t.c) };
        let faces: Vec<_> = mesh.iter().map(wound).collect();
        let solid = solid(&cast::<T>(&faces));
        for k in 0..9 * 9 * 9 {
            let point = Vec3::from([k % 9, k / 9 % 9, k / 81].map(|n| f64::from(n - 4)));
            // A point on a sloping face is within rounding of it, and may go either way.
            if norm(point) != 3.0 || mesh.len() == 12 {
                assert_eq!(solid.contains_point(point.cast()), norm(point) <= 3.0, "{point}");
            }
        }
        assert!(
            !solid.contains_point(v(f64::NAN, 0.0, 0.0))
                && !solid.contains_point(v(f64::NEG_INFINITY, 0.0, 0.0))
        );
    }
}

/// The parts of a sound solid of about unit size. Only a cavity is wound inwards.
fn sound_parts(rng: &mut Rng) -> Vec<Faces> {
    let ball = |center: V, radius: f64| uv_sphere(center, radius, [10, 16]);
    let cell = |k: u8| [k % 3, k / 3 % 3, k / 9].map(|n| f64::from(n) * 0.5 - 0.5);
    match rng.u8(..6) {
        0 => vec![outwards(level::ring([24, 12]))],
        1 => vec![fine_block([0.0; 3], [1.0, 0.7, 0.4])],
        2 => vec![
            ball(V::X * 0.4, 0.7),
            fine_block([-0.3, 0.1, 0.0], [0.6, 0.3, 0.9]),
            ball(V::Y, 0.2),
        ],
        3 => vec![
            ball(V::ZERO, 1.0),
            ball(V::X * 0.05, 0.7).iter().map(flipped).collect(),
            ball(V::ZERO, 0.35),
        ],
        4 => vec![fine_block([-0.5, 0.0, 0.0], [0.5; 3]), fine_block([0.5, 0.0, 0.0], [0.5; 3])],
        _ => (0..27)
            .filter(|&k| k == 13 || rng.u8(..4) > 0)
            .map(|k| subdivided(&outwards(block(cell(k), [0.25; 3]))))
            .collect(),
    }
}

/// The parts as one list of faces, with one kind of damage.
fn damaged(parts: &[Faces], kind: u8, rng: &mut Rng) -> Faces {
    let mut faces = parts.concat();
    match kind {
        // Holes.
        0 => {
            (0..1 + faces.len() / 100).for_each(|_| _ = faces.swap_remove(rng.usize(..faces.len())))
        }
        // Flipped faces, repeated ones, and two-sided ones.
        1 => faces.iter_mut().filter(|_| rng.u8(..5) == 0).for_each(|t| *t = flipped(t)),
        2 => (0..faces.len() / 5).for_each(|_| faces.push(faces[rng.usize(..faces.len())])),
        3 => faces.extend(faces.iter().map(flipped).collect::<Faces>()),
        // Every vertex is moved by itself, by very little or by much more.
        4 => {
            let reach = if rng.bool() { 1e-6 } else { 1e-3 };
            let mut moved = |vertex: V| vertex + shapes::in_cube(rng) * reach;
            faces.iter_mut().for_each(|t| *t = Triangle::new(moved(t.a), moved(t.b), moved(t.c)));
        }
        // Cracks around every face.
        5 => {
            for t in &mut faces {
                *t = mapped(&[*t], |vertex| vertex.lerp((t.a + t.b + t.c) / 3.0, 0.02))[0];
            }
        }
        // T-junctions.
        6 => {
            faces = faces
                .iter()
                .flat_map(|t| if rng.u8(..4) == 0 { subdivided(&[*t]) } else { vec![*t] })
                .collect()
        }
        // The whole is inside out.
        7 => faces = faces.iter().map(flipped).collect(),
        // Collapsed faces, and a stray one.
        8 => {
            faces.extend(faces.clone().iter().step_by(9).map(|t| Triangle::new(t.a, t.b, t.b)));
            faces.push(Triangle::new(V::X * 2.0, V::X * 2.0 + V::Y * 0.3, V::X * 2.0 + V::Z * 0.3));
        }
        // The first part is inside out, unless that would make another mesh that is also sound.
        _ if parts.len() != 3 || parts[0].len() != parts[1].len() => {
            faces[..parts[0].len()].iter_mut().for_each(|t| *t = flipped(t));
        }
        _ => {}
    }
    faces
}

fn damage_does_not_change_the_inside<T: Real>() {
    check(150, strategies::scenes::<T, _>(|s| (s.rng.u64(..), s.axes())), |(seed, axes)| {
        let rng = &mut Rng::with_seed(seed);
        let parts = sound_parts(rng);
        let (sound, kinds) = (parts.concat(), [rng.u8(..10), rng.u8(..9)]);
        let mut faces = damaged(&parts, kinds[0], rng);
        // In a heap of cubes, walls that are both flipped and cut differently on their two sides can lose a cube.
        if kinds[1] != kinds[0] && !(parts.len() > 3 && kinds.contains(&6)) {
            faces = damaged(&[faces], kinds[1], rng);
        }
        let (scale, origin) = (2_f64.powi(rng.i32(-30..30)), shapes::in_cube(rng) * 20.0);
        let placed = |p: V| (origin + axes[0] * p.x + axes[1] * p.y + axes[2] * p.z) * scale;
        let (mesh, of_sound) = (solid::<T>(&mapped(&faces, placed)), surface(&sound));
        for _ in 0..150 {
            let point = shapes::in_cube(rng) * 1.3;
            // A cap need not lie just where the missing faces did.
            if of_sound.signed_distance(point) > 0.03 {
                let is_inside = winding_number(&sound, point) > 0.5;
                let found = mesh.contains_point(placed(point).cast());
                assert_eq!(
                    found,
                    is_inside,
                    "{kinds:?} on {} parts of {} faces, at {point}",
                    parts.len(),
                    sound.len()
                );
            }
        }
    });
}

fn a_solid_cube_answers_as_a_box_does<T: Real>() {
    let mesh = solid::<T>(&cast(&block([0.0; 3], [50.0; 3])));
    let (aabb, rng) =
        (Aabb::new(v(-50.0, -50.0, -50.0), v(50.0, 50.0, 50.0)), &mut Rng::with_seed(1));
    let placed = Placed::new(&mesh, &level::placement(0.0, 1.0, V::ZERO)).unwrap();
    let nested = Tree::new(vec![placed]).unwrap();
    let tolerance = 2000.0 * T::EPS;
    for k in 0..2000 {
        let mut center = shapes::in_cube(rng) * 70.0;
        if k % 10 == 0 {
            center = V { y: 50_f64.copysign(center.y), ..center * 0.5 };
        }
        let sphere = Sphere::new(center.cast(), T::of([0.0, 5.0][k % 3 % 2]));
        let (motion, expected) = ((shapes::in_cube(rng) * 60.0).cast(), sphere.contact(&aabb));
        for shape in [&mesh as &dyn Shape<T>, &nested] {
            let contact = sphere.contact(shape);
            assert_near(contact.distance, expected.distance.wide(), tolerance);
            assert!(
                contact.normal.distance(expected.normal).wide() < 0.01,
                "{contact:?} for {sphere:?}"
            );
            assert_eq!(sphere.intersects(shape), sphere.intersects(&aabb));
            let ray = Ray::new(sphere.center, motion);
            for (hit, expected) in [
                (sphere.sweep(motion, shape), sphere.sweep(motion, &aabb)),
                (ray.cast(shape, T::infinity()), ray.cast(&aabb, T::infinity())),
            ] {
                assert_eq!(hit.is_some(), expected.is_some());
                if let Some((hit, expected)) = hit.zip(expected) {
                    assert_near(hit.t, expected.t.wide(), tolerance * expected.t.wide().max(1.0));
                    assert!(
                        hit.normal.distance(expected.normal).wide() < 0.01,
                        "{hit:?} for {expected:?}"
                    );
                }
            }
        }
        assert_eq!(mesh.is_path_clear(&sphere, motion), Ok(sphere.sweep(motion, &aabb).is_none()));
    }
    let buried = ball(0.0, 0.0, 0.0, 5.0);
    assert_eq!(buried.contact(&mesh).distance, T::of(-55.0));
    assert_eq!(nested.is_clear(&[buried], T::ZERO, |_, _| true), Ok(false));
    let mut contacts = Vec::new();
    buried.for_each_contact(&mesh, T::ZERO, |contact| contacts.push(contact));
    assert_eq!(contacts, [buried.contact(&mesh)]);
}

fn the_reported_meshes<T: Real>() {
    let is_inside =
        |faces: &[Triangle<f64>], point: V| solid::<T>(&cast(faces)).contains_point(point.cast());
    let globe = uv_sphere(V::ZERO, 1.0, [16, 32]);
    assert!(is_inside(&globe, V::ZERO) && !is_inside(&globe, V::X * -100.0));

    // The sides that face each other are flipped.
    let mut pair = [block([-2.0, 0.0, 0.0], [1.0; 3]), block([2.0, 0.0, 0.0], [1.0; 3])].concat();
    pair.iter_mut()
        .filter(|t| [t.a, t.b, t.c].iter().all(|p| p.x.abs() == 1.0))
        .for_each(|t| *t = flipped(t));
    assert!(
        !is_inside(&pair, V::ZERO) && is_inside(&pair, V::X * 2.0) && is_inside(&pair, V::X * -2.0)
    );

    // The back of each quad is cut along its other diagonal. The ring's inner side is hidden from most rays.
    let ring = outwards(level::ring([24, 12]));
    let back = |pair: &[Triangle<f64>]| {
        let apex = |t: &Triangle<f64>, other: &Triangle<f64>| {
            [t.b, t.c].into_iter().find(|&p| p != other.b && p != other.c)
        };
        let (left, right) = (apex(&pair[0], &pair[1]).unwrap(), apex(&pair[1], &pair[0]).unwrap());
        let end = if pair[0].b == left { pair[0].c } else { pair[0].b };
        [Triangle::new(pair[0].a, left, right), Triangle::new(end, right, left)]
    };
    let two_sided =
        solid::<T>(&cast(&[ring.clone(), ring.chunks(2).flat_map(back).collect()].concat()));
    for (sin, cos) in (0..40).map(|k| f64::from(k).sin_cos()) {
        let radii = [0.3, 0.8, 1.2, 1.6]
            .map(|radius| two_sided.contains_point(v(radius * cos, radius * sin, 0.0)));
        assert_eq!(radii, [false, true, true, false]);
    }
}

/// The points are in line with the opening's vertices and edges.
fn a_wide_opening_follows_the_winding_number<T: Real>() {
    let mut cup = fine_block([0.0; 3], [1.0; 3]);
    cup.retain(|t| [t.a, t.b, t.c].iter().any(|p| p.y < 0.1 || p.x < -0.6));
    let (mesh, faces) = (solid::<T>(&cast(&cup)), surface(&cup));
    let mut counts = [0; 2];
    for k in 0..9 * 9 * 9 {
        let point = V::from([k % 9, k / 9 % 9, k / 81].map(|n| f64::from(n - 4) / 4.0));
        let winding = winding_number(&cup, point);
        if !faces.contains_point(point) && (winding - 0.5).abs() > 0.01 {
            assert_eq!(mesh.contains_point(point.cast()), winding > 0.5, "{winding} at {point}");
            counts[usize::from(winding > 0.5)] += 1;
        }
    }
    assert!(counts[0] > 20 && counts[1] > 100, "{counts:?}");
}

fn nothing_enters_by_a_hole<T: Real>() {
    let (fine, coarse) =
        (fine_block([0.0; 3], [2.0, 1.5, 1.0]), outwards(block([0.0; 3], [2.0, 1.5, 1.0])));
    for whole in [fine, coarse] {
        let (mesh, missing) = (solid::<T>(&cast(&whole[1..])), whole[0]);
        let (middle, normal) =
            ((missing.a + missing.b + missing.c) / 3.0, missing.normal().unwrap());
        let (speck, motion) =
            (Sphere::new((middle + normal).cast(), T::of(0.001)), (normal * -1.25).cast());
        assert_near(
            Ray::new(speck.center, motion).cast(&mesh, T::infinity()).unwrap().t,
            0.8,
            1e-5,
        );
        assert_near(speck.sweep(motion, &mesh).unwrap().t, 0.8, 0.001);
        assert_eq!(mesh.is_path_clear(&speck, motion), Ok(false));
    }
}

/// The tube is open at both ends, so its winding number reaches a half only well inside it.
fn a_path_that_ends_inside_is_not_clear<T: Real>() {
    let tube = shapes::sheet([24, 1], |i, j| {
        let (sin, cos) = (TAU * f64::from(i % 24) / 24.0).sin_cos();
        V::new(cos, sin, 2.0 * f64::from(j))
    });
    let (mesh, rng, mut entries) = (solid::<T>(&cast(&tube)), &mut Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let [from, to] = [2.0, 1.0].map(|size| V::Z + shapes::in_cube(rng) * size);
        let (speck, motion) = (point::<T>(from.cast()), (to - from).cast());
        if winding_number(&tube, to).abs() > 0.51 && !mesh.contains_point(speck.center) {
            assert_eq!(mesh.is_path_clear(&speck, motion), Ok(false), "{from} to {to}");
            let before = from + (to - from) * (speck.sweep(motion, &mesh).unwrap().t.wide() - 1e-3);
            assert!(winding_number(&tube, before).abs() < 0.51, "{from} to {to}");
            entries += 1;
        }
    }
    assert!(entries > 500, "{entries}");
    assert_eq!(mesh.is_path_clear(&ball(0.0, 0.0, 3.0, 0.1), v(0.0, 0.0, -4.0)), Ok(false));
}

fn a_small_cracked_part_of_a_large_mesh_is_solid<T: Real>() {
    let rng = &mut Rng::with_seed(1);
    let mut jittered = |p: V| p + shapes::in_cube(rng) * 1e-6;
    let mut faces = block([0.0, -2.0, 0.0], [1500.0, 0.5, 1500.0]);
    for t in uv_sphere(V::ZERO, 0.5, [20, 40]) {
        faces.push(Triangle::new(jittered(t.a), jittered(t.b), jittered(t.c)));
    }
    let mesh = solid::<T>(&cast(&faces));
    assert!((0..500).all(|_| mesh.contains_point((shapes::in_cube(rng) * 0.28).cast())));
}

fn thousands_of_holes_are_capped<T: Real>() {
    let (mut faces, rng) = (uv_sphere(V::ZERO, 1.0, [80, 160]), &mut Rng::with_seed(1));
    faces.retain(|_| rng.u8(..10) > 0);
    let mesh = solid::<T>(&cast(&faces));
    for point in (0..5000).map(|_| shapes::in_cube(rng)).filter(|p| (p.length() - 1.0).abs() > 0.02)
    {
        assert_eq!(mesh.contains_point(point.cast()), point.length() < 1.0, "{point}");
    }
}

fn bad_input_is_named<T: Real>() {
    let corners = [Vec3::<T>::ZERO, Vec3::X, Vec3::Y, Vec3::splat(T::nan())];
    for build in [Mesh::solid, Mesh::surface] {
        assert_eq!(build(&corners[..3], &[]).unwrap_err(), Error::Empty);
        assert!(matches!(build(&corners, &[[0, 1, 2]]), Err(Error::NonFinite { index: 3, .. })));
        let error = build(&corners[..3], &[[0, 1, 2], [0, 7, 1]]).unwrap_err();
        assert!(matches!(error, Error::NoSuchVertex { face: 1, vertex: 7, .. }));
    }
    let grid = |height: fn(f64, f64) -> f64| {
        shapes::sheet([12, 12], |i, j| {
            let (x, z) = (f64::from(i) / 6.0 - 1.0, f64::from(j) / 6.0 - 1.0);
            V::new(x, height(x, z), z)
        })
    };
    let hills = grid(|x, z| 0.2 * (5.0 * x).sin() * (4.0 * z).cos());
    let two_sided = [hills.clone(), hills.iter().map(flipped).collect()].concat();
    let point = vec![Triangle::new(V::X, V::X, V::X)];
    for sheet in [
        grid(|_, _| 0.0),
        grid(|x, z| 0.3 * (x * x + z * z)),
        hills[..1].to_vec(),
        hills,
        two_sided,
        point,
    ] {
        let (vertices, faces) = level::unwelded(&cast::<T>(&sheet));
        assert_eq!(Mesh::solid(&vertices, &faces).unwrap_err(), Error::NoInside);
    }
    assert!(Error::NoInside.to_string().contains("Mesh::surface"));

    let mesh = solid::<T>(&cast(&block([0.0; 3], [1.0; 3])));
    for motion in [v(f64::INFINITY, 0.0, 0.0), v(10.0, f64::NAN, 0.0)] {
        assert_eq!(
            mesh.is_path_clear(&ball(-5.0, 0.0, 0.0, 0.0), motion),
            Err(Error::InvalidMotion)
        );
    }
    assert!(mesh.is_path_clear(&ball(f64::NAN, 0.0, 0.0, 0.0), Vec3::X).is_err());
    assert!(mesh.signed_distance(v(f64::NAN, 0.0, 0.0)).is_nan());
}

/// Random faces among a few vertices give every kind of junction.
fn any_bits_give_a_solid_or_an_error<T: Real>() {
    check_share(600, 5, (strategies::wild::<T, 18>(), 0..u64::MAX), |(numbers, seed)| {
        let rng = &mut Rng::with_seed(seed);
        let mut vertices = numbers.as_chunks::<3>().0.to_vec();
        if rng.bool() {
            vertices.fill_with(|| [(); 3].map(|()| T::of(rng.u8(..3).into())));
        }
        let faces: Vec<_> = (0..rng.usize(1..30)).map(|_| [(); 3].map(|()| rng.u32(..6))).collect();
        let Ok(mesh) = Mesh::solid(&vertices, &faces) else { return Case::Skipped };
        assert_eq!(mesh.triangles().len(), faces.len());
        let far =
            mesh.bounds().max + mesh.bounds().half_extents() + mesh.bounds().max.abs() + Vec3::ONE;
        assert!(!mesh.contains_point(far));
        Case::Checked
    });
}
