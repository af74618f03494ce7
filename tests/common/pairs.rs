//! Every search for pairs, against a loop over all of them.

use spherule::Sphere;
use spherule::broad_phase::{self, Neighbor, PairFinder, PeriodicBox};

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

/// Holds each search to the pairs that `touch`.
pub fn assert_found<T: Real>(
    spheres: &[Sphere<T>],
    cell: Option<PeriodicBox<T>>,
    touch: impl Fn(&Sphere<T>, &Sphere<T>) -> bool,
) {
    let all = (0..spheres.len()).flat_map(|i| (i + 1..spheres.len()).map(move |j| (i, j)));
    let expected: Vec<_> = all.filter(|&(i, j)| touch(&spheres[i], &spheres[j])).collect();

    let mut finder = cell.map_or(PairFinder::new(), PairFinder::periodic);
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
