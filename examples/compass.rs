//! Calibrates a compass: the samples' centre is its offset, and their radius the field strength.
//!
//! `cargo run --release --example compass [FILE]`, where the file has x, y and z on each line.
//!
//! This corrects *hard iron*, which shifts every reading alike. *Soft iron* stretches the samples into
//! an ellipsoid, which a sphere cannot correct. The fit is refused if that matters.

mod support;

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use spherule::{Doubt, Fit, Sphere, SphereFitter, Vec3};
use support::{program, shapes};

/// What a device keeps: the fitter, and the last two readings.
#[derive(Default)]
struct Calibrator {
    fitter: SphereFitter<f32>,
    /// The last sample that was used.
    kept: Option<Vec3<f32>>,
    /// The reading before the latest, and the latest, which waits to be compared with the next.
    recent: [Option<Vec3<f32>>; 2],
}

impl Calibrator {
    /// Takes a reading. `field` is a rough idea of the field's strength, in the sensor's own counts.
    fn push(&mut self, next: Vec3<f32>, field: f32) -> Result<(), spherule::Error> {
        let [before, latest] = self.recent;
        self.recent = [latest, Some(next)];
        let Some(sample) = latest else { return Ok(()) };
        // True readings are never more than a diameter apart. One that is that far from the readings
        // on both sides of it is a glitch.
        let is_far = |other: Vec3<f32>| other.distance(sample) > 2.5 * field;
        let is_glitch = is_far(next) && before.is_none_or(is_far);
        // A device at rest repeats itself, and would outweigh all the other samples.
        let is_repeat = self.kept.is_some_and(|kept| kept.distance(sample) < 0.02 * field);
        if !(is_glitch || is_repeat) {
            self.fitter.push(sample)?;
            self.kept = Some(sample);
        }
        Ok(())
    }
}

/// A device knows its field from its data sheet. For a file, take the distance from the samples'
/// median within which nine in ten of them lie.
fn rough_field(samples: &[Vec3<f32>]) -> f32 {
    let quantile = |share: f32, measure: &dyn Fn(Vec3<f32>) -> f32| {
        let mut values: Vec<_> = samples.iter().map(|&sample| measure(sample)).collect();
        values.sort_by(f32::total_cmp);
        values[(share * values.len() as f32) as usize]
    };
    let median = Vec3::from([0, 1, 2].map(|axis| quantile(0.5, &|sample| sample[axis])));
    quantile(0.9, &|sample| sample.distance(median))
}

fn report(fit: &Fit<f32>, total: usize) -> Result<(), Box<dyn Error>> {
    let Sphere { center, radius } = fit.sphere;
    writeln!(stdout(), "samples         {} of {total}", fit.count)?;
    writeln!(stdout(), "offset          {center:.2} ± {:.2}", fit.center_error)?;
    writeln!(stdout(), "field strength  {radius:.2} ± {:.2}", fit.radius_error)?;
    let percent = 100.0 * fit.rms / radius;
    writeln!(stdout(), "residual        {:.2} ({percent:.1}% of the field)", fit.rms)?;
    writeln!(stdout(), "coverage        {:.3}", fit.coverage)?;
    Ok(())
}

/// What to tell the person who holds the device.
fn advice(error: spherule::Error) -> String {
    let spherule::Error::Doubtful(doubt) = error else {
        return format!("{error}: the device was never moved, or never tilted; turn it every way");
    };
    let advice = match doubt {
        Doubt::FewSamples => "the log is too short, or the device was never moved",
        Doubt::PoorCoverage => "tilt the device further and sample again",
        Doubt::LargeResidual => "the device was never moved, or there are glitches or soft iron",
        Doubt::NotSpherical => "there is soft iron, which needs an ellipsoid's calibration",
        _ => "turn the device steadily, every way, and sample again",
    };
    format!("there is no calibration: {doubt}; {advice}")
}

fn run() -> Result<(), Box<dyn Error>> {
    let points = match program::sole_argument("compass [FILE], with x, y and z on each line")? {
        Some(file) => file.points()?,
        None => shapes::cloud(500, |rng| {
            let reading = shapes::on_sphere(rng) * 48.0 + shapes::in_cube(rng);
            let glitch = if rng.u8(..100) == 0 { 2000.0 } else { 0.0 };
            Vec3::new(12.0 + glitch, -30.0, 7.5) + reading
        }),
    };
    let samples: Vec<Vec3<f32>> =
        points.into_iter().map(|point| Vec3::from(point).cast()).collect();

    let (mut calibrator, field) = (Calibrator::default(), rough_field(&samples));
    for &sample in &samples {
        calibrator.push(sample, field)?;
    }
    report(&calibrator.fitter.fit().map_err(advice)?, samples.len())
}

fn main() -> ExitCode {
    program::report(run())
}
