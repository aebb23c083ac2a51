//! Finds the map of a Moving AI scenario, wherever the benchmark's archives put it.

use std::path::{Component, Path, PathBuf};

use super::{FileKind, Source};
use crate::engine::{Error, Result};
use crate::worlds::arena::benchmark;
use crate::worlds::arena::terrain::Terrain;

/// The scenario's own folder, and those above it, as far as the root of the benchmark may be.
const FOLDERS: usize = 4;

/// A scenario in `scenarios/dao` may name `maps/dao/arena.map`, `dao/arena.map` or `arena.map`. One that was
/// unpacked into `dao-scen` has its map in `dao-map`.
fn candidates(scenario: &Path, name: &str) -> Vec<PathBuf> {
    let name = name.replace('\\', "/");
    let stated: PathBuf =
        Path::new(&name).components().filter(|it| matches!(it, Component::Normal(_))).collect();
    let file = Path::new(stated.file_name().unwrap_or_default());
    let whole = scenario.canonicalize().unwrap_or_else(|_| scenario.to_owned());
    let set = whole.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let maps = Path::new("maps");
    let ways = [
        stated.clone(),
        maps.join(&stated),
        maps.join(&*set).join(file),
        Path::new(&set.replace("scen", "map")).join(file),
        maps.join(file),
        Path::new("mapf-map").join(file),
        file.to_owned(),
    ];
    let folders = whole.ancestors().skip(1).take(FOLDERS);
    let further = folders.flat_map(|folder| ways.iter().map(|way| folder.join(way)));
    [scenario.with_file_name(file)].into_iter().chain(further).collect()
}

impl Source {
    pub(super) fn map_of_scenario(&self, name: &str) -> Result<Terrain> {
        let path = candidates(self.path.as_deref().unwrap_or(Path::new("")), name)
            .into_iter()
            .find(|it| it.is_file());
        let lost = || {
            Error::new(format!(
                "its map `{name}` is not beside it, or under `maps` in a folder above; put the map beside it"
            ))
        };
        let map = self.registry.read(&path.ok_or_else(lost)?)?;
        if map.kind != FileKind::ArenaMap {
            return Err(map.is_not("a Moving AI map"));
        }
        map.read_with(benchmark::read_map)
    }
}
