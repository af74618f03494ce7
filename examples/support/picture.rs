//! Draws point sets with three bounding spheres, and the points that hold the smallest, as seen along z.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;
use spherule::{Aabb, Sphere};

/// The side of one input's panel, in pixels.
const SIDE: u32 = 420;

/// A larger set is thinned to about this many dots.
const DOTS: usize = 900;

/// The height of the text above it.
const CAPTION: u32 = 84;

const BLUE: RGBColor = RGBColor(0, 114, 178);

/// An input's name, its points, and its Ritter sphere and its smallest.
pub type Panel<'a> = (&'a str, &'a [[f64; 3]], [Sphere<f64>; 2]);

pub fn save(path: &Path, panels: &[Panel<'_>]) -> Result<(), Box<dyn Error>> {
    let columns = panels.len().min(3);
    let rows = panels.len().div_ceil(columns);
    let page = SVGBackend::new(path, (SIDE * columns as u32, (SIDE + CAPTION) * rows as u32))
        .into_drawing_area();
    page.fill(&WHITE)?;
    for (area, (name, points, [ritter, smallest])) in
        page.split_evenly((rows, columns)).iter().zip(panels)
    {
        let center = Aabb::<f64>::from_points(points)?.center();
        let usual = Sphere::new(
            center,
            points.iter().map(|&p| center.distance(p.into())).fold(0.0, f64::max),
        );
        let reach = ritter.merged(smallest).merged(&usual);
        let scale = if reach.radius > 0.0 { 0.47 * f64::from(SIDE) / reach.radius } else { 0.0 };
        let pixel = |[x, y, _]: [f64; 3]| {
            let middle = f64::from(SIDE) / 2.0;
            (
                (middle + (x - reach.center.x) * scale).round() as i32,
                (f64::from(CAPTION) + middle - (y - reach.center.y) * scale).round() as i32,
            )
        };
        // An odd stride does not fall in step with a mesh's rows.
        for &point in points.iter().step_by((points.len() / DOTS) | 1) {
            area.draw(&Circle::new(pixel(point), 2, RGBColor(130, 130, 130).filled()))?;
        }
        let font = |color: &RGBColor| ("sans-serif", 17).into_font().color(color);
        area.draw_text(&format!("{name}, along z"), &font(&BLACK), (12, 8))?;
        for (label, sphere, color, top) in [
            ("about the middle of its box", &usual, RGBColor(0, 158, 115), 27),
            ("from_points", ritter, RGBColor(213, 94, 0), 46),
            ("minimum_enclosing", smallest, BLUE, 65),
        ] {
            let radius = (sphere.radius * scale).ceil();
            area.draw(&Circle::new(pixel(sphere.center.into()), radius, color.stroke_width(2)))?;
            let excess = (sphere.radius / smallest.radius - 1.0) * 100.0;
            let text = if color == BLUE {
                format!("{label}, held by the blue points")
            } else {
                format!("{label}: {:.1}% larger", excess.max(0.0))
            };
            area.draw_text(&text, &font(&color), (12, top))?;
        }
        for index in Sphere::<f64>::minimum_enclosing_with_support(points)?.1 {
            area.draw(&Circle::new(pixel(points[index]), 6, BLUE.filled()))?;
        }
    }
    Ok(page.present()?)
}
