//! A trained predictor together with what its columns mean.

use super::Target;
use serde::{Deserialize, Serialize};

use super::{Encoder, Extras, FeatureSide, PythonFile};
use crate::error::{Result, bad_input, require};
use crate::game::Rules;
use crate::learn::{Network, Predictor, Scaling, Shape, Skill};
use crate::tables::Column;

/// Why a model with [`Model::has_unproven_columns`] does not play, and the remedy.
pub const UNPROVEN_COLUMNS: &str = "nothing proves what its table's columns hold. Keep the table's \
    .meta.json beside it and call its label `won`, and train again";

/// What a model file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The rules of the games that it learned from, where they are known.
    pub rules: Option<Rules>,
    pub columns: Vec<Column>,
    #[serde(flatten)]
    pub extras: Extras,
    /// Whether we had to guess what its label means, or what columns with our names hold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_unproven_columns: bool,
    pub label: Column,
    #[serde(rename = "predictor")]
    pub skill: Skill,
}

impl Model {
    /// A network with random weights, which stands in for a model that is yet to be trained.
    pub fn untrained(encoder: &Encoder) -> Result<Self> {
        let network = Network::random(encoder.columns().len(), &Shape::default(), 2, 1)?;
        Ok(Self::of_network(encoder, network))
    }

    /// A network that takes the encoder's columns as they are.
    pub fn of_network(encoder: &Encoder, network: Network) -> Self {
        Self {
            rules: None,
            columns: encoder.columns().iter().map(Column::numeric).collect(),
            extras: encoder.extras().clone(),
            has_unproven_columns: false,
            label: Column::binary("won"),
            skill: Skill::Predicts(Predictor::classifier(Scaling::default(), network)),
        }
    }

    /// The network of a model over the `relative` columns.
    pub fn into_policy(self) -> Result<Network> {
        let fits = self.encoder()?.columns() == Encoder::of_list("relative")?.columns()
            && Target::of_label(&self.label) == Some(Target::Won);
        match self.skill.network() {
            Some(network) if fits => Ok(network.clone()),
            _ => Err(bad_input!(
                "it is not a network over the `relative` features; make one with `schnap selfplay`"
            )),
        }
    }

    /// Refuses a stored model whose parts do not fit together.
    pub fn validate(&self) -> Result<()> {
        let fits = self.skill.fits(&self.columns, self.label.levels.len());
        require!(fits, "the model is damaged: its weights do not fit its columns. Train it again");
        Ok(())
    }

    /// Its predictor, unless it is an imitator.
    pub fn predictor(&self) -> Result<&Predictor> {
        match &self.skill {
            Skill::Predicts(predictor) => Ok(predictor),
            Skill::Imitates(_) => Err(bad_input!(
                "it imitates a teacher and rates no position; use another model here"
            )),
        }
    }

    /// Refuses a model that `ml:` could not play with.
    pub fn require_playable(&self) -> Result<()> {
        if matches!(self.skill, Skill::Imitates(_)) { Ok(()) } else { self.encoder().map(drop) }
    }

    /// The side that its features are taken from.
    pub fn side(&self) -> FeatureSide {
        self.extras.side_of(&self.columns)
    }

    /// The Python file that it needs in order to play, if any.
    pub fn python_file(&self) -> Option<&PythonFile> {
        let file = self.extras.python.as_ref()?;
        self.encoder().is_ok_and(|encoder| encoder.python_file().is_some()).then_some(file)
    }

    /// What turns a game into this model's input, if it is a model of the game.
    pub fn encoder(&self) -> Result<Encoder> {
        let encoder = Encoder::of_columns(&self.columns, &self.extras).map_err(|_| {
            bad_input!(
                "it cannot play, because its columns are not game features. \
                 Train on a table from `schnap dataset`"
            )
        })?;
        require!(!self.has_unproven_columns, "it cannot play, because {UNPROVEN_COLUMNS}");
        self.predictor()?;
        require!(
            Target::of_label(&self.label).is_some(),
            "it cannot play, because its label is not a win (0 or 1), nor `game_points`"
        );
        Ok(encoder)
    }
}
