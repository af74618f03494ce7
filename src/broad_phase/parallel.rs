//! Collecting neighbours on rayon's threads, in the order of one thread.

use alloc::vec::Vec;

use num_traits::Float;
use rayon::prelude::*;

use super::neighbors::{Neighbor, Search};
use crate::Vec3;

/// How many points make one task.
const TASK: usize = 128;

/// How many tasks each thread has in a *wave*. The tasks of a wave fill buffers of their own, which are then copied
/// to the list. A short wave keeps those in the cache.
const TASKS_A_THREAD: usize = 8;

/// The list, and each task's buffer.
#[derive(Clone, Debug)]
pub(super) struct Collector<T> {
    list: Vec<Neighbor<T>>,
    buffers: Vec<Vec<Neighbor<T>>>,
}

impl<T: Float> Collector<T> {
    pub(super) const fn new() -> Self {
        Self { list: Vec::new(), buffers: Vec::new() }
    }
}

impl<T: Float + Send + Sync> Collector<T> {
    /// The neighbours of a search of this many points.
    pub(super) fn collect(&mut self, search: &Search<'_, T>, points: usize) -> &[Neighbor<T>] {
        self.buffers.resize_with(TASKS_A_THREAD * rayon::current_num_threads(), Vec::new);
        let mut len = 0;
        // In a scope, this loop runs on one of the pool's threads, which then need not sleep between waves.
        rayon::scope(|_| {
            for first in (0..points).step_by(TASK * self.buffers.len()) {
                self.buffers.par_iter_mut().enumerate().with_max_len(1).for_each(
                    |(task, buffer)| {
                        // The headers of neighbouring `Vec`s share a cache line, so push to a local one.
                        let (mut found, start) = (core::mem::take(buffer), first + task * TASK);
                        found.clear();
                        search.for_each_neighbor(start..points.min(start + TASK), |neighbor| {
                            found.push(neighbor)
                        });
                        *buffer = found;
                    },
                );
                let end = len + self.buffers.iter().map(Vec::len).sum::<usize>();
                // The list keeps its length between calls, so that it is seldom filled twice.
                let blank =
                    Neighbor { i: 0, j: 0, shift: [0; 3], step: Vec3::zero(), distance: T::zero() };
                self.list.resize(self.list.len().max(end), blank);
                copy_all(&self.buffers, &mut self.list[len..end]);
                len = end;
            }
        });
        &self.list[..len]
    }
}

/// Copies the buffers, one after another, to `list`. Each half goes to a thread of its own if one is free.
fn copy_all<I: Copy + Send + Sync>(buffers: &[Vec<I>], list: &mut [I]) {
    if let [only] = buffers {
        list.copy_from_slice(only);
    } else {
        let (first, second) = buffers.split_at(buffers.len() / 2);
        let (front, back) = list.split_at_mut(first.iter().map(Vec::len).sum());
        rayon::join(|| copy_all(first, front), || copy_all(second, back));
    }
}
