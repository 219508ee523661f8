//! The conditions and the moves that rules are put together from, each as an expression and in words.

use crate::features::expression::advice::{Advice, Rule};

/// A condition or a move.
pub struct Phrase {
    pub code: &'static str,
    pub words: &'static str,
}

const fn phrase(code: &'static str, words: &'static str) -> Phrase {
    Phrase { code, words }
}

/// What a bot can be told as the leader, or as the follower.
pub struct Role {
    pub condition: Phrase,
    pub conditions: &'static [Phrase],
    /// The deeds of each action. The first that is legal is done.
    pub actions: &'static [&'static [Phrase]],
}

/// For both roles.
pub const CONDITIONS: &[Phrase] = &[
    phrase("not phase_two", "the stock is open"),
    phrase("phase_two", "it is phase two"),
    phrase("stock >= 8", "the stock has 8 cards or more"),
    phrase("stock >= 4", "the stock has 4 cards or more"),
    phrase("stock <= 4", "the stock has 4 cards or fewer"),
    phrase("stock == 2", "the stock has 2 cards"),
    phrase("count(hand & trumps) <= 1", "you hold at most one trump"),
    phrase("count(hand & trumps) >= 2", "you hold two trumps or more"),
    phrase("count(hand & trumps) >= 3", "you hold three trumps or more"),
    phrase("my_points == 0", "you have no points"),
    phrase("my_points < 33", "you have under 33 points"),
    phrase("my_points >= 33", "you have 33 points or more"),
    phrase("my_points >= 45", "you have 45 points or more"),
    phrase("my_points >= 53", "you have 53 points or more"),
    phrase("opponent_points < 33", "your opponent has under 33 points"),
    phrase("opponent_points >= 45", "your opponent has 45 points or more"),
];

const EXCHANGE: Phrase = phrase("exchange", "exchange the trump jack");
const MARRY: Phrase = phrase("marry", "declare a marriage");
const LOWEST: Phrase = phrase("play lowest(playable)", "play your lowest card");
const LOWEST_SIDE: Phrase =
    phrase("play lowest(playable - trumps)", "play your lowest card outside trumps");
const HIGHEST_SIDE: Phrase =
    phrase("play highest(playable - trumps)", "play your highest card outside trumps");
const LOWEST_TRUMP: Phrase = phrase("play lowest(playable & trumps)", "play your lowest trump");
const HIGHEST_TRUMP: Phrase = phrase("play highest(playable & trumps)", "play your highest trump");
const SIDE_JACK: Phrase = phrase("play jacks - trumps", "play a jack outside trumps");
const SIDE_ACE: Phrase = phrase("play aces - trumps", "play an ace outside trumps");
const NO_TRUMP: Phrase = phrase("play playable - trumps", "play no trump");
const HOPELESS: Phrase = phrase(
    "play lowest(playable - trumps - aces - tens - suits(unseen & (kings | queens)))",
    "play a low card outside trumps, from a suit with no king or queen still to come",
);
const TOP_OF_SUIT: Phrase = phrase(
    "play highest(playable - trumps - below(opponent_may_hold))",
    "play your highest card outside trumps that your opponent cannot beat in its suit",
);
const TOP_TRUMP: Phrase = phrase(
    "play highest(playable & trumps - below(opponent_may_hold))",
    "play a trump that your opponent cannot beat",
);
const SURE_WINNER: Phrase = phrase(
    "play highest((playable - below(opponent_may_hold)) & suits(opponent_may_hold))",
    "play your highest card that your opponent cannot beat in a suit that they have",
);
const LACKING: Phrase = phrase(
    "play lowest(playable & opponent_lacks)",
    "play your lowest card of a suit that your opponent lacks",
);
const WIN_IN_SUIT: Phrase =
    phrase("play highest(playable & beats_led & suit_led)", "win in suit with your highest card");
const WIN_IN_SIDE_SUIT: Phrase = phrase(
    "play highest(playable & beats_led - trumps)",
    "win with your highest card outside trumps",
);
const WIN_CHEAPLY: Phrase =
    phrase("play lowest(playable & beats_led)", "win with your lowest card that can");
const WIN_BIG: Phrase =
    phrase("play highest(playable & beats_led)", "win with your highest card that can");
const WIN_WITH_BIG_CARD: Phrase =
    phrase("play beats_led & (aces | tens) - trumps", "win with an ace or a ten outside trumps");
const TRUMP_CHEAPLY: Phrase =
    phrase("play lowest(playable & beats_led & trumps)", "win with your lowest trump that can");
const TRUMP_WITH_SPARE: Phrase = phrase(
    "play lowest(playable & beats_led & trumps - kings - queens)",
    "win with your lowest trump that is no king or queen",
);
const DUCK: Phrase = phrase(
    "play lowest(playable - beats_led - trumps)",
    "lose with your lowest card outside trumps",
);

