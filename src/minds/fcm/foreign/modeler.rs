//! Mental Modeler's `.mmp`, which is XML or JSON of the same shape. A relationship sits under its
//! cause, and its `id` is that of its effect. A scenario clamps each concept that it gives an influence.
//! What Mental Modeler itself passes over is left out, with a warning.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::{Document, Node};
use serde_json::Value;

use super::super::file::{Card, MapFile, Onset, Rule, Scenario, Squash, check_size};
use super::cells::{on_one_line, weight};
use super::naming::distinct;
use crate::engine::{Error, Place, Result, Spot};

/// What its editor leaves on a link that was drawn and never given a value.
const NO_VALUE: [&str; 3] = ["undefined", "NaN", "null"];
const RULES: [(&str, Rule); 2] = [("modified kosko", Rule::Modified), ("rescaled kosko", Rule::Rescaled)];
const SQUASHES: [(&str, Squash); 3] =
    [("hyperbolic tangent", Squash::Tanh), ("bivalent", Squash::Bivalent), ("trivalent", Squash::Trivalent)];

/// Something with named fields and lists, in either form.
trait Item: Copy {
    fn field(self, name: &str) -> String;
    fn list(self, name: &str) -> Vec<Self>;
    fn part(self, name: &str) -> Option<Self>;
    fn place(self) -> Place;
}

impl Item for Node<'_, '_> {
    fn field(self, name: &str) -> String {
        let texts = self
            .children()
            .find(|child| child.has_tag_name(name))
            .into_iter()
            .flat_map(|field| field.children());
        texts.filter(Node::is_text).filter_map(|text| text.text()).collect::<String>().trim().to_owned()
    }

    fn list(self, name: &str) -> Vec<Self> {
        self.children()
            .filter(|child| child.has_tag_name(name))
            .flat_map(|list| list.children())
            .filter(Node::is_element)
            .collect()
    }

    fn part(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.has_tag_name(name))
    }

    fn place(self) -> Place {
        let at = self.document().text_pos_at(self.range().start);
        Place::Text(Spot { line: at.row as usize, column: at.col as usize })
    }
}

impl Item for &Value {
    fn field(self, name: &str) -> String {
        match &self[name] {
            Value::Null => String::new(),
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        }
    }

    fn list(self, name: &str) -> Vec<Self> {
        self[name].as_array().into_iter().flatten().collect()
    }

    fn part(self, name: &str) -> Option<Self> {
        self.get(name)
    }

    fn place(self) -> Place {
        Place::Unknown
    }
}

pub fn read(text: &str, warnings: &mut Vec<Error>) -> Result<MapFile> {
    let text = text.trim_start();
    if text.starts_with('<') {
        let document =
            Document::parse(text).map_err(|error| Error::new(format!("the XML is not sound: {error}")))?;
        read_model(document.root_element(), warnings)
    } else {
        let model: Value = serde_json::from_str(text)
            .map_err(|error| Error::new(format!("the JSON is not sound: {error}")))?;
        read_model(&model, warnings)
    }
}

/// Entries that are left out for one reason: how many, and what to say of the first.
#[derive(Default)]
struct Dropped {
    count: usize,
    first: Option<Error>,
}

impl Dropped {
    fn add(&mut self, item: impl Item, cause: impl FnOnce() -> String) {
        self.count += 1;
        self.first.get_or_insert_with(|| Error::new(cause()).at(&item.place()));
    }

    fn warning(self) -> Option<Error> {
        let more =
            if self.count > 1 { format!(", and {} more like it", self.count - 1) } else { String::new() };
        Some(self.first?.followed_by(&more))
    }
}

struct Reader {
    ids: BTreeMap<String, usize>,
    dangling: Dropped,
    repeated: Dropped,
    unvalued: Dropped,
}

impl Reader {
    /// The concept that a relationship, or an entry of a scenario, points at, and its influence.
    fn pointed(&mut self, item: impl Item, owner: &str) -> Result<Option<(usize, f32)>> {
        let id = item.field("id");
        let influence = Some(item.field("influence")).filter(|text| !NO_VALUE.contains(&text.as_str()));
        let influence = weight(&influence.unwrap_or_default())
            .map_err(|error| Error::new(format!("under `{owner}`: {error}")).at(&item.place()))?;
        let concept = self.ids.get(&id).copied();
        if concept.is_none() && influence != 0.0 {
            self.dangling.add(item, || {
                format!("under `{owner}`: no concept has the id `{id}`, so this entry is left out")
            });
        }
        Ok(concept.map(|concept| (concept, influence)))
    }

