//! `animat list`

use serde_json::json;

use super::output::{self, table};
use crate::catalog::{Registry, Shelf};
use crate::engine::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Print the lists as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    let [worlds, minds, experiments, maps, rules] = Shelf::ALL.map(|shelf| registry.entries(shelf));
    if args.json {
        return output::print_json(
            &json!({"worlds": worlds, "minds": minds, "experiments": experiments, "maps": maps, "rule_bases": rules}),
        );
    }
    let lists = [
        ("Worlds", worlds),
        ("Minds", minds),
        ("Experiments", experiments),
        ("Cognitive maps", maps),
        ("Fuzzy rule bases", rules),
    ]
    .map(|(title, entries)| {
        let rows: Vec<_> = entries.into_iter().map(|entry| vec![entry.name, entry.about]).collect();
        format!("{title}\n{}", table(&rows))
    });
    output::print(&lists.join("\n"))
}
