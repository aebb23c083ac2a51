//! Several people's maps as one (Kosko 1988), and where they disagree.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::catalog::fcm::{Concept, Map, Scenario};
use crate::engine::{Error, Result};

/// The links that are listed.
const MOST_LISTED: usize = 10_000;
/// Of maps times the links that any of them has.
const MOST_WEIGHTS: usize = 50_000_000;
/// A mean this small is what rounding leaves of weights that cancel.
const NOTHING: f64 = 1e-7;
/// Names that are this alike may be one concept, and so many names are compared.
const ALIKE: f64 = 0.8;
const MOST_COMPARED: usize = 500;

pub struct Merged {
    /// It has every link that anyone drew, even where the weights cancel.
    pub map: Map,
    /// For each person, a weight for each of its links.
    pub weights: Vec<Vec<f32>>,
    pub report: MergeReport,
}

#[derive(Clone, Debug, Serialize)]
pub struct Person {
    pub name: String,
    pub concepts: usize,
    pub links: usize,
    /// The mean size of the differences from the merged weights.
    pub distance: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Views {
    pub from: String,
    pub to: String,
    /// One for each map, with 0 where it lacks the link.
    pub weights: Vec<f32>,
    pub mean: f64,
    /// The standard deviation of those weights.
    pub spread: f64,
    pub positive: usize,
    pub negative: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct MergeReport {
    pub maps: Vec<Person>,
    /// For each concept, the number of maps that have it.
    pub mentions: Vec<usize>,
    /// How many links have both signs, and how many are in every map.
    pub opposed: usize,
    pub shared: usize,
    /// Those that have both signs, and then the others, each by their spread.
    pub links: Vec<Views>,
    /// Pairs of names that no map has both of, and that may be one concept.
    pub alike: Vec<[String; 2]>,
}

/// All the concepts, and where each map's are among them. A name in another case is the same concept.
fn join_concepts(maps: &[(String, Map)]) -> (Vec<Concept>, Vec<Vec<usize>>) {
    let mut concepts: Vec<Concept> = Vec::new();
    let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut places = Vec::new();
    for (_, map) in maps {
        let mut own: Vec<usize> = Vec::new();
        for concept in &map.file.concepts {
            let known = by_name.entry(concept.name.to_lowercase()).or_default();
            let exact = known.iter().find(|&&other| concepts[other].name == concept.name);
            let is_free =
                |other: &&usize| map.position(&concepts[**other].name).is_none() && !own.contains(other);
            let place = exact.or_else(|| known.iter().find(is_free)).copied().unwrap_or(concepts.len());
            if place == concepts.len() {
                known.push(place);
                // The boxes of different people's drawings would lie on top of each other.
                concepts.push(Concept { card: None, ..concept.clone() });
            }
            own.push(place);
        }
        places.push(own);
    }
    (concepts, places)
}

/// Whether each word of one name starts a word of the other, as in `Oil_Gas` and `oil and gas`.
fn abbreviates(short: &str, long: &str) -> bool {
    let words =
        |name| str::split(name, |letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    short.len() > 2 && words(short).all(|start| words(long).any(|word| word.starts_with(start)))
}

fn alike_names(map: &Map, places: &[Vec<usize>]) -> Vec<[String; 2]> {
    let mut owners = vec![Vec::new(); map.len()];
    for (person, own) in places.iter().enumerate() {
        own.iter().for_each(|&concept| owners[concept].push(person));
    }
    let partial: Vec<usize> =
        (0..map.len()).filter(|&it| owners[it].len() < places.len()).take(MOST_COMPARED).collect();
    let plain = |concept: usize| map.name(concept).chars().take(100).collect::<String>().to_lowercase();
    let digits = |concept: usize| map.name(concept).chars().filter(char::is_ascii_digit);
    let may_be_one = |&(a, b): &(usize, usize)| {
        owners[a].iter().all(|owner| !owners[b].contains(owner))
            && digits(a).eq(digits(b))
            && (abbreviates(&plain(a), &plain(b))
                || abbreviates(&plain(b), &plain(a))
                || strsim::normalized_damerau_levenshtein(&plain(a), &plain(b)) >= ALIKE)
    };
    let pairs =
        partial.iter().enumerate().flat_map(|(index, &a)| partial[index + 1..].iter().map(move |&b| (a, b)));
    pairs.filter(may_be_one).map(|(a, b)| [a, b].map(|concept| map.name(concept).to_owned())).collect()
}

/// The numbers of [`Views`], which are all that is needed to rank a link.
struct Tally {
    mean: f64,
    spread: f64,
    positive: usize,
    negative: usize,
}

impl Tally {
    fn of(link: usize, weights: &[Vec<f32>]) -> Self {
        let views = || weights.iter().map(|own| f64::from(own[link]));
        let mean = views().sum::<f64>() / weights.len() as f64;
        Self {
            mean: if mean.abs() < NOTHING { 0.0 } else { mean },
            spread: (views().map(|view| (view - mean).powi(2)).sum::<f64>() / weights.len() as f64).sqrt(),
            positive: views().filter(|&view| view > 0.0).count(),
            negative: views().filter(|&view| view < 0.0).count(),
        }
    }

    fn is_opposed(&self) -> bool {
        self.positive > 0 && self.negative > 0
    }
}

fn most_disputed(map: &Map, weights: &[Vec<f32>]) -> Vec<Views> {
    let trim = |kept: &mut Vec<(usize, Tally)>| {
        kept.sort_by(|(_, a), (_, b)| {
            b.is_opposed().cmp(&a.is_opposed()).then(b.spread.total_cmp(&a.spread))
        });
        kept.truncate(MOST_LISTED);
    };
    let mut kept = Vec::new();
    for link in 0..map.links().len() {
        kept.push((link, Tally::of(link, weights)));
        if kept.len() == 4 * MOST_LISTED {
            trim(&mut kept);
        }
    }
    trim(&mut kept);
    let views = |(link, Tally { mean, spread, positive, negative }): (usize, Tally)| Views {
        from: map.name(map.links()[link].from()).to_owned(),
        to: map.name(map.links()[link].to()).to_owned(),
        weights: weights.iter().map(|own| own[link]).collect(),
        mean,
        spread,
        positive,
        negative,
    };
    kept.into_iter().map(views).collect()
}

/// A map with the first one's settings, everyone's scenarios, and a link of no weight wherever anyone has one.
fn outline(maps: &[(String, Map)], concepts: Vec<Concept>, places: &[Vec<usize>]) -> Result<Map> {
    let (_, first) = maps.first().ok_or_else(|| Error::new("there is no map to merge"))?;
    let size = concepts.len();
    let mut file = first.file.with_concepts(concepts)?;
    file.about = format!("The mean of {} maps", maps.len());
    let mut is_drawn = vec![false; size * size];
    for ((_, map), own) in maps.iter().zip(places) {
        for link in map.links().iter().filter(|link| link.weight != 0.0) {
            is_drawn[own[link.to()] * size + own[link.from()]] = true;
        }
        for scenario in map.file.scenarios.iter().filter(|scenario| !scenario.clamps.is_empty()) {
            let renamed = |(name, &value): (&String, &f32)| {
                Some((file.concepts[own[map.position(name)?]].name.clone(), value))
            };
            let scenario =
                Scenario { clamps: scenario.clamps.iter().filter_map(renamed).collect(), ..scenario.clone() };
            if !file.scenarios.contains(&scenario) {
                file.scenarios.push(scenario);
            }
        }
    }
    (0..size * size)
        .filter(|&cell| is_drawn[cell])
        .for_each(|cell| file.links.push(cell % size, cell / size, 0.0));
    Map::new(file)
}

/// Each map has the name of its author or its file.
pub fn merge(maps: Vec<(String, Map)>) -> Result<Merged> {
    let (concepts, places) = join_concepts(&maps);
    let mut map = outline(&maps, concepts, &places)?;
    let links = map.links().len();
    Error::unless(
        links * maps.len() <= MOST_WEIGHTS,
        format_args!("the limit is {MOST_WEIGHTS} for links times maps"),
    )?;
    let mut weights = Vec::new();
    let mut people = Vec::new();
    for ((name, drawn), own) in maps.into_iter().zip(&places) {
        let mut views = vec![0.0; links];
        for (index, link) in drawn.links().iter().enumerate() {
            map.link(own[link.from()], own[link.to()])
                .into_iter()
                .for_each(|at| views[at] = drawn.weight_at(index, 0.5));
        }
        let links = views.iter().filter(|&&view| view != 0.0).count();
        people.push(Person { name, concepts: drawn.len(), links, distance: 0.0 });
        weights.push(views);
    }
    let mut opposed = 0;
    let mut shared = 0;
    for (index, link) in map.file.links.list_mut().iter_mut().enumerate() {
        let tally = Tally::of(index, &weights);
        link.weight = tally.mean as f32;
        opposed += usize::from(tally.is_opposed());
        shared += usize::from(tally.positive + tally.negative == people.len());
        for (person, own) in people.iter_mut().zip(&weights) {
            person.distance += (f64::from(own[index]) - tally.mean).abs() / links as f64;
        }
    }
    let mut mentions = vec![0; map.len()];
    places.iter().flatten().for_each(|&concept| mentions[concept] += 1);
    let alike = alike_names(&map, &places);
    let report =
        MergeReport { maps: people, mentions, opposed, shared, links: most_disputed(&map, &weights), alike };
    Ok(Merged { map, weights, report })
}
