//! Reads deals from PBN, CSV and GIB library files.

use std::collections::HashSet;

use super::deal::BridgeDeal;
use super::pbn::TagScanner;
use crate::error::{Result, bad_input, require};
use crate::input::{Lines, echo};
use crate::tables::Remark;

#[derive(Debug, PartialEq)]
pub struct ListedDeal {
    pub deal: BridgeDeal,
    /// The tricks of North and South, if the file has them.
    pub tricks: Option<u8>,
}

/// The deals of a file, and what the user should know about them.
#[derive(Debug)]
pub struct DealList {
    pub deals: Vec<ListedDeal>,
    pub remarks: Vec<Remark>,
}

pub fn read(mut lines: Lines) -> Result<DealList> {
    let mut reader = DealReader::default();
    while let Some(line) = lines.next() {
        reader.push_line(&line?, lines.number()).map_err(|error| error.at(lines.place()))?;
    }
    reader.finish(lines.origin())
}

#[derive(Default)]
struct DealReader {
    scanner: TagScanner,
    deals: Vec<ListedDeal>,
    seen: HashSet<BridgeDeal>,
    has_header: bool,
    /// How many PBN deals were empty or had an unknown hand.
    incomplete: usize,
    /// How many PBN deals were a board that came before.
    repeated_boards: usize,
    /// Whether some line had hands alone, so that nothing in it tells whose they are.
    has_bare_hands: bool,
}

impl DealReader {
    fn push_line(&mut self, line: &str, number: usize) -> Result<()> {
        let content = self.scanner.scan(line, number)?;
        for value in &content.deals {
            self.push_tag(value)?;
        }

        let text = content.rest.trim();
        if self.scanner.is_pbn || !text.contains(char::is_alphanumeric) {
            return Ok(());
        }
        let is_prose = !text.contains(':') && text.matches('.').count() < 3;
        if is_prose && self.deals.is_empty() && !self.has_header {
            self.has_header = text.to_lowercase().contains("deal");
            return Ok(());
        }

        // In GIB the hands come first. In a CSV row, a seat and its colon come before them.
        let first_word = text.split([' ', '\t', ':', ',', ';']).next().unwrap_or_default();
        let is_gib = first_word.matches('.').count() >= 2;
        let listed = if is_gib { gib(text)? } else { csv(text)? };
        self.has_bare_hands |= is_gib && listed.tricks.is_none();
        self.seen.insert(listed.deal);
        self.deals.push(listed);
        Ok(())
    }

    /// Takes the value of a PBN `Deal` tag.
    fn push_tag(&mut self, value: &str) -> Result<()> {
        // `#` copies the value from the game before, and `##` passes a value on to later games.
        if value.trim() == "#" {
            self.repeated_boards += 1;
            return Ok(());
        }
        let value = value.trim().trim_start_matches("##");

        let hands = value.split_once(':').map_or(value, |(_, hands)| hands);
        let is_unknown = |hand: &str| !hand.contains(char::is_alphanumeric);
        if is_unknown(hands) || hands.split_whitespace().any(is_unknown) {
            self.incomplete += 1;
            return Ok(());
        }

        let deal = BridgeDeal::of_pbn(value)?;
        if self.seen.insert(deal) {
            self.deals.push(ListedDeal { deal, tricks: None });
        } else {
            self.repeated_boards += 1;
        }
        Ok(())
    }

    fn finish(self, origin: &str) -> Result<DealList> {
        if let Some(line) = self.scanner.open_comment {
            return Err(bad_input!("{origin}, line {line}: the comment never ends; add its `}}`"));
        }

        let mut notes = Vec::new();
        if self.incomplete > 0 {
            notes.push(format!("deals without all four hands are skipped: {}", self.incomplete));
        }
        if self.repeated_boards > 0 {
            notes.push(format!("repeats of a board are skipped: {}", self.repeated_boards));
        }
        if self.has_bare_hands {
            notes.push("hands without tricks are read from West, as in GIB, and solved".into());
        }
        let mut remarks: Vec<Remark> =
            notes.iter().map(|note| Remark::Note(format!("{origin}: {note}"))).collect();

        let doubled = self.deals.len() - self.seen.len();
        if doubled > 0 {
            remarks.push(Remark::Warning(format!(
                "{origin}: {doubled} of the deals repeat earlier ones, \
                 so a network may be tested on what it has learned; remove them"
            )));
        }
        Ok(DealList { deals: self.deals, remarks })
    }
}

fn parse_tricks(text: &str, radix: u32) -> Result<u8> {
    match u8::from_str_radix(text, radix) {
        Ok(tricks) if tricks <= 13 => Ok(tricks),
        _ => Err(bad_input!("`{}` is not a number of tricks from 0 to 13", echo(text))),
    }
}

