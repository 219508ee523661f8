//! A multiplication and an addition with one rounding, which `SCHNAP_SIMD=portable` gets from C.

/// Takes the place of MinGW's, which rounds wrongly, and so would train other networks than the
/// CPU's own instruction does. Rust and pulp call it by this name, so there is no safe way in.
// SAFETY: it has the signature and the meaning of C's function of this name.
#[unsafe(no_mangle)]
extern "C" fn fmaf(x: f32, y: f32, z: f32) -> f32 {
    libm::fmaf(x, y, z)
}
