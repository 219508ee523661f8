//! The findings in plain words.

use crate::analysis::{Explanation, Mistake, NEGLIGIBLE, Phase, Profile, Topic, Weakness};
use crate::game::{Move, MoveKind};
use crate::render::{Cell, counted};
use crate::stats::Estimate;
use crate::views::tournament::caveats;

/// A habit is named as a cause only if it is this far from the judge's.
const NOTABLE_GAP: f64 = 0.05;

pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::One => "phase one",
        Phase::Two => "phase two",
    }
}

/// It reads on to "costs 0.2 game points".
pub fn mistake_name(kind: Mistake) -> &'static str {
    match kind {
        Mistake::ExchangeMissed => "missing the exchange",
        Mistake::MarriageNotDeclared => "not declaring a marriage",
        Mistake::MarriageBroken => "breaking up a marriage",
        Mistake::Closing => "closing wrongly",
        Mistake::ClosingMissed => "not closing",
        Mistake::LeadingTrumps => "leading a trump wrongly",
        Mistake::Leading => "leading the wrong card",
        Mistake::Trumping => "trumping wrongly",
        Mistake::Ducking => "ducking wrongly",
        Mistake::Following => "following with the wrong card",
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn with_interval(lost: Estimate) -> String {
    let amount = format!("{:.2} game points a deal", lost.value);
    match lost.ci95 {
        Some(ends) => format!("{amount} ({})", Cell::Range(ends, 2)),
        None => amount,
    }
}

fn result_of(profile: &Profile, is_one_deal: bool) -> String {
    let opponents = match &profile.opponents[..] {
        [only] => only.clone(),
        several => counted(several.len() as u64, "opponent"),
    };
    let mut deals = counted(profile.deals as u64, if is_one_deal { "play" } else { "deal" });
    if is_one_deal {
        deals += " of one fixed deal";
    }
    if profile.deals > profile.games {
        deals += &format!(" in {} matches", profile.games);
    }
    format!(
        "{} won {} ({}) of {deals} against {opponents}.",
        profile.bot,
        Cell::Rate(profile.win_rate),
        Cell::from(profile.ci95.map(Cell::RateRange)),
    )
}

/// What the games themselves show of two versions. The costs only try to say why.
fn difference_in_games(explanation: &Explanation) -> Option<String> {
    let difference = explanation.versions.as_ref()?.win_rate;
    let [own, other] = [&explanation.profile.bot, &explanation.beside.bot];
    let finding = match difference.ends() {
        _ if explanation.conditions.is_sequential => {
            "a sequential test allows no verdict on that".into()
        }
        [low, _] if low > 0.0 => format!("{own} clearly wins more"),
        [_, high] if high < 0.0 => format!("{other} clearly wins more"),
        _ => "that is no clear difference".into(),
    };
    Some(format!(
        "On the same cards, the win rate of {own} less that of {other} is {} points ({}): \
         {finding}.",
        Cell::points(difference.value),
        Cell::range_of_points(difference.ends())
    ))
}

pub const OBSERVATIONS: &str = "These are observations, and no game has tested them. `schnap advise` \
 finds changes that are proven by play.";

/// Who won how often, and which games were looked at.
pub fn results(explanation: &Explanation) -> String {
    let Explanation { profile, beside, stored_games, .. } = explanation;
    let mut sentences = Vec::from_iter(difference_in_games(explanation));
    sentences.push(result_of(profile, explanation.conditions.is_one_deal));
    if !explanation.is_beside_opponent {
        sentences.push(result_of(beside, explanation.conditions.is_one_deal));
    }
    if (profile.games as u64) < *stored_games {
        sentences.push(format!(
            "These are the first {} of its {stored_games} games; --games looks at more.",
            profile.games
        ));
    }
    for forfeiter in [profile, beside].into_iter().filter(|it| it.forfeits > 0) {
        sentences.push(format!(
            "{} forfeited {}. A forfeit counts as a loss, but is in none of the costs.",
            forfeiter.bot,
            counted(forfeiter.forfeits as u64, "deal")
        ));
    }
    sentences.join(" ") + &caveats(&explanation.conditions)
}

fn comparison(explanation: &Explanation) -> String {
    let other = &explanation.beside.bot;
    let difference = explanation.differences.lost(Topic::All);
    let lost = explanation.beside.costs.lost(Topic::All).value;
    let verdict = match difference.ci95 {
        Some([low, _]) if low > 0.0 => "clearly less",
        Some([_, high]) if high < 0.0 => "clearly more",
        Some(_) => "which is no clearly different cost",
        None => "but there are too few deals to compare the two",
    };
    let mut text = format!("Those of {other} cost {lost:.2}, {verdict}.");
    if let Some(versions) = &explanation.versions {
        let [own, others] = versions.opponents_lose.map(|lost| lost.value);
        text += &format!(
            " The opponents' decisions cost them {own:.2} against {} and {others:.2} against \
             {other}, a difference of {}.",
            explanation.profile.bot,
            with_interval(versions.opponents_difference)
        );
    }
    text
}

/// What all its decisions cost, and in which phase.
pub fn total_cost(explanation: &Explanation) -> String {
    let Profile { bot, costs, .. } = &explanation.profile;
    let mut text =
        format!("The decisions of {bot} cost it {}", with_interval(costs.lost(Topic::All)));
    let early = costs.lost(Topic::Phase(Phase::One));
    let late = costs.lost(Topic::Phase(Phase::Two));
    if !explanation.conditions.starts_in_phase_two {
        text += &format!(": {:.2} in phase one and {:.2} in phase two", early.value, late.value);
    }
    text += &format!(". {}", comparison(explanation));

    if early.ci95.is_some_and(|[_, high]| high < 0.0) {
        text += " A cost below 0 means that it plays phase one better than the judge does; choose \
                 a stronger --judge.";
    } else if early.value <= -NEGLIGIBLE {
        text += " A cost below 0 means that its moves beat the judge's, maybe by chance.";
    }
    text
}

/// The habit that is furthest from the judge's among those that lead to this kind of mistake.
fn cause_of(weakness: &Weakness, profile: &Profile) -> Option<String> {
    let mut cause = None;
    let mut widest_gap = NOTABLE_GAP;
    for row in profile.habits.iter().filter(|row| row.habit.explains.contains(&weakness.kind)) {
        let (Some(own), Some(judge)) = (row.bot, row.judge) else { continue };
        let [low, high] = own.estimate().ends();
        let gap = (own.rate - judge.rate).abs();
        if gap > widest_gap && !(low..=high).contains(&judge.rate) {
            widest_gap = gap;
            cause = Some(format!(
                "It {} at {:.0}% of its chances, where the judge would at {:.0}%.",
                row.habit.deed,
                100.0 * own.rate,
                100.0 * judge.rate
            ));
        }
    }
    cause
}

pub fn weakness(weakness: &Weakness, profile: &Profile) -> String {
    let share = weakness.lost_in_phase / weakness.lost.value;
    let phase = phase_name(weakness.phase);
    let when = if weakness.lost.value - weakness.lost_in_phase < NEGLIGIBLE {
        format!("all in {phase}")
    } else if share > 2.0 / 3.0 {
        format!("mostly in {phase}")
    } else {
        "in both phases".into()
    };
    let mut text = format!(
        "{} costs {}, {when}.",
        capitalised(mistake_name(weakness.kind)),
        with_interval(weakness.lost)
    );

    // Only the habits about marriages are counted in phase two as well.
    let is_about_marriage =
        matches!(weakness.kind, Mistake::MarriageNotDeclared | Mistake::MarriageBroken);
    if (weakness.phase == Phase::One || is_about_marriage)
        && let Some(cause) = cause_of(weakness, profile)
    {
        text += &format!(" {cause}");
    }
    match weakness.lost.ci95 {
        None => text + " There are too few deals to be sure.",
        Some([low, _]) if low <= 0.0 => text + " This cost may be chance.",
        Some(_) => text,
    }
}

/// What to say when no kind of mistake stands out.
pub fn no_weakness(profile: &Profile) -> &'static str {
    if profile.forfeits > 0 {
        "No kind of mistake stands out, but forfeits are in no cost. Mend those first: the \
         tournament's forfeits.jsonl has the reasons."
    } else {
        "No kind of mistake costs it anything worth naming."
    }
}

