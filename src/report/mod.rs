//! Results for people: tables, plots and pages.

pub mod analysis;
pub mod explanation;
pub mod export;
pub mod model;
pub mod page;
pub mod paper;
pub mod plot;
pub mod print;
pub mod sheet;
pub mod transcript;
