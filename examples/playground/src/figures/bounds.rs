use spherule::{Error, Sphere, Support, Vec3};

pub fn answer(
    points: &[Vec3<f64>],
) -> Result<([Sphere<f64>; 2], Support), Error> {
    let (smallest, support) = Sphere::minimum_enclosing_with_support(points)?;
    let rough = Sphere::from_points(points);
    Ok(([smallest, rough], support))
}
