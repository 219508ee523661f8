//! The champion's two networks, and the file that holds them.

use std::sync::{Arc, LazyLock};

use super::{actor, critic, critic_inputs};
use crate::error::Result;
use crate::learn::{Network, Shape};

/// With so many rows in a pass, the units' values stay in the CPU's cache.
pub(super) const ROWS_AT_ONCE: usize = 48;

static BUILT_IN: LazyLock<Arc<Networks>> = LazyLock::new(|| {
    let networks = Networks::unpack(include_bytes!("../networks/champion.net"));
    Arc::new(networks.expect("the built-in networks are whole"))
});

/// The networks for all rule sets that `schnap champion` makes with its defaults.
pub fn built_in() -> Arc<Networks> {
    Arc::clone(&BUILT_IN)
}

#[derive(Clone)]
pub struct Networks {
    pub actor: Network,
    pub critic: Network,
}

impl Networks {
    /// Networks with these hidden layers that have learned nothing.
    pub fn untrained(actor_layers: &[usize], critic_layers: &[usize], seed: u64) -> Result<Self> {
        let random = |hidden: &[usize], columns, outputs| {
            let shape = Shape { hidden: hidden.to_vec(), ..Shape::default() };
            shape.validate()?;
            Network::random(columns, &shape, outputs, seed)
        };
        Ok(Self {
            actor: random(actor_layers, actor::COLUMNS, actor::OUTPUTS)?,
            critic: random(critic_layers, critic_inputs::COLUMNS, critic::OUTPUTS)?,
        })
    }

    /// The length of the packed actor (`u32`, little-endian), then the actor and the critic.
    pub fn pack(&self) -> Vec<u8> {
        let actor = self.actor.pack();
        [&(actor.len() as u32).to_le_bytes()[..], &actor, &self.critic.pack()].concat()
    }

    /// `None` unless the bytes are such a file.
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (actor, critic) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(Self {
            actor: Network::unpack_sound(actor, actor::COLUMNS, actor::OUTPUTS)?,
            critic: Network::unpack_sound(critic, critic_inputs::COLUMNS, critic::OUTPUTS)?,
        })
    }
}
