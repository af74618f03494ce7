//! Frames of pairs among drifting spheres, against parry with its margin and change detection.
//!
//! parry then keeps a box with some room around each sphere. Only a sphere that leaves its box is
//! searched for again, and the program keeps the other candidate pairs from the frame before.

use fastrand::Rng;
use parry3d::bounding_volume::BoundingVolume;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhLeafUpdateStatus, BvhWorkspace};
use spherule::broad_phase::PairFinder;
use spherule::{Sphere, Tree};

use crate::pairs::{KEPT, Refit, count_pairs, loose_box, scene, traverse};
use crate::shapes::in_cube;
use crate::timing::{Job, job, least, race, table};

const COUNT: usize = 100_000;

/// Eight frames in which spheres drift by up to 0.02 on each axis, and eight in which they come back.
struct Drift {
    /// Each frame's spheres, and its number of pairs. The last is where they start.
    frames: Vec<(Vec<Sphere<f32>>, usize)>,
    /// One sphere in this many moves.
    stride: usize,
}

impl Drift {
    fn new(kind: &str, stride: usize) -> Self {
        let start = scene(kind, COUNT);
        let frame = |step: i32| {
            let (mut spheres, mut rng) = (start.clone(), Rng::with_seed(6));
            for sphere in spheres.iter_mut().step_by(stride) {
                sphere.center +=
                    (in_cube(&mut rng) * 0.02 * f64::from(8 - (8 - step).abs())).cast();
            }
            let pairs = count_pairs(&spheres);
            (spheres, pairs)
        };
        Self { frames: (1..=16).map(frame).collect(), stride }
    }

    fn start(&self) -> &[Sphere<f32>] {
        &self.frames[15].0
    }

    /// Times `play` on all the frames. It returns a frame's number of pairs.
    fn job<'a>(&'a self, mut play: impl FnMut(&[Sphere<f32>]) -> usize + 'a) -> Job<'a> {
        job(self, move |drift| {
            for (spheres, pairs) in &drift.frames {
                assert_eq!(play(spheres), *pairs);
            }
        })
    }
}

/// Our tree, which is updated all at once, or by `set` if only some spheres move.
fn in_a_tree(drift: &Drift) -> Job<'_> {
    let (mut tree, mut pairs) =
        (Tree::new(drift.start().to_vec()).expect("valid spheres"), Vec::new());
    drift.job(move |spheres| {
        if drift.stride == 1 {
            tree.update_all(|index, _| spheres[index]).expect("valid spheres");
        } else {
            for index in (0..COUNT).step_by(drift.stride) {
                tree.set(index, spheres[index]).expect("a valid sphere");
            }
        }
        pairs.clear();
        tree.for_each_pair(|i, j| pairs.push((i, j)));
        pairs.len()
    })
}

/// The recipe of `docs/tree.md`: a tree of spheres with a margin, and the pairs of those that touch.
fn with_margin(drift: &Drift, margin: f32) -> Job<'_> {
    let fattened = drift.start().iter().map(|sphere| sphere.inflated(margin)).collect();
    let mut tree = Tree::new(fattened).expect("valid spheres");
    let (mut candidates, mut pairs, mut has_left) = (Vec::new(), Vec::new(), vec![false; COUNT]);
    tree.for_each_pair(|i, j| candidates.push((i, j)));
    drift.job(move |spheres| {
        let moved = (0..COUNT).step_by(drift.stride);
        let left: Vec<_> = moved.filter(|&i| !tree[i].contains_sphere(&spheres[i])).collect();
        for &i in &left {
            tree.set(i, spheres[i].inflated(margin)).expect("a valid sphere");
            has_left[i] = true;
        }
        candidates.retain(|&(i, j)| !has_left[i] && !has_left[j]);
        for &i in &left {
            tree.for_each_intersecting(&tree[i], |j| {
                if !has_left[j] || i < j {
                    candidates.push((i.min(j), i.max(j)));
                }
            });
        }
        left.iter().for_each(|&i| has_left[i] = false);
        pairs.clear();
        let touch = |&&(i, j): &&(usize, usize)| spheres[i].intersects_sphere(&spheres[j]);
        pairs.extend(candidates.iter().filter(touch).copied());
        pairs.len()
    })
}

/// parry's kept tree. With a `margin` of zero, it has no change detection.
fn in_parry(drift: &Drift, (strategy, refit): (BvhBuildStrategy, Refit), margin: f32) -> Job<'_> {
    let boxes: Vec<_> =
        drift.start().iter().map(|sphere| loose_box(sphere).loosened(margin)).collect();
    let (mut bvh, mut workspace) = (Bvh::from_leaves(strategy, &boxes), BvhWorkspace::default());
    let (mut candidates, mut pairs, mut is_changed) = (Vec::new(), Vec::new(), vec![false; COUNT]);
    bvh.refit(&mut workspace);
    bvh.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |i, j| candidates.push((i, j)));
    drift.job(move |spheres| {
        for index in (0..COUNT).step_by(drift.stride) {
            let status =
                bvh.update_partially_if_present(loose_box(&spheres[index]), index as u32, margin);
            is_changed[index] = status != Some(BvhLeafUpdateStatus::Unchanged);
        }
        refit(&mut bvh, &mut workspace);
        if margin == 0.0 {
            traverse(&bvh, &mut workspace, spheres, &mut pairs);
            return pairs.len();
        }
        let is_stale = |i: u32, j: u32| is_changed[i as usize] || is_changed[j as usize];
        candidates.retain(|&(i, j)| !is_stale(i, j));
        bvh.traverse_bvtt_single_tree::<true>(&mut workspace, &mut |i, j| {
            candidates.extend(is_stale(i, j).then_some((i, j)));
        });
        pairs.clear();
        let touch =
            |&&(i, j): &&(u32, u32)| spheres[i as usize].intersects_sphere(&spheres[j as usize]);
        pairs.extend(candidates.iter().filter(touch));
        pairs.len()
    })
}

pub fn run() {
    let mut rows = Vec::new();
    for kind in ["similar sizes", "three decades, with giants"] {
        for (moving, stride) in [("all", 1), ("one in ten", 10)] {
            let (drift, mut finder) = (Drift::new(kind, stride), PairFinder::new());
            let parry = |way: usize, margin: f32| in_parry(&drift, KEPT[way], margin);
            let [by_tree, by_finder, narrow, wide, plain, plain_ploc, theirs @ ..] = race([
                in_a_tree(&drift),
                drift.job(|spheres| finder.pairs(spheres).map_or(0, <[_]>::len)),
                with_margin(&drift, 0.05),
                with_margin(&drift, 0.1),
                parry(2, 0.0),
                parry(3, 0.0),
                parry(2, 0.05),
                parry(2, 0.1),
                parry(0, 0.1),
                parry(3, 0.1),
            ]);
            let best = least(&theirs);
            let ratios = [
                by_tree / plain.min(plain_ploc),
                by_tree / best,
                by_finder / best,
                narrow.min(wide) / best,
            ];
            rows.push((format!("{kind}, {moving}"), ratios));
        }
    }
    let columns = [
        "`Tree` / kept",
        "`Tree` / margin",
        "`PairFinder` / margin",
        "`Tree` with margin / margin",
    ];
    table("100,000 spheres, of which move", columns, &rows);
}
