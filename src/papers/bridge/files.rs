//! Reads deals from PBN, CSV and GIB library files. Each line shows its own format.

use super::deal::Deal;
use crate::error::{Result, bad_input, require};
use crate::input::names::echo;
use crate::input::text::Lines;

/// A deal, and the tricks of North and South if the file has them.
pub type Entry = (Deal, Option<u8>);

fn tricks(text: &str, radix: u32) -> Result<u8> {
    u8::from_str_radix(text, radix)
        .ok()
        .filter(|&tricks| tricks <= 13)
        .ok_or_else(|| bad_input!("`{}` is not a number of tricks from 0 to 13", echo(text)))
}

/// `deal,tricks`, or a deal alone.
fn csv(line: &str) -> Result<Entry> {
    let cells: Vec<&str> =
        line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"').trim()).collect();
    let start = cells.iter().position(|cell| cell.contains(':')).ok_or_else(|| {
        bad_input!("the line holds no deal such as N:AK2.QJ.…; correct or remove it")
    })?;
    require!(
        cells.len() <= start + 2,
        "the line has cells after the deal and its tricks; remove them"
    );
    Ok((
        Deal::of_pbn(cells[start])?,
        cells
            .get(start + 1)
            .filter(|cell| !cell.is_empty())
            .map(|cell| tricks(cell, 10))
            .transpose()?,
    ))
}

/// The hands from West, a colon, and twenty hexadecimal results, of which the fourth is ours.
fn gib(hands: &str, results: &str) -> Result<Entry> {
    require!(
        results.len() == 20 && results.chars().all(|c| c.is_ascii_hexdigit()),
        "a GIB line ends in 20 hexadecimal digits, not `{}`",
        echo(results)
    );
    Ok((Deal::of_hands('W', hands)?, Some(tricks(&results[3..4], 16)?)))
}

pub fn read(mut lines: Lines) -> Result<Vec<Entry>> {
    let (mut entries, mut is_pbn, mut has_header) = (Vec::new(), false, false);
    while let Some(line) = lines.next().transpose()? {
        let line = line.trim();
        is_pbn |= line.starts_with('[') || line.starts_with('%');
        let entry = match line.split_once(':') {
            _ if line.to_lowercase().starts_with("[deal ") => {
                let deal = line
                    .split('"')
                    .nth(1)
                    .filter(|_| line.ends_with(']'))
                    .ok_or_else(|| bad_input!("write the tag as [Deal \"N:…\"]"));
                deal.and_then(Deal::of_pbn).map(|deal| (deal, None))
            }
            _ if is_pbn || !line.contains(char::is_alphanumeric) => continue,
            None if entries.is_empty() && !has_header && line.matches('.').count() < 3 => {
                has_header = line.to_lowercase().contains("deal");
                continue;
            }
            Some((hands, results)) if hands.contains('.') => gib(hands, results.trim()),
            _ => csv(line),
        };
        entries.push(entry.map_err(|error| error.at(lines.place()))?);
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::mutations::fuzz;

    const HANDS: [&str; 4] =
        ["AKQJ.AKQ.AKQ.AKQ", "T98.JT98.JT9.JT9", "765.765.8765.876", "432.432.432.5432"];

    fn parse(text: &str) -> Result<Vec<Entry>> {
        read(Lines::new(text.as_bytes(), "deals".into(), 1 << 20).unwrap())
    }

    #[test]
    fn the_three_formats_give_the_same_deal() {
        let ([north, east, south, west], all) = (HANDS, HANDS.join(" "));
        let deal = Deal::of_hands('N', &all).unwrap();
        assert_eq!(
            parse(&format!("deal;ns_tricks\n\"N:{all}\";12\n")).unwrap(),
            [(deal, Some(12))]
        );
        assert_eq!(
            parse(&format!("{west} {north} {east} {south}:012C0000000000000000")).unwrap(),
            [(deal, Some(12))]
        );
        assert_eq!(
            parse(&format!(
                "% PBN 2.1\n[Dealer \"S\"]\n[Deal \"S:{south} {west} {north} {east}\"]\n1NT Pass\n"
            ))
            .unwrap(),
            [(deal, None)]
        );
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
