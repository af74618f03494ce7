use spherule::{AnyShape, Hit, Sphere, Vec3};

// A ray is a ball of radius 0.
pub fn answer(
    ball: Sphere<f64>,
    end: Vec3<f64>,
    target: AnyShape<f64>,
) -> Option<(Hit<f64>, Vec3<f64>)> {
    let hit = ball.sweep(end - ball.center, &target)?;
    Some((hit, ball.center.lerp(end, hit.t)))
}
