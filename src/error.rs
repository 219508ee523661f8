//! The one error type. Its message names the cause and the remedy; its kind sets the exit code.

use std::fmt::Display;

/// Why a call did not succeed.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The arguments or an input file are at fault (exit code 2).
    #[error("{0}")]
    Input(String),
    /// A run or a check failed (exit code 1).
    #[error("{0}")]
    Failed(String),
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Puts the file, line or setting at fault in front of the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            Self::Failed(message) => Self::Failed(format!("{place}: {message}")),
        }
    }
}

/// Formats an [`Error::Input`].
macro_rules! bad_input {
    ($($message:tt)*) => { $crate::error::Error::Input(format!($($message)*)) };
}

/// Formats an [`Error::Failed`].
macro_rules! failed {
    ($($message:tt)*) => { $crate::error::Error::Failed(format!($($message)*)) };
}

/// Returns an [`Error::Input`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::bad_input!($($message)*));
        }
    };
}

pub(crate) use {bad_input, failed, require};
