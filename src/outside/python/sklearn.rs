//! `sklearn:`: a model that was fitted in Python on a table of `schnap dataset`. It plays as an
//! `exec:` bot that asks for feature rows.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::pool::Interpreter;
use super::{adapter, interpreter};
use crate::bots::{Factory, Options};
use crate::error::{Result, bad_input, failed, require};
use crate::features::{Encoder, Extras, FeatureSide};
use crate::game::{Deal, Game, Rules, Seat, Turn};
use crate::input::echo;
use crate::outside::code::BotFiles;
use crate::outside::connection::FirstStart;
use crate::outside::exec::JsonBot;
use crate::outside::rows::{self, MoveRows};
use crate::outside::{Host, protocol};
use crate::random::GameRng;

/// The games already run side by side.
const ONE_THREAD: &[(&str, &str)] =
    &[("OMP_NUM_THREADS", "1"), ("OPENBLAS_NUM_THREADS", "1"), ("MKL_NUM_THREADS", "1")];

/// What a model remembers of the table that it was fitted on.
#[derive(Deserialize)]
struct FittedOn {
    /// Absent if it was given an array, whose columns have no names.
    names: Option<Vec<String>>,
    width: Option<usize>,
}

fn by_names(
    names: &[String],
    list: Option<&str>,
    extras: &Extras,
    side: Option<FeatureSide>,
) -> Result<Encoder> {
    let encoder = rows::encoder_of_columns(names, extras, side).map_err(|error| {
        error.at("the model must be fitted on columns of `schnap dataset` (for your own features, \
             write the bot as sklearn:MODEL:feature_file=FILE)")
    })?;
    if let Some(list) = list {
        let listed = rows::encoder_of_list(list, encoder.extras(), Some(encoder.side()))?;
        let is_same = listed.columns().len() == names.len()
            && listed.columns().iter().all(|column| encoder.columns().contains(column));
        require!(
            is_same,
            "the model names its columns, and they are not those of `{}`; leave features= out",
            echo(list)
        );
    }
    Ok(encoder)
}

fn by_list(
    list: &str,
    width: Option<usize>,
    extras: &Extras,
    side: Option<FeatureSide>,
) -> Result<Encoder> {
    let encoder = rows::encoder_of_list(list, extras, side)?;
    let listed = encoder.columns().len();
    let width = width.unwrap_or(listed);
    require!(
        width == listed,
        "the model takes {width} columns, but `{}` has {listed}. Give the table's --features as \
         features=, and fit the model without `game` and `won`",
        echo(list)
    );
    Ok(encoder)
}

fn encoder_for(table: &FittedOn, options: &Options, resources: &dyn Host) -> Result<Encoder> {
    let sampled_world = options.flag("sampled_world")?;
    let side: Option<FeatureSide> = options.text("side").map(str::parse).transpose()?;
    let extras = rows::extras(options.text("feature_file"), sampled_world, side, resources)?;
    let list = options.text("features");
    let Some(names) = &table.names else {
        let list = list.ok_or_else(|| {
            bad_input!(
                "the model's columns have no names. Give the table's --features as features=, or \
                 fit the model on a DataFrame; either way without `game` and `won`"
            )
        })?;
        return by_list(list, table.width, &extras, side);
    };
    let encoder = by_names(names, list, &extras, side)?;
    let is_stated = list.or(options.text("feature_file")).is_some() || side.is_some();
    require!(
        is_stated || encoder.is_told_by_names(),
        "columns of these names may hold features of your own. Add :feature_file=FILE if they do, \
         or else :side=paper"
    );
    Ok(encoder)
}

/// Asks for one move, so that a model that cannot rate our rows is an error and not a forfeit.
fn try_out(started: FirstStart, encoder: &Encoder, rules: Rules) -> Result<FirstStart> {
    let mut rng = GameRng::new(0);
    let game = Game::new(rules, Deal::shuffled(&mut rng, Seat::P1));
    let turn = Turn::in_game(&game, None);
    let message = protocol::turn(&turn, 0, Some(MoveRows::of(&turn, encoder, &mut rng)?));
    started.try_move(message.as_bytes(), turn.legal_moves())
}

pub fn build(options: &Options, resources: &dyn Host) -> Result<Factory> {
    let given = options.required("file")?;
    let file = resources.locate(given);
    require!(
        file.is_file(),
        "there is no file {given}; save the model with joblib.dump(model, FILE), and name that"
    );
    let file = std::path::absolute(&file).unwrap_or(file);
    resources.depends_on(&file);

    // The model is the whole bot, so it must not change during a run.
    let mut files = BotFiles::new();
    files.add_program(file.clone());
    let task = json!({ "task": "sklearn", "file": file.to_string_lossy() });
    let python = Interpreter::new(interpreter::python(resources), ONE_THREAD);
    let mut launch = adapter::launch(task, python, resources);
    launch.advice_when_late = "Use a smaller model, or raise --move-time";

    let started = FirstStart::of(launch)?;
    let table = serde_json::from_value(started.welcome.fields.clone().into())
        .map_err(|cause| failed!("the model's columns could not be read: {cause}"))?;
    let encoder = Arc::new(encoder_for(&table, options, resources)?);
    let started = try_out(started, &encoder, resources.rules())?;
    started.into_factory(files, resources, move |connection| {
        Box::new(JsonBot::new(connection, Some(Arc::clone(&encoder))))
    })
}
