//! `schnap inspect`

use std::path::PathBuf;

use serde_json::json;

use super::global::warn_of_no_effect;
use super::output::Printer;
use crate::error::{Result, require};
use crate::features::Model;
use crate::results::model;
use crate::stages::Context;
use crate::store::Staged;
use crate::views::portrait::{MOST_DRAWN_INPUTS, Portrait};
use crate::views::training::add_tree_sizes;

const EXAMPLES: &str = "\
Examples:
  schnap train --features paper-mixed --learner c45 --name tree && schnap inspect tree
  schnap inspect top11 --columns p1_hand --out cards.svg    A row a card, a column a hidden unit";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A stored model's name, or its file
    model: String,
    /// The picture to write [default: DIR/plots/model-NAME.svg]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Show only the network's inputs whose names hold this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    columns: String,
}

impl Args {
    pub fn run(self, context: &Context, output: &Printer) -> Result<()> {
        let path = context.finder().model_file(&self.model)?;
        let model = model::read(&path)?.body.model;
        let portrait = Portrait::of(&model, &self.columns)?;
        require!(
            portrait.svg.is_some() || self.out.is_none(),
            "rules have no picture; leave out --out"
        );
        self.warn(context, &model, &portrait);

        let mut result = json!({ "text": portrait.text, "picture": null });
        if let Some(svg) = &portrait.svg {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let picture = self.out.unwrap_or_else(|| context.folder.picture(&name));
            context.store(vec![Staged::holding(&picture, svg.as_bytes())?])?;
            context.console.note(format_args!("the picture is in {}", picture.display()));
            result["picture"] = json!(picture.to_string_lossy());
        }
        add_tree_sizes(&model, &mut result);

        // Names come from the user's table, and must not steer the terminal.
        let is_hidden = |c: char| c.is_control() && c != '\n';
        output.result(&result, || portrait.text.replace(is_hidden, " "))
    }

    fn warn(&self, context: &Context, model: &Model, portrait: &Portrait) {
        if !self.columns.is_empty() && model.skill.network().is_none() {
            warn_of_no_effect(context, "--columns", "this model is not a network");
        }
        if portrait.undrawn_inputs > 0 {
            context.console.warn(format_args!(
                "the picture shows {MOST_DRAWN_INPUTS} inputs and leaves out {}; \
                 choose some with --columns",
                portrait.undrawn_inputs
            ));
        }
        if let Some(ending) = self.out.as_ref().and_then(|out| out.extension())
            && !ending.eq_ignore_ascii_case("svg")
        {
            let ending = ending.display();
            context
                .console
                .warn(format_args!("the picture is SVG, though --out ends in .{ending}"));
        }
    }
}
