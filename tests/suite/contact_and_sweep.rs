//! Contacts and sweeps against every shape, checked by searches on an independent distance.

use spherule::{
    Aabb, AnyShape, Capsule, Contact, HalfSpace, Hit, Obb, Plane, Ray, Shape, Sphere, Triangle,
    Vec3,
};

use crate::common::strategies::{Scene, scenes};
use crate::common::*;

in_both_scalars!(
    contacts_measure_and_resolve_the_gap,
    sweeps_find_the_first_touch,
    a_nan_touches_nothing,
    planes_are_checked,
    known_contacts,
    known_sweeps,
    rays_are_sweeps_of_a_point,
);

type V = Vec3<f64>;

/// The least value of a convex function from 0 to 1, and where it is, by golden section.
fn least(f: impl Fn(f64) -> f64) -> (f64, f64) {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..80 {
        let step = (high - low) * 0.382;
        if f(low + step) < f(high - step) { high -= step } else { low += step }
    }
    (f(low), low)
}

fn segment_distance(p: V, a: V, b: V) -> f64 {
    let t = ((p - a).dot(b - a) / a.distance_squared(b)).max(0.0).min(f64::from(a != b));
    (p - a).distance((b - a) * t)
}

fn box_distance(beyond: V) -> f64 {
    beyond.max(V::ZERO).length() + beyond.x.max(beyond.y).max(beyond.z).min(0.0)
}

/// The signed distance to a point, by other means than the crate's.
fn distance_to<T: Real>(shape: &AnyShape<T>, p: V) -> f64 {
    match *shape {
        AnyShape::Sphere(s) => p.distance(s.center.cast()) - s.radius.wide(),
        AnyShape::Aabb(b) => box_distance((b.min.cast() - p).max(p - b.max.cast())),
        AnyShape::Obb(b) => box_distance(
            V::from(b.axes.map(|axis| (p - b.center.cast()).dot(axis.cast()))).abs()
                - b.half_extents.cast(),
        ),
        AnyShape::Plane(plane) => (p.dot(plane.normal().cast()) - plane.offset().wide()).abs(),
        AnyShape::HalfSpace(half) => p.dot(half.normal.cast()) - half.offset.wide(),
        AnyShape::Capsule(c) => segment_distance(p, c.a.cast(), c.b.cast()) - c.radius.wide(),
        AnyShape::Triangle(t) => {
            let [p, b, c] = [p, t.b.cast(), t.c.cast()].map(|v| v - t.a.cast());
            least(|s| segment_distance(p, b * s, c * s)).0
        }
        _ => unreachable!("{shape:?} has no oracle"),
    }
}

/// The named methods' answers, once the generic ones are seen to give the same bits.
fn ask<T: Real>(
    shape: &AnyShape<T>,
    s: &Sphere<T>,
    motion: Vec3<T>,
) -> (bool, Contact<T>, Option<Hit<T>>, Vec3<T>) {
    macro_rules! by_name {
        ($($Shape:ident: $intersects:ident $contact:ident $sweep:ident;)+) => {
            match shape {
                $(AnyShape::$Shape(x) => {
                    (s.$intersects(x), s.$contact(x), s.$sweep(motion, x), x.closest_point(s.center))
                })+
                _ => unreachable!("{shape:?} has no named methods"),
            }
        };
    }
    let named = by_name! {
        Sphere: intersects_sphere contact_sphere sweep_sphere;
        Aabb: intersects_aabb contact_aabb sweep_aabb;
        Obb: intersects_obb contact_obb sweep_obb;
        Capsule: intersects_capsule contact_capsule sweep_capsule;
        Triangle: intersects_triangle contact_triangle sweep_triangle;
        Plane: intersects_plane contact_plane sweep_plane;
        HalfSpace: intersects_half_space contact_half_space sweep_half_space;
    };
    let generic = (s.intersects(shape), s.contact(shape), s.sweep(motion, shape), named.3);
    assert_eq!(format!("{generic:?}"), format!("{named:?}"));
    named
}

/// How a sphere comes at a shape.
#[derive(Clone, Copy)]
enum Approach {
    FromTheSurface,
    AtRestInTouch,
    Grazing,
    Parallel,
    AnyMotion,
    AlongX,
    Askew,
    HeadOn,
}

