//! Results less their luck.
