//! Arithmetic on any `T: Float` that gives the same bits on every target and never panics.

use num_traits::Float;

/// A small whole number. Going through `u8` keeps `f64` arithmetic out of `f32` code.
#[inline]
pub(crate) fn int<T: Float>(n: u8) -> T {
    convert(n)
}

/// One half.
#[inline]
pub(crate) fn half<T: Float>() -> T {
    T::one() / int(2)
}

/// `n` times the machine epsilon.
#[inline]
pub(crate) fn eps<T: Float>(n: u8) -> T {
    T::epsilon() * int(n)
}

/// π.
#[inline]
pub(crate) fn pi<T: Float>() -> T {
    if is_f32::<T>() { convert(core::f32::consts::PI) } else { convert(core::f64::consts::PI) }
}

/// The `T` nearest to `x`, or NaN if `T` has none.
#[inline(always)]
pub(crate) fn convert<T: Float>(x: impl num_traits::ToPrimitive) -> T {
    T::from(x).unwrap_or_else(T::nan)
}

/// `a <= b`, and false for NaN even where `T` sorts it last, as `OrderedFloat` does.
///
/// Use it wherever valid input can produce a NaN, as 0 / 0 does. The test `0 <= NaN` is a constant
/// that is true only for such scalars, so for `f32` and `f64` this is one comparison.
#[inline]
pub(crate) fn at_most<T: Float>(a: T, b: T) -> bool {
    a <= b && !(T::zero() <= T::nan() && b.is_nan())
}

/// Whether one answer, as an index and a distance or a time, comes before another. A NaN never
/// does.
#[inline(always)]
pub(crate) fn comes_before<T: Float>(&(index, value): &(usize, T), other: &(usize, T)) -> bool {
    at_most(value, other.1) && (value < other.1 || index < other.0)
}

/// `a < b`, and false for NaN in the same way.
#[inline]
pub(crate) fn below<T: Float>(a: T, b: T) -> bool {
    a < b && at_most(a, b)
}

/// The order for sorting values, or lists of them, that have no NaN.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn ascending<K: PartialOrd>(a: &K, b: &K) -> core::cmp::Ordering {
    a.partial_cmp(b).unwrap_or(core::cmp::Ordering::Equal)
}

/// The smaller value, or NaN if either is. `Float::min` drops NaN, and picks its zero by target.
#[inline]
pub(crate) fn min<T: Float>(a: T, b: T) -> T {
    if below(a, b) || a.is_nan() { a } else { b }
}

/// The larger value, or NaN if either is.
#[inline]
pub(crate) fn max<T: Float>(a: T, b: T) -> T {
    if a > b || a.is_nan() { a } else { b }
}

/// The larger value, in one instruction. It keeps a NaN in `a`, but drops one in `b`.
#[inline]
pub(crate) fn larger<T: Float>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// The smaller value, in one instruction. It keeps a NaN in `a`, but drops one in `b`.
#[inline]
pub(crate) fn smaller<T: Float>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

/// The absolute value, or zero if that is not finite.
#[inline]
pub(crate) fn finite_size<T: Float>(x: T) -> T {
    if x.abs() < T::infinity() { x.abs() } else { T::zero() }
}

/// Zero in place of a negative value. NaN stays NaN.
#[inline]
pub(crate) fn non_negative<T: Float>(x: T) -> T {
    if x < T::zero() { T::zero() } else { x }
}

/// Whether `T` is `f32` or a wrapper of it. This folds to a constant.
#[inline]
pub(crate) fn is_f32<T: Float>() -> bool {
    size_of::<T>() == 4 && T::epsilon().to_f32() == Some(f32::EPSILON)
}

/// Whether `T` is `f64` or a wrapper of it. This too folds to a constant.
#[inline]
pub(crate) fn is_f64<T: Float>() -> bool {
    size_of::<T>() == 8 && T::epsilon().to_f64() == Some(f64::EPSILON)
}

/// The natural logarithm. It is libm's on every target, since that of `std` differs between them.
#[inline(never)]
pub(crate) fn ln<T: Float>(x: T) -> T {
    if is_f32::<T>() {
        x.to_f32().map_or_else(T::nan, |x| convert(libm::logf(x)))
    } else {
        x.to_f64().map_or_else(T::nan, |x| convert(libm::log(x)))
    }
}

/// The angle of the point `(x, y)`, from -π to π. It too is libm's on every target.
#[inline]
pub(crate) fn atan2<T: Float>(y: T, x: T) -> T {
    if is_f32::<T>() {
        y.to_f32().zip(x.to_f32()).map_or_else(T::nan, |(y, x)| convert(libm::atan2f(y, x)))
    } else {
        y.to_f64().zip(x.to_f64()).map_or_else(T::nan, |(y, x)| convert(libm::atan2(y, x)))
    }
}

/// The correctly rounded square root.
#[inline(always)]
pub(crate) fn sqrt<T: Float>(x: T) -> T {
    #[cfg(all(target_arch = "arm", target_abi = "eabihf", not(feature = "std")))]
    if let (true, Some(x)) = (is_f32::<T>(), x.to_f32()) {
        return convert(vsqrt(x));
    }
    x.sqrt()
}

/// The square root instruction of hard-float Arm, for which libm has only a software routine. With
/// `std`, the compiler emits the instruction by itself.
#[cfg(all(target_arch = "arm", target_abi = "eabihf", not(feature = "std")))]
#[allow(unsafe_code, reason = "stable Rust has no safe way to this instruction")]
#[inline(always)]
fn vsqrt(x: f32) -> f32 {
    let mut bits = x.to_bits();
    // SAFETY: the hard-float ABI implies a single-precision unit, and the code touches only the two
    // registers that it declares. `sreg` operands are not stable, hence the moves.
    unsafe {
        core::arch::asm!(
            "vmov s0, {bits}",
            "vsqrt.f32 s0, s0",
            "vmov {bits}, s0",
            bits = inout(reg) bits,
            out("s0") _,
            options(pure, nomem, nostack),
        );
    }
    f32::from_bits(bits)
}
