//! Mental Modeler's `.mmp`, which is XML or JSON of the same shape. A relationship sits under its
//! cause, and its `id` is that of its effect. A scenario clamps each concept that it gives an influence.

use std::collections::BTreeMap;

use roxmltree::{Document, Node};
use serde_json::Value;

use super::super::file::{MapFile, Scenario};
use super::super::map::check_size;
use super::{on_one_line, weight};
use crate::engine::{Error, Place, Result, Spot};

/// Something with named fields and lists, in either form.
trait Item: Copy {
    fn field(self, name: &str) -> String;
    fn list(self, name: &str) -> Vec<Self>;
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

    fn place(self) -> Place {
        Place::Unknown
    }
}

pub fn read_xml(text: &str) -> Result<MapFile> {
    let document = Document::parse(text.trim_start())
        .map_err(|error| Error::new(format!("the XML is not sound: {error}")))?;
    read(document.root_element())
}

pub fn read_json(text: &str) -> Result<MapFile> {
    read(
        &serde_json::from_str::<Value>(text)
            .map_err(|error| Error::new(format!("the JSON is not sound: {error}")))?,
    )
}

fn read<I: Item>(model: I) -> Result<MapFile> {
    let concepts = model.list("concepts");
    check_size(concepts.len())?;
    Error::unless(!concepts.is_empty(), "expected a Mental Modeler map, but found no `concepts`")?;
    let mut ids = BTreeMap::new();
    for (index, concept) in concepts.iter().enumerate() {
        if ids.insert(concept.field("id"), index).is_some() {
            return Err(Error::new(format!("two concepts have the id `{}`", concept.field("id")))
                .at(&concept.place()));
        }
    }
    // What a relationship, or an entry of a scenario, points at, and its influence.
    let pointed = |item: I, owner: &str| {
        let locate = |error: Error| Error::new(format!("under `{owner}`: {error}")).at(&item.place());
        let target = ids
            .get(&item.field("id"))
            .ok_or_else(|| Error::new(format!("no concept has the id `{}`", item.field("id"))));
        Ok((*target.map_err(locate)?, weight(&item.field("influence")).map_err(locate)?))
    };
    let mut file = MapFile::imported(concepts.iter().map(|concept| on_one_line(&concept.field("name"))));
    for (from, concept) in concepts.iter().enumerate() {
        for relationship in concept.list("relationships") {
            let (to, weight) = pointed(relationship, &file.concepts[from].name)?;
            file.link(from, to, weight);
        }
    }
    for scenario in model.list("scenarios") {
        let name = scenario.field("name");
        let mut clamps = BTreeMap::new();
        for entry in
            scenario.list("concepts").into_iter().filter(|entry| weight(&entry.field("influence")) != Ok(0.0))
        {
            let (concept, value) = pointed(entry, &name)?;
            clamps.insert(file.concepts[concept].name.clone(), value);
        }
        file.scenarios.push(Scenario { name, clamps });
    }
    Ok(file)
}
