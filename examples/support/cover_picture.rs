//! Draws a cover's spheres over their mesh.

use std::path::Path;

use plotters::prelude::*;
use spherule::{Sphere, Tree, Triangle, Vec3, tree};

use super::camera::{Camera, Outcome, PAGE, draw_mesh};

const BLUE: RGBColor = RGBColor(0, 114, 178);

/// Writes the picture. The spheres are clear, so that the mesh shows through them.
pub fn save(
    path: &Path,
    faces: &[Triangle<f32>],
    spheres: &[Sphere<f32>],
    caption: &str,
) -> Outcome {
    let corners = |sphere: &Sphere<f32>| {
        let Sphere { center, radius } = *sphere;
        [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z]
            .map(|axis| center + axis * radius * 1.3)
    };
    let camera = Camera::showing(faces, spheres.iter().flat_map(corners))?;
    let page = SVGBackend::new(path, PAGE).into_drawing_area();
    page.fill(&WHITE)?;
    draw_mesh(&page, &camera, &in_sight(faces, &camera)?)?;
    for sphere in spheres {
        let (at, radius) = (camera.pixel(sphere.center), sphere.radius * camera.scale);
        page.draw(&Circle::new(at, radius, BLUE.mix(0.08).filled()))?;
        page.draw(&Circle::new(at, radius, BLUE.stroke_width(2)))?;
    }
    page.draw_text(caption, &("sans-serif", 19).into_font().color(&BLACK), (12, 10))?;
    Ok(page.present()?)
}

/// The faces of which some part can be seen. Painting from back to front could put a long hidden one on top.
fn in_sight(
    faces: &[Triangle<f32>],
    camera: &Camera,
) -> Result<Vec<Triangle<f32>>, spherule::Error> {
    let mut nodes = vec![tree::Node::EMPTY; tree::nodes_for(faces.len())];
    let mesh = Tree::in_place(faces, &mut nodes)?;
    let is_seen = |&(index, face): &(usize, &Triangle<f32>)| {
        let middle = (face.a + face.b + face.c) / 3.0;
        let points =
            [middle, face.a, face.b, face.c].map(|point| Sphere::new(point.lerp(middle, 0.1), 0.0));
        points.iter().any(|point| {
            mesh.is_path_clear(point, camera.sight, |other| other != index) == Ok(true)
        })
    };
    Ok(mesh.iter().filter(is_seen).map(|(_, &face)| face).collect())
}
