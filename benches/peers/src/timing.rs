//! Times rivals in turns, so that a busy moment slows them all.

use std::hint::black_box;
use std::time::Instant;

/// Something to time.
pub type Job<'a> = Box<dyn FnMut() + 'a>;

/// Times `work` on `input`, which the optimiser cannot see through.
pub fn job<'a, I: ?Sized, R>(input: &'a I, mut work: impl FnMut(&'a I) -> R + 'a) -> Job<'a> {
    Box::new(move || drop(black_box(work(black_box(input)))))
}

/// Each job's median time in nanoseconds, over 15 turns of at least 3 ms, or 3 turns if slow.
pub fn race<const N: usize>(mut jobs: [Job<'_>; N]) -> [f64; N] {
    let time = |job: &mut Job<'_>, repeats: u32| {
        let start = Instant::now();
        (0..repeats).for_each(|_| job());
        start.elapsed().as_secs_f64() * 1e9 / f64::from(repeats)
    };
    let first = jobs.each_mut().map(|job| time(job, 1));
    let turns = if first.iter().sum::<f64>() > 5e8 { 3 } else { 15 };
    let mut times = [const { Vec::new() }; N];
    for _ in 0..turns {
        for ((job, times), first) in jobs.iter_mut().zip(&mut times).zip(first) {
            times.push(time(job, (3e6 / first).ceil() as u32));
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[turns / 2]
    })
}

/// The fastest of a rival's ways.
pub fn least(times: &[f64]) -> f64 {
    times.iter().copied().fold(f64::INFINITY, f64::min)
}

/// Prints a Markdown table with a row for each name.
pub fn table<const N: usize>(title: &str, columns: [&str; N], rows: &[(String, [f64; N])]) {
    println!("\n| {title} | {} |\n|---|{}", columns.join(" | "), "---:|".repeat(N));
    for (name, values) in rows {
        let digits = |value: f64| (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize;
        println!("| {name} | {} |", values.map(|v| format!("{v:.*}", digits(v))).join(" | "));
    }
}

/// The rows, followed by the geometric mean of each column.
pub fn with_mean<const N: usize>(mut rows: Vec<(String, [f64; N])>) -> Vec<(String, [f64; N])> {
    let mean = |column: usize| {
        (rows.iter().map(|(_, row)| row[column].ln()).sum::<f64>() / rows.len() as f64).exp()
    };
    rows.push(("geometric mean".into(), std::array::from_fn(mean)));
    rows
}
