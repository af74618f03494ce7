// A character controller to copy. The body floats a step above the feet, so that it passes over stairs,
// and a ray finds the ground under it. Up is y, and lengths are metres.

use spherule::{Error, Hit, Ray, Shape, Sphere, Tree, Vec3, tree};

pub const RADIUS: f32 = 0.3;
pub const STEP: f32 = 0.35;
/// The heights of the body's spheres above the feet. The lowest is a step and a radius up.
const HEIGHTS: [f32; 4] = [0.65, 0.95, 1.25, 1.5];
/// The cosine of the steepest slope that can be stood on: 45 degrees.
const LEAST_UP: f32 = 0.707;
/// The farthest to go between two looks at the ground. On stairs of 0.2 by 0.25, the body would meet the
/// step after next if it went 0.08 past a riser.
const STRIDE: f32 = 0.07;

#[derive(Clone, Copy, Default)]
pub struct Walker {
    pub feet: Vec3<f32>,
    /// To jump, make this negative and set `ground` to `None`.
    pub fall_speed: f32,
    /// The index of the shape underfoot. If that moves, move it first, and add its velocity to the next `update`.
    /// A walker that is wedged between steep slopes has no ground, but its `fall_speed` is zero.
    pub ground: Option<usize>,
}

impl Walker {
    /// Walks for `dt` seconds. The `y` of `velocity` is ignored, since the ground and gravity decide the height.
    pub fn update<S: Shape<f32>>(
        &mut self,
        level: &Tree<f32, S, impl tree::Storage<f32, S>>,
        velocity: Vec3<f32>,
        dt: f32,
    ) -> Result<(), Error> {
        let velocity = Vec3 { y: 0.0, ..velocity };
        let strides = ((velocity.length() * dt / STRIDE).ceil() as u8).max(1);
        (0..strides).try_for_each(|_| self.stride(level, velocity, dt / f32::from(strides)))
    }

    fn stride<S: Shape<f32>>(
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
            // The second ray is for when the first falls into a crack.
            let knees = [Vec3::new(0.0, STEP, 0.0), Vec3::new(0.03, STEP, 0.02)];
            let cast =
                |knee| level.cast_ray(&Ray::new(feet + knee, -Vec3::Y), STEP + depth, |_| true);
            knees.into_iter().find_map(cast)
        };
        let flattened = |n: Vec3<f32>| Vec3 { y: 0.0, ..n }.try_normalize().unwrap_or(Vec3::ZERO);

        // Walk. Whatever would lift the body or press it down is taken for an upright wall, and so is ground
        // that is too steep. If the way along that wall is no better, stay.
        let (mut feet, mut motion) = (self.feet, velocity * dt);
        for _ in 0..2 {
            let (ahead, walked) = slide(self.feet, motion)?;
            let slope =
                ground_under(ahead, 0.0).map(|(_, hit)| hit.normal).filter(|n| n.y < LEAST_UP);
            let leans =
                |n: &Vec3<f32>| n.y.abs() > 0.01 && n.dot(motion) < -0.001 * motion.length();
            let Some(normal) = walked.normals().iter().copied().chain(slope).find(leans) else {
                feet = ahead;
                break;
            };
            let wall = flattened(normal);
            motion -= wall * motion.dot(wall);
        }

        // Keep to the ground, up or down by a step. With none there, fall, and slide off anything steep.
        self.fall_speed += 9.8 * dt;
        let fall = -self.fall_speed * dt;
        let depth = if self.ground.is_some() { STEP } else { -fall };
        let under = match ground_under(feet, depth) {
            // While the body slides down a steep slope, the feet hang inside it. So look for its foot.
            Some((_, hit)) if hit.normal.y < LEAST_UP => {
                ground_under(feet + flattened(hit.normal) * RADIUS, depth)
            }
            under => under,
        };
        let ground = under.filter(|(_, hit)| hit.normal.y >= LEAST_UP);
        let rise = ground.map_or(fall, |(_, hit)| hit.point.y - feet.y);
        let (end, fell) = slide(feet, Vec3::Y * rise)?;
        let has_headroom = ground.is_none() || end.y > feet.y + rise - 0.01;
        if has_headroom {
            (self.feet, self.ground) = (end, ground.map(|(index, _)| index));
        }
        if ground.is_some() || fell.clip(Vec3::Y * fall).y == 0.0 {
            self.fall_speed = 0.0; // It is on the ground, is wedged, or has hit its head.
        }
        Ok(())
    }
}
