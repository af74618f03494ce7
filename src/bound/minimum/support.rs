//! The points that hold a minimum sphere.

use core::ops::Deref;
use core::{array, fmt, iter, slice};

/// The indices of the one to four points that hold a minimum sphere, in rising order.
///
/// It derefs to `[usize]`. See
/// [`Sphere::minimum_enclosing_with_support`](crate::Sphere::minimum_enclosing_with_support).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Support {
    /// Spare places hold `usize::MAX`.
    indices: [usize; 4],
}

impl Support {
    pub(super) fn new(members: &[usize]) -> Self {
        // An insertion sort, since core's sort is large and links a panic.
        let mut indices = [usize::MAX; 4];
        for mut index in members.iter().copied() {
            for slot in &mut indices {
                (*slot, index) = (index.min(*slot), index.max(*slot));
            }
        }
        debug_assert!((1..=4).contains(&members.len()) && indices.is_sorted());
        Self { indices }
    }
}

impl Deref for Support {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        self.indices.split(|&index| index == usize::MAX).next().unwrap_or(&[])
    }
}

impl fmt::Debug for Support {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

impl AsRef<[usize]> for Support {
    fn as_ref(&self) -> &[usize] {
        self
    }
}

impl IntoIterator for Support {
    type Item = usize;
    type IntoIter = iter::Take<array::IntoIter<usize, 4>>;

    fn into_iter(self) -> Self::IntoIter {
        self.indices.into_iter().take(self.len())
    }
}

impl<'a> IntoIterator for &'a Support {
    type Item = &'a usize;
    type IntoIter = slice::Iter<'a, usize>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
