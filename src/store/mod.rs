//! Artifacts: where they go, what they say of their origin, and how they are written without loss.

mod backup;
pub mod bundle;
pub mod clean;
pub mod dataset;
pub mod digest;
pub mod document;
pub mod finder;
pub mod folder;
pub mod lock;
mod migrations;
pub mod python_model;
pub mod receipt;
pub mod shard;
pub mod staged;
pub mod temporary;
pub mod walk;

pub use self::bundle::Bundle;
pub use self::clean::{Cleaned, Cleaning, Clutter, Removable};
pub use self::dataset::{DatasetMeta, Part};
pub use self::document::{
    BUILD, CHECKPOINT, CURVE, DATASET, Document, DocumentKind, ITERATION, Inputs, MODEL, PART,
    PROGRESS, Provenance, RANKING, STRENGTH, STUDY, TIMING, TOURNAMENT, meta_path,
};
pub use self::finder::{Finder, ModelPlace, Product, StudyNames};
pub use self::folder::{Folder, check_name, slug};
pub use self::shard::{Piece, Shard, complete_set, copy_bytes};
pub use self::staged::{Staged, parent_of, write_failed};
