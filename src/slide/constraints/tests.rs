extern crate std;

use std::vec::Vec;

use fastrand::Rng;

use super::{CAPACITY, Constraint, Constraints};
use crate::Vec3;

type V = Vec3<f64>;

fn vector(rng: &mut Rng) -> V {
    V::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - V::ONE
}

fn list_of(constraints: &[Constraint<f64>]) -> Constraints<f64> {
    let mut list = Constraints::new();
    constraints.iter().for_each(|&constraint| _ = list.push(constraint, V::ZERO));
    list
}

/// The point nearest to `goal` on all of some planes, by Gram–Schmidt. `None` if they are
/// dependent.
fn on_planes(planes: &[Constraint<f64>], goal: V) -> Option<V> {
    let (mut point, mut basis) = (goal, Vec::<V>::new());
    for plane in planes {
        let rest = basis.iter().fold(plane.normal, |rest, &unit| rest - unit * unit.dot(rest));
        let unit = (rest.length() > 1e-6).then(|| rest / rest.length())?;
        point += unit * (plane.violation_by(point) / plane.normal.dot(unit));
        basis.push(unit);
    }
    Some(point)
}

/// The answer lies on some subset of the planes, so this tries every subset.
fn by_exhaustion(constraints: &[Constraint<f64>], goal: V) -> Option<V> {
    let subset = |bits: u32| -> Vec<_> {
        (0..constraints.len()).filter(|k| bits >> k & 1 == 1).map(|k| constraints[k]).collect()
    };
    (0..1 << constraints.len())
        .filter_map(|bits| on_planes(&subset(bits), goal))
        .filter(|&point| constraints.iter().all(|c| c.violation_by(point) <= 1e-9))
        .min_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal)))
}

#[test]
fn the_nearest_step_is_that_of_an_exhaustive_search() {
    let (mut rng, mut blocked) = (Rng::with_seed(1), 0);
    for case in 0..20_000 {
        // Whole numbers give planes that are equal or parallel, or that share a line or a point.
        let snap = |x: f64| if case % 2 == 0 { x.round() } else { x };
        let constraints: Vec<_> = (0..rng.usize(1..=CAPACITY))
            .map(|index| {
                let normal = vector(&mut rng).map(snap).direction();
                Constraint { index, normal, least: snap(rng.f64() * 2.0 - 1.3) }
            })
            .collect();
        let goal = (vector(&mut rng) * 3.0).map(snap);
        match (list_of(&constraints).nearest_to(goal), by_exhaustion(&constraints, goal)) {
            (Some(step), Some(expected)) => {
                assert!(step.distance(expected) <= 1e-7 * (1.0 + expected.length()), "case {case}");
            }
            (None, None) => blocked += 1,
            (step, expected) => panic!("case {case}: {step:?} against {expected:?}"),
        }
    }
    assert!((500..10_000).contains(&blocked), "{blocked}");
}

#[test]
fn a_push_into_surfaces_through_the_origin_leaves_exactly_nothing() {
    let (mut rng, mut skipped) = (Rng::with_seed(2), 0);
    for _ in 0..20_000 {
        let constraints: Vec<_> = (0..rng.usize(1..=CAPACITY))
            .map(|index| Constraint {
                index,
                normal: (V::Y + vector(&mut rng)).direction(),
                least: 0.0,
            })
            .collect();
        // Three or more leave only a point. Two leave a line, which must not be in doubt itself.
        if let [a, b] = constraints[..]
            && a.normal.cross(b.normal).length() < 0.2
        {
            skipped += 1;
            continue;
        }
        let goal: V = constraints.iter().map(|c| c.normal * -(0.1 + rng.f64())).sum();
        assert_eq!(list_of(&constraints).nearest_to(goal), Some(V::ZERO), "{constraints:?}");
    }
    assert!(skipped < 500, "{skipped}");
}

#[test]
fn a_full_list_gives_up_its_loosest_constraint() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let step = vector(&mut rng);
        let mut all: Vec<_> = (0..=CAPACITY)
            .map(|index| Constraint {
                index,
                normal: vector(&mut rng).direction(),
                least: rng.f64(),
            })
            .collect();
        let mut list = list_of(&all[..CAPACITY]);
        list.push(all[CAPACITY], step);
        let room = |c: &Constraint<f64>| c.normal.dot(step) - c.least;
        all[..CAPACITY].sort_by(|a, b| room(b).total_cmp(&room(a)));
        assert!(all[1..].iter().all(|kept| list.list.iter().any(|c| c.index == kept.index)));
    }
}
