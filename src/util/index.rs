//! Array indexing that links no panic.

/// Indexing for an index that is in range by an invariant which the optimiser cannot see.
///
/// `array[index]` would leave a bounds check, and with it a panic, in the firmware. These methods
/// clamp the index instead. The clamp never takes effect, and debug builds assert that.
pub(crate) trait At<T> {
    fn at(&self, index: usize) -> &T;
    fn at_mut(&mut self, index: usize) -> &mut T;
}

impl<T, const N: usize> At<T> for [T; N] {
    #[inline]
    fn at(&self, index: usize) -> &T {
        &self[in_range::<N>(index)]
    }

    #[inline]
    fn at_mut(&mut self, index: usize) -> &mut T {
        &mut self[in_range::<N>(index)]
    }
}

/// `index` itself, in a form that the optimiser can see is less than `N`.
#[inline]
pub(crate) fn in_range<const N: usize>(index: usize) -> usize {
    debug_assert!(index < N, "index {index} is out of range for length {N}");
    index.min(N - 1)
}
