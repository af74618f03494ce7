//! Draws a person's way through a level, as seen along z.

use std::f32::consts::PI;
use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use spherule::{Triangle, Vec3};

use super::camera::Outcome;

const PIXELS_IN_A_METRE: f32 = 44.0;
const RADIUS: f32 = 0.3;
const PLAYER: RGBColor = RGBColor(0, 114, 178);

/// The person at the end of a frame.
pub struct Moment {
    pub feet: Vec3<f32>,
    pub height: f32,
    pub action: &'static str,
}

fn pixel(point: Vec3<f32>) -> (i32, i32) {
    (
        ((point.x + 1.0) * PIXELS_IN_A_METRE).round() as i32,
        ((5.2 - point.y) * PIXELS_IN_A_METRE).round() as i32,
    )
}

/// The outline of an upright capsule.
fn outline(feet: Vec3<f32>, height: f32) -> Vec<(i32, i32)> {
    let at = |k: u8| {
        let (sin, cos) = (PI * f32::from(k % 18 - k % 18 / 9) / 8.0).sin_cos();
        let center = if k % 18 < 9 { height - RADIUS } else { RADIUS };
        pixel(feet + Vec3::new(RADIUS * cos, center + RADIUS * sin, 0.0))
    };
    (0..=18).map(at).collect()
}

/// Writes the picture, with the path of the feet, and the body in the middle of each action.
pub fn save(
    path: &Path,
    faces: &[Triangle<f32>],
    moments: &[Moment],
    others: &[Vec3<f32>],
) -> Outcome {
    let page = SVGBackend::new(path, (880, 255)).into_drawing_area();
    page.fill(&WHITE)?;
    let grey = RGBColor(190, 190, 190);
    for face in faces.iter().filter(|face| face.normal().is_some_and(|normal| normal.z > 0.9)) {
        let [a, b, c] = [face.a, face.b, face.c].map(pixel);
        page.draw(&Polygon::new([a, b, c], grey))?;
        page.draw(&PathElement::new([a, b, c, a], grey))?;
    }
    for &feet in others {
        page.draw(&Polygon::new(outline(feet, 1.8), grey))?;
    }

    let way: Vec<_> = moments.iter().map(|moment| pixel(moment.feet)).collect();
    page.draw(&PathElement::new(way, RGBColor(213, 94, 0).stroke_width(3)))?;
    let font =
        ("sans-serif", 19).into_font().color(&PLAYER).pos(Pos::new(HPos::Center, VPos::Bottom));
    for same in moments.chunk_by(|a, b| a.action == b.action).filter(|same| same.len() > 45) {
        let Moment { feet, height, action } = same[same.len() / 2];
        page.draw(&PathElement::new(outline(feet, height), PLAYER.stroke_width(2)))?;
        page.draw_text(action, &font, pixel(feet + Vec3::Y * (height + 0.15)))?;
    }
    page.present().map_err(|error| format!("{}: {error}", path.display()).into())
}
