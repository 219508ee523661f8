//! Bots of every version of the course framework.
