//! What differs between Windows and Unix.
