//! Trains the network that sees all cards, with which luck is measured.
