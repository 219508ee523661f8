//! What games tell: the values of moves, and whether a record is true.

pub mod decisions;
pub mod difference;
pub mod luck;
pub mod records;
pub mod replay;
pub mod values;
