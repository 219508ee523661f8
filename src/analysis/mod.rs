//! What games tell: the values of moves, and whether a record is true.

pub mod advice;
pub mod decisions;
pub mod difference;
pub mod luck;
pub mod records;
pub mod replay;
pub mod values;

pub use self::decisions::assessor::Valuation;
pub use self::decisions::costs::{Cost, Costs, NEGLIGIBLE, Phase, Topic, Weakness};
pub use self::decisions::deal::{Appearance, PlayedDeal, trick_of};
pub use self::decisions::explanation::{Explanation, Judging, Profile};
pub use self::decisions::hands::{Grouping, WinRates};
pub use self::decisions::jury::Jury;
pub use self::decisions::mistakes::Mistake;
pub use self::decisions::worst::WorstDecision;
pub use self::luck::{Luck, LuckMeter};
pub use self::values::{Analysis, Analyst, Review};
