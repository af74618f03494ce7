use spherule::{Sphere, Vec3};

pub fn answer(sphere: Sphere<f64>, point: Vec3<f64>) -> (f64, f64, bool) {
    let distance_squared = sphere.center.distance_squared(point);
    let radius_squared = sphere.radius * sphere.radius;
    (distance_squared, radius_squared, sphere.contains_point(point))
}
