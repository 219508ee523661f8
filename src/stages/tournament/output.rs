//! `output.txt`: what outside bots printed, under the number of each game.

use std::io::Write;

use crate::arena::Round;

/// A bot that prints at every move would otherwise fill the disk.
const MOST_BYTES: u64 = 1 << 20;

/// Appends what was printed in some rounds, unless the file is full.
///
/// `stored` is the file's length so far, and `games_before` counts the games of earlier pairings.
pub fn write(
    text: &mut Vec<u8>,
    stored: u64,
    games_before: u64,
    names: [&str; 2],
    rounds: &[Round],
) {
    for round in rounds {
        for printed in &round.printed {
            let room = MOST_BYTES.saturating_sub(stored + text.len() as u64) as usize;
            if room == 0 {
                return;
            }
            let game = games_before + 2 * round.number + printed.a_seat as u64 + 1;
            writeln!(text, "--- game {game}: {}", names[printed.side])
                .expect("memory takes any text");

            let kept = String::from_utf8_lossy(&printed.text[..printed.text.len().min(room)]);
            text.extend_from_slice(kept.as_bytes());
            if !kept.ends_with('\n') {
                text.push(b'\n');
            }
            if stored + text.len() as u64 >= MOST_BYTES {
                text.extend_from_slice(b"--- This is the first 1 MB. --bot-output shows it all.\n");
            }
        }
    }
}
