//! `schnap licenses`. A binary is often passed on alone, so it holds these texts itself.

use serde_json::json;

use super::output::Printer;
use crate::error::Result;
use crate::views::outcomes::Shown;

const OWN: &str = include_str!("../../LICENSE");
const FONT: &str = include_str!("../render/drawing/FONT-LICENSE");
const LIBRARIES: &str = include_str!("../../LICENSE-LIBRARIES");

pub fn run(output: &Printer) -> Result<()> {
    let text = format!("schnap\n\n{OWN}\nThe font DejaVu Sans Condensed\n\n{FONT}\n{LIBRARIES}");
    output.show(Shown::new(json!({ "schnap": OWN, "font": FONT, "libraries": LIBRARIES }), text))
}
