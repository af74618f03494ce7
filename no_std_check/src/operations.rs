//! Every allocation-free public function.
//!
//! A line here puts a function under the same-bits check, the no-panic proof and the stack limit.

use spherule::broad_phase::{PeriodicBox, for_each_pair};
use spherule::mesh::{Baked, BakedFaces};
use spherule::tree::{Borrowed, nodes_for};
use spherule::{
    Aabb, Character, Compound, Contact, DepthRange, FitOptions, Frustum, HalfSpace, Hit, Mesh, Obb,
    Placed, Plane, Ray, Shape, Sphere, SphereFitter, Tree, Triangle, Vec3, exact,
};

use crate::{Digest, Input, Scalar};

/// A trace of the order in which a tree visits its shapes. It is out of line, so that the query's stack
/// is not added to that of the build.
#[inline(never)]
fn arrangement<T: Scalar, S: Shape<T>>(tree: &Tree<T, S, Borrowed<'_, T, S>>) -> usize {
    let mut trace = 0;
    let everything = Sphere::new(Vec3::splat(T::zero()), T::infinity());
    tree.for_each_intersecting(&everything, |index| trace = traced(trace, index));
    trace
}

/// Whether the baked faces, as a surface, give the contact and the hit of a loop (G7). Also whether a ray from the middle
/// of the mesh stops at an edge or a vertex that it is aimed at (G8).
#[inline(never)]
pub fn keeps_guarantees<T: Scalar>(i: &Input<T>, baked: &Baked<'_, T>) -> [bool; 3] {
    let none = BakedFaces { triangles: &[], nodes: &[], weights: &[] };
    let surface =
        Baked { faces: BakedFaces { weights: &[], ..baked.faces }, caps: none, boundary: &[] };
    let Ok(mesh) = Mesh::from_baked(&surface) else { return [false; 3] };
    let least = |of: &dyn Fn(&Triangle<T>) -> Option<T>| {
        baked.faces.triangles.iter().filter_map(of).reduce(|a, b| if b < a { b } else { a })
    };
    let seam = i.trees.faces[0]
        .a
        .lerp(i.trees.faces[0].b, if i.x.abs() < T::one() { i.x.abs() } else { T::zero() });
    [
        Some(i.ball.contact(&mesh).distance) == least(&|face| Some(i.ball.contact(face).distance)),
        i.ball.sweep(i.q, &mesh).map(|hit| hit.t)
            == least(&|face| Some(i.ball.sweep(i.q, face)?.t)),
        Ray::new(Vec3::splat(T::zero()), seam).cast(&mesh, T::infinity()).is_some(),
    ]
}

