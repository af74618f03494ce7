//! Spherule's side of `neighbors.py`, which times it in turns with Python's libraries.
//!
//! The first line of input has the cutoff, three cell vectors and the points. Each further line asks
//! for one search, and is answered with its seconds and the distances' count and sum.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use spherule::Vec3;
use spherule::broad_phase::{PairFinder, PeriodicBox};

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = std::io::stdin().lines();
    let scene = lines.next().ok_or("there is no input")??;
    let numbers: Vec<f64> = scene.split(' ').map(str::parse).collect::<Result<_, _>>()?;
    let (&cutoff, coordinates) = numbers.split_first().ok_or("there is no cutoff")?;
    let (vectors, points) =
        coordinates.as_chunks().0.split_first_chunk::<3>().ok_or("there is no cell")?;

    let mut finder = PairFinder::periodic(PeriodicBox::from_vectors(&vectors.map(Vec3::from))?);
    // These have the types of vesin's arrays, and likewise are kept from one search to the next.
    let (mut pairs, mut shifts, mut distances) = (Vec::new(), Vec::new(), Vec::new());
    for _ in lines {
        let start = Instant::now();
        pairs.clear();
        shifts.clear();
        distances.clear();
        finder.for_each_neighbor(points, cutoff, |neighbor| {
            pairs.push([neighbor.i, neighbor.j]);
            shifts.push(neighbor.shift);
            distances.push(neighbor.distance);
        })?;
        black_box((&pairs, &shifts, &distances));
        let seconds = start.elapsed().as_secs_f64();
        println!("{seconds} {} {}", distances.len(), distances.iter().sum::<f64>());
    }
    Ok(())
}
