//! Finding and loading a course project's bots.
