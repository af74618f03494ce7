//! Draws a ball's path over a mesh, as seen from above and to one side, with y up.

use std::error::Error;
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use spherule::{Aabb, Sphere, Triangle, Vec3};

/// The page's size, the height of its caption, and the margin around the scene, in pixels.
const PAGE: (u32, u32) = (760, 560);
const CAPTION: f32 = 56.0;
const MARGIN: f32 = 20.0;

/// The camera's turn about y, and its angle above the horizon, in radians.
const TURN: f32 = 1.2;
const TILT: f32 = 0.75;

/// The triangles of a larger mesh get no outlines, which would hide their shading.
const MOST_OUTLINED: usize = 2000;

const IN_FLIGHT: RGBColor = RGBColor(0, 114, 178);
const SLIDING: RGBColor = RGBColor(213, 94, 0);

/// The ball at the end of a frame, and whether it touched the mesh in that frame.
pub struct Moment {
    pub ball: Sphere<f32>,
    pub is_touching: bool,
}

type Page<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Outcome = Result<(), Box<dyn Error>>;

/// Writes the picture. `moments` has the ball at the start, and then after each frame.
pub fn save(path: &Path, faces: &[Triangle<f32>], moments: &[Moment]) -> Outcome {
    let camera = Camera::showing(faces, moments)?;
    let page = SVGBackend::new(path, PAGE).into_drawing_area();
    page.fill(&WHITE)?;
    draw_mesh(&page, &camera, faces)?;
    draw_path(&page, &camera, faces, moments)?;

    let font = |color: &RGBColor| ("sans-serif", 19).into_font().color(color);
    let title =
        format!("A ball thrown at a mesh of {} triangles. Each number is a frame.", faces.len());
    page.draw_text(&title, &font(&BLACK), (12, 10))?;
    for (label, color, left) in [("in flight", IN_FLIGHT, 12), ("sliding", SLIDING, 140)] {
        page.draw(&PathElement::new([(left, 42), (left + 28, 42)], color.stroke_width(3)))?;
        page.draw_text(label, &font(&color), (left + 36, 35))?;
    }
    Ok(page.present()?)
}

/// Paints the triangles from back to front, each the lighter the more it faces a lamp on the left.
fn draw_mesh(page: &Page<'_>, camera: &Camera, faces: &[Triangle<f32>]) -> Outcome {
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

/// Draws the path of the centre, and the ball at some frames. What the mesh hides is faint.
fn draw_path(
    page: &Page<'_>,
    camera: &Camera,
    faces: &[Triangle<f32>],
    moments: &[Moment],
) -> Outcome {
    let paint = |moment: &Moment, is_sliding: bool| {
        let center = Sphere::new(moment.ball.center, 0.0);
        let is_hidden = faces.iter().any(|face| center.sweep(camera.sight, face).is_some());
        (if is_sliding { SLIDING } else { IN_FLIGHT }).mix(if is_hidden { 0.35 } else { 1.0 })
    };
    for (from, to) in moments.iter().zip(moments.iter().skip(1)) {
        let ends = [from, to].map(|moment| camera.pixel(moment.ball.center));
        let color = paint(to, from.is_touching && to.is_touching);
        page.draw(&PathElement::new(ends, color.stroke_width(3)))?;
    }

    let font =
        ("sans-serif", 16).into_font().color(&WHITE).pos(Pos::new(HPos::Center, VPos::Center));
    let mut drawn: Vec<(i32, i32)> = Vec::new();
    // Keep the balls apart, so that each number can be read. The landing and the end have priority.
    let landing = moments.iter().enumerate().find(|(_, moment)| moment.is_touching);
    let end = moments.iter().enumerate().next_back();
    for (frame, moment) in landing.into_iter().chain(end).chain(moments.iter().enumerate()) {
        let (at, radius) = (camera.pixel(moment.ball.center), moment.ball.radius * camera.scale);
        let is_clear =
            |&(x, y): &(i32, i32)| ((x - at.0) as f32).hypot((y - at.1) as f32) > 4.0 * radius;
        if drawn.iter().all(is_clear) {
            page.draw(&Circle::new(at, radius, paint(moment, moment.is_touching).filled()))?;
            page.draw_text(&frame.to_string(), &font, at)?;
            drawn.push(at);
        }
    }
    Ok(())
}

/// An orthographic camera.
struct Camera {
    /// Unit vectors across the page, up it, and out of it.
    right: Vec3<f32>,
    up: Vec3<f32>,
    back: Vec3<f32>,
    /// The point that is drawn in the middle.
    target: Vec3<f32>,
    /// Pixels to a unit of length.
    scale: f32,
    /// A step towards the viewer that leaves the scene from anywhere in it.
    sight: Vec3<f32>,
}

impl Camera {
    /// The camera that fills the page with the mesh and the ball's path.
    fn showing(faces: &[Triangle<f32>], moments: &[Moment]) -> Result<Self, spherule::Error> {
        let right = Vec3::new(TURN.cos(), 0.0, -TURN.sin());
        let back = Vec3::new(TURN.sin() * TILT.cos(), TILT.sin(), TURN.cos() * TILT.cos());
        let up = back.cross(right);
        let corners = faces.iter().flat_map(|face| [face.a, face.b, face.c]);
        let points = corners.chain(moments.iter().map(|moment| moment.ball.center));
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

    fn pixel(&self, point: Vec3<f32>) -> (i32, i32) {
        let offset = (point - self.target) * self.scale;
        let x = PAGE.0 as f32 / 2.0 + offset.dot(self.right);
        let y = (PAGE.1 as f32 + CAPTION) / 2.0 - offset.dot(self.up);
        (x.round() as i32, y.round() as i32)
    }
}
