//! `schnap explain`
