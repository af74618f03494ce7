//! A binary max-heap in a slice, and heapsort. Core's own sort recurses, and links a panic.

/// Sorts the items into rising order.
pub(crate) fn sort<I>(items: &mut [I], is_less: impl Copy + Fn(&I, &I) -> bool) {
    build(items, is_less);
    let mut heap = items;
    while let Some((last, rest)) = heap.split_last_mut() {
        if let Some(top) = rest.first_mut() {
            core::mem::swap(top, last);
        }
        sift_down(rest, 0, is_less);
        heap = rest;
    }
}

/// Orders the items as a heap, with the greatest first.
pub(crate) fn build<I>(items: &mut [I], is_less: impl Copy + Fn(&I, &I) -> bool) {
    for parent in (0..items.len() / 2).rev() {
        sift_down(items, parent, is_less);
    }
}

/// Restores a heap in which only the item at `parent` may be too small for its place.
pub(crate) fn sift_down<I>(heap: &mut [I], mut parent: usize, is_less: impl Fn(&I, &I) -> bool) {
    loop {
        let left = 2 * parent + 1;
        let right_wins = matches!(heap.get(left..left + 2), Some([l, r]) if is_less(l, r));
        let child = left + usize::from(right_wins);
        match heap.get_disjoint_mut([parent, child]) {
            Ok([above, below]) if is_less(above, below) => core::mem::swap(above, below),
            _ => return,
        }
        parent = child;
    }
}
