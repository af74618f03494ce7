//! Runs frames of a scene of moving objects: move, cull, collide, look around and shoot.
//!
//! `cargo run --release --example scene`

mod support;

use std::io::{Write, stdout};
use std::time::Instant;

use glam::camera::rh::{proj::directx, view};
use glam_034 as glam;
use spherule::{DepthRange, Error, Frustum, Ray, Sphere, Tree, Vec3};
use support::shapes;

const OBJECTS: usize = 100_000;

/// The objects with indices below this look around, and shoot at what they see.
const HUNTERS: usize = 1000;

/// How far beyond its own surface a hunter notices others.
const AWARENESS: f32 = 6.0;

/// The bounds of the objects. An object keeps its index for as long as it lives.
type World = Tree<f32, Sphere<f32>>;

/// The objects' bounds and velocities. Every object is the same mesh, placed by its own matrix.
fn populate() -> Result<(World, Vec<Vec3<f32>>), Error> {
    let model = Sphere::minimum_enclosing(&shapes::cast::<f32>(&shapes::shell([60, 16])))?;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut object = || {
        let position = (shapes::in_cube(&mut rng).cast::<f32>() * 100.0).to_array().into();
        let scale = glam::Vec3::splat(0.3 + 0.7 * rng.f32());
        let turn = glam::Quat::from_rotation_y(6.0 * rng.f32());
        let affine = glam::Affine3A::from_scale_rotation_translation(scale, turn, position);
        let velocity = shapes::in_cube(&mut rng).cast::<f32>() * 0.1;
        (model.transformed_affine(&affine.to_cols_array_2d()), velocity)
    };
    let (bounds, velocities) = (0..OBJECTS).map(|_| object()).unzip();
    Ok((Tree::new(bounds)?, velocities))
}

fn count_visible(world: &World, heading: glam::Vec3) -> Result<usize, Error> {
    let camera = directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1)
        * view::look_at_mat4(glam::Vec3::ZERO, heading, glam::Vec3::Y);
    let frustum = Frustum::from_view_projection(&camera.to_cols_array_2d(), DepthRange::ZeroToOne)?;
    let mut visible = 0;
    world.for_each_visible(&frustum, |_| visible += 1);
    Ok(visible)
}

/// Objects that touch and are closing trade their speeds along the normal. Returns how many touch.
fn bounce(world: &World, velocities: &mut [Vec3<f32>]) -> usize {
    let mut pairs = 0;
    world.for_each_pair(|i, j| {
        if let Some((a, b)) = world.get(i).zip(world.get(j)) {
            let normal = a.contact(b).normal;
            let closing = normal * (velocities[i] - velocities[j]).dot(normal).min(0.0);
            velocities[i] -= closing;
            velocities[j] += closing;
            pairs += 1;
        }
    });
    pairs
}

/// The step from a hunter to some prey that it is aware of, and has a clear line of sight to.
fn aim(world: &World, hunter: usize, body: &Sphere<f32>) -> Option<Vec3<f32>> {
    let mut aim = None;
    world.for_each_intersecting(&body.inflated(AWARENESS), |other| {
        if let Some(prey) = world.get(other).filter(|_| other >= HUNTERS && aim.is_none()) {
            // The ray starts inside the hunter's own sphere, so the filter leaves that out.
            let sight = Ray::new(body.center, prey.center - body.center);
            let first = world.cast_ray(&sight, 1.0, |index| index != hunter);
            aim = first.filter(|&(seen, _)| seen == other).map(|_| sight.direction);
        }
    });
    aim
}

/// Each hunter fires a bullet, which removes the first object in its way. Returns how many hit.
fn hunt(world: &mut World) -> usize {
    let shoot = |hunter: usize| {
        let body = *world.get(hunter)?;
        let (bullet, flight) = (Sphere::new(body.center, 0.05), aim(world, hunter, &body)? * 20.0);
        let (victim, _) = world.sweep(&bullet, flight, |index| index != hunter)?;
        world.remove(victim)
    };
    (0..HUNTERS).filter_map(shoot).count()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mut velocities) = populate()?;
    for frame in 0..10_u8 {
        let start = Instant::now();
        world.update_all(|index, bound| bound.translated(velocities[index]))?;
        let visible = count_visible(&world, glam::Vec3::new(0.1 * f32::from(frame), 0.0, -1.0))?;
        let (pairs, shot) = (bounce(&world, &mut velocities), hunt(&mut world));
        writeln!(
            stdout(),
            "frame {frame}: {:6} objects, {visible:5} visible, {pairs:5} pairs, {shot:4} shot, in {:.1?}",
            world.len(),
            start.elapsed(),
        )?;
    }
    Ok(())
}
