//! `animat list`

use std::io::IsTerminal;

use serde_json::json;

use super::output::{self, table};
use crate::catalog::{Entry, Guide, Registry, Shelf};
use crate::engine::Result;

#[derive(clap::Args)]
pub struct Args {
    /// List everything, by topic. A terminal otherwise gets the worlds and minds to start with, and a pipe one
    /// list of each kind
    #[arg(long)]
    all: bool,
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
    let world_guide = Guide::to_worlds(registry);
    let mind_guide = Guide::to_minds(registry);
    let first = [
        section("Worlds to start with (animat open WORLD)", &world_guide.first),
        section("Minds to start with (--mind NAME)", &mind_guide.first),
    ];
    let others = [
        section("Experiments", &experiments),
        section("Cognitive maps", &maps),
        section("Fuzzy rule bases", &rules),
    ];
    let sections = if args.all {
        [&first[..], &by_family("Worlds", &world_guide), &by_family("Minds", &mind_guide), &others].concat()
    } else if std::io::stdout().is_terminal() {
        let more = format!(
            "`animat list --all` has all {} worlds and {} minds, and the experiments.\n",
            worlds.len(),
            minds.len()
        );
        [&first[..], &[more]].concat()
    } else {
        [&[section("Worlds", &worlds), section("Minds", &minds)][..], &others].concat()
    };
    output::print(&sections.join("\n"))
}

fn by_family(shelf: &str, guide: &Guide) -> Vec<String> {
    guide
        .families
        .iter()
        .map(|(family, members)| section(&format!("{shelf}: {}", family.about), members))
        .collect()
}

fn section(title: &str, entries: &[Entry]) -> String {
    let rows: Vec<_> = entries.iter().map(|entry| vec![entry.name.clone(), entry.about.clone()]).collect();
    format!("{title}\n{}", table(&rows))
}
