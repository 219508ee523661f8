//! The papers' own stages and their files.
