//! Users' own tables.
