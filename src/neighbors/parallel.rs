//! Collecting neighbours on rayon's threads, in the order of one thread.
//!
//! Writing a list takes longer than finding it, so the threads write straight to their own parts of
//! it. For that, they first note their *candidates*, which take a sixteenth of the memory. A
//! candidate fails only if it is within rounding of the cutoff, and the gaps that those leave are
//! closed at the end.

use alloc::vec::Vec;
use core::ops::Range;

use num_traits::Float;
use rayon::prelude::*;

use super::{ImageOffset, Neighbor, Search};
use crate::Vec3;

/// How many points make one task.
const POINTS_A_TASK: usize = 256;

/// The list, and the tasks that fill it.
#[derive(Clone, Debug)]
pub(crate) struct Collector<T> {
    list: Vec<Neighbor<T>>,
    tasks: Vec<Task<T>>,
}

#[derive(Clone, Debug)]
struct Task<T> {
    /// Each image offset, and the candidates that it has.
    offsets: Vec<(ImageOffset<T>, Range<usize>)>,
    /// The candidates' slots.
    candidates: Vec<u32>,
    /// How many of them are neighbours.
    found: usize,
}

impl<T: Float> Collector<T> {
    pub(crate) const fn new() -> Self {
        Self { list: Vec::new(), tasks: Vec::new() }
    }
}

impl<T: Float + Send + Sync> Collector<T> {
    /// The neighbours of a search of this many points.
    pub(crate) fn collect(&mut self, search: &Search<'_, T>, points: usize) -> &[Neighbor<T>] {
        self.tasks.resize_with(points.div_ceil(POINTS_A_TASK), Task::new);
        self.tasks.par_iter_mut().enumerate().for_each(|(n, task)| {
            task.find_candidates(search, n * POINTS_A_TASK..points.min((n + 1) * POINTS_A_TASK));
        });
        // The list keeps its length between calls, so that it is seldom written twice.
        let blank = Neighbor { i: 0, j: 0, shift: [0; 3], step: Vec3::zero(), distance: T::zero() };
        let missing = room_for(&self.tasks).saturating_sub(self.list.len());
        self.list.par_extend((0..missing).into_par_iter().map(|_| blank));
        fill(search, &mut self.tasks, &mut self.list);

        let (mut start, mut len) = (0, 0);
        for task in &self.tasks {
            if len < start {
                self.list.copy_within(start..start + task.found, len);
            }
            start += task.candidates.len();
            len += task.found;
        }
        &self.list[..len]
    }
}

impl<T: Float> Task<T> {
    const fn new() -> Self {
        Self { offsets: Vec::new(), candidates: Vec::new(), found: 0 }
    }

    fn find_candidates(&mut self, search: &Search<'_, T>, slots: Range<usize>) {
        // Tasks that lie side by side share a cache line, so push to a local one.
        let mut task = core::mem::replace(self, Self::new());
        task.offsets.clear();
        task.candidates.clear();
        search.for_each_image_offset(
            slots,
            #[inline(always)]
            |image_offset| {
                let start = task.candidates.len();
                search.for_each_in_image_offset(image_offset, |other| {
                    task.candidates.push(other as u32)
                });
                if start < task.candidates.len() {
                    task.offsets.push((*image_offset, start..task.candidates.len()));
                }
            },
        );
        *self = task;
    }

    fn write_neighbors(&mut self, search: &Search<'_, T>, list: &mut [Neighbor<T>]) {
        let mut found = 0;
        for (image_offset, candidates) in &self.offsets {
            for &other in &self.candidates[candidates.clone()] {
                search.report(image_offset, other as usize, |neighbor| {
                    list[found] = neighbor;
                    found += 1;
                });
            }
        }
        self.found = found;
    }
}

fn room_for<T>(tasks: &[Task<T>]) -> usize {
    tasks.iter().map(|task| task.candidates.len()).sum()
}

/// Has each task write to its part of `list`. Each half of them goes to a thread of its own if one
/// is free.
fn fill<T: Float + Send + Sync>(
    search: &Search<'_, T>,
    tasks: &mut [Task<T>],
    list: &mut [Neighbor<T>],
) {
    match tasks {
        [] => {}
        [task] => task.write_neighbors(search, list),
        _ => {
            let (first, second) = tasks.split_at_mut(tasks.len() / 2);
            let (front, back) = list.split_at_mut(room_for(first));
            rayon::join(|| fill(search, first, front), || fill(search, second, back));
        }
    }
}
