//! A few calls into spherule, for targets that can be compiled for but are not emulated.

#![no_std]

#[inline(never)]
pub fn length(v: spherule::Vec3<f32>) -> f32 {
    v.length()
}

#[cfg(feature = "alloc")]
#[inline(never)]
pub fn count_pairs(spheres: &[spherule::Sphere<f32>]) -> Result<usize, spherule::Error> {
    spherule::broad_phase::PairFinder::new().pairs(spheres).map(<[_]>::len)
}

#[cfg(feature = "defmt")]
#[inline(never)]
pub fn log(f: defmt::Formatter<'_>, error: spherule::Error, class: spherule::Containment) {
    defmt::write!(
        f,
        "{} {} {} {}",
        error,
        class,
        spherule::DepthRange::ZeroToOne,
        spherule::Doubt::FewSamples
    );
}

#[cfg(feature = "defmt")]
#[inline(never)]
pub fn log_fit(
    f: defmt::Formatter<'_>,
    fit: &spherule::Fit<f32>,
    options: &spherule::FitOptions<f32>,
) {
    defmt::write!(f, "{} {}", fit, options);
}
