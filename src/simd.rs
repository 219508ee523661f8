//! Choosing the CPU's instructions at run time, so that one binary is fast everywhere.

/// Compiles a function for AVX-512, for AVX2 and for any CPU, and calls the best that this one
/// supports. Only what is inlined into the function gains from it.
macro_rules! dispatched {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx2+fma+bmi1+bmi2+popcnt+lzcnt",
            "x86_64+avx2+fma+bmi1+bmi2+popcnt+lzcnt",
        ))]
        $function
    };
}

pub(crate) use dispatched;
