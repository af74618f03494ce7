//! The chart of speed against tightness.

use std::error::Error;

use plotters::prelude::*;

/// Draws each method's name, time over parry's, and radius over the minimum.
pub fn save(path: &str, methods: &[(&'static str, f64, f64)]) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (760, 400)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption("Bounding spheres of meshes: lower left is better", ("sans-serif", 20))
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d((0.2..3000.0).log_scale(), -1.0..13.0)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .label_style(("sans-serif", 15))
        .x_label_formatter(&|x| format!("{x}×"))
        .y_label_formatter(&|y| format!("{y}%"))
        .x_desc("time, as a multiple of parry's")
        .y_desc("radius above the minimum")
        .draw()?;
    for &(name, time, radius) in methods {
        let color =
            if name.starts_with("spherule") { RGBColor(0, 114, 178) } else { RGBColor(90, 90, 90) };
        // parry and bevy give the same sphere in about the same time, so their names go on either side.
        let label = Text::new(
            name,
            (if name == "parry" { -52 } else { 9 }, -6),
            ("sans-serif", 16).into_font().color(&color),
        );
        let dot = EmptyElement::at((time, 100.0 * (radius - 1.0)))
            + Circle::new((0, 0), 5, color.filled());
        chart.draw_series([dot + label])?;
    }
    Ok(page.present()?)
}