/// `deal,tricks`, or a deal alone.
fn csv(line: &str) -> Result<ListedDeal> {
    let cells: Vec<&str> =
        line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"').trim()).collect();
    let start = cells.iter().position(|cell| cell.contains(':')).ok_or_else(|| {
        bad_input!("the line holds no deal such as N:AK2.QJ.…; correct or remove it")
    })?;

    let deal = BridgeDeal::of_pbn(cells[start])?;
    let tricks = match cells[start + 1..] {
        [] | [""] => None,
        [tricks] => Some(parse_tricks(tricks, 10)?),
        _ => {
            return Err(bad_input!(
                "the line has cells after the deal and its tricks; remove them"
            ));
        }
    };
    Ok(ListedDeal { deal, tricks })
}

/// The hands from West, and perhaps a colon and twenty results, of which the fourth is ours.
fn gib(line: &str) -> Result<ListedDeal> {
    let (line, after_separator) = line.split_once([';', ',', '/']).unwrap_or((line, ""));
    let (hands, results) = line.split_once(':').unwrap_or((line, ""));
    let results = results.trim();
    require!(
        !results.is_empty() || after_separator.trim().parse::<u8>().is_err(),
        "in a CSV row, a deal starts with a seat and a colon, as in N:"
    );

    let deal = BridgeDeal::of_hands('W', hands)?;
    if results.is_empty() {
        return Ok(ListedDeal { deal, tricks: None });
    }
    require!(
        results.len() == 20 && results.chars().all(|c| c.is_ascii_hexdigit() || c == '-'),
        "a GIB line ends in 20 hexadecimal digits, not `{}`",
        echo(results)
    );
    let tricks = match &results[3..4] {
        "-" => None,
        digit => Some(parse_tricks(digit, 16)?),
    };
    Ok(ListedDeal { deal, tricks })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    const HANDS: [&str; 4] =
        ["AKQJ.AKQ.AKQ.AKQ", "T98.JT98.JT9.JT9", "765.765.8765.876", "432.432.432.5432"];

    fn parse(text: &str) -> Result<Vec<ListedDeal>> {
        Ok(read(Lines::new(text.as_bytes(), encoding_rs::UTF_8, "deals".into(), 1 << 20))?.deals)
    }

    #[test]
    fn every_way_of_writing_gives_the_same_one_deal() {
        let [north, east, south, west] = HANDS;
        let all = HANDS.join(" ");
        let from_west = format!("{west} {north} {east} {south}");
        let tag = format!("[Deal \"S:{south} {west} {north} {east}\"]");
        let other = format!("[Deal \"E:{all}\"]");
        let deal = BridgeDeal::of_hands('N', &all).unwrap();

        for (text, tricks) in [
            (format!("deal;ns_tricks\n\"N:{all}\";12\n"), Some(12)),
            (format!(";deal;tricks\n;N:{all};12\n"), Some(12)),
            (format!("{from_west}:012C0000000000000000"), Some(12)),
            (format!("% a: b\n# c.d.e.f\n; g\n{from_west}:012C0000000000000000 ; h"), Some(12)),
            (format!("{{ two\nlines }}\n{from_west} # unsolved"), None),
            (format!("{from_west}:"), None),
            (format!("{from_west}:--------------------"), None),
            (format!("% PBN 2.1\n[Dealer \"S\"]\n{tag}\n1NT Pass\n"), None),
            (format!("{tag}\n\n[Deal \"#\"]\n\n[Deal \"N:{all}\"]"), None),
            (format!("[Deal \"\"]\n[Deal \"?\"]\n[Deal \"N:{north} - {south} -\"]\n{tag}"), None),
            (format!("; {other}\n{{ not\n{other}\n}} {tag} ; {other}\n%{other}"), None),
            (format!("[Event \"a; {{ \\\"] b\"][Board \"1\"] {tag} {{ {other} }}"), None),
        ] {
            assert_eq!(parse(&text).unwrap(), [ListedDeal { deal, tricks }], "{text}");
        }
    }

    #[test]
    fn faults_name_their_line_and_cause() {
        let all = HANDS.join(" ");
        for (text, expected) in [
            (format!("deal\nN:{all},14"), "line 2: `14` is not a number of tricks"),
            (format!("\n\n{all}:0123"), "line 3: a GIB line ends in 20"),
            (
                format!("[Event \"\"]\n[Deal \"N:{}\"]", all.replace("T98.J", "A98.J")),
                "line 2: the A of spades is dealt twice",
            ),
            (format!("[Deal \"N:{}\"]", all.replacen("T98.J", "98.J", 1)), "has 12 cards"),
            (format!("[Deal \"X:{all}\"]"), "starts with a seat"),
            (format!("[Deal \"N:{all}"), "write the tag"),
            (format!("{all};7"), "starts with a seat"),
            ("[Event \"\"]\n{ open".into(), "line 2: the comment never ends"),
            (format!("N:{all},3\nnonsense"), "line 2: the line holds no deal"),
        ] {
            let message = parse(&text).unwrap_err().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }

    #[test]
    fn no_mutation_makes_it_panic() {
        let all = HANDS.join(" ");
        fuzz(
            &[
                &format!("deal,tricks\nN:{all},7"),
                &format!("{all}:012C0000000000000000"),
                &format!("[Event \"\"]\n[Deal \"E:{all}\"]"),
            ],
            parse,
        );
    }
}
