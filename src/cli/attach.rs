//! `animat attach`

use std::io::{self, Write};

use super::open::LookArgs;
use crate::debug::PlayerName;
use crate::engine::{Result, printable};
use crate::serve::load::BYTES_A_SECOND;
use crate::serve::{self, Address, Attachment, Runtime, own_account};
use crate::ui::{Appearance, Keymap, terminal_size};

#[derive(clap::Args)]
pub struct Args {
    /// The world's name, or OWNER/NAME for another account's
    #[arg(value_name = "NAME")]
    address: Address,
    /// The player to be. It is made on the first visit [default: your account's name]
    #[arg(long = "as", value_name = "PLAYER")]
    player: Option<String>,
    /// Only look, with no player
    #[arg(long, conflicts_with = "player")]
    watch: bool,
    /// In a world without avatars, the free agent to take; with --watch, the agent or player to follow
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    #[command(flatten)]
    look: LookArgs,
    /// The most to send to the terminal, in kB a second; 0 is no limit
    #[arg(long, value_name = "KB", default_value_t = BYTES_A_SECOND / 1000)]
    bandwidth: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let name = args.player.clone().unwrap_or_else(|| own_account().name);
    let player = (!args.watch)
        .then(|| PlayerName::try_from(name).map_err(|error| error.in_flag("--as")))
        .transpose()?;
    let wanted = Attachment {
        player: player.map(|name| name.to_string()),
        agent: args.agent.clone(),
        size: terminal_size(),
        bytes_a_second: (args.bandwidth > 0).then(|| args.bandwidth.saturating_mul(1000)),
        appearance: Appearance::of(&args.look.theme()?, &Keymap::from_environment()?),
    };
    if let Some(last_words) = serve::attach(&Runtime::find(), &args.address, wanted)? {
        writeln!(io::stderr(), "{}", printable(&last_words)).ok();
    }
    Ok(())
}
