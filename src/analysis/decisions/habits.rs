//! How often a bot does something when it has the chance.

use serde::Serialize;

use super::jury::JudgedDeal;
use super::mistakes::{breaks_marriage, married_cards, plays_from};
use super::rounds::ByRound;
use crate::analysis::{Appearance, Mistake};
use crate::game::{CardSet, Move, Rank, View};
use crate::stats::Estimate;

pub struct Habit {
    pub name: &'static str,
    /// It reads on from "The bot".
    pub deed: &'static str,
    /// The kinds of mistake that it can explain.
    pub explains: &'static [Mistake],
    /// Whether a move shows the habit, or `None` if there was no chance to.
    shows_in: fn(&View, Move) -> Option<bool>,
}

fn aces_and_tens() -> CardSet {
    CardSet::of_rank(Rank::Ace) | CardSet::of_rank(Rank::Ten)
}

/// Whether the move plays one of `cards`, if the bot chose among `options` of both sorts.
fn picks(action: Move, cards: CardSet, options: CardSet) -> Option<bool> {
    let has_choice = !(options & cards).is_empty() && !(options - cards).is_empty();
    (has_choice && plays_from(action, options)).then(|| plays_from(action, cards))
}

fn marries(view: &View, action: Move) -> Option<bool> {
    // After an exchange or a closing the marriage can still be declared.
    let has_chance = view.legal_moves().iter().any(Move::is_marriage) && action.card().is_some();
    has_chance.then_some(action.is_marriage())
}

fn breaks(view: &View, action: Move) -> Option<bool> {
    picks(action, married_cards(view), view.legal_moves().plain_cards())?;
    Some(breaks_marriage(view, action))
}

fn exchanges(view: &View, action: Move) -> Option<bool> {
    view.legal_moves().contains(Move::EXCHANGE).then_some(action == Move::EXCHANGE)
}

fn closes(view: &View, action: Move) -> Option<bool> {
    let has_chance = view.legal_moves().contains(Move::CLOSE) && action != Move::EXCHANGE;
    has_chance.then_some(action == Move::CLOSE)
}

fn leads_early(view: &View, action: Move, cards: CardSet) -> Option<bool> {
    if !view.is_stock_open() || view.led().is_some() {
        return None;
    }
    picks(action, cards, view.hand())
}

/// Whether it trumps a lead out of `leads`, if nothing but a trump would take the trick.
fn trumps(view: &View, action: Move, leads: CardSet) -> Option<bool> {
    let lead = view.led()?;
    let can_beat_in_suit = !(view.hand() & CardSet::above(lead)).is_empty();
    let is_plain_lead = leads.contains(lead) && lead.suit() != view.trump();
    if !view.is_stock_open() || !is_plain_lead || can_beat_in_suit {
        return None;
    }
    picks(action, CardSet::of_suit(view.trump()), view.hand())
}

fn ducks(view: &View, action: Move) -> Option<bool> {
    let lead = view.led()?;
    if !view.is_stock_open() || (view.hand() & CardSet::above(lead)).is_empty() {
        return None;
    }
    picks(action, CardSet::DECK - CardSet::beating(lead, view.trump()), view.hand())
}

fn gives_away(view: &View, action: Move) -> Option<bool> {
    let losers = view.legal_moves().plain_cards() - CardSet::beating(view.led()?, view.trump());
    picks(action, aces_and_tens(), losers)
}

pub const HABITS: &[Habit] = &[
    Habit {
        name: "exchanges",
        deed: "exchanges the trump jack",
        explains: &[Mistake::ExchangeMissed],
        shows_in: exchanges,
    },
    Habit {
        name: "marries",
        deed: "declares a marriage",
        explains: &[Mistake::MarriageNotDeclared],
        shows_in: marries,
    },
    Habit {
        name: "breaks_marriage",
        deed: "breaks up a marriage",
        explains: &[Mistake::MarriageBroken],
        shows_in: breaks,
    },
    Habit {
        name: "closes",
        deed: "closes the stock",
        explains: &[Mistake::Closing, Mistake::ClosingMissed],
        shows_in: closes,
    },
    Habit {
        name: "leads_trump",
        deed: "leads a trump early",
        explains: &[Mistake::LeadingTrumps],
        shows_in: |view, action| leads_early(view, action, CardSet::of_suit(view.trump())),
    },
    Habit {
        name: "leads_high",
        deed: "leads an ace or ten early",
        explains: &[Mistake::Leading],
        shows_in: |view, action| leads_early(view, action, aces_and_tens()),
    },
    Habit {
        name: "trumps_high",
        deed: "trumps an ace or ten",
        explains: &[Mistake::Trumping, Mistake::Ducking],
        shows_in: |view, action| trumps(view, action, aces_and_tens()),
    },
    Habit {
        name: "trumps_low",
        deed: "trumps a low card",
        explains: &[Mistake::Trumping, Mistake::Ducking],
        shows_in: |view, action| trumps(view, action, CardSet::DECK - aces_and_tens()),
    },
    Habit {
        name: "ducks",
        deed: "ducks a trick it could win in suit",
        explains: &[Mistake::Ducking, Mistake::Following],
        shows_in: ducks,
    },
    Habit {
        name: "gives_high",
        deed: "gives away an ace or ten",
        explains: &[Mistake::Following],
        shows_in: gives_away,
    },
];