    fn links(&mut self, from: usize, concept: impl Item, file: &mut MapFile) -> Result<()> {
        let mut linked = BTreeSet::new();
        for relationship in concept.list("relationships") {
            let Some((to, weight)) = self.pointed(relationship, &file.concepts[from].name)? else { continue };
            let link = || format!("{}>{}", file.concepts[from].name, file.concepts[to].name);
            let written = relationship.field("influence");
            if !linked.insert(to) {
                self.repeated.add(relationship, || {
                    format!("the link {} is given again, and only the first counts", link())
                });
            } else if written.is_empty() || NO_VALUE.contains(&written.as_str()) {
                self.unvalued
                    .add(relationship, || format!("the link {} has no weight, and counts as 0", link()));
            } else {
                file.link(from, to, weight);
            }
        }
        Ok(())
    }

    /// A setting that is missing or out of range has its default, as in Mental Modeler.
    fn scenario(&mut self, item: impl Item, file: &MapFile) -> Result<Scenario> {
        let name = on_one_line(&item.field("name"));
        let mut clamps = BTreeMap::new();
        for entry in item.list("concepts") {
            if let Some((concept, value)) = self.pointed(entry, &name)?.filter(|(_, value)| *value != 0.0) {
                clamps.insert(file.concepts[concept].name.clone(), value);
            }
        }
        let setting =
            |key: &str| item.part("settings").map(|settings| settings.field(key)).unwrap_or_default();
        let number = |key: &str| setting(key).parse::<f32>().ok();
        Ok(Scenario {
            name,
            clamps,
            onset: Onset::FirstStep,
            rule: RULES.into_iter().find(|(word, _)| *word == setting("rule")).map(|(_, rule)| rule),
            squash: SQUASHES
                .into_iter()
                .find(|(word, _)| *word == setting("squash"))
                .map(|(_, squash)| squash),
            steepness: number("lambda").filter(|&lambda| lambda > 0.0 && lambda <= 10.0),
            threshold: number("noiseThreshold").filter(|it| (0.0..=1.0).contains(it)).unwrap_or(0.0),
        })
    }
}

fn card(concept: impl Item) -> Option<Card> {
    let number = |name: &str| concept.field(name).parse().ok().filter(|number: &f32| number.is_finite());
    Some(Card {
        x: number("x")?,
        y: number("y")?,
        group: concept.field("group").parse().unwrap_or(0),
        units: concept.field("units"),
        notes: concept.field("notes"),
    })
}

fn read_model(model: impl Item, warnings: &mut Vec<Error>) -> Result<MapFile> {
    let concepts = model.list("concepts");
    check_size(concepts.len())?;
    Error::unless(!concepts.is_empty(), "this Mental Modeler map has no concepts")?;
    let mut ids = BTreeMap::new();
    for (index, concept) in concepts.iter().enumerate() {
        if ids.insert(concept.field("id"), index).is_some() {
            return Err(Error::new(format!("two concepts have the id `{}`", concept.field("id")))
                .at(&concept.place()));
        }
    }
    let names =
        distinct(concepts.iter().map(|concept| on_one_line(&concept.field("name"))).collect(), warnings);
    let mut file = MapFile::imported(names.into_iter())?;
    let mut reader = Reader {
        ids,
        dangling: Dropped::default(),
        repeated: Dropped::default(),
        unvalued: Dropped::default(),
    };
    for (from, &concept) in concepts.iter().enumerate() {
        file.concepts[from].card = card(concept);
        reader.links(from, concept, &mut file)?;
    }
    for scenario in model.list("scenarios") {
        file.scenarios.push(reader.scenario(scenario, &file)?);
    }
    warnings
        .extend([reader.dangling, reader.repeated, reader.unvalued].into_iter().filter_map(Dropped::warning));
    Ok(file)
}
