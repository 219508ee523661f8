//! The page that says why a bot wins or loses.
