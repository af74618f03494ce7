//! Finding the moment at which a moving point passes a shape.

use num_traits::Float;

use crate::math::scalar::{half, max};

/// A time from `start` to `end`, just before `is_past` becomes true.
///
/// That is nearly always close to `end`, so the search goes back by doubling steps, and then
/// bisects.
#[cold]
pub(crate) fn just_before<T: Float>(start: T, end: T, is_past: impl Fn(T) -> bool) -> T {
    let least = end * T::epsilon() + T::min_positive_value();
    let (mut early, mut late, mut step) = (start, end, least);
    while late - early > least {
        let t = max(end - step, early * half() + late * half());
        if is_past(t) {
            late = t;
        } else {
            early = t;
        }
        step = step + step;
    }
    early
}
