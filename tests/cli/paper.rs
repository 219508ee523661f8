//! `schnap report --paper`
