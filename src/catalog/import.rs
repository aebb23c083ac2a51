//! Turns another tool's map into a world file, with settings that suit its size.

use std::path::Path;

use super::Source;
use crate::engine::{Error, MAX_RULES, Result, Tile};
use crate::worlds::arena::terrain::{self, Terrain};
use crate::worlds::maze::{self, Layout};
use crate::worlds::pacman;

pub fn world_file(source: &Source) -> Result<String> {
    match &*source.text {
        text if pacman::looks_like_one(text) => board(text),
        text if terrain::is_map(text) => Ok(arena(&terrain::read_map(text)?, &[])),
        text if terrain::is_scenario(text) => scenario(source),
        text if text.contains("InputVariable:") => Err(Error::new(
            "this is a fuzzy rule base, not a world: run it with `animat fuzzy`, or name it in a mind file",
        )),
        text => maze(text),
    }
}

/// Its map is looked for in its own folder, whatever folder it names.
fn scenario(source: &Source) -> Result<String> {
    let (terrain, problems) = terrain::read_scenario(&source.text, |name| {
        let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let map = Source::read(&source.path.as_deref().unwrap_or(Path::new("")).with_file_name(name))?;
        terrain::read_map(&map.text).map_err(|error| map.blame(error))
    })?;
    Ok(arena(&terrain, &problems))
}

fn arena(terrain: &Terrain, problems: &[[Tile; 2]]) -> String {
    let map: String = terrain.rows().iter().map(|row| format!("            \"{row}\",\n")).collect();
    let problem = |[start, goal]: &[Tile; 2]| {
        format!("            ({}, {}, {}, {}),\n", start.x, start.y, goal.x, goal.y)
    };
    let (episodes, problems) = (problems.len().max(25), problems.iter().map(problem).collect::<String>());
    format!(
        "(\n    format: \"animat-world\",\n    version: 1,\n    about: \"An imported Moving AI map\",\n    kind: \"arena\",\n    \
         setup: (\n        map: [\n{map}        ],\n        problems: [\n{problems}        ],\n    ),\n    \
         minds: {{\"walker\": \"fuzzy-mapper\"}},\n    length: Episodes({episodes}),\n)\n"
    )
}

fn board(text: &str) -> Result<String> {
    let rows: String =
        pacman::read_file(text)?.rows.iter().map(|row| format!("            \"{row}\",\n")).collect();
    Ok(format!(
        "(\n    format: \"animat-world\",\n    version: 1,\n    about: \"An imported Pacman board\",\n    kind: \"pacman\",\n    \
         setup: (\n        boards: [[\n{rows}        ]],\n    ),\n    minds: {{\"pacman\": \"autopilot\", \"ghost\": \"fuzzy\"}},\n)\n"
    ))
}

fn maze(text: &str) -> Result<String> {
    let layout = maze::read_file(text)?;
    let map: String = layout.rows().iter().map(|row| format!("            \"{row}\",\n")).collect();
    let episodes = (layout.starts.len() * 20).clamp(10_000, 100_000);
    Ok(format!(
        "(\n    format: \"animat-world\",\n    version: 1,\n    about: \"An imported maze\",\n    kind: \"maze\",\n    \
         setup: (\n        map: [\n{map}        ],\n    ),\n    minds: {{\"animat\": \"xcs\"}},\n    tuned: {{\n{}    }},\n    \
         length: Episodes({episodes}),\n)\n",
        tuned(&layout)
    ))
}

fn tuned(layout: &Layout) -> String {
    // XCS keeps a niche alive for each action in each view, and a niche needs about a dozen copies.
    let population = (layout.views * 100).clamp(3000, MAX_RULES as usize);
    // The payoff from the furthest tile must stay well clear of the error that XCS tolerates.
    let discount = libm::pow(0.06, 1.0 / f64::from(layout.longest)).clamp(0.71, 0.9999);
    // On long ways neighbouring payoffs are close, so rules that are too general are hard to spot.
    let wildcards = if layout.longest > 8 { 0.1 } else { 0.3 };
    let xcs =
        format!("\"population\": {population}, \"discount\": {discount:.4}, \"wildcards\": {wildcards}");
    // ACS2 needs a few rules for each action in each view.
    let acs2 = format!("\"population\": {}", (layout.views * 40).clamp(5000, MAX_RULES as usize));
    format!("        \"xcs\": {{{xcs}}},\n        \"acs2\": {{{acs2}}},\n")
}
