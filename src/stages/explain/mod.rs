//! Why a bot wins or loses, read from the games of a tournament.
