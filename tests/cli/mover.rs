//! Features from the side of the player who has just moved.
