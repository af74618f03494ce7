//! Draws a ball's path over a mesh.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use spherule::{Sphere, Triangle};

use super::camera::{Camera, Outcome, PAGE, Page, draw_mesh};

const IN_FLIGHT: RGBColor = RGBColor(0, 114, 178);
const SLIDING: RGBColor = RGBColor(213, 94, 0);

/// The ball at the end of a frame, and whether it touched the mesh in that frame.
pub struct Moment {
    pub ball: Sphere<f32>,
    pub is_touching: bool,
}

/// Writes the picture. `moments` has the ball at the start, and then after each frame.
pub fn save(path: &Path, faces: &[Triangle<f32>], moments: &[Moment]) -> Outcome {
    let camera = Camera::showing(faces, moments.iter().map(|moment| moment.ball.center))?;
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
