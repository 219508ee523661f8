//! The self-play stage: a network learns from games against itself.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::checks::Checks;
use super::context::Context;
use super::keys::{Holds, Key, KeyGroup};
use super::learner_keys::HIDDEN;
use super::practice::{self, Partner, Practice};
use super::{Stage, model_files, players};
use crate::arena::tournament::rounds_for;
use crate::bots::spec::Spec;
use crate::error::Result;
use crate::features::relative;
use crate::input::limits::{self, within};
use crate::learn::network::{Network, Shape};
use crate::report::page::Section;
use crate::report::plot::{Axis, LinePlot};
use crate::report::sheet::{Cell, Sheet, row};
use crate::stats::estimate::Estimate;
use crate::store::digest;
use crate::store::document::{CURVE, Document, Inputs, MODEL, Provenance, meta_path};
use crate::store::folder::check_name;
use crate::store::model::{self, Milestone, ModelFile, Training};
use crate::store::staged::Staged;

/// The settings that decide what the network learns, and how that is measured.
#[derive(Clone, Serialize, Deserialize)]
pub struct Course {
    pub games: u64,
    hidden: Vec<usize>,
    from: Option<String>,
    learning_rate: f64,
    exploration: f64,
    pub against: String,
    test_games: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SelfPlaySettings {
    pub name: String,
    pack: Option<PathBuf>,
    #[serde(flatten)]
    pub course: Course,
}

impl Default for SelfPlaySettings {
    fn default() -> Self {
        let course = Course {
            games: 3_000_000,
            hidden: vec![128, 32],
            from: None,
            learning_rate: 0.002,
            exploration: 0.08,
            against: "rdeep".into(),
            test_games: 4000,
        };
        Self { name: "selfplay".into(), pack: None, course }
    }
}

const SELF_PLAY_KEYS: KeyGroup = KeyGroup {
    heading: "Self-play",
    keys: &[
        Key::word("name", "The model's name"),
        Key::count("games", "The number of games to learn from"),
        HIDDEN,
        Key::new(
            "from",
            Holds::Model,
            "MODEL",
            "Start from this model of an earlier self-play, with its layers, instead of from \
             nothing",
        ),
        Key::new(
            "learning_rate",
            Holds::Number,
            "RATE",
            "Adam's first step size, which falls evenly to 0",
        ),
        practice::EXPLORATION,
        Key::bot(
            "against",
            "The opponent that the curve is measured against; the network never learns from it",
        ),
        Key::count("test_games", "The games for each point of the curve"),
        Key::file(
            "pack",
            "Also write the network in the small form that is built into the program",
        ),
    ],
};

pub struct Learned {
    pub path: PathBuf,
    pub curve: Vec<Milestone>,
}

pub fn sheet(curve: &[Milestone]) -> Sheet {
    let rows = curve
        .iter()
        .map(|point| row![point.games, Cell::Rate(point.win_rate), Cell::RateRange(point.ci95)]);
    Sheet::new(["games", "win rate", "95% interval"], rows)
}

pub fn show(curve: &[Milestone], section: &mut Section) {
    let mut points = Vec::new();
    for point in curve {
        let millions = point.games as f64 / 1e6;
        points.push((millions.to_string(), Estimate::within(point.win_rate, point.ci95)));
    }
    let x = Axis::plain("million games of self-play");
    let plot = LinePlot::over(x, Axis::win_rate("wins against the test opponent"), points);
    section.plot("strength", "Strength during self-play, with 95% intervals.", &plot);
    section.table("strength", "The same as a table.", sheet(curve));
}

impl Course {
    fn shape(&self) -> Shape {
        Shape { hidden: self.hidden.clone(), ..Shape::default() }
    }

    /// The network before it learns. A stored one is added to `inputs`.
    fn first_network(&self, context: &Context, inputs: &mut Inputs) -> Result<Network> {
        let Some(from) = &self.from else {
            return Network::random(relative::COLUMNS, &self.shape(), 2, context.seed());
        };
        let path = players::model_path(context, from)?;
        inputs.insert("from".into(), digest::of_file(&path)?);
        model::read(&path)?.body.model.into_policy().map_err(|error| error.at(path.display()))
    }
}

impl SelfPlaySettings {
    fn store_curve(
        &self,
        context: &Context,
        curve: &[Milestone],
        provenance: &Provenance,
    ) -> Result<()> {
        let path = context.folder.curve(&self.name);
        let meta = Document { provenance: provenance.for_format(CURVE), body: () };
        context.store(vec![
            Staged::holding(&path, &sheet(curve).csv())?,
            Staged::holding(meta_path(&path), &meta.pretty())?,
        ])
    }
}

impl Stage for SelfPlaySettings {
    type Outcome = Learned;

    const KEYS: &[KeyGroup] = &[SELF_PLAY_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        let course = &self.course;
        checks.at("name", check_name(&self.name))?;
        checks.at("games", within("the number of games", course.games, 1, limits::GAMES))?;
        checks.at("exploration", within("the exploration", course.exploration, 0.0, 1.0))?;
        checks.at("test_games", rounds_for(course.test_games))?;
        checks.at("hidden", course.shape().validate())?;
        checks.at("learning_rate", practice::check_learning_rate(course.learning_rate))?;

        if course.from.is_some() {
            checks.conflict("hidden", "the model in `from` brings its own layers");
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Learned> {
        if let Some(pack) = &self.pack {
            Staged::new(pack)?;
        }
        model_files::reserve(context, &self.name)?;
        let opponent = players::lineup(context, &[Spec::parse(&self.course.against)?])?;
        let context = &context.preferring(Some(opponent.rules));
        let mut inputs = opponent.inputs.clone();
        let first_network = self.course.first_network(context, &mut inputs)?;
        let settings = json!({ "selfplay": self.course, "rules": opponent.rules });
        let provenance = Provenance::new(MODEL, context.seed(), settings, inputs);
        let Course { games, learning_rate, exploration, test_games, ref against, .. } = self.course;
        let practice = Practice {
            context,
            name: &self.name,
            provenance: &provenance,
            partner: Partner::Itself {
                yardstick: &opponent.players[0],
                label: against,
                test_games,
            },
            games,
            learning_rate,
            exploration,
        };

        let stored = model_files::reusable(&opponent.context(context), &self.name, &provenance);
        let (model, curve) = match stored {
            Some(ModelFile { training: Training::SelfPlay(curve), model }) => {
                context.console.reused("model");
                (model, curve)
            }
            _ => {
                let trained = practice.train(first_network)?;
                let curve = trained.progress.curve.clone();
                (trained.store(Training::SelfPlay(curve.clone()))?, curve)
            }
        };

        self.store_curve(context, &curve, &provenance)?;
        if let Some(pack) = &self.pack {
            context.store(vec![Staged::holding(pack, &model.into_policy()?.pack())?])?;
        }
        Ok(Learned { path: context.folder.model(&self.name), curve })
    }
}
