//! Every search for pairs, against a loop over all of them.

use spherule::broad_phase::{self, Neighbor, PairFinder, PeriodicBox};
use spherule::{Error, Sphere, Vec3};

use super::Real;

/// A callback with its type erased. A search is slow to compile, and is compiled for each type of callback.
pub fn erased<T>(visit: &mut dyn FnMut(Neighbor<T>)) -> &mut dyn FnMut(Neighbor<T>) {
    visit
}

fn sorted(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut pairs = pairs.to_vec();
    pairs.sort_unstable();
    pairs
}

/// The spheres, with the largest shrunk until the cell is not refused as too thin for them. A refusal must be right.
fn thin_enough<T: Real>(spheres: &[Sphere<T>], finder: &mut PairFinder<T>) -> Vec<Sphere<T>> {
    let mut spheres = spheres.to_vec();
    while finder.pairs(&spheres) == Err(Error::ThinCell) {
        let mut radii: Vec<_> = spheres.iter().map(|sphere| sphere.radius).collect();
        radii.sort_by(|a, b| b.wide().total_cmp(&a.wide()));
        // Two images are then near enough for one sphere to touch both. Far more than two give an error.
        let (mut images, reach) =
            (0, (radii[0] + *radii.get(1).unwrap_or(&T::ZERO)) * T::of(2.001));
        if finder.for_each_neighbor(&[Vec3::<T>::ZERO], reach, erased(&mut |_| images += 1)).is_ok()
        {
            assert!(images > 0, "the cell is not thin for radii of {radii:?}");
        }
        spheres.iter_mut().for_each(|s| s.radius = s.radius.min(radii[0] * T::of(0.25)));
    }
    spheres
}

/// Holds each search to the pairs that `touch`.
pub fn assert_found<T: Real>(
    spheres: &[Sphere<T>],
    cell: Option<PeriodicBox<T>>,
    touch: impl Fn(&Sphere<T>, &Sphere<T>) -> bool,
) {
    let mut finder = cell.map_or(PairFinder::new(), PairFinder::periodic);
    let spheres = &thin_enough(spheres, &mut finder)[..];
    let all = (0..spheres.len()).flat_map(|i| (i + 1..spheres.len()).map(move |j| (i, j)));
    let expected: Vec<_> = all.filter(|&(i, j)| touch(&spheres[i], &spheres[j])).collect();

    for middle in [1, 3, 5].map(|sixths| spheres.len() * sixths / 6) {
        let (a, b) = spheres.split_at(middle);
        let across = expected.iter().filter(|&&(i, j)| i < middle && j >= middle);
        let across: Vec<_> = across.map(|&(i, j)| (i, j - middle)).collect();
        assert_eq!(sorted(finder.pairs_between(a, b).unwrap()), across);
    }

    let mut found = Vec::new();
    finder.for_each_pair(spheres, |i, j| found.push((i, j))).unwrap();
    assert_eq!(sorted(&found), expected);
    assert_eq!(finder.pairs(spheres).unwrap(), found);
    #[cfg(feature = "rayon")]
    assert_eq!(finder.par_pairs(spheres).unwrap(), found);

    if cell.is_none() {
        found.clear();
        let scratch = &mut vec![7; spheres.len() + 1];
        broad_phase::for_each_pair(spheres, scratch, |i, j| found.push((i, j))).unwrap();
        assert_eq!(sorted(&found), expected);
    }
}
