use spherule::{Contact, Sphere};

pub fn answer(
    a: Sphere<f64>,
    b: Sphere<f64>,
) -> (f64, f64, bool, Contact<f64>) {
    let distance = a.center.distance(b.center);
    // The contact's normal points from `b` towards `a`.
    (distance, a.radius + b.radius, a.intersects(&b), a.contact(&b))
}
