//! Keeps a built-in feature apart from a user's feature of the same name.
//!
//! A later release may build in a name that a user's file already has. The file must keep its
//! meaning, so the user's feature keeps the name and the built-in one is called `builtin:NAME`.

/// No name of a user can start like this, because names have no colon.
const PREFIX: &str = "builtin:";

/// What a built-in feature is called beside the user's `own` features.
pub fn built_in_name(name: &str, own: &[&str]) -> String {
    if own.contains(&name) { format!("{PREFIX}{name}") } else { name.into() }
}

/// The name as the catalogue has it.
pub fn without_prefix(name: &str) -> &str {
    name.strip_prefix(PREFIX).unwrap_or(name)
}
