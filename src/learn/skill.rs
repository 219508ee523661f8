//! What a trained model can do.

use serde::{Deserialize, Serialize};

use super::imitation::Imitator;
use super::network::Network;
use super::predictor::Predictor;
use super::tree::Tree;
use crate::tables::table::Column;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Skill {
    /// It chooses among options as its teacher did.
    #[serde(rename = "imitator")]
    Imitates(Imitator),
    /// It predicts the label of a row.
    #[serde(untagged)]
    Predicts(Predictor),
}

impl Skill {
    pub fn network(&self) -> Option<&Network> {
        match self {
            Self::Predicts(predictor) => predictor.network(),
            Self::Imitates(_) => None,
        }
    }

    /// Its trees, if it is made of trees.
    pub fn trees(&self) -> Option<&[Tree]> {
        match self {
            Self::Predicts(Predictor::Trees(trees)) | Self::Imitates(Imitator::Trees(trees)) => {
                Some(trees)
            }
            _ => None,
        }
    }

    /// Whether it takes rows of these columns and answers for `classes` classes.
    pub fn fits(&self, columns: &[Column], classes: usize) -> bool {
        match self {
            Self::Predicts(predictor) => predictor.fits(columns, classes),
            Self::Imitates(Imitator::Trees(trees)) => {
                !trees.is_empty() && trees.iter().all(|tree| tree.fits(columns, classes))
            }
            Self::Imitates(Imitator::Rules(_)) => true,
        }
    }
}