/// How often a habit showed.
#[derive(Clone, Copy, Serialize)]
pub struct Frequency {
    pub chances: u64,
    pub rate: f64,
    pub ci95: Option<[f64; 2]>,
}

impl Frequency {
    /// `None` if there was never a chance.
    fn of(tally: &ByRound) -> Option<Self> {
        let share = tally.share()?;
        Some(Self { chances: tally.count(), rate: share.value, ci95: share.ci95 })
    }

    pub fn estimate(self) -> Estimate {
        Estimate { value: self.rate, ci95: self.ci95 }
    }
}

impl Habit {
    fn note(&self, tally: &mut ByRound, round: u64, view: &View, action: Move) {
        if let Some(shows) = (self.shows_in)(view, action) {
            tally.add(round, shows.into());
        }
    }

    /// In a bot's own moves.
    pub fn of_bot(&self, appearances: &[Appearance]) -> Option<Frequency> {
        let mut tally = ByRound::default();
        for appearance in appearances {
            for chosen in appearance.decisions() {
                self.note(&mut tally, appearance.deal.round, &chosen.view(), chosen.action);
            }
        }
        Frequency::of(&tally)
    }

    /// In the moves that the judge would have made in the bot's place.
    pub fn of_judge(&self, deals: &[JudgedDeal]) -> Option<Frequency> {
        let mut tally = ByRound::default();
        for judged in deals {
            for it in &judged.assessments {
                self.note(&mut tally, judged.appearance.deal.round, &it.view, it.judges_move);
            }
        }
        Frequency::of(&tally)
    }
}

/// One habit of a bot, beside that of others.
#[derive(Serialize)]
pub struct HabitRow {
    #[serde(serialize_with = "by_name")]
    pub habit: &'static Habit,
    pub bot: Option<Frequency>,
    pub judge: Option<Frequency>,
    pub opponent: Option<Frequency>,
}

fn by_name<S: serde::Serializer>(habit: &Habit, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(habit.name)
}

/// A row for each habit that anyone had the chance to show.
pub fn compare(deals: &[JudgedDeal]) -> Vec<HabitRow> {
    let own: Vec<Appearance> = deals.iter().map(|judged| judged.appearance).collect();
    let opposite: Vec<Appearance> = own.iter().map(|appearance| appearance.opposite()).collect();

    let mut rows = Vec::new();
    for habit in HABITS {
        let bot = habit.of_bot(&own);
        let opponent = habit.of_bot(&opposite);
        if bot.is_some() || opponent.is_some() {
            rows.push(HabitRow { habit, bot, judge: habit.of_judge(deals), opponent });
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Deal, Rules, State};

    /// The habits that the last of these moves had a chance to show, with a `!` if it did not.
    fn shown_by(moves: &str) -> String {
        let deal = "AH JH KC QC JD / TH AD KS QS JC / AC TC TD KD QD KH AS TS JS QH";
        let mut state = State::new(Rules::Standard, &deal.parse::<Deal>().unwrap());
        let mut shown = Vec::new();
        for action in moves.split(' ').map(|word| word.parse().unwrap()) {
            shown.clear();
            for habit in HABITS {
                if let Some(shows) = (habit.shows_in)(&state.view(state.to_move()), action) {
                    shown.push(format!("{}{}", if shows { "" } else { "!" }, habit.name));
                }
            }
            state.play(action).unwrap();
        }
        shown.join(" ")
    }

    #[test]
    fn a_habit_counts_only_where_there_is_a_chance() {
        assert_eq!(shown_by("exchange"), "exchanges");
        assert_eq!(shown_by("close"), "!exchanges closes");
        assert_eq!(shown_by("close marry:KC"), "marries !breaks_marriage");
        assert_eq!(
            shown_by("exchange AH"),
            "!marries !breaks_marriage !closes leads_trump leads_high"
        );
        assert_eq!(shown_by("JD QS"), "breaks_marriage ducks");
        assert_eq!(shown_by("KC TH"), "!breaks_marriage trumps_low");
        assert_eq!(shown_by("KC AD"), "!breaks_marriage !trumps_low gives_high");
    }
}
