//! Results for people: tables, plots and pages.

pub mod sheet;
pub mod transcript;
