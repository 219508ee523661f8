//! The choice of features.

pub use super::dataset::Recipe as FeatureChoice;
