//! The links of a map. A dense map has millions, so each is eight bytes, and only files spell out its ends.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use hashbrown::HashMap;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::Error;

pub const MOST_CONCEPTS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    from: u16,
    to: u16,
    pub weight: f32,
}

impl Link {
    #[inline]
    pub fn from(self) -> usize {
        self.from.into()
    }

    #[inline]
    pub fn to(self) -> usize {
        self.to.into()
    }

    #[inline]
    pub fn ends(self) -> (usize, usize) {
        (self.from(), self.to())
    }
}

/// What makes a weight differ between agents, or over time. Few links have any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variation {
    /// A trait that multiplies the weight.
    pub times: Option<String>,
    /// Learning keeps the weight between these. Without them it leaves the link alone.
    pub bounds: Option<(f32, f32)>,
}

static FIXED: Variation = Variation { times: None, bounds: None };

/// A map with more links than this, and with a quarter of those that it could have, is written by columns.
const MANY: usize = 10_000;

/// An entry of a file: one link, or all the links into a concept.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written<'a> {
    #[serde(default, skip_serializing_if = "str::is_empty")]
    from: Cow<'a, str>,
    to: Cow<'a, str>,
    #[serde(default = "no_weight", skip_serializing_if = "is_no_weight")]
    weight: f32,
    /// One from each concept, in their order. 0 is no link.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    weights: Vec<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    times: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bounds: Option<(f32, f32)>,
}

fn no_weight() -> f32 {
    f32::NAN
}

fn is_no_weight(weight: &f32) -> bool {
    weight.is_nan()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Links {
    /// What the ends of the links stand for. In a checked map these are its concepts, in their order.
    names: Vec<String>,
    list: Vec<Link>,
    variations: BTreeMap<(u16, u16), Variation>,
    /// What a file gave by columns. Those become links once the order of the concepts is known.
    columns: Vec<(u16, Vec<f32>)>,
}

impl Links {
    /// No links yet, among at most [`MOST_CONCEPTS`] names.
    pub fn among(names: Vec<String>) -> Self {
        Self { names, ..Self::default() }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    #[inline]
    pub fn list(&self) -> &[Link] {
        &self.list
    }

    pub fn list_mut(&mut self) -> &mut [Link] {
        &mut self.list
    }

    pub fn variation(&self, link: Link) -> &Variation {
        self.variations.get(&(link.from, link.to)).unwrap_or(&FIXED)
    }

    pub fn vary(&mut self, link: Link, variation: Variation) {
        if variation == FIXED {
            self.variations.remove(&(link.from, link.to));
        } else {
            self.variations.insert((link.from, link.to), variation);
        }
    }

    pub fn add_name(&mut self, name: String) {
        self.names.push(name);
    }

    pub fn set_name(&mut self, position: usize, name: String) {
        self.names[position] = name;
    }

    /// The ends are positions among its names.
    pub fn push(&mut self, from: usize, to: usize, weight: f32) {
        self.list.push(Link { from: from as u16, to: to as u16, weight });
    }

    pub fn remove(&mut self, index: usize) {
        let link = self.list.remove(index);
        self.vary(link, Variation::default());
    }

    pub fn remove_idle(&mut self) {
        self.list.retain(|link| link.weight != 0.0 || self.variations.contains_key(&(link.from, link.to)));
    }

    /// Turns the columns into links, once the names are those of the concepts.
    pub fn unfold_columns(&mut self) -> Result<(), Error> {
        for (to, weights) in std::mem::take(&mut self.columns) {
            let (name, wanted) = (&self.names[usize::from(to)], self.names.len());
            Error::unless(
                weights.len() == wanted,
                format_args!("the `weights` into `{name}` must be {wanted}, one for each concept"),
            )?;
            let links = (0..).zip(weights).filter(|(_, weight)| *weight != 0.0);
            self.list.extend(links.map(|(from, weight)| Link { from, to, weight }));
        }
        self.list.sort_unstable_by_key(|link| (link.to, link.from));
        Ok(())
    }

    fn is_dense(&self) -> bool {
        self.list.len() > MANY.max(self.names.len().pow(2) / 4)
            && self.variations.is_empty()
            && self.list.iter().all(|link| link.weight != 0.0)
    }

    /// Moves the links to another list of names, and sorts them by their effects and then their causes. A link to
    /// or from a name that has no place there is dropped.
    pub fn move_to(&mut self, names: Vec<String>) {
        let index: HashMap<&String, u16> = names.iter().zip(0..).collect();
        let places: Vec<Option<u16>> = self.names.iter().map(|name| index.get(name).copied()).collect();
        let moved = |from: u16, to: u16| places[usize::from(from)].zip(places[usize::from(to)]);
        self.list
            .retain_mut(|link| moved(link.from, link.to).map(|ends| (link.from, link.to) = ends).is_some());
        self.list.sort_unstable_by_key(|link| (link.to, link.from));
        let variations = std::mem::take(&mut self.variations).into_iter();
        self.variations = variations.filter_map(|((from, to), it)| Some((moved(from, to)?, it))).collect();
        self.columns.retain_mut(|(to, _)| places[usize::from(*to)].map(|place| *to = place).is_some());
        drop(index);
        self.names = names;
    }
}

impl Serialize for Links {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let column = |links: &[Link]| {
            let mut weights = vec![0.0; self.names.len()];
            links.iter().for_each(|link| weights[link.from()] = link.weight);
            let to = self.names[links[0].to()].as_str().into();
            Written { from: "".into(), to, weight: no_weight(), weights, times: None, bounds: None }
        };
        if self.is_dense() {
            return serializer.collect_seq(self.list.chunk_by(|a, b| a.to == b.to).map(column));
        }
        serializer.collect_seq(self.list.iter().map(|&link| {
            let Variation { times, bounds } = self.variation(link).clone();
            let [from, to] = [link.from(), link.to()].map(|end| Cow::Borrowed(self.names[end].as_str()));
            Written { from, to, weight: link.weight, weights: Vec::new(), times, bounds }
        }))
    }
}

struct LinksVisitor;

impl<'de> Visitor<'de> for LinksVisitor {
    type Value = Links;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of links")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut written: A) -> Result<Links, A::Error> {
        let mut links = Links::default();
        let mut index = HashMap::<String, u16>::new();
        while let Some(Written { from, to, weight, weights, times, bounds }) = written.next_element()? {
            let mut place = |name: &str| {
                *index.entry_ref(name).or_insert_with(|| {
                    links.names.push(name.to_owned());
                    links.names.len() as u16 - 1
                })
            };
            let variation = Variation { times, bounds };
            match (from.is_empty(), weight.is_nan(), weights.is_empty()) {
                (false, false, true) => {
                    let link = Link { from: place(&from), to: place(&to), weight };
                    links.list.push(link);
                    links.vary(link, variation);
                }
                (true, true, false) if variation == FIXED => {
                    let to = place(&to);
                    links.columns.push((to, weights));
                }
                _ => {
                    return Err(de::Error::custom("a link needs `from`, `to` and a number for its `weight`"));
                }
            }
            if links.names.len() > MOST_CONCEPTS {
                return Err(de::Error::custom(format!("the limit is {MOST_CONCEPTS} concepts")));
            }
        }
        Ok(links)
    }
}

impl<'de> Deserialize<'de> for Links {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(LinksVisitor)
    }
}
