//! The two kinds of input that a bound can read: a slice, and a range of indices.

/// A sequence that can be read many times, and cut into parts without copying.
pub(super) trait Input: Copy {
    type Element: Copy;

    fn len(self) -> usize;

    fn get(self, index: usize) -> Option<Self::Element>;

    /// The element at `index`, or `other` if there is none. A slice chooses between two addresses,
    /// which takes less flash than choosing between two elements.
    #[inline]
    fn get_or(self, index: usize, other: &Self::Element) -> Self::Element {
        self.get(index).unwrap_or(*other)
    }

    fn elements(self) -> impl Iterator<Item = Self::Element>;

    /// The `length` elements from `start`, if there are that many.
    fn part(self, start: usize, length: usize) -> Option<Self>;

    /// Consecutive parts of this length, which is not zero. The last may be shorter.
    fn parts(self, length: usize) -> impl Iterator<Item = Self>;
}

impl<P: Copy> Input for &[P] {
    type Element = P;

    #[inline]
    fn len(self) -> usize {
        <[P]>::len(self)
    }

    #[inline]
    fn get(self, index: usize) -> Option<P> {
        <[P]>::get(self, index).copied()
    }

    #[inline]
    fn get_or(self, index: usize, other: &P) -> P {
        *<[P]>::get(self, index).unwrap_or(other)
    }

    #[inline(always)]
    fn elements(self) -> impl Iterator<Item = P> {
        self.iter().copied()
    }

    #[inline]
    fn part(self, start: usize, length: usize) -> Option<Self> {
        <[P]>::get(self, start..start + length)
    }

    #[inline(always)]
    fn parts(self, length: usize) -> impl Iterator<Item = Self> {
        self.chunks(length)
    }
}

/// The numbers from `start` up to `end`. Unlike a `Range`, this is `Copy`.
#[derive(Clone, Copy)]
pub(super) struct Indices {
    pub start: usize,
    pub end: usize,
}

impl Input for Indices {
    type Element = usize;

    #[inline]
    fn len(self) -> usize {
        self.end - self.start
    }

    #[inline]
    fn get(self, index: usize) -> Option<usize> {
        (index < self.len()).then(|| self.start + index)
    }

    #[inline(always)]
    fn elements(self) -> impl Iterator<Item = usize> {
        self.start..self.end
    }

    #[inline]
    fn part(self, start: usize, length: usize) -> Option<Self> {
        let start = self.start + start;
        (start + length <= self.end).then_some(Self { start, end: start + length })
    }

    #[inline(always)]
    fn parts(mut self, length: usize) -> impl Iterator<Item = Self> {
        core::iter::from_fn(move || {
            let part = Self { start: self.start, end: self.start + self.len().min(length) };
            self.start = part.end;
            (part.len() > 0).then_some(part)
        })
    }
}
