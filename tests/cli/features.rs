//! Users' own features.
