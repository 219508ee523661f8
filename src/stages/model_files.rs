//! The models in the working folder, for every stage that makes one.

use super::Context;
use crate::error::{Result, bad_input, require};
use crate::results::{ModelFile, model};
use crate::store::{Document, MODEL, Provenance, Staged, check_name};

/// A model that was found in the folder.
pub fn read(context: &Context, name: &str) -> Result<Document<ModelFile>> {
    model::read(&context.folder.model(name))
        .map_err(|error| bad_input!("{error}. Or move it out of that folder"))
}

/// Makes sure, before any work, that a model of this name can be stored.
pub fn reserve(context: &Context, name: &str) -> Result<()> {
    let path = context.folder.model(check_name(name)?);
    Staged::new(&path)?;

    if let Some(twin) = context.folder.case_twin("models", ".json", name) {
        let is_stored_apart = context.folder.models().iter().any(|stored| stored == name);
        require!(
            is_stored_apart || !path.exists(),
            "this file system cannot tell `{name}` from the stored model `{twin}`; use that name \
             to replace it, or another name"
        );
        context.console.warn(format_args!(
            "`{name}` differs from the stored model `{twin}` only in letter case; on Windows and \
             macOS the two would be one file"
        ));
    }
    Ok(())
}

/// The stored model of this name, if it was made in exactly the wanted way.
pub fn reusable(context: &Context, name: &str, wanted: &Provenance) -> Option<ModelFile> {
    if !context.reuse {
        return None;
    }
    let stored = Document::<ModelFile>::read(&context.folder.model(name), MODEL).ok()?;
    stored.body.model.validate().ok()?;
    (stored.provenance == *wanted).then_some(stored.body)
}

/// The model's file, ready to be stored.
pub fn staged(
    context: &Context,
    name: &str,
    provenance: &Provenance,
    body: &ModelFile,
) -> Result<Staged> {
    let document = Document { provenance: provenance.clone(), body };
    Staged::holding(context.folder.model(name), &document.compact())
}
