//! A position typed on the command line.

use crate::error::{Result, bad_input};
use crate::game::position::{Closed, Position, Side};
use crate::game::{Card, Suit};

#[derive(clap::Args)]
#[command(next_help_heading = "A position, from the side of the player to move")]
pub struct PositionFlags {
    /// Your cards, as in 'AH TH KC QC JD'
    #[arg(long, value_name = "CARDS")]
    hand: Option<String>,
    /// The face-up card, while there is a stock
    #[arg(long, value_name = "CARD")]
    trump_card: Option<Card>,
    /// The trump suit, once the stock is used up
    #[arg(long, value_name = "SUIT")]
    trump: Option<Suit>,
    /// The cards known to be in the opponent's hand
    #[arg(long, value_name = "CARDS")]
    opponent_known: Option<String>,
    /// The cards in the opponent's hand or face down in the stock
    /// [default: all that are not named]
    #[arg(long, value_name = "CARDS")]
    unseen: Option<String>,
    /// The cards of your tricks, a slash, and those of the opponent's
    #[arg(long, value_name = "CARDS/CARDS")]
    won: Option<String>,
    /// The cards in the stock, the face-up one included [default: what the other cards leave]
    #[arg(long, value_name = "N")]
    stock_size: Option<u8>,
    /// The counted points [default: 0,0]
    #[arg(long, value_name = "OWN,OTHER", value_delimiter = ',')]
    points: Option<Vec<u8>>,
    /// The marriage points that wait for a trick [default: 0,0]
    #[arg(long, value_name = "OWN,OTHER", value_delimiter = ',')]
    pending: Option<Vec<u8>>,
    /// The card that the opponent has led
    #[arg(long, value_name = "CARD")]
    led: Option<Card>,
    /// Who closed the stock: me or opponent
    #[arg(long, value_name = "PLAYER")]
    closed: Option<Side>,
    /// The points that the closer's opponent had then [default: their points now]
    #[arg(long, value_name = "N", requires = "closed")]
    other_points: Option<u8>,
}

/// The two numbers of a flag, or zeros.
fn pair(flag: &str, given: Option<&[u8]>) -> Result<[u8; 2]> {
    match given {
        None => Ok([0, 0]),
        Some(&[own, other]) => Ok([own, other]),
        Some(_) => Err(bad_input!("{flag} takes two numbers, your own first, as in 20,0")),
    }
}

impl PositionFlags {
    fn won(&self) -> Result<Option<[Vec<Card>; 2]>> {
        let Some(text) = &self.won else { return Ok(None) };
        let Some((own, other)) = text.split_once('/') else {
            return Err(bad_input!("--won takes your cards, a slash, and the opponent's"));
        };
        Ok(Some([Card::parse_list(own)?, Card::parse_list(other)?]))
    }

    fn closed(&self, [own, other]: [u8; 2]) -> Option<Closed> {
        let by = self.closed?;
        let points_now = if by == Side::Me { other } else { own };
        Some(Closed { by, other_points: self.other_points.unwrap_or(points_now) })
    }

    pub fn position(&self) -> Result<Position> {
        let cards = |given: &Option<String>| given.as_deref().map(Card::parse_list).transpose();
        let points = pair("--points", self.points.as_deref())?;
        Ok(Position {
            trump: self.trump,
            hand: cards(&self.hand)?.unwrap_or_default(),
            opponent_known: cards(&self.opponent_known)?.unwrap_or_default(),
            unseen: cards(&self.unseen)?,
            trump_card: self.trump_card,
            stock_size: self.stock_size,
            points,
            pending: pair("--pending", self.pending.as_deref())?,
            led: self.led,
            closed: self.closed(points),
            won: self.won()?,
            ..Position::default()
        })
    }
}
