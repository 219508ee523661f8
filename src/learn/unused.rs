//! Which of a learner's settings have no effect, given its other settings.

use super::{Learner, LearnerKind, Optimizer};

/// The keys of [`Shape`](super::network::Shape) and [`Schedule`](super::network::Schedule).
const NETWORK_KEYS: [&str; 12] = [
    "hidden",
    "activation",
    "groups",
    "grouped_layers",
    "epochs",
    "max_epochs",
    "patience",
    "monitor",
    "optimizer",
    "learning_rate",
    "l2",
    "batch",
];

impl Learner {
    /// The key of each setting that has no effect whatever its value, with the reason.
    ///
    /// A reason reads well after "`key` has no effect: ".
    pub fn unused_settings(&self) -> Vec<(&'static str, String)> {
        let mut unused = Vec::new();
        let mut add = |keys: &[&'static str], reason: &str| {
            unused.extend(keys.iter().map(|&key| (key, reason.to_owned())));
        };

        if self.kind != LearnerKind::Vote {
            add(&["trees", "voters"], "only the learner vote has several trees");
        }
        if self.kind != LearnerKind::Logistic {
            add(&["solver"], "only the learner logistic has a solver");
        }
        if matches!(self.kind, LearnerKind::C45 | LearnerKind::Id3 | LearnerKind::Vote) {
            add(&["no_scale"], "trees never scale their columns");
        }
        if self.kind != LearnerKind::Mlp {
            let reason = format!("it is for the learner mlp, and this learner is {}", self.kind);
            add(&NETWORK_KEYS, &reason);
            return unused;
        }

        if self.shape.groups == 1 {
            add(&["grouped_layers"], "there is only one group; set `groups` to 2 or more");
        }
        if self.schedule.epochs.is_some() {
            add(
                &["max_epochs", "patience", "monitor"],
                "`epochs` fixes the number of epochs, so training does not stop early",
            );
        }
        if self.schedule.optimizer == Optimizer::Rprop {
            add(&["learning_rate"], "the optimizer rprop finds its own step sizes");
            add(&["batch"], "the optimizer rprop uses all rows for each step");
        }
        unused
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::testing::noisy_table;

    fn unused_keys(learner: &Learner) -> Vec<&'static str> {
        learner.unused_settings().into_iter().map(|(key, _)| key).collect()
    }

    /// A setting is listed exactly when another value for it gives the same predictor.
    #[test]
    fn the_listed_settings_are_those_that_change_nothing() {
        let mut table = noisy_table(200, 1).with_columns(|column| column.name != "idle");
        table.rows = table.rows.filter_map(|(column, value)| Some((column, 3.0 * value)));
        let changes = serde_json::json!({
            "no_scale": true, "trees": 3, "voters": "id3", "hidden": [4, 2], "activation": "tanh",
            "grouped_layers": 2, "epochs": 1, "max_epochs": 1, "learning_rate": 0.1, "l2": 10.0,
            "batch": 40, "solver": "newton",
        });

        for settings in [
            r#"{"hidden": [4, 4], "max_epochs": 5}"#,
            r#"{"hidden": [4, 4], "groups": 2, "epochs": 5, "optimizer": "rprop"}"#,
            r#"{"learner": "logistic"}"#,
            r#"{"learner": "c45"}"#,
            r#"{"learner": "id3"}"#,
            r#"{"learner": "vote"}"#,
        ] {
            let learner: Learner = serde_json::from_str(settings).unwrap();
            let predictor = learner.fit(&table, 1, |_| ()).unwrap().predictor;
            for (key, value) in changes.as_object().unwrap() {
                let mut changed = serde_json::to_value(&learner).unwrap();
                changed[key] = value.clone();
                let changed: Learner = serde_json::from_value(changed).unwrap();
                let is_same = changed.fit(&table, 1, |_| ()).unwrap().predictor == predictor;
                let is_listed = unused_keys(&learner).contains(&key.as_str());
                assert_eq!(is_listed, is_same, "{key} with {settings}");
            }
        }
    }

    #[test]
    fn a_single_tree_uses_only_the_settings_for_validation() {
        let learner = Learner { kind: LearnerKind::C45, ..Learner::default() };
        let unused = unused_keys(&learner);
        let settings = serde_json::to_value(&learner).unwrap();
        let mut used: Vec<&String> = settings.as_object().unwrap().keys().collect();
        used.retain(|key| !unused.contains(&key.as_str()));
        assert_eq!(used, ["learner", "split", "validation", "cv"]);
    }
}
