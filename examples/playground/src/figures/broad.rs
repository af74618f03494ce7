use spherule::{Error, Sphere, broad_phase};

type Object = [Sphere<f64>; 3];

pub fn bound(object: &Object) -> Result<Sphere<f64>, Error> {
    Sphere::minimum_enclosing_spheres(object)
}

pub fn answer(
    objects: &[Object],
    bounds: &[Sphere<f64>],
) -> Result<Vec<(usize, usize, bool)>, Error> {
    let (mut pairs, mut scratch) = (Vec::new(), vec![0; bounds.len()]);
    broad_phase::for_each_pair(bounds, &mut scratch, |i, j| {
        // Only objects whose bounds touch get the exact test.
        let touches =
            |a: &Sphere<f64>| objects[j].iter().any(|b| a.intersects(b));
        pairs.push((i, j, objects[i].iter().any(touches)));
    })?;
    Ok(pairs)
}