/// A shape, a sphere that is often on it or just touching it, a motion, and the scene's size.
fn encounter<T: Real>(s: &mut Scene) -> (AnyShape<T>, Sphere<T>, Vec3<T>, f64) {
    let (shape, mut sphere) = (s.shape::<T>(), s.sphere::<T>());
    let Contact { point, normal, .. } = sphere.contact(&shape);
    let touching = point + normal * sphere.radius;
    let tangent = normal.cross(s.vector());
    let target = s.sphere().contact(&shape).point;
    use Approach::*;
    let (center, motion) = match s.pick(&[
        FromTheSurface,
        AtRestInTouch,
        Grazing,
        Parallel,
        AnyMotion,
        AlongX,
        Askew,
        HeadOn,
        HeadOn,
        HeadOn,
    ]) {
        FromTheSurface => (point, s.vector()),
        AtRestInTouch => (touching, Vec3::ZERO),
        Grazing => (touching - tangent, tangent + tangent),
        Parallel => (sphere.center, tangent),
        AnyMotion => (sphere.center, s.vector()),
        AlongX => (sphere.center, v(4.0 * s.vector::<f64>().x, 0.0, 0.0)),
        Askew => (sphere.center + s.vector(), (target - sphere.center) * T::of(3.0)),
        HeadOn => (sphere.center, (target - sphere.center) * T::of(2.0)),
    };
    sphere.center = center;
    (shape, sphere, motion, s.size)
}

fn contacts_measure_and_resolve_the_gap<T: Real>() {
    check(20_000, scenes::<T, _>(encounter::<T>), |(shape, sphere, _, size)| {
        let (intersects, contact, _, closest) = ask(&shape, &sphere, Vec3::ZERO);
        let (center, radius, normal) =
            (sphere.center.cast(), sphere.radius.wide(), contact.normal.cast::<f64>());
        let tolerance = T::EPS * (24.0 * size + 8.0 * magnitude(center));
        let distance = distance_to(&shape, center);
        assert_eq!(intersects, contact.distance <= T::ZERO);
        let less =
            contact.distance - contact.distance.abs() * T::epsilon() - T::min_positive_value();
        let within = [contact.distance, T::infinity(), less]
            .map(|gap| shape.contact_towards_within(&sphere, gap));
        assert_eq!(within, [Some(contact), Some(contact), None]);
        assert_near(contact.distance, distance - radius, tolerance);
        assert_near(normal.length(), 1.0, 8.0 * T::EPS);
        assert_near(distance_to(&shape, contact.point.cast()), 0.0, tolerance);
        assert!((contact.point.cast() + normal * distance).distance(center) <= 2.0 * tolerance);
        assert_near(
            distance_to(&shape, center - normal * contact.distance.wide()),
            radius,
            2.0 * tolerance,
        );
        assert!(distance_to(&shape, closest.cast()) <= tolerance);
        assert_near(center.distance(closest.cast()), distance.max(0.0), tolerance);

        // Outside, the closest point is unique and the distance is smooth.
        let step = (tolerance * distance).sqrt();
        if distance > 1e4 * tolerance {
            let slope = |axis: V| {
                (distance_to(&shape, center + axis * step)
                    - distance_to(&shape, center - axis * step))
                    / (2.0 * step)
            };
            assert!(
                V::from([V::X, V::Y, V::Z].map(slope)).distance(normal) <= 4.0 * step / distance
            );
        }
    });
}

fn sweeps_find_the_first_touch<T: Real>() {
    check(6000, scenes::<T, _>(encounter::<T>), |(shape, sphere, motion, size)| {
        let (intersects, _, hit, _) = ask(&shape, &sphere, motion);
        let tolerance = T::EPS * (48.0 * size + 8.0 * magnitude(sphere.center));
        let gap = |t: f64| {
            distance_to(&shape, sphere.center.cast() + motion.cast() * t) - sphere.radius.wide()
        };
        let Some(hit) = hit else {
            assert!(!intersects && least(gap).0 > -tolerance);
            // A point's gap cannot go below zero, so ask whether it passed through a face.
            if let (AnyShape::Triangle(Triangle { a, b, c }), true) =
                (shape, sphere.radius == T::ZERO)
            {
                let at = sphere.center.cast() + motion.cast() * least(gap).1;
                let rim =
                    [(a, b), (b, c), (c, a)].map(|(p, q)| segment_distance(at, p.cast(), q.cast()));
                let up = (b.cast::<f64>() - a.cast())
                    .cross(c.cast() - a.cast())
                    .try_normalize()
                    .unwrap_or(V::ZERO);
                let [from, to] = [V::ZERO, motion.cast()]
                    .map(|step| (sphere.center.cast() + step - a.cast()).dot(up));
                let crosses = from.min(to) < -tolerance && from.max(to) > tolerance;
                let clear = crosses && rim.iter().all(|&d| d > 1e-2 * size + tolerance);
                assert!(!clear || least(gap).0 > f64::EPSILON * size);
            }
            return;
        };
        let contact = sphere.translated(motion * hit.t).contact(&shape);
        assert_eq!((hit.point, hit.normal), (contact.point, contact.normal));
        let t = hit.t.wide();
        if intersects {
            return assert_eq!(t, 0.0);
        }
        assert!((0.0..=1.0).contains(&t) && (t == 0.0 || hit.normal.dot(motion) <= T::ZERO));
        assert_near(gap(t), 0.0, tolerance);
        assert!(least(|s| gap(s * t)).0 > -tolerance, "it touched earlier");
    });
}

