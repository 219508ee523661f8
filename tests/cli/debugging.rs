//! A bot's output, and games played again.
