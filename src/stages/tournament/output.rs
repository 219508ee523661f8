//! `output.txt`: what outside bots printed, under the number of each game.

use std::collections::BTreeMap;
use std::io::Write;

use crate::arena::Round;

/// For each bot. One that prints at every move would otherwise fill the disk.
const MOST_BYTES: u64 = 1 << 20;

/// Appends what was printed in some rounds, as far as each bot has room.
///
/// `used` has each bot's bytes so far, and `games_before` counts the games of earlier pairings.
pub fn write(
    text: &mut Vec<u8>,
    used: &mut BTreeMap<String, u64>,
    games_before: u64,
    names: [&str; 2],
    rounds: &[Round],
) {
    for round in rounds {
        for printed in &round.printed {
            let name = names[printed.side];
            let used = used.entry(name.into()).or_default();
            let room = MOST_BYTES.saturating_sub(*used) as usize;
            if room == 0 {
                continue;
            }
            let start = text.len();
            let game = games_before + 2 * round.number + printed.a_seat as u64 + 1;
            writeln!(text, "--- game {game}: {name}").expect("memory takes any text");

            let kept = String::from_utf8_lossy(&printed.text[..printed.text.len().min(room)]);
            text.extend_from_slice(kept.as_bytes());
            if !kept.ends_with('\n') {
                text.push(b'\n');
            }
            *used += (text.len() - start) as u64;
            if *used >= MOST_BYTES {
                writeln!(text, "--- This was the first 1 MB of {name}. --bot-output shows it all.")
                    .expect("memory takes any text");
            }
        }
    }
}