fn a_nan_touches_nothing<T: Real>() {
    for slot in 0..16 {
        let mut n =
            [0.0, 0.0, 0.0, 9.0, 1.0, 0.0, 0.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 0.0]
                .map(T::of);
        n[slot] = T::nan();
        let [center, motion, a, b, c] =
            [0, 4, 7, 10, 13].map(|k| Vec3::new(n[k], n[k + 1], n[k + 2]));
        let shapes = [
            (AnyShape::Plane(Plane::from_point_normal(Vec3::ZERO, Vec3::Y).unwrap()), 7),
            (AnyShape::HalfSpace(HalfSpace::new(a, b.x)), 11),
            (AnyShape::Sphere(Sphere::new(a, b.x)), 11),
            (AnyShape::Aabb(Aabb::new(a, b)), 13),
            (AnyShape::Capsule(Capsule::new(a, b, c.x)), 14),
            (AnyShape::Obb(Obb::new(a, [Vec3::X, c, Vec3::Z], b)), 16),
            (AnyShape::Triangle(Triangle::new(a, b, c)), 16),
        ];
        for (shape, _) in shapes.into_iter().filter(|&(_, used)| slot < used) {
            let (intersects, contact, hit, _) = ask(&shape, &Sphere::new(center, n[3]), motion);
            assert_eq!(hit, None, "{shape:?}");
            assert!(!motion.is_finite() || !intersects && contact.distance.is_nan(), "{shape:?}");
        }
    }
}

fn planes_are_checked<T: Real>() {
    use spherule::Error::{Degenerate, NonFinite};
    check(2000, scenes::<T, _>(|s| [s.point::<T>(), s.point(), s.point()]), |[a, b, c]| {
        assert_eq!(Plane::from_points(a, b, a + (b - a) * T::of(0.3)), Err(Degenerate));
        let [u, w] = [b, c].map(|p| p.cast::<f64>() - a.cast());
        let longest = u.length().max(w.length()).max(u.distance(w));
        let height = (u / longest).cross(w).length();
        let is_clearly_a_triangle = height > 16.0 * T::EPS * (longest + magnitude(a));
        assert!(Plane::from_points(a, b, c).is_ok() || !is_clearly_a_triangle);
        if let Ok(plane) = Plane::from_points(a, b, c) {
            assert!(plane.normal().cast().dot(u.cross(w)) > 0.0);
            let tolerance = 16.0 * T::EPS * magnitude(a.abs().max(b.abs()).max(c.abs()));
            [a, b, c]
                .into_iter()
                .for_each(|p| assert_near(plane.signed_distance(p), 0.0, tolerance));
        }
    });
    assert_eq!(Plane::<T>::from_point_normal(Vec3::X, Vec3::ZERO), Err(Degenerate));
    assert!(matches!(
        Plane::<T>::from_points(Vec3::X, Vec3::Y, v(f64::NAN, 0.0, 0.0)),
        Err(NonFinite { index: 2, .. })
    ));
}

fn known_contacts<T: Real>() {
    let inside =
        ball::<T>(1.0, 1.0, 1.0, 0.5).contact_aabb(&Aabb::new(Vec3::ZERO, v(2.0, 2.0, 2.0)));
    assert_eq!((inside.distance, inside.normal.length()), (T::of(-1.5), T::ONE));

    let fixed = ball::<T>(0.0, 0.0, 0.0, 0.5);
    let overlap = ball(-0.9, 0.0, 0.0, 0.5).contact_sphere(&fixed);
    assert_near(overlap.distance, -0.1, T::EPS);
    assert_eq!((overlap.normal, fixed.contact_sphere(&fixed).normal), (-Vec3::X, Vec3::X));

    let plane = Plane::from_point_normal(v(0.0, 5.0, 0.0), Vec3::Y).unwrap();
    assert_eq!(ball::<T>(0.0, 6.0, 0.0, 2.0).contact_plane(&plane).distance, -T::ONE);

    let (sunken, floor) = (ball::<T>(0.0, 0.0, -0.2, 0.05), HalfSpace::new(Vec3::Z, T::ZERO));
    assert_near(sunken.contact(&floor).distance, -0.25, T::EPS);
    assert_eq!(sunken.contact(&floor).normal, Vec3::Z);

    let (probe, a, b) = (ball::<T>(1.0, 3.0, 4.0, 1.0), Vec3::ZERO, v(2.0, 0.0, 0.0));
    for c in [a, b, Vec3::X] {
        assert_eq!(probe.contact_triangle(&Triangle::new(a, b, c)).distance, T::of(4.0));
        assert_eq!(
            probe.contact_triangle(&Triangle::new(c, c, c)).distance,
            probe.signed_distance(c)
        );
        assert_eq!(
            probe.contact_capsule(&Capsule::new(c, c, T::ONE)),
            probe.contact_sphere(&Sphere::new(c, T::ONE))
        );
    }
}

