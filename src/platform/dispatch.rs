//! Runs a hot loop with the instructions that this processor has beyond the target's baseline.

/// Calls `work`, compiled for AVX2, BMI and POPCNT where the processor has them. Only code that is
/// inlined gains, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn extended<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has every feature that `extended` was compiled for.
            return unsafe { extended(work) };
        }
    }
    work()
}
