//! A character controller to copy. The body floats a step above the feet, so that it passes over stairs,
//! and a ray finds the ground under it. Up is y, and lengths are metres.

use spherule::{Error, Hit, Ray, Shape, Sphere, Tree, Vec3, tree};

pub const RADIUS: f32 = 0.3;
pub const STEP: f32 = 0.35;
/// The heights of the body's spheres above the feet. The lowest is a step and a radius up.
const HEIGHTS: [f32; 4] = [0.65, 0.95, 1.25, 1.5];
/// The cosine of the steepest slope that can be stood on: 45 degrees.
const LEAST_UP: f32 = 0.707;

#[derive(Clone, Copy, Default)]
pub struct Walker {
    pub feet: Vec3<f32>,
    /// To jump, make this negative and set `ground` to `None`.
    pub fall_speed: f32,
    /// The index of the shape underfoot. If that moves, add its velocity to the next `update`.
    pub ground: Option<usize>,
}

impl Walker {
    pub fn update<S: Shape<f32>>(
        &mut self,
        level: &Tree<f32, S, impl tree::Storage<f32, S>>,
        velocity: Vec3<f32>,
        dt: f32,
    ) -> Result<(), Error> {
        let slide = |feet: Vec3<f32>, motion: Vec3<f32>| {
            let body = HEIGHTS.map(|y| Sphere::new(feet + Vec3::Y * y, RADIUS));
            let slide = level.slide_all(&body, motion, RADIUS / 100.0, |_| true)?;
            Ok::<_, Error>((feet + (slide.center - body[0].center), slide))
        };
        let ground_under = |feet: Vec3<f32>, depth: f32| -> Option<(usize, Hit<f32>)> {
            level.cast_ray(&Ray::new(feet + Vec3::Y * STEP, -Vec3::Y), STEP + depth, |_| true)
        };

        // Walk. If that would climb something too steep, take it for an upright wall and walk again.
        let motion = Vec3 { y: 0.0, ..velocity } * dt;
        let (mut feet, walked) = slide(self.feet, motion)?;
        let ahead = ground_under(feet, 0.0).map(|(_, hit)| hit.normal);
        let is_steep = |normal: &Vec3<f32>| 0.01 < normal.y && normal.y < LEAST_UP;
        if let Some(steep) = walked.normals().iter().copied().chain(ahead).find(is_steep) {
            let wall = Vec3 { y: 0.0, ..steep }.try_normalize().unwrap_or(Vec3::ZERO);
            feet = slide(self.feet, motion - wall * motion.dot(wall).min(0.0))?.0;
        }

        // Keep to the ground, up or down by a step. With none there, fall, or slip down a steep slope.
        self.fall_speed += 9.8 * dt;
        let fall = Vec3::Y * (-self.fall_speed * dt);
        let under = ground_under(feet, if self.ground.is_some() { STEP } else { -fall.y });
        self.ground = under.filter(|(_, hit)| hit.normal.y >= LEAST_UP).map(|(index, _)| index);
        let motion = under.map_or(fall, |(_, Hit { point, normal, .. })| {
            let slip =
                if self.ground.is_some() { Vec3::ZERO } else { fall - normal * fall.dot(normal) };
            Vec3::Y * (point.y - feet.y) + slip
        });
        let (feet, fell) = slide(feet, motion)?;
        self.feet = feet;
        if self.ground.is_some() || fell.clip(fall).y / fall.y < 0.5 {
            self.fall_speed = 0.0; // It is on the ground, is wedged, or has hit its head.
        }
        Ok(())
    }
}