fn known_sweeps<T: Real>() {
    let hit =
        ball::<T>(0.0, 0.0, 0.0, 0.5).sweep_sphere(v(0.0, 10.0, 0.0), &ball(0.0, 10.0, 0.0, 0.5));
    assert_near(hit.unwrap().t, 0.9, T::EPS);
    // Two movers meet at the origin.
    let (left, right) = (ball::<T>(-5.0, 0.0, 0.0, 1.0), ball(5.0, 0.0, 0.0, 1.0));
    let hit = left.sweep_sphere(v(8.0 - -8.0, 0.0, 0.0), &right).unwrap();
    assert_eq!(hit.point + v(-8.0, 0.0, 0.0) * hit.t, Vec3::ZERO);
    for half in [0.0, 1.0, 500.0, 1e11] {
        let ground = Aabb::new(v(-half, -2.0 * half, -half), v(half, 0.0, half));
        let hit = ball::<T>(0.0, 10.0, 0.0, 0.5166).sweep_aabb(v(0.0, -10.0, 0.0), &ground);
        assert_near(hit.unwrap().t, 0.94834, 2.0 * T::EPS);
    }
    // A point that runs along an edge, within rounding, must not hit before it gets there.
    let wedge = Triangle::new(Vec3::Y, Vec3::ZERO, v(1.0, -2.0, -1.0));
    for (x, z) in (0..81).map(|n| (f64::from(n % 9 - 4) / 2.0, f64::from(n / 9 - 6) / 2.0)) {
        let from = point(v::<T>(x * T::EPS, -0.4472136, z * T::EPS));
        let hit = from.sweep_triangle(v(0.0, 0.8944272, 3.0 * T::EPS), &wedge);
        assert!(hit.is_none_or(|hit| hit.t.wide() > 0.499), "{hit:?}");
    }
    // A point meets a sheet from either side, and a triangle's edge from within its plane.
    let sheet = Triangle::new(v(-4.0, -1.0, 0.0), v(4.0, -1.0, 0.0), v(0.0, 3.0, 0.0));
    for (from, t) in [
        (v::<T>(0.0, 0.0, 0.3), 1.0 / 3.0),
        (v(0.0, 0.0, -0.3), 1.0 / 3.0),
        (v(6.0, 0.0, 0.0), 1.0 / 6.0),
    ] {
        let hit = point(from).sweep_triangle(from * T::of(-3.0), &sheet).unwrap();
        assert_near(hit.t, t, 4.0 * T::EPS);
        assert!(hit.normal.dot(from) >= T::ZERO);
    }
}

fn rays_are_sweeps_of_a_point<T: Real>() {
    check(6000, scenes::<T, _>(encounter::<T>), |(shape, sphere, motion, _)| {
        let (ray, swept) =
            (Ray::new(sphere.center, motion), point(sphere.center).sweep(motion, &shape));
        let expected = match shape {
            AnyShape::Sphere(ball) => {
                swept.map(|hit| Hit::new(ball.cast_ray(&ray).unwrap(), hit.point, hit.normal))
            }
            _ => swept,
        };
        assert_eq!(shape.ray_hit(&ray, T::ONE), expected);
        assert_eq!([T::nan(), -T::ONE].map(|max_t| shape.ray_hit(&ray, max_t)), [None; 2]);

        // Scaling by a power of two is exact, so a short direction gives the same hit later.
        let short = Ray::new(ray.origin, motion / T::of(8.0));
        let endless = shape.ray_hit(&short, T::infinity());
        assert_eq!(shape.ray_hit(&short, T::of(8.0)).is_some(), expected.is_some());
        assert!(endless.is_some() || expected.is_none());
        assert!(endless.is_none_or(|hit| hit.t.is_finite() && hit.point.is_finite()));
    });
}
