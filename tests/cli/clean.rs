//! What runs leave behind, and `schnap clean`.