/// How the costs were found.
pub fn method(explanation: &Explanation) -> String {
    let judging = &explanation.judging;
    let mut text = if explanation.conditions.starts_in_phase_two {
        format!("The judge of its habits is {}.", judging.bot)
    } else {
        format!(
            "In phase one the judge, {}, sees only what the bot saw and names its own move. Both \
             moves are then played out by {} in {} that fit that view.",
            judging.bot,
            judging.stand_in,
            counted(judging.worlds.into(), "world")
        )
    };
    text += " Once the stock is used up, costs are exact.";
    if explanation.rules.allows_closing() && !explanation.conditions.starts_in_phase_two {
        text += " After a closing, cards stay hidden: a cost is then the mean over all possible \
                 worlds, each solved with open cards.";
    }
    text
}

/// A move for people who do not know its short form: "marry with K♥".
pub fn move_name(action: Move) -> String {
    let card_name = |card: crate::game::Card| {
        let rank = card.rank().name().replace('T', "10");
        format!("{rank}{}", ['♣', '♦', '♥', '♠'][card.suit() as usize])
    };
    match action.kind() {
        MoveKind::Play(card) => card_name(card),
        MoveKind::Marry(card) => format!("marry {}", card_name(card)),
        MoveKind::Exchange | MoveKind::Close => action.to_string(),
    }
}
