//! The options of `animat fcm`.

use std::path::PathBuf;

use super::super::options::ForceArgs;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Rule {
    /// f(aW)
    Kosko,
    /// f(a + aW)
    Modified,
    /// f(u + uW), with u = 2a - 1
    Rescaled,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Squash {
    Sigmoid,
    Tanh,
    Bivalent,
    Trivalent,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    Within(f32),
    People,
}

const RUNNING: &str = "Running it";
const STUDYING: &str = "Studying it";
const OUTPUT: &str = "Output";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("form").args(["json", "csv", "states", "dot"]))]
#[command(group = clap::ArgGroup::new("study").args(["structure", "sensitivity", "uncertainty", "fit"]))]
pub struct Args {
    /// A built-in map, a map file, a Mental Modeler .mmp, or an adjacency table or edge list as CSV, .xlsx or .ods
    #[arg(value_name = "FILE")]
    pub file: String,
    /// The sheet of a workbook, by its name or number. FILE#SHEET does the same for any file
    #[arg(long, value_name = "SHEET")]
    pub sheet: Option<String>,
    /// Average it with these maps, by the names of their concepts, and show where they disagree
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub merge: Vec<String>,
    /// Merge the sheets of a workbook, each as one person's map
    #[arg(long, conflicts_with = "sheet")]
    pub all_sheets: bool,
    /// Rename a concept in every map that has it, so that two spellings merge
    #[arg(long, value_name = "OLD=NEW", value_parser = renaming)]
    pub rename: Vec<(String, String)>,

    /// [default: the scenario's or the map's own, or kosko]
    #[arg(long, help_heading = RUNNING)]
    pub rule: Option<Rule>,
    /// [default: the scenario's or the map's own, or sigmoid]
    #[arg(long, help_heading = RUNNING)]
    pub squash: Option<Squash>,
    /// Of the sigmoid or tanh [default: the scenario's or the map's own, or 1]
    #[arg(long, value_name = "L", value_parser = number, help_heading = RUNNING)]
    pub steepness: Option<f32>,
    /// A value for each concept [default: the map's own, or all 1]
    #[arg(long, value_name = "V,V,...", value_delimiter = ',', allow_hyphen_values = true, value_parser = number)]
    #[arg(help_heading = RUNNING)]
    pub start: Option<Vec<f32>>,
    /// Hold a concept at a value, and show the result beside the baseline
    #[arg(long, value_name = "NAME=V", value_parser = named_number, help_heading = RUNNING)]
    pub clamp: Vec<(String, f32)>,
    /// Run one of the file's scenarios, given by its name or its number
    #[arg(long, value_name = "NAME", help_heading = RUNNING)]
    pub scenario: Option<String>,
    /// Give a sense a value; the others are absent
    #[arg(long, value_name = "NAME=V", value_parser = named_number, help_heading = RUNNING)]
    pub sense: Vec<(String, f32)>,
    /// Keep the concepts that have no causes at their starting values
    #[arg(long, help_heading = RUNNING)]
    pub hold_sources: bool,
    /// Do exactly N steps [default: until it settles or cycles, 1000 at most]
    #[arg(long, value_name = "N", help_heading = RUNNING)]
    pub steps: Option<usize>,

    /// Degrees, centrality, drivers and receivers, density, hierarchy and feedback loops
    #[arg(long, conflicts_with_all = ["csv", "states", "dot", "clamp", "scenario"], help_heading = STUDYING)]
    pub structure: bool,
    /// What each concept and each link does to the result
    #[arg(long, conflicts_with_all = ["csv", "states", "dot"], help_heading = STUDYING)]
    pub sensitivity: bool,
    /// With --sensitivity, rank them by what they do to this concept
    #[arg(long, value_name = "CONCEPT", requires = "sensitivity", help_heading = STUDYING)]
    pub on: Option<String>,
    /// How sure the result is if each weight may be off by D; or, with `people`, if the merged maps are a sample
    #[arg(long, value_name = "D|people", value_parser = spread, conflicts_with_all = ["csv", "states", "dot"])]
    #[arg(help_heading = STUDYING)]
    pub uncertainty: Option<Spread>,
    /// With --uncertainty, how many sets of weights to draw
    #[arg(long, value_name = "N", default_value_t = 1000, requires = "uncertainty", help_heading = STUDYING)]
    pub draws: usize,
    /// With --uncertainty, the seed of the draws
    #[arg(long, value_name = "N", default_value_t = 0, requires = "uncertainty", help_heading = STUDYING)]
    pub seed: u64,
    /// Fit the weights to a table with a column for each concept, and a row for each step
    #[arg(long, value_name = "DATA", conflicts_with_all = ["states", "clamp", "scenario"], help_heading = STUDYING)]
    pub fit: Option<PathBuf>,
    /// With --fit, also fit the links that the map lacks
    #[arg(long, requires = "fit", help_heading = STUDYING)]
    pub all_links: bool,
    /// With --fit, stretch each column to the range of an activation
    #[arg(long, requires = "fit", help_heading = STUDYING)]
    pub rescale: bool,
    /// With --fit, the share of the steps, at the end, that only judges the fit
    #[arg(long, value_name = "SHARE", default_value_t = 0.25, value_parser = share, requires = "fit")]
    #[arg(help_heading = STUDYING)]
    pub hold_out: f64,

    /// Print the result as JSON
    #[arg(long, help_heading = OUTPUT)]
    pub json: bool,
    /// Print the map as an adjacency table
    #[arg(long, help_heading = OUTPUT)]
    pub csv: bool,
    /// Print every state as CSV
    #[arg(long, help_heading = OUTPUT)]
    pub states: bool,
    /// Print the map for Graphviz
    #[arg(long, help_heading = OUTPUT)]
    pub dot: bool,
    /// How many links or loops a table lists
    #[arg(long, value_name = "N", default_value_t = 10, help_heading = OUTPUT)]
    pub top: usize,
    /// Also draw the result as a figure: .svg, .pdf or .png
    #[arg(long, visible_alias = "figure", value_name = "FILE", conflicts_with_all = ["csv", "dot"], help_heading = OUTPUT)]
    pub svg: Option<PathBuf>,
    /// Also write the map, merged or fitted, as .ron, .csv or .mmp
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    pub save: Option<PathBuf>,
    #[command(flatten, next_help_heading = OUTPUT)]
    pub force: ForceArgs,
}

fn number(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.abs() <= 1e6)
        .ok_or_else(|| "expected a number within a million".to_owned())
}

fn named_number(text: &str) -> Result<(String, f32), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=V")?;
    Ok((name.trim().to_owned(), number(value)?))
}

fn renaming(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) = text.split_once('=').ok_or("expected OLD=NEW")?;
    Ok((old.trim().to_owned(), new.trim().to_owned()))
}

fn spread(text: &str) -> Result<Spread, &'static str> {
    let within = number(text).ok().filter(|&reach| reach > 0.0).map(Spread::Within);
    within
        .or((text == "people").then_some(Spread::People))
        .ok_or("expected a number above 0, such as 0.2, or `people`")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&share| share > 0.0 && share <= 0.75)
        .ok_or("expected a number above 0, up to 0.75")
}
