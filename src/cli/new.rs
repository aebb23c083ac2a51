//! `animat new`

use std::path::PathBuf;

use super::options::ForceArgs;
use super::output;
use crate::engine::Result;
use crate::store::{Content, Output};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Template {
    /// A grid world: a map, a legend and rules
    Grid,
    /// A maze of rock and food
    Maze,
    /// A mind of written rules, to try in the world `four-rooms`
    Rules,
    /// A fuzzy cognitive map
    Map,
}

#[derive(clap::Args)]
pub struct Args {
    /// What to start
    #[arg(value_name = "KIND")]
    template: Template,
    /// The file to write
    file: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (text, next) = match args.template {
        Template::Grid => (include_str!("templates/grid.ron"), "open"),
        Template::Maze => (include_str!("templates/maze.ron"), "open"),
        Template::Rules => (include_str!("templates/rules.txt"), "open four-rooms --mind"),
        Template::Map => (include_str!("templates/map.ron"), "fcm"),
    };
    Output::claim(&args.file, Content::Template, args.force.replace())?.write(text)?;
    let file = args.file.display();
    output::print(&format!(
        "Wrote {file}. Edit it, and try it with: {} {next} {file}",
        super::invocation::program()
    ))
}
