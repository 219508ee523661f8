//! What a trained model can do, and how that is stored.

use serde::{Deserialize, Serialize};

use super::{Imitator, Network, Predictor, Scaling, Span, Tree, tree};
use crate::tables::Column;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredSkill", into = "StoredSkill")]
pub enum Skill {
    /// It chooses among options as its teacher did.
    Imitates(Imitator),
    /// It predicts the label of a row.
    Predicts(Predictor),
}

impl Skill {
    /// Its network, if it has one.
    pub fn network(&self) -> Option<&Network> {
        match self {
            Self::Predicts(predictor) => predictor.network(),
            Self::Imitates(_) => None,
        }
    }

    /// Its trees, if it is made of trees.
    pub fn trees(&self) -> Option<&[Tree]> {
        match self {
            Self::Predicts(Predictor::Trees(trees)) => Some(trees),
            Self::Imitates(Imitator::Trees(trees)) => Some(trees),
            _ => None,
        }
    }

    /// Whether it takes rows of these columns, and answers for a label with so many classes.
    pub fn fits(&self, columns: &[Column], classes: usize) -> bool {
        match self {
            Self::Predicts(predictor) => predictor.fits(columns, classes),
            Self::Imitates(Imitator::Trees(trees)) => tree::can_vote(trees, columns, classes),
            Self::Imitates(Imitator::Rules(_)) => true,
        }
    }
}

impl From<Predictor> for Skill {
    fn from(predictor: Predictor) -> Self {
        Self::Predicts(predictor)
    }
}

impl TryFrom<Skill> for Predictor {
    type Error = &'static str;

    fn try_from(skill: Skill) -> Result<Self, Self::Error> {
        match skill {
            Skill::Predicts(predictor) => Ok(predictor),
            Skill::Imitates(_) => Err("expected a network or trees, but found an imitator"),
        }
    }
}

/// A skill as a model file holds it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSkill {
    Network {
        scaling: Scaling,
        network: Network,
        /// Only a regressor has one.
        #[serde(skip_serializing_if = "Option::is_none")]
        span: Option<Span>,
    },
    Trees(Vec<Tree>),
    Imitator(Imitator),
}

impl From<Skill> for StoredSkill {
    fn from(skill: Skill) -> Self {
        match skill {
            Skill::Predicts(Predictor::Classifier { scaling, network }) => {
                Self::Network { scaling, network, span: None }
            }
            Skill::Predicts(Predictor::Regressor { scaling, network, span }) => {
                Self::Network { scaling, network, span: Some(span) }
            }
            Skill::Predicts(Predictor::Trees(trees)) => Self::Trees(trees),
            Skill::Imitates(imitator) => Self::Imitator(imitator),
        }
    }
}

impl From<StoredSkill> for Skill {
    fn from(stored: StoredSkill) -> Self {
        match stored {
            StoredSkill::Network { scaling, network, span: None } => {
                Self::Predicts(Predictor::Classifier { scaling, network })
            }
            StoredSkill::Network { scaling, network, span: Some(span) } => {
                Self::Predicts(Predictor::Regressor { scaling, network, span })
            }
            StoredSkill::Trees(trees) => Self::Predicts(Predictor::Trees(trees)),
            StoredSkill::Imitator(imitator) => Self::Imitates(imitator),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REGRESSOR: &str = concat!(
        r#"{"network":{"scaling":[],"network":{"activation":"relu","output":"linear","#,
        r#""layers":[{"weights":[[0.5]],"biases":[0.25]}]},"span":[1.0,9.0]}}"#
    );

    #[test]
    fn each_kind_is_written_as_it_was_read() {
        let classifier = REGRESSOR.replace(r#","span":[1.0,9.0]"#, "");
        let trees = r#"{"trees":[[{"counts":[1.0,2.0]}]]}"#;
        for text in [REGRESSOR, &classifier, trees, r#"{"imitator":{"rules":"legal <- a"}}"#] {
            let skill: Skill = serde_json::from_str(text).unwrap();
            assert_eq!(serde_json::to_string(&skill).unwrap(), text);
        }
    }

    #[test]
    fn damage_is_named() {
        for (whole, damaged, expected) in [
            ("\"biases\"", "\"b\"", "missing field `biases`"),
            ("[[0.5]]", "[[0.5,1]]", "one finite weight for each input"),
            ("{\"network\"", "{\"net\"", "unknown variant `net`"),
        ] {
            let text = REGRESSOR.replacen(whole, damaged, 1);
            let message = serde_json::from_str::<Skill>(&text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn a_regressor_needs_its_span_and_a_numeric_label() {
        let columns = [Column::numeric("x")];
        let whole: Skill = serde_json::from_str(REGRESSOR).unwrap();
        let spanless: Skill = serde_json::from_str(&REGRESSOR.replace("span", "spam")).unwrap();
        assert!(whole.fits(&columns, 0));
        assert!(!whole.fits(&columns, 2));
        assert!(!spanless.fits(&columns, 0));
    }
}
