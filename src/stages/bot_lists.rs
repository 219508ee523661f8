//! `@FILE` in a list of bots: a text file with a spec on each line.

use super::{Context, players};
use crate::bots::{Spec, registry};
use crate::error::{Error, Result, require};
use crate::input::{limits, text};

/// The lines of a file. Empty ones, and those that start with `#`, hold no bot.
fn specs_in(context: &Context, file: &str) -> Result<Vec<Result<Spec>>> {
    let path = context.locate(file.trim().trim_matches('"'));
    let mut specs = Vec::new();
    for (number, line) in (1..).zip(text::read(&path, limits::SOURCE_BYTES)?.lines()) {
        // `bots --find` prints some specs in the quotes that a shell needs.
        let line = line.trim();
        let line = line.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(line);
        if !line.is_empty() && !line.starts_with('#') {
            let at_its_line =
                |error: Error| error.at(format_args!("{}, line {number}", path.display()));
            specs.push(Spec::parse(line).map_err(at_its_line));
        }
    }
    require!(!specs.is_empty(), "{} lists no bot; write one on each line", path.display());
    Ok(specs)
}

/// Each bot of some lists, or what is wrong with how it is written.
pub fn read(context: &Context, lists: &[String]) -> Result<Vec<Result<Spec>>> {
    let mut specs = Vec::new();
    for list in lists {
        for item in Spec::items_of(list)? {
            match item.strip_prefix('@') {
                Some(file) => specs.extend(specs_in(context, file)?),
                None => specs.push(Spec::parse(item)),
            }
        }
    }
    Ok(specs)
}

/// The same lists with the lines of each file in its place. If a line is at fault, the other bots
/// are tried as well, so that one error names all that is broken.
pub fn written_out(context: &Context, lists: &[String]) -> Result<Vec<String>> {
    if !lists.iter().any(|list| list.contains('@')) {
        return Ok(lists.to_vec());
    }
    let mut specs = read(context, lists)?;
    if specs.iter().any(Result::is_err) {
        let tried = |spec: Spec| {
            players::check_for_tournament(context, std::slice::from_ref(&spec), None).map(|()| spec)
        };
        specs = specs.into_iter().map(|spec| spec.and_then(tried)).collect();
    }
    Ok(registry::all_or_every_fault(specs)?.into_iter().map(|spec| spec.text).collect())
}
