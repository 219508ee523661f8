//! Lists the bots of a project.
