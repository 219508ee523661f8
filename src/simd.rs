//! Choosing the CPU's instructions at run time, so that one binary is fast everywhere.
//!
//! The choice changes the speed, but never a result.

use std::sync::LazyLock;

use pulp::Arch;

use crate::error::Result;
use crate::input::names::named;

/// The environment variable that holds the program to narrower instructions than the CPU has.
pub const VARIABLE: &str = "SCHNAP_SIMD";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    /// The widest that the CPU has.
    Best,
    /// What most laptops have.
    Avx2,
    /// Only what every CPU has.
    Portable,
}

named!(Instructions, "instruction set", { Best => "best", Avx2 => "avx2", Portable => "portable" });

impl Instructions {
    /// What the environment asks for.
    pub fn wanted() -> Result<Self> {
        let text = std::env::var_os(VARIABLE).unwrap_or_default();
        if text.is_empty() {
            return Ok(Self::Best);
        }
        text.to_string_lossy().parse::<Self>().map_err(|error| error.at(VARIABLE))
    }

    /// `None` if this CPU lacks them.
    pub fn on_this_cpu(self) -> Option<Arch> {
        match self {
            Self::Best => Some(Arch::new()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => pulp::x86::V3::try_new().map(Arch::V3),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 => None,
            Self::Portable => Some(Arch::Scalar),
        }
    }
}

/// The instructions that this process uses. A wish that cannot be met gives the best ones; the
/// command line says so before any work starts.
#[inline]
pub fn arch() -> Arch {
    static CHOSEN: LazyLock<Arch> = LazyLock::new(|| {
        Instructions::wanted().ok().and_then(Instructions::on_this_cpu).unwrap_or_default()
    });
    *CHOSEN
}

/// Calls the work of [`dispatched`]. The bound `FnOnce` matters: any other kind of closure is
/// called through a wrapper that is not inlined, and so lacks the wide instructions.
#[inline(always)]
pub fn run<T>(work: impl FnOnce() -> T) -> T {
    arch().dispatch(work)
}

/// Compiles a function for AVX-512, for AVX2 and for any CPU, and calls the one that [`arch`]
/// names. Only what is inlined into the function gains from it.
macro_rules! dispatched {
    (
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $output:ty)?
        $body:block
    ) => {
        $(#[$attribute])*
        $visibility fn $name($($argument: $type),*) $(-> $output)? {
            // As a function of its own, it tells the compiler that its arguments do not overlap.
            #[inline(always)]
            fn work($($argument: $type),*) $(-> $output)? $body

            $crate::simd::run(#[inline(always)] move || work($($argument),*))
        }
    };
}

pub(crate) use dispatched;
