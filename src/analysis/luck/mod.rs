//! How much of a result was luck: the cards, and the dice of the bots.
