//! Which instruction set the kernels run on.

use fearless_simd::{Level, prelude::*};

/// The best that the processor has, up to 256 bits. On a Zen 4, AVX-512 is slower than AVX2.
pub(super) fn best() -> Level {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = best.as_avx2() {
        return avx2.level();
    }
    best
}

/// Runs `$work` with `$simd` bound to an instruction set that is no better than the [`best`].
macro_rules! on_vectors {
    ($level:expr, $simd:ident => $work:expr) => {
        fearless_simd::dispatch!($level, $simd => {
            $crate::solve::vectors::up_to_256_bits($simd, #[inline(always)] || $work)
        })
    };
}
pub(super) use on_vectors;

/// Keeps `work` from being compiled for AVX-512, unless a build has nothing else.
#[inline(always)]
pub(super) fn up_to_256_bits<S: Simd, T>(_: S, work: impl FnOnce() -> T) -> T {
    if const { S::i32s::LEN <= 8 || cfg!(target_feature = "avx512f") } {
        work()
    } else {
        unreachable!("`best` never gives more")
    }
}

#[cfg(test)]
pub(super) mod tests {
    use fearless_simd::{Level, Simd};

    /// All that the kernels may run on here.
    pub(in crate::solve) fn instruction_sets() -> Vec<Level> {
        let best = super::best();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let others = [best.as_sse4_2().map(Simd::level), best.as_sse2().map(Simd::level)];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let others = [Some(fearless_simd::Fallback::new().level())];
        others.into_iter().flatten().chain([best]).collect()
    }
}
