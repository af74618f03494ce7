//! Drawing a mesh, as seen from above and to one side, with y up.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;
use spherule::{Aabb, Triangle, Vec3};

/// The page's size, the height of its caption, and the margin around the scene, in pixels.
pub const PAGE: (u32, u32) = (760, 560);
const CAPTION: f32 = 56.0;
const MARGIN: f32 = 20.0;

/// The camera's turn about y, and its angle above the horizon, in radians.
const TURN: f32 = 1.2;
const TILT: f32 = 0.75;

/// The triangles of a larger mesh get no outlines, which would hide their shading.
const MOST_OUTLINED: usize = 2000;

pub type Page<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Outcome = Result<(), Box<dyn Error>>;

/// Paints the triangles from back to front, each the lighter the more it faces a lamp on the left.
pub fn draw_mesh(page: &Page<'_>, camera: &Camera, faces: &[Triangle<f32>]) -> Outcome {
    let depth = |face: &Triangle<f32>| (face.a + face.b + face.c).dot(camera.back);
    let mut faces = faces.to_vec();
    faces.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
    let lamp = camera.back * 0.8 + camera.up * 0.36 - camera.right * 0.48;
    for face in &faces {
        let light = face.normal().map_or(0.0, |normal| normal.dot(lamp).abs());
        let grey = (130.0 + 115.0 * light) as u8;
        let [a, b, c] = [face.a, face.b, face.c].map(|corner| camera.pixel(corner));
        if a == b || b == c || c == a {
            continue;
        }
        page.draw(&Polygon::new([a, b, c], RGBColor(grey, grey, grey)))?;
        if faces.len() <= MOST_OUTLINED {
            page.draw(&PathElement::new([a, b, c, a], RGBColor(grey - 45, grey - 45, grey - 45)))?;
        }
    }
    Ok(())
}

/// An orthographic camera.
pub struct Camera {
    /// Unit vectors across the page, up it, and out of it.
    pub right: Vec3<f32>,
    pub up: Vec3<f32>,
    pub back: Vec3<f32>,
    /// The point that is drawn in the middle.
    target: Vec3<f32>,
    /// Pixels to a unit of length.
    pub scale: f32,
    /// A step towards the viewer that leaves the scene from anywhere in it.
    pub sight: Vec3<f32>,
}

impl Camera {
    /// The camera that fills the page with the mesh and some other points.
    pub fn showing(
        faces: &[Triangle<f32>],
        others: impl Iterator<Item = Vec3<f32>>,
    ) -> Result<Self, spherule::Error> {
        let right = Vec3::new(TURN.cos(), 0.0, -TURN.sin());
        let back = Vec3::new(TURN.sin() * TILT.cos(), TILT.sin(), TURN.cos() * TILT.cos());
        let up = back.cross(right);
        let corners = faces.iter().flat_map(|face| [face.a, face.b, face.c]);
        let points = corners.chain(others);
        let in_view: Vec<_> = points.map(|p| [p.dot(right), p.dot(up), p.dot(back)]).collect();
        let extent = Aabb::from_points(&in_view)?;

        let (middle, size) = (extent.center(), extent.half_extents() * 2.0);
        let width = PAGE.0 as f32 - 2.0 * MARGIN;
        let height = PAGE.1 as f32 - CAPTION - 2.0 * MARGIN;
        Ok(Self {
            right,
            up,
            back,
            target: right * middle.x + up * middle.y + back * middle.z,
            scale: (width / size.x).min(height / size.y),
            sight: back * size.z,
        })
    }

    pub fn pixel(&self, point: Vec3<f32>) -> (i32, i32) {
        let offset = (point - self.target) * self.scale;
        let x = PAGE.0 as f32 / 2.0 + offset.dot(self.right);
        let y = (PAGE.1 as f32 + CAPTION) / 2.0 - offset.dot(self.up);
        (x.round() as i32, y.round() as i32)
    }
}
