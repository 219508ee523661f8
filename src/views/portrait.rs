//! What `inspect` shows of a model: its tree, its rules or its strongest weights.

use crate::error::{Result, require};
use crate::features::Model;
use crate::learn::{Imitator, Network, Skill};
use crate::render::plot::TreePlot;
use crate::render::{Cell, HeatMap, Plot, Sheet, WIDE, row};

/// The picture of a network has a row for at most so many inputs.
pub const MOST_DRAWN_INPUTS: usize = 600;
const MOST_LISTED_INPUTS: usize = 20;

/// A model in words, and as a picture unless it consists of rules.
pub struct Portrait {
    pub text: String,
    pub svg: Option<String>,
    /// How many of a network's inputs did not fit in the picture.
    pub undrawn_inputs: usize,
}

impl Portrait {
    /// Of a network, only the inputs whose names hold the text `wanted` are shown.
    pub fn of(model: &Model, wanted: &str) -> Result<Self> {
        if let Some(network) = model.skill.network() {
            return Self::of_network(model, network, wanted);
        }
        if let Skill::Imitates(Imitator::Rules(rules)) = &model.skill {
            return Ok(Self { text: rules.clone(), svg: None, undrawn_inputs: 0 });
        }

        let Model { columns, label, .. } = model;
        let trees = model.skill.trees().unwrap_or_default();
        let texts: Vec<String> = trees.iter().map(|tree| tree.text(columns, label)).collect();
        let svg = trees.first().map(|tree| Plot::Tree(TreePlot::new(tree, columns, label)).svg());
        Ok(Self { text: texts.join("\n"), svg, undrawn_inputs: 0 })
    }

    fn of_network(model: &Model, network: &Network, wanted: &str) -> Result<Self> {
        let lowercase = wanted.to_lowercase();
        let mut inputs = Vec::new();
        for (index, column) in model.columns.iter().enumerate() {
            if column.name.to_lowercase().contains(&lowercase) {
                inputs.push((index, column.name.clone()));
            }
        }
        require!(
            !inputs.is_empty(),
            "no column's name holds `{wanted}`; leave out --columns to see them"
        );

        let sizes: Vec<String> =
            network.layers().iter().map(|layer| layer.outputs().to_string()).collect();
        let text = format!(
            "A network of {}-{} units\n\n{}",
            model.columns.len(),
            sizes.join("-"),
            strongest_inputs(network, &inputs)
        );

        let drawn = &inputs[..inputs.len().min(MOST_DRAWN_INPUTS)];
        let svg = Plot::Heat(HeatMap::of_first_layer(network, drawn)).on_screen(2.0 * WIDE).svg();
        Ok(Self { text, svg: Some(svg), undrawn_inputs: inputs.len() - drawn.len() })
    }
}

/// The inputs with the largest weights into the first layer.
fn strongest_inputs(network: &Network, inputs: &[(usize, String)]) -> Sheet {
    let weights = network.layers()[0].weights();
    let has_one_unit = weights.ncols() == 1;

    let mut strengths = Vec::new();
    for (input, name) in inputs {
        let own = weights.row(*input);
        let strength = if has_one_unit { own[0] } else { own.dot(&own).sqrt() };
        strengths.push((name, f64::from(strength)));
    }
    strengths.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
    strengths.truncate(MOST_LISTED_INPUTS);

    let measure = if has_one_unit { "weight" } else { "length of its weights" };
    let rows = strengths.into_iter().map(|(name, strength)| row![name, Cell::Number(strength, 3)]);
    Sheet::new(["strongest inputs", measure], rows)
}
