//! `schnap inspect`

use std::path::PathBuf;

use serde_json::json;

use super::output::Output;
use crate::error::{Result, require};
use crate::features::Model;
use crate::learn::imitation::Imitator;
use crate::learn::network::Network;
use crate::learn::skill::Skill;
use crate::report::plot::{HeatMap, Plot, TreePlot};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stages::context::Context;
use crate::stages::players;
use crate::store::staged::Staged;

const EXAMPLES: &str = "\
Examples:
  schnap train --features paper-mixed --learner c45 --name tree && schnap inspect tree
  schnap inspect top11 --columns p1_hand --out cards.svg     A row for each card, a column for each hidden unit";

const MOST_INPUTS: usize = 600;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A stored model's name, or its file
    model: String,
    /// The picture to write [default: DIR/plots/model-NAME.svg]
    #[arg(long, visible_alias = "svg", value_name = "FILE")]
    out: Option<PathBuf>,
    /// Show only the network's inputs whose names hold this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    columns: String,
}

impl Args {
    fn network(&self, model: &Model, network: &Network) -> Result<(String, Option<String>)> {
        let named = model.columns.iter().map(|column| column.name.clone()).enumerate();
        let inputs: Vec<(usize, String)> = named
            .filter(|(_, name)| name.to_lowercase().contains(&self.columns.to_lowercase()))
            .take(MOST_INPUTS)
            .collect();
        require!(
            !inputs.is_empty(),
            "no column's name holds `{}`; leave out --columns to see them",
            self.columns
        );
        let weights = network.layers()[0].weights();
        let size = |input: usize| {
            if weights.ncols() == 1 {
                weights[(input, 0)]
            } else {
                weights.row(input).dot(&weights.row(input)).sqrt()
            }
        };
        let mut strongest: Vec<(&String, f32)> =
            inputs.iter().map(|(input, name)| (name, size(*input))).collect();
        strongest.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let rows = strongest
            .into_iter()
            .take(20)
            .map(|(name, size)| row![name, Cell::Number(size.into(), 3)]);
        let sizes: Vec<String> =
            network.layers().iter().map(|layer| layer.outputs().to_string()).collect();
        let sheet = Sheet::new(
            [
                "strongest inputs",
                if weights.ncols() == 1 { "weight" } else { "length of its weights" },
            ],
            rows,
        );
        Ok((
            format!("A network of {}-{} units\n\n{sheet}", model.columns.len(), sizes.join("-")),
            Some(HeatMap::of_first_layer(network, &inputs).svg()),
        ))
    }

    pub fn run(self, context: &Context, output: &Output) -> Result<()> {
        let path = players::model_path(context, &self.model)?;
        let model = crate::store::model::read(&path)?.body.model;
        let (trees, Model { columns, label, .. }) =
            (model.skill.trees().unwrap_or_default(), &model);
        let (text, svg) = match (&model.skill, model.skill.network()) {
            (_, Some(network)) => self.network(&model, network)?,
            (Skill::Imitates(Imitator::Rules(rules)), _) => (rules.clone(), None),
            _ => (
                trees.iter().map(|tree| tree.text(columns, label)).collect::<Vec<_>>().join("\n"),
                Some(TreePlot::new(&trees[0], columns, label).svg()),
            ),
        };
        require!(svg.is_some() || self.out.is_none(), "rules have no picture; leave out --out");
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let picture = svg.as_ref().map(|_| {
            self.out
                .unwrap_or_else(|| context.folder.0.join("plots").join(format!("model-{name}.svg")))
        });
        if let Some((svg, picture)) = svg.zip(picture.as_ref()) {
            context.store(vec![Staged::holding(picture, svg.as_bytes())?])?;
            context.console.note(format_args!("the picture is in {}", picture.display()));
        }
        let mut result =
            json!({ "text": text, "picture": picture.as_ref().map(|path| path.to_string_lossy()) });
        add_tree_sizes(&model, &mut result);
        output.result(&result, || text.replace(|c: char| c.is_control() && c != '\n', " "))
    }
}

/// For a vote, the sums over its trees.
pub fn add_tree_sizes(model: &Model, result: &mut serde_json::Value) {
    if let Some(trees) = model.skill.trees() {
        result["leaves"] = json!(trees.iter().map(|tree| tree.leaves()).sum::<usize>());
        result["size"] = json!(trees.iter().map(|tree| tree.0.len()).sum::<usize>());
    }
}
