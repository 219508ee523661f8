//! The `.meta.json` beside a dataset.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{DATASET, Document, Shard, meta_path};
use crate::features::Extras;
use crate::game::Rules;

/// What a dataset's `.meta.json` says of its table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DatasetMeta {
    pub rules: Rules,
    pub rows: usize,
    pub columns: usize,
    pub digest: String,
    #[serde(flatten)]
    pub extras: Extras,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub shard: Shard,
    pub header_bytes: u64,
    /// The default file name of the whole.
    pub whole: String,
}

/// The digest that a table had when it was written, if it has its `.meta.json`.
pub fn written_digest(table: &Path) -> Option<String> {
    Some(Document::<DatasetMeta>::read(&meta_path(table), DATASET).ok()?.body.digest)
}
