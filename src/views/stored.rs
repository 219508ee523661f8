//! One stored result, shown again.

use serde_json::json;

use super::collection::Names;
use super::labels::Labels;
use super::outcomes::{Shown, of_dataset, of_tournament};
use super::{models, ranking, study};
use crate::error::{Result, bad_input};
use crate::input::names::unknown;
use crate::render::Section;
use crate::results::{Played, StoredModel, StoredStudy, Training};
use crate::stages::Context;
use crate::stages::dataset::Dataset;
use crate::store::{DATASET, DatasetMeta, Document, Folder, ITERATION, RANKING, meta_path};
use crate::tables::Format;

fn by_kind(folder: &Folder) -> Vec<(&'static str, String)> {
    let Names { tournaments, rankings, iterations, models, studies } = Names::of(folder);
    let mut datasets = folder.names("datasets", "");
    datasets.retain(|name| !name.ends_with(".json") && meta_path(&folder.dataset(name)).exists());
    let all = [
        ("tournaments", tournaments),
        ("rankings", rankings),
        ("iterations", iterations),
        ("models", models),
        ("studies", studies),
        ("datasets", datasets),
    ];
    all.into_iter()
        .flat_map(|(kind, names)| names.into_iter().map(move |name| (kind, name)))
        .collect()
}

/// Each as `KIND/NAME`.
pub fn names(folder: &Folder) -> Vec<String> {
    by_kind(folder).iter().map(|(kind, name)| format!("{kind}/{name}")).collect()
}

fn find(folder: &Folder, given: &str) -> Result<(&'static str, String)> {
    let all = by_kind(folder);
    let is_meant =
        |(kind, name): &&(&str, String)| name == given || format!("{kind}/{name}") == given;
    match &Vec::from_iter(all.iter().filter(is_meant))[..] {
        [] if all.is_empty() => Err(bad_input!(
            "{} holds no results; name another folder with `dir`",
            folder.0.display()
        )),
        [] => Err(unknown("stored result", given, all.iter().map(|(_, name)| name))),
        [only] => Ok((*only).clone()),
        [(one, _), (other, _), ..] => Err(bad_input!(
            "several results are called `{given}`; write {one}/{given} or {other}/{given}"
        )),
    }
}

fn plain(sections: &[Section]) -> String {
    Vec::from_iter(sections.iter().map(Section::plain)).join("\n")
}

fn model(folder: &Folder, name: &str) -> Result<Shown> {
    let model = StoredModel::read(folder, name)?;
    let mut json = json!(model.record);
    json["model"] = folder.model(name).to_string_lossy().into();
    match &model.training {
        Training::Fitted(fit) => {
            for (key, value) in json!(fit).as_object().into_iter().flatten() {
                json[key] = value.clone();
            }
        }
        Training::SelfPlay(curve) => json["curve"] = json!(curve),
        Training::Evolved(fitness) => json["fitness"] = json!(fitness),
        Training::Response(found) => json["exploitation"] = json!(found),
        Training::Imitated(agreement) => json["agreement"] = json!(agreement),
    }
    json["strength"] = json!(model.tests.strengths);
    json["tuning"] = json!(model.tests.tuning);
    Ok(Shown::new(json, plain(&models::sections(&[model]))))
}

/// The result that `NAME` or `KIND/NAME` means, with its kind.
pub fn open(context: &Context, given: &str) -> Result<(&'static str, Shown)> {
    let folder = &context.folder;
    let (kind, name) = find(folder, given)?;
    let shown = match kind {
        "tournaments" => of_tournament(&Played::read(folder, &name)?, false),
        "models" => model(folder, &name)?,
        "rankings" => {
            let stored = Document::read(&folder.ranking(&name), RANKING)?;
            Shown::new(ranking::as_json(&stored), ranking::section(&name, &stored).plain())
        }
        "iterations" => {
            let stored = Document::read(&folder.iteration(&name), ITERATION)?;
            Shown::new(json!(stored), models::generations(&name, &stored).plain())
        }
        "studies" => {
            let stored = StoredStudy::read(folder, &name)?;
            Shown::new(json!(stored.summary), plain(&study::sections(&stored, &Labels::default())))
        }
        _ => {
            let path = folder.dataset(&name);
            let meta: DatasetMeta = Document::read(&meta_path(&path), DATASET)?.body;
            of_dataset(&Dataset { format: Format::of_name(&path), path, meta, reused: true })
        }
    };
    Ok((kind, shown))
}
