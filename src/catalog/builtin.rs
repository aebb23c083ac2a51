//! The built-in kinds, a line each, and the files under `worlds/`, which are built into the binary.

use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::kinds::Maker;
use super::shelf::File;
use super::{MindKind, Registry, Shelf, Source, WorldKind};
use crate::engine::{Excerpt, Result};
use crate::minds::actors::{citizen, director};
use crate::minds::arcade::{autopilot, crisp};
use crate::minds::bayesian::{chameleon, le_hy};
use crate::minds::classifier::{acs2, system};
use crate::minds::fcm::helmsman;
use crate::minds::fuzzy::{mind as fuzzy, plan, steering};
use crate::minds::procedural::{crew, tutor};
use crate::minds::walker::{field, roadmap};
use crate::minds::written::model;
use crate::minds::{
    fcm, habits, history, idle, imitation, juggler, linear, machines, random, strombom, written,
};
use crate::outside;
use crate::worlds::{
    arena, beacons, cafe, city, grid, juggling, maze, multiplexer, pacman, pasture, sailing, sandbox, table,
    timetable, workplace,
};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/worlds");

macro_rules! world {
    ($module:ident) => {
        WorldKind::new($module::KIND, $module::build).restored_by($module::restore)
    };
}

macro_rules! mind {
    ($module:ident) => {
        mind!($module, new, $module::build)
    };
    ($module:ident, $constructor:ident, $build:expr) => {
        MindKind::$constructor($module::KIND, $build).restored_by($module::restore)
    };
}

impl Default for Registry {
    fn default() -> Self {
        let mut registry = Self::of_files(files());
        worlds().into_iter().for_each(|kind| registry.add_world(kind));
        minds().into_iter().for_each(|kind| registry.add_mind(kind));
        registry
    }
}

fn worlds() -> Vec<WorldKind> {
    vec![
        world!(arena),
        world!(beacons),
        world!(cafe),
        world!(city),
        world!(grid),
        world!(juggling),
        world!(maze),
        world!(multiplexer),
        world!(outside),
        world!(pacman),
        world!(pasture),
        world!(sailing),
        world!(sandbox),
        world!(table),
        world!(timetable),
        world!(workplace),
    ]
}

fn minds() -> Vec<MindKind> {
    vec![
        mind!(random).serving_groups(),
        mind!(idle).serving_groups(),
        mind!(system),
        mind!(acs2),
        mind!(linear),
        mind!(history),
        mind!(fcm, with_files, cognitive_maps).serving_groups(),
        mind!(strombom).serving_groups(),
        mind!(fuzzy, with_files, fuzzy_behaviours),
        mind!(steering, with_files, fuzzy_behaviours),
        mind!(field),
        mind!(roadmap),
        mind!(autopilot).serving_groups(),
        mind!(crisp).serving_groups(),
        mind!(written, with_files, written_rules).serving_groups(),
        mind!(model, with_setup, model::Model::build).serving_groups(),
        mind!(imitation),
        mind!(habits),
        mind!(chameleon),
        mind!(le_hy),
        mind!(machines, with_setup, machines::Plan::build),
        mind!(citizen),
        mind!(director, with_setup, director::Story::build),
        mind!(crew),
        mind!(tutor, with_setup, tutor::Teaching::build),
        mind!(juggler),
        mind!(helmsman, with_files, helm),
    ]
}

/// By folder and then by name, with numbers in their order.
fn files() -> Vec<File> {
    let in_folder = |folder: &'static Dir<'static>| {
        let shelf = match folder.path().to_str() {
            Some("rules") => Shelf::RuleBases,
            Some("maps") => Shelf::Maps,
            Some("minds") => Shelf::Minds,
            Some("experiments") => Shelf::Experiments,
            _ => Shelf::Worlds,
        };
        let files = folder
            .files()
            .filter(|file| file.path().extension().is_some_and(|it| it == "ron" || it == "fll"));
        let mut files: Vec<(&str, &str)> = files
            .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
            .collect();
        files.sort_by_key(|(name, _)| (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len()));
        files.into_iter().map(move |(name, text)| File {
            shelf,
            name: name.into(),
            text: text.into(),
            is_built_in: true,
        })
    };
    FILES.dirs().flat_map(in_folder).collect()
}

fn map_beside(file: &Source) -> impl Fn(&str) -> Result<fcm::Map> {
    |name| file.registry.find(&file.beside(name), &[Shelf::Maps])?.as_cognitive_map()
}

fn cognitive_maps(setup: Excerpt<'_>, file: &Source) -> Result<Maker> {
    let plan = fcm::Plan::read(setup, &map_beside(file))?;
    Ok(Arc::new(move |role| plan.build(role)))
}

fn helm(setup: Excerpt<'_>, file: &Source) -> Result<Maker> {
    let plan = helmsman::Plan::read(setup, &map_beside(file))?;
    Ok(Arc::new(move |role| plan.build(role)))
}

fn written_rules(setup: Excerpt<'_>, _file: &Source) -> Result<Maker> {
    let plan = written::Plan::read(setup)?;
    Ok(Arc::new(move |role| plan.build(role)))
}

fn fuzzy_behaviours(setup: Excerpt<'_>, file: &Source) -> Result<Maker> {
    let load = |name: &str| {
        let source = file.registry.find(&file.beside(name), &[Shelf::RuleBases])?;
        source.require_rule_base()?;
        Ok(super::fuzzy::Text::new(source.label(), source.path.is_some(), source.text.into_owned()))
    };
    let plan = plan::Plan::read(setup, &load)?;
    Ok(Arc::new(move |role| plan.build(role)))
}
