//! The keys that choose the deals, which tournaments and tables share.

use super::checks::Checks;
use super::keys::keys;
use super::{Context, GivenKeys};
use crate::error::{Result, require};
use crate::results::{DealChoice, SavedDeals};

keys! { pub DEAL_KEYS, "Which deals":
    /// Deal these cards, as "leader's hand / follower's / stock". ? stands for cards that are dealt
    /// at random: "AH TH ? / ? / ? JH"
    deal: Text "CARDS",
    /// Keep the deals in which the hand of seat 0 meets this condition, such as "count(hand & trumps) >= 3"
    deal_if: Text "EXPRESSION",
    /// Play the deals in this file, which has one on each line, or game records; all of them, unless
    /// --games is given
    deals: File "FILE",
}

impl DealChoice {
    pub fn follow(&mut self, given: &GivenKeys) {
        self.takes_all = !given.contains("games");
    }

    pub fn saved(&self, context: &Context) -> Result<Option<SavedDeals>> {
        self.deals.as_ref().map(|path| SavedDeals::read(&context.locate(path))).transpose()
    }

    pub fn check(&self, checks: &mut Checks) -> Result<()> {
        require!(
            self.deals.is_none() || self.deal.is_none() && self.deal_if.is_none(),
            "saved deals are played as they are; drop --deals, or --deal and --deal-if"
        );
        if self.is_one_deal() {
            checks.conflict("deal_if", "--deal names every card");
        }
        checks.at("deal_if", self.condition())?;
        Ok(())
    }
}
