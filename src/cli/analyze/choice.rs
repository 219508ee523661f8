//! Asks a bot for its move in a position.

use crate::bots::Spec;
use crate::error::{Result, failed, require};
use crate::game::position::Position;
use crate::game::{Game, Move, Turn, View};
use crate::random::GameRng;
use crate::results::model;
use crate::stages::{Context, players};

/// The cards in the stock before the first trick.
const FULL_STOCK: u8 = 10;

/// Refuses a bot whose model has features about a past that the position does not tell.
fn require_no_need_of_the_past(
    context: &Context,
    spec: &Spec,
    position: &Position,
    view: &View,
) -> Result<()> {
    let tells_tricks = position.won.is_some() || view.stock_size() == FULL_STOCK;
    for name in spec.models() {
        // A missing model is reported when the bot is built.
        let Ok(path) = context.finder().model_file(name) else { continue };
        let Ok(encoder) = model::read(&path)?.body.model.encoder() else { continue };
        encoder.require_history(view).map_err(|error| error.at(path.display()))?;
        require!(
            tells_tricks || !encoder.needs_tricks(),
            "the model {} needs to know who won which cards; add `won` to the position",
            path.display()
        );
    }
    Ok(())
}

/// The move of the bot `spec`. `game` is there if the position came with its history.
pub fn ask(
    context: &Context,
    spec: &str,
    position: &Position,
    view: &View,
    game: Option<&Game>,
) -> Result<Move> {
    let context = &context.under(view.rules());
    let spec = Spec::parse(spec)?;
    if game.is_none() {
        let is_python = spec.parts.iter().any(|part| part.kind == "py");
        require!(
            !is_python,
            "a py: bot needs the moves so far; give the position as a file with `history`"
        );
        require_no_need_of_the_past(context, &spec, position, view)?;
    }

    let mut bot = players::lineup(context, &[spec])?.players[0].bot()?;
    let turn = match game {
        Some(game) => Turn::in_game(game, None),
        None => Turn::at(view),
    };
    let action = bot
        .choose(&turn, &mut GameRng::new(context.seed()))
        .map_err(|forfeit| failed!("the bot did not move: {}", forfeit.reason))?;
    if !view.legal_moves().contains(action) {
        return Err(failed!("the bot chose {action}, which is not legal"));
    }
    Ok(action)
}
