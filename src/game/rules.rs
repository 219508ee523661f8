//! The rule sets, by what tells them apart.

use crate::input::names::named;

/// A rule set.
///
/// ```
/// use schnap::game::Rules;
///
/// let rules: Rules = "standard".parse()?;
/// assert!(rules.allows_closing());
/// assert!(!Rules::Vu2023.allows_queen_lead());
/// # Ok::<(), schnap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// The VU Amsterdam course framework of 2019.
    Vu2019,
    /// Today's course framework: a marriage must lead its king.
    #[default]
    Vu2023,
    /// The game as people play it: the stock can be closed, and a marriage counts at once.
    Standard,
    /// The course framework of 2023: as `Vu2023`, but a marriage must lead its queen.
    Vu2023Queen,
}

named!(Rules, "rule set", {
    Vu2019 => "vu2019",
    Vu2023 => "vu2023",
    Standard => "standard",
    Vu2023Queen => "vu2023-queen",
});

impl Rules {
    /// Whether the leader may close the stock.
    #[inline]
    pub const fn allows_closing(self) -> bool {
        matches!(self, Self::Standard)
    }

    /// Whether a marriage may lead its king.
    #[inline]
    pub const fn allows_king_lead(self) -> bool {
        !matches!(self, Self::Vu2023Queen)
    }

    /// Of the kings in a set of bits, and of their queens, those that may lead a marriage. Among
    /// cards and among moves, a queen's bit comes right after her king's.
    #[inline(always)]
    pub(crate) const fn marriage_leads(self, kings: u32) -> u32 {
        let led_kings = if self.allows_king_lead() { kings } else { 0 };
        let led_queens = if self.allows_queen_lead() { kings << 1 } else { 0 };
        led_kings | led_queens
    }

    /// Whether a marriage may lead its queen.
    #[inline]
    pub const fn allows_queen_lead(self) -> bool {
        !matches!(self, Self::Vu2023)
    }

    /// Whether a marriage counts at once for a declarer who has a trick, rather than with their
    /// next one.
    #[inline]
    pub const fn counts_marriage_at_once(self) -> bool {
        matches!(self, Self::Standard)
    }
}