pub const ROLES: [Role; 2] = [
    Role {
        condition: phrase("leading", "you lead"),
        conditions: &[phrase("marriages(hand) > 0", "you hold a marriage")],
        actions: &[
            &[EXCHANGE],
            &[MARRY],
            &[phrase("close", "close the stock")],
            &[LOWEST],
            &[LOWEST_SIDE],
            &[HIGHEST_SIDE],
            &[LOWEST_TRUMP],
            &[HIGHEST_TRUMP],
            &[SIDE_JACK],
            &[SIDE_ACE],
            &[NO_TRUMP],
            &[TOP_OF_SUIT],
            &[TOP_TRUMP],
            &[SURE_WINNER],
            &[LACKING],
            &[EXCHANGE, MARRY],
            &[MARRY, SURE_WINNER],
            &[SURE_WINNER, MARRY],
            &[TOP_TRUMP, SURE_WINNER],
            &[SURE_WINNER, LOWEST_SIDE],
            &[SURE_WINNER, MARRY, LACKING],
            &[SURE_WINNER, MARRY, LOWEST_SIDE],
            &[EXCHANGE, MARRY, LOWEST],
            &[EXCHANGE, MARRY, LOWEST_SIDE],
            &[EXCHANGE, MARRY, HIGHEST_SIDE],
            &[EXCHANGE, MARRY, HIGHEST_TRUMP],
            &[EXCHANGE, MARRY, SIDE_JACK],
            &[EXCHANGE, MARRY, TOP_TRUMP],
            &[EXCHANGE, MARRY, TOP_OF_SUIT],
            &[EXCHANGE, MARRY, HOPELESS],
        ],
    },
    Role {
        condition: phrase("not leading", "you follow"),
        conditions: &[
            phrase("led & (aces | tens)", "the card led is an ace or a ten"),
            phrase("led - aces - tens", "the card led is a king, a queen or a jack"),
            phrase("led & trumps", "the card led is a trump"),
            phrase("led - trumps", "the card led is no trump"),
            phrase("marriages(hand) > 0", "you hold a marriage"),
            phrase("my_pending > 0", "your marriage waits for a trick"),
            phrase(
                "my_points + my_pending + points(led) >= 55",
                "an ace of yours would reach 66 with this trick",
            ),
        ],
        actions: &[
            &[LOWEST],
            &[LOWEST_SIDE],
            &[SIDE_JACK],
            &[NO_TRUMP],
            &[DUCK],
            &[WIN_IN_SUIT],
            &[WIN_IN_SIDE_SUIT],
            &[WIN_WITH_BIG_CARD],
            &[WIN_CHEAPLY],
            &[WIN_BIG],
            &[TRUMP_CHEAPLY],
            &[WIN_IN_SUIT, TRUMP_CHEAPLY],
            &[WIN_IN_SUIT, WIN_BIG],
            &[WIN_IN_SUIT, TRUMP_WITH_SPARE],
            &[WIN_IN_SUIT, LOWEST_SIDE],
            &[WIN_IN_SIDE_SUIT, LOWEST_SIDE],
            &[WIN_IN_SIDE_SUIT, SIDE_JACK],
            &[WIN_WITH_BIG_CARD, LOWEST_SIDE],
            &[WIN_WITH_BIG_CARD, SIDE_JACK],
            &[WIN_IN_SUIT, TRUMP_CHEAPLY, LOWEST_SIDE],
            &[WIN_IN_SUIT, TRUMP_WITH_SPARE, LOWEST_SIDE],
            &[WIN_IN_SUIT, SIDE_JACK, TRUMP_CHEAPLY],
            &[WIN_IN_SUIT, WIN_BIG, LOWEST_SIDE],
        ],
    },
];

/// A rule that may be worth a try.
#[derive(Clone)]
pub struct Idea {
    /// The role comes first.
    pub conditions: Vec<&'static Phrase>,
    pub deeds: &'static [Phrase],
}

impl Idea {
    /// The line of an advice file.
    pub fn code(&self) -> String {
        let conditions: Vec<&str> = self.conditions.iter().map(|one| one.code).collect();
        let deeds: Vec<&str> = self.deeds.iter().map(|one| one.code).collect();
        format!("when {}: {}", conditions.join(" and "), deeds.join(" else "))
    }

    pub fn sentence(&self) -> String {
        let conditions: Vec<&str> = self.conditions.iter().map(|one| one.words).collect();
        let deeds: Vec<&str> = self.deeds.iter().map(|one| one.words).collect();
        format!("When {}, {}.", conditions.join(" and "), deeds.join(", else "))
    }

    /// It is read from its line, so that the rule that is tested is the one that is written.
    pub fn rule(&self) -> Rule {
        Advice::parse(&self.code(), "an idea").expect("the ideas are sound").0.remove(0)
    }

    /// How much there is to remember.
    pub fn parts(&self) -> usize {
        self.conditions.len() + self.deeds.len()
    }
}

pub fn advice_of(ideas: &[Idea]) -> Advice {
    Advice(ideas.iter().map(Idea::rule).collect())
}
