//! The self-play stage: a network learns from games against itself.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::checks::Checks;
use super::keys::{KeyGroup, keys};
use super::learning::{PlayTraining, check_learning_rate, milestone};
use super::{Context, Stage, model_files, players};
use crate::arena::{Dealer, rounds_for};
use crate::bots::{Player, Spec, net};
use crate::error::Result;
use crate::features::{Model, relative};
use crate::input::{limits, within};
use crate::learn::{Network, Shape};
use crate::random::Purpose;
use crate::results::{Milestone, ModelFile, Training, model};
use crate::selfplay::Budget;
use crate::selfplay::policy::PolicyExercise;
use crate::store::{CURVE, Inputs, MODEL, Provenance, Staged, check_name, digest};
use crate::tables::csv_out;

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

keys! { SELF_PLAY_KEYS, "Self-play":
    /// The model's name
    name: Text "NAME",
    /// The number of games to learn from
    games: Number "N",
    /// The sizes of the hidden layers
    hidden: Numbers "SIZES",
    /// Start from this model of an earlier self-play, with its layers, instead of from nothing
    from: Model "MODEL",
    /// Adam's first step size, which falls evenly to 0
    learning_rate: Number "RATE",
    /// The share of moves that are random
    exploration: Number "SHARE",
    /// The opponent that the curve is measured against; the network never learns from it
    against: Bot "BOT",
    /// The games for each point of the curve
    test_games: Number "N",
    /// Also write the network in the small form that is built into the program
    pack: File "FILE",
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
        let path = context.finder().model_file(from)?;
        inputs.insert("from".into(), digest::of_file(&path)?);
        model::read(&path)?.body.model.into_policy().map_err(|error| error.at(path.display()))
    }
}

/// An outside opponent's files may change before a run resumes. So the network of each point is
/// then kept, and a resumed run measures it again.
#[derive(Serialize, Deserialize)]
struct CurvePoint {
    milestone: Milestone,
    network: Option<Network>,
    #[serde(skip)]
    is_of_this_run: bool,
}

fn curve_csv(curve: &[Milestone]) -> Vec<u8> {
    let mut text = csv_out::line(["games", "win rate", "95% interval low", "95% interval high"]);
    for &Milestone { games, win_rate, ci95: [low, high], .. } in curve {
        text.extend(format!("{games},{win_rate:?},{low:?},{high:?}\n").bytes());
    }
    text
}

impl SelfPlaySettings {
    fn train(
        &self,
        context: &Context,
        provenance: &Provenance,
        opponent: &Player,
        network: Network,
    ) -> Result<(Model, Vec<Milestone>)> {
        let Course { games, learning_rate, exploration, test_games, .. } = self.course;
        let measure = |network: Network, games: u64| {
            let players = [net::player("self-play", Arc::new(network)), opponent.clone()];
            milestone(context, &players, test_games, games)
        };
        let dealer = Dealer::new(context.rules(), context.seed(), Purpose::SelfPlay);
        let exercise = PolicyExercise { dealer, exploration, rival: None };
        let training = PlayTraining::claim(context, &self.name, provenance)?;
        let (mut learned, points) =
            training.run(&exercise, Budget { games, learning_rate }, vec![network], |now| {
                let milestone = measure(now.networks[0].clone(), now.games)?;
                let network = opponent.is_outside().then(|| now.networks[0].clone());
                Ok(CurvePoint { milestone, network, is_of_this_run: true })
            })?;

        let mut curve = Vec::new();
        for CurvePoint { milestone, network, is_of_this_run } in points {
            let kept = network.filter(|kept| !is_of_this_run && kept.fits(relative::COLUMNS, 2));
            curve.push(kept.map(|kept| measure(kept, milestone.games)).unwrap_or(Ok(milestone))?);
        }
        let file =
            training.store_model(learned.networks.remove(0), Training::SelfPlay(curve.clone()))?;
        Ok((file.model, curve))
    }
}

impl Stage for SelfPlaySettings {
    type Outcome = Vec<Milestone>;

    const KEYS: &[KeyGroup] = &[SELF_PLAY_KEYS];

    fn check(&self, checks: &mut Checks) -> Result<()> {
        let course = &self.course;
        checks.at("name", check_name(&self.name))?;
        checks.at("games", within("the number of games", course.games, 1, limits::GAMES))?;
        checks.at("exploration", within("the exploration", course.exploration, 0.0, 1.0))?;
        checks.at("test_games", rounds_for(course.test_games))?;
        checks.at("hidden", course.shape().validate())?;
        checks.at("learning_rate", check_learning_rate(course.learning_rate))?;

        if course.from.is_some() {
            checks.conflict("hidden", "the model in `from` brings its own layers");
        }
        Ok(())
    }

    fn run(&self, context: &Context) -> Result<Vec<Milestone>> {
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
        let stored = model_files::reusable(&opponent.context(context), &self.name, &provenance);
        let (model, curve) = match stored {
            Some(ModelFile { training: Training::SelfPlay(curve), model }) => {
                context.console.reused("model");
                (model, curve)
            }
            _ => self.train(context, &provenance, &opponent.players[0], first_network)?,
        };

        let path = context.folder.curve(&self.name);
        context.store(provenance.for_format(CURVE).with_table(&path, &curve_csv(&curve))?)?;
        if let Some(pack) = &self.pack {
            context.store(vec![Staged::holding(pack, &model.into_policy()?.pack())?])?;
        }
        Ok(curve)
    }
}
