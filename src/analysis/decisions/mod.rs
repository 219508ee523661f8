//! What a bot's decisions cost.
