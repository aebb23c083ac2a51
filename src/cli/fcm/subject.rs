//! Reads the map to work on, from one file or by merging several.

use std::collections::BTreeSet;
use std::path::Path;

use super::super::output;
use super::args::{Args, Spread};
use crate::catalog::fcm::Map;
use crate::catalog::{FileKind, Registry, Shelf, Source};
use crate::engine::{Error, Result};
use crate::lab::maps::merge::{MergeReport, Merged, merge};

pub struct Subject {
    pub name: String,
    pub map: Map,
    /// If it was merged: what that showed, and each person's weights.
    pub merge: Option<(MergeReport, Vec<Vec<f32>>)>,
}

/// With `--all-sheets`, a workbook gives each sheet that holds a map.
fn sources(registry: &Registry, args: &Args, wanted: &str) -> Result<Vec<Source>> {
    let sheets = if args.all_sheets { registry.read_sheets(Path::new(wanted))? } else { None };
    let Some(mut sheets) = sheets else { return Ok(vec![registry.find(wanted, &[Shelf::Maps])?]) };
    for sheet in sheets.extract_if(.., |sheet| sheet.kind == FileKind::Unknown) {
        output::say("warning", &sheet.locate(Error::new("this sheet holds no weights, and is left out")));
    }
    Ok(sheets)
}

/// Each text is let go as soon as its map is read, since a dense map's is large.
fn read_maps(registry: &Registry, args: &Args) -> Result<Vec<(String, Map)>> {
    let first = args.sheet.as_ref().map_or(args.file.clone(), |sheet| format!("{}#{sheet}", args.file));
    let mut seen = BTreeSet::new();
    let mut maps = Vec::new();
    for wanted in [&first].into_iter().chain(&args.merge) {
        for source in sources(registry, args, wanted)? {
            let label = source.label();
            if !seen.insert(Path::new(&label).canonicalize().unwrap_or_else(|_| label.clone().into())) {
                output::say("warning", &format!("{label} is named twice, and counts once"));
                continue;
            }
            let is_taken = maps.iter().any(|(name, _)| *name == source.name);
            maps.push((if is_taken { label } else { source.name.clone() }, source.as_cognitive_map()?));
        }
    }
    Ok(maps)
}

fn renamed(maps: Vec<(String, Map)>, (old, new): &(String, String)) -> Result<Vec<(String, Map)>> {
    let names = || maps.iter().flat_map(|(_, map)| map.names());
    if !names().any(|name| name == old) {
        return Err(Error::unknown("concept", old, names().collect::<BTreeSet<_>>()));
    }
    let rename = |(name, map): (String, Map)| match map.position(old) {
        Some(concept) => map.with_name(concept, new).map_err(|it| it.in_file(&name)).map(|map| (name, map)),
        None => Ok((name, map)),
    };
    maps.into_iter().map(rename).collect()
}

impl Subject {
    pub fn read(registry: &Registry, args: &Args) -> Result<Self> {
        let maps = read_maps(registry, args)?;
        let mut maps =
            args.rename.iter().try_fold(maps, renamed).map_err(|error| error.in_flag("--rename"))?;
        let is_resampled = args.uncertainty == Some(Spread::People);
        Error::unless(
            maps.len() > 1 || !is_resampled,
            "`people` needs several maps, from --merge or --all-sheets",
        )
        .map_err(|error| error.in_flag("--uncertainty"))?;
        if maps.len() == 1
            && let Some((name, map)) = maps.pop()
        {
            return Ok(Self { name, map, merge: None });
        }
        let name = format!("the mean of {} maps", maps.len());
        let Merged { map, weights, report } = merge(maps)?;
        for [one, other] in report.alike.iter().take(args.top) {
            let advice = format!("if they are one concept, add --rename {:?}", format!("{other}={one}"));
            output::say("warning", &format!("`{one}` and `{other}` are kept apart; {advice}"));
        }
        // Weights that cancel in the whole group need not do so in a sample of it.
        let (map, weights) =
            if is_resampled { (map, weights) } else { (map.without_idle_links()?, Vec::new()) };
        Ok(Self { name, map, merge: Some((report, weights)) })
    }
}