/// Something to do with each operation.
pub trait Visitor<T> {
    fn visit<R: Digest>(&mut self, name: &'static str, operation: impl Fn(&Input<T>) -> R);
}

macro_rules! operations {
    ($i:ident; $($name:ident: $call:expr,)+) => {
        /// The operations' names, in order.
        pub const NAMES: [&str; [$(stringify!($name)),+].len()] = [$(stringify!($name)),+];

        /// Shows `visitor` every operation.
        #[inline(always)]
        pub fn visit_all<T: Scalar>(visitor: &mut impl Visitor<T>) {
            $(if const { is_selected(stringify!($name)) } {
                visitor.visit(stringify!($name), |$i| $call);
            })+
        }
    };
}

operations! { i;
    vector_sums: [i.p + i.q, i.p - i.q, i.p * i.q, i.p / i.q, -i.p * i.x, i.p / i.x, i.p.lerp(i.q, i.x)],
    vector_parts: ([i.p.min(i.q), i.p.max(i.q), i.p.abs(), Vec3::splat(i.x)], i.p.to_array(), i.p.is_finite()),
    vector_lengths: [i.p.length(), i.p.length_squared(), i.p.distance(i.q), i.p.distance_squared(i.q)],
    vector_products: (i.p.dot(i.q), i.p.cross(i.q), i.p.try_normalize()),
    box_parts: (Aabb::from_center_half_extents(i.p, i.q), i.aabb.center(), i.aabb.half_extents()),
    box_queries: (i.aabb.contains_point(i.p), i.aabb.closest_point(i.p), i.ray.at(i.x)),
    validity: (Sphere::try_new(i.p, i.x), i.sphere.is_valid(), i.sphere.approx_eq(&i.other)),
    measures: [i.sphere.diameter(), i.sphere.surface_area(), i.sphere.volume()],
    moves: [i.sphere.inflated(i.x), i.sphere.translated(i.p)],
    contains_point: i.sphere.contains_point(i.p),
    contains_sphere: i.sphere.contains_sphere(&i.other),
    contains_aabb: i.sphere.contains_aabb(&i.aabb),
    intersects_sphere: i.sphere.intersects_sphere(&i.other),
    intersects_aabb: i.sphere.intersects_aabb(&i.aabb),
    intersects_ray: i.sphere.intersects_ray(&i.ray),
    cast_ray: i.sphere.cast_ray(&i.ray),
    ray_span: i.sphere.ray_span(&i.ray),
    distances: [i.sphere.distance(i.p), i.sphere.signed_distance(i.p)],
    closest_point: i.sphere.closest_point(i.p),
    normal_at: i.sphere.normal_at(i.p),
    exact_predicates: [
        exact::contains_point(&i.sphere, i.sphere.closest_point(i.p)),
        exact::contains_sphere(&i.sphere, &i.other),
        exact::intersects_sphere(&i.sphere, &i.other),
        exact::intersects_aabb(&i.sphere, &i.aabb),
    ],
    encapsulate: {
        let mut sphere = i.sphere;
        sphere.encapsulate(i.p);
        sphere
    },
    merged: i.sphere.merged(&i.other),
    box_conversions: (i.sphere.to_aabb(), Sphere::from_aabb(&i.aabb)),
    cast_to_f32: (i.sphere.cast::<f32>(), i.p.cast::<f32>()),
    cast_to_f64: (i.sphere.cast::<f64>(), i.p.cast::<f64>()),
    from_points: Sphere::<T>::from_points(i.points()),
    try_from_points: [Sphere::<T>::try_from_points(i.points()), Sphere::try_from_points(i.many())],
    minimum_enclosing: Sphere::<T>::minimum_enclosing(i.points()),
    minimum_enclosing_600: Sphere::<T>::minimum_enclosing(i.many()),
    transformed: i.sphere.transformed(&i.affine),
    transformed_affine: i.sphere.transformed_affine(&i.axes),
    minimum_enclosing_by: Sphere::<T>::minimum_enclosing_by(i.many().len(), |k| {
        i.many().get(k).map_or([T::nan(); 3], |&p| p.into())
    }),
    validity_of_others: [
        i.aabb.is_valid(),
        i.obb.is_valid(),
        i.capsule.is_valid(),
        i.triangle.is_valid(),
        i.ray.is_valid(),
        i.half_space.is_valid(),
        i.any.is_valid(),
        i.plane.is_some_and(|plane| plane.is_valid()),
    ],
    boxes_around: [i.obb.to_aabb(), i.capsule.to_aabb(), i.triangle.to_aabb(), i.any.bounds()],
    box_building: (Aabb::<T>::from_points(i.points()), i.aabb.merged(&i.sphere.to_aabb()), i.aabb.inflated(i.x)),
    normalised: (HalfSpace::new(i.p, i.x).offset, Obb::new(i.p, i.obb.axes.map(|axis| axis * i.x), i.q).half_extents),
    from_obb: Sphere::from_obb(&i.obb),
    triangle_normal: i.triangle.normal(),
    results: (Contact::new(i.x, i.p, i.q), Hit::new(i.x, i.p, i.q)),
    half_space_queries: (i.half_space.closest_point(i.p), i.half_space.signed_distance(i.p)),
    contact_half_space: (i.sphere.contact_half_space(&i.half_space), i.sphere.intersects_half_space(&i.half_space)),
    sweep_half_space: i.mover.sweep_half_space(i.ray.direction, &i.half_space),
    contact_any: (i.sphere.contact(&i.any), i.sphere.intersects(&i.any)),
    sweep_any: i.mover.sweep(i.ray.direction, &i.any),
    ray_hit_any: i.any.ray_hit(&i.ray, T::infinity()),
    sweep_at_a_seam: i.speck.sweep_triangle(i.to_seam, &i.triangle),
    deep_camera: Frustum::from_view_projection(&i.deep_camera, DepthRange::ZeroToOne)
        .map(|frustum| frustum.planes().last().map(Plane::offset)),
    closest_points: [i.obb.closest_point(i.p), i.capsule.closest_point(i.p), i.triangle.closest_point(i.p)],
    planes: [Plane::from_points(i.p, i.q, i.ray.origin), Plane::from_point_normal(i.p, i.q)]
        .map(|plane| plane.map(|plane| (plane.normal(), plane.offset()))),
    plane_queries: i.plane.map(|plane| (plane.closest_point(i.p), plane.signed_distance(i.p))),
    intersects_others: [
        i.sphere.intersects_obb(&i.obb),
        i.sphere.intersects_capsule(&i.capsule),
        i.sphere.intersects_triangle(&i.triangle),
        i.plane.is_some_and(|plane| i.sphere.intersects_plane(&plane)),
    ],
    contact_sphere: i.sphere.contact_sphere(&i.other),
    sweep_sphere: i.mover.sweep_sphere(i.ray.direction, &i.other),
    contact_aabb: i.sphere.contact_aabb(&i.aabb),
    sweep_aabb: i.mover.sweep_aabb(i.ray.direction, &i.aabb),
    contact_obb: i.sphere.contact_obb(&i.obb),
    sweep_obb: i.mover.sweep_obb(i.ray.direction, &i.obb),
    contact_capsule: i.sphere.contact_capsule(&i.capsule),
    sweep_capsule: i.mover.sweep_capsule(i.ray.direction, &i.capsule),
    contact_triangle: i.sphere.contact_triangle(&i.triangle),
    sweep_triangle: i.mover.sweep_triangle(i.ray.direction, &i.triangle),
    contact_plane: i.plane.map(|plane| i.sphere.contact_plane(&plane)),
    sweep_plane: i.plane.and_then(|plane| i.mover.sweep_plane(i.ray.direction, &plane)),
    from_view_projection: Frustum::from_view_projection(&i.projection, DepthRange::ZeroToOne)
        .map(|frustum| frustum.planes().last().map(|plane| (plane.normal(), plane.offset()))),
    from_planes: Frustum::from_planes(i.plane.as_slice()).map(|f| i.sphere.intersects_frustum(&f)),
    classify_sphere: i.frustum.as_ref().map(|frustum| frustum.classify_sphere(&i.sphere)),
    for_each_contained: {
        let mut trace = 0;
        i.sphere.for_each_contained(i.points(), |index| trace = traced(trace, index));
        trace
    },
    for_each_pair: {
        let (mut trace, scratch) = (0, &mut [0; 32][..]);
        let visit = |a, b| trace = traced(traced(trace, a), b);
        for_each_pair(i.spheres(), core::hint::black_box(scratch), visit).map(|()| trace)
    },
    displacement: PeriodicBox::orthorhombic(i.ray.origin.abs())
        .map(|cell| (cell.displacement(i.p, i.q), cell.lengths())),
    aligned_wrap: PeriodicBox::orthorhombic(i.ray.origin.abs()).map(|cell| (cell.wrap(i.q), cell.vectors()[1])),
    oblique_displacement: match PeriodicBox::from_vectors(&[i.triangle.a, i.triangle.b, i.ray.direction]) {
        Ok(ref cell) => Ok(cell.displacement(i.p, i.q * i.x)),
        Err(error) => Err(error),
    },
    wrap: match PeriodicBox::from_cell(&[i.triangle.a, i.triangle.b, i.ray.direction], [true, i.x > T::zero(), true]) {
        Ok(ref cell) => Ok(cell.wrap(i.q * i.x)),
        Err(error) => Err(error),
    },
    minimum_enclosing_spheres: Sphere::minimum_enclosing_spheres(i.spheres()),
    with_support: Sphere::<T>::minimum_enclosing_with_support(i.points())
        .map(|(sphere, support)| (sphere, support.iter().copied().fold(0, traced))),
    through: Sphere::<T>::through(i.points().get(..4 - i.points().len() % 4).unwrap_or(&[])),
    overlap_volume: i.sphere.overlap_volume(&i.other),
    overlap_volume_aabb: i.sphere.overlap_volume_aabb(&i.aabb),
    fit: Sphere::<T>::fit(i.points()),
    fit_with_doubt: Sphere::<T>::fit_with(i.points(), &FitOptions::new().accept_doubtful()),
    fit_with_radius: Sphere::<T>::fit_with(i.points(), &FitOptions::new().radius(T::one()).accept_doubtful()),
    fit_with_tolerance: {
        let options = FitOptions::new().tolerance(i.tolerance).radius_between(T::zero(), T::one() + T::one()).accept_doubtful();
        Sphere::<T>::fit_with(i.scan(), &options)
    },
    fitter_push_32: {
        let mut fitter = SphereFitter::new();
        let pushed = i.points().iter().try_for_each(|&p| fitter.push(p.into()));
        core::hint::black_box(&fitter);
        pushed
    },
    fitter_push: i.running.try_borrow_mut().ok().map(|mut fitter| fitter.push(i.p)),
    fitter_fit: i.fitters[0].fit(),
    fitter_fit_with: i.fitters[0].fit_with(&FitOptions::new().radius(T::one()).accept_doubtful()),
    doubt: i.fitters[0].fit_with(&FitOptions::new().accept_doubtful()).as_ref().ok().and_then(|fit| fit.doubt()),
    fit_with_min_count: Sphere::<T>::fit_with(i.scan(), &FitOptions::new().tolerance(i.tolerance).min_count(12).accept_doubtful()),
    covariance: i.fitters[0].fit_with(&FitOptions::new().accept_doubtful()).as_ref().ok().map(|fit| fit.covariance()),
    fitter_merge: {
        let mut fitter = i.fitters[1].clone();
        fitter.merge(&i.fitters[0]);
        (fitter.coverage(), fitter.count())
    },
    tree_in_place: i.trees.spare_nodes.try_borrow_mut().ok().map(|mut nodes| {
        let nodes = nodes.get_mut(..nodes_for(i.trees.obstacles.len())).unwrap_or(&mut []);
        Tree::in_place(i.trees.obstacles, nodes).map(|tree| core::hint::black_box(&tree).len())
    }),
    tree_in_place_with_spare_nodes: i.trees.spare_nodes.try_borrow_mut().ok().map(|mut nodes| {
        Tree::in_place(i.trees.obstacles, &mut nodes[..]).map(|tree| arrangement(&tree))
    }),
    tree_shapes: i.trees.of_arm.as_ref().map(|tree| {
        (tree.is_empty(), tree.get(7).copied(), tree.iter().map(|(index, _)| index).fold(0, traced))
    }),
    tree_intersecting: i.trees.of_obstacles.as_ref().map(|tree| {
        let mut trace = 0;
        tree.for_each_intersecting(&i.sphere, |index| trace = traced(trace, index));
        (trace, tree.any_intersecting(&i.other, |index| index != 0))
    }),
    tree_nearest: i.trees.of_obstacles.as_ref().and_then(|tree| tree.nearest(&i.speck, i.x.abs(), |_| true)),
    tree_k_nearest: i.trees.of_obstacles.as_ref().map(|tree| {
        let mut found = [(0, T::zero()); 4];
        (tree.k_nearest(&i.sphere, T::infinity(), |_| true, core::hint::black_box(&mut found[..])), found)
    }),
    tree_sweep: i.trees.of_obstacles.as_ref().and_then(|tree| tree.sweep(&i.ball, i.q, |_| true)),
    tree_is_path_clear: i.trees.of_obstacles.as_ref().map(|tree| tree.is_path_clear(&i.ball, i.q, |index| index != 0)),
    tree_for_each_hit: i.trees.of_obstacles.as_ref().map(|tree| {
        let (mut trace, mut times) = (0, T::zero());
        tree.for_each_hit(&i.ball, i.q, |index, hit| (trace, times) = (traced(trace, index), times + hit.t));
        (trace, times)
    }),
    tree_cast_ray: i.trees.of_obstacles.as_ref().and_then(|tree| tree.cast_ray(&i.ray, T::infinity(), |index| index != 0)),
    tree_clearance: i.trees.of_obstacles.as_ref().map(|tree| tree.clearance(i.trees.arm, |_, _| true)),
    tree_is_clear: i.trees.of_obstacles.as_ref().map(|tree| tree.is_clear(i.trees.arm, i.x * i.x * i.x * i.x, |sphere, shape| sphere != shape)),
    tree_from_nodes: i.trees.of_obstacles.as_ref().map(|tree| {
        let shapes = i.trees.obstacles.get(usize::from(i.x < T::zero())..).unwrap_or(&[]);
        Tree::from_nodes(shapes, tree.nodes()).map(|tree| tree.len())
    }),
    node_parts: i.trees.of_arm.as_ref().and_then(|tree| tree.nodes().first()).map(|node| {
        let (corners, links) = node.to_parts();
        core::hint::black_box(spherule::tree::Node::from_parts(corners, links));
        corners[0][0]
    }),
    cast_aabb: i.ray.cast(&i.aabb, T::infinity()),
    point_sweep_aabb: Sphere::new(i.ray.origin, T::zero()).sweep_aabb(i.ray.direction, &i.aabb),
    compound_new: Compound::new(i.trees.arm).map(|link| (link.spheres().len(), link.bounds())),
    compound_is_clear_of: {
        let (mut buffer, [x, y, z]) = ([i.ball; 6], i.obb.axes);
        let frame = [x, y, z, i.q].map(Vec3::to_array);
        Compound::new(i.trees.arm.get(..6).unwrap_or(&[])).and_then(|link| {
            let moved = link.placed(&frame, &mut buffer)?;
            Ok((moved.is_clear_of(&link, i.x * i.x)?, moved.is_clear_of(&i.any, i.x * i.x)?, moved.bounds()))
        })
    },
    intersection_points: i.sphere.intersection_points(&i.other, &Sphere::new(i.p, T::one())),
    aabb_contains_sphere: i.aabb.contains_sphere(&i.ball),
    tree_clearance_by_loop: {
        let gaps = i.trees.arm.iter().flat_map(|sphere| {
            i.trees.obstacles.iter().map(move |shape| sphere.contact(shape).distance)
        });
        gaps.fold(T::infinity(), |least, gap| if gap < least { gap } else { least })
    },
    tree_slide: i.trees.of_obstacles.as_ref().map(|tree| {
        let slide = tree.slide(&i.ball, i.q, i.ball.radius * i.ball.radius, |_| true);
        slide.as_ref().ok().map(|slide| ([slide.center, slide.clip(i.q)], slide.is_stuck, slide.normals().len()))
    }),
    tree_slide_all: i.trees.of_obstacles.as_ref().map(|tree| {
        let slide = tree.slide_all(i.trees.arm.get(..3).unwrap_or(i.trees.arm), i.q, i.x.abs(), |index| index != 1);
        slide.as_ref().ok().map(|slide| {
            (slide.center, slide.resting_normals().len(), slide.indices().iter().copied().fold(0, traced))
        })
    }),
    tree_character_walk: i.trees.of_obstacles.as_ref().map(|tree| {
        let step = Character::new(i.ball.radius, i.ball.radius * six()).walk(tree, i.ball.center, i.q * i.ball.radius, |_| true);
        step.map(|step| (step.feet, step.ground, [step.hit_ceiling, step.is_crushed]))
    }),
    tree_character_fits: i.trees.of_obstacles.as_ref().map(|tree| {
        Character { up: i.p, ..Character::new(i.ball.radius, i.ball.radius * six()) }.fits(tree, i.ball.center, |_| true)
    }),
    mesh_from_baked: i.trees.baked.map(|baked| Mesh::from_baked(baked).map(|mesh| mesh.bounds())),
    mesh_contains_point: i.trees.mesh.as_ref().map(|mesh| mesh.contains_point(i.p * i.x)),
    mesh_signed_distance: i.trees.mesh.as_ref().map(|mesh| mesh.signed_distance(i.p * i.x)),
    mesh_is_path_clear: i.trees.mesh.as_ref().map(|mesh| mesh.is_path_clear(&i.ball, i.q)),
    mesh_cast: i.trees.mesh.as_ref().and_then(|mesh| Ray::new(i.ray.origin, i.p * i.x - i.ray.origin).cast(mesh, T::infinity())),
    mesh_for_each_contact: i.trees.mesh.as_ref().map(|mesh| {
        let mut sum = Vec3::splat(T::zero());
        i.sphere.for_each_contact(mesh, i.x, |contact| sum += contact.normal);
        sum
    }),
    mesh_guarantees: i.trees.baked.map(|baked| keeps_guarantees(i, baked)),
    placed_new: Placed::new(i.sphere, &i.axes).map(|placed| (placed.bounds(), *placed.shape())),
    mesh_placed_contact: i.trees.placed_mesh().map(|mesh| (i.sphere.contact(&mesh), i.sphere.intersects(&mesh), mesh.bounds())),
    mesh_placed_sweep: i.trees.placed_mesh().and_then(|mesh| i.ball.sweep(i.q, &mesh)),
    mesh_placed_ray: i.trees.placed_mesh().and_then(|mesh| mesh.ray_hit(&i.ray, T::infinity())),
    mesh_placed_parts: i.trees.placed_mesh().map(|mesh| {
        let mut sum = T::zero();
        mesh.for_each_part_near(&i.sphere, i.x, &mut |contact, error| sum = sum + contact.distance + error);
        sum
    }),
    tree_of_spheres: i.trees.of_arm.as_ref().map(|tree| {
        let mut trace = 0;
        tree.for_each_pair(|a, b| trace = traced(traced(trace, a), b));
        if let Some(frustum) = &i.frustum {
            tree.for_each_visible(frustum, |index| trace = traced(trace, index));
        }
        trace
    }),
}

/// A person's height, in radii.
fn six<T: Scalar>() -> T {
    T::from(6).unwrap_or(T::one())
}

/// Adds an index to a record of those that a callback saw, and of their order.
fn traced(trace: usize, index: usize) -> usize {
    (trace * 31 + index + 1) % 1_000_003
}

/// Whether `name` is in `OPERATIONS`, a list that may be set at build time. It is if none is set.
const fn is_selected(name: &str) -> bool {
    let Some(list) = option_env!("OPERATIONS") else { return true };
    let (list, name) = (list.as_bytes(), name.as_bytes());
    let (mut at, mut matched) = (0, Some(0));
    while at <= list.len() {
        matched = match matched {
            Some(n) if n == name.len() && (at == list.len() || list[at] == b' ') => return true,
            _ if at == list.len() || list[at] == b' ' => Some(0),
            Some(n) if n < name.len() && list[at] == name[n] => Some(n + 1),
            _ => None,
        };
        at += 1;
    }
    false
}
