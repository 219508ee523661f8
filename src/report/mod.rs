//! Results for people: tables, plots and pages.

pub mod export;
pub mod page;
pub mod plot;
pub mod sheet;
pub mod transcript;
