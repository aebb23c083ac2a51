//! The options of `animat report`.

use std::path::PathBuf;

use super::super::options::ForceArgs;
use crate::engine::{Error, Result};
use crate::lab::figures::Scale;
use crate::lab::recorder::Unit;
use crate::lab::report::{Layout, Level, Reach, Report, Sampling};

const CLAIMS: &str = "Claims";
const CURVES: &str = "Curves";
const FIGURE: &str = "Figure";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Along {
    Episodes,
    Ticks,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ScaleName {
    Linear,
    Log,
}

fn level(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|level: &f64| level.is_finite()).ok_or("expected a number")
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("level")))]
pub struct Args {
    /// The folders of sweeps, or of their shards
    #[arg(value_name = "DIR", required = true)]
    pub folders: Vec<PathBuf>,
    /// The metric to draw and measure; any further ones are only compared [default: the first that makes a curve]
    #[arg(long, value_name = "NAME")]
    pub metric: Vec<String>,
    /// Use the interquartile mean over seeds in place of the mean
    #[arg(long)]
    pub iqm: bool,
    /// Give a value or a key another name in tables, figures and sentences; may be repeated
    #[arg(long, value_name = "NAME=TEXT")]
    pub label: Vec<String>,
    /// Print a row for each run
    #[arg(long, conflicts_with_all = ["json", "against"])]
    pub csv: bool,
    /// Print the estimates, the curves, the comparisons and the missing runs as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub force: ForceArgs,

    /// Test each group against the one with this value, paired by seed; may be repeated for other keys
    #[arg(long, value_name = "KEY=VALUE", help_heading = CLAIMS)]
    pub against: Vec<String>,
    /// Measure the area under each run's curve, as its mean height: area.METRIC
    #[arg(long, help_heading = CLAIMS)]
    pub area: bool,
    /// Measure how long each run takes to come down to this level: episodes_to.METRIC or ticks_to.METRIC
    #[arg(long, value_name = "LEVEL", value_parser = level, allow_negative_numbers = true, group = "level", help_heading = CLAIMS)]
    down_to: Option<f64>,
    /// The same for a metric that rises
    #[arg(long, value_name = "LEVEL", value_parser = level, allow_negative_numbers = true, group = "level", help_heading = CLAIMS)]
    up_to: Option<f64>,
    /// For how many stretches in a row a run must keep to the level
    #[arg(long, value_name = "N", default_value_t = 3, requires = "level", value_parser = clap::value_parser!(u16).range(1..), help_heading = CLAIMS)]
    hold: u16,

    /// What curves are drawn against [default: what the runs were given as much of]
    #[arg(long, value_name = "UNIT", help_heading = CURVES)]
    along: Option<Along>,
    /// The episodes or ticks that each point is the mean of [default: about a hundredth of the run]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = CURVES)]
    stretch: Option<u64>,
    /// Smooth the curves by a centred moving mean of this many episodes or ticks. No measure is changed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = CURVES)]
    smooth: Option<u64>,

    /// Also draw a figure: .svg, .pdf or .png
    #[arg(long = "figure", visible_alias = "svg", value_name = "FILE", help_heading = FIGURE)]
    pub svg: Option<PathBuf>,
    /// Show the metric over two keys as a heat map, in place of curves
    #[arg(long, value_name = "ACROSS,UP", help_heading = FIGURE)]
    pub heat: Option<String>,
    /// Draw a panel for each value of this key [default: world, if other keys vary too]
    #[arg(long, value_name = "KEY", help_heading = FIGURE)]
    panels: Option<String>,
    /// The title; '' leaves none [default: the world]
    #[arg(long, value_name = "TEXT", requires = "svg", help_heading = FIGURE)]
    title: Option<String>,
    /// The label of the horizontal axis
    #[arg(long, value_name = "TEXT", requires = "svg", help_heading = FIGURE)]
    x_label: Option<String>,
    /// The label of the vertical axis
    #[arg(long, value_name = "TEXT", requires = "svg", help_heading = FIGURE)]
    y_label: Option<String>,
    /// The scale of the metric [default: log where curves fall far towards a level]
    #[arg(long, requires = "svg", help_heading = FIGURE)]
    scale: Option<ScaleName>,
}

impl Args {
    pub fn sampling(&self) -> Sampling {
        let unit = self.along.map(|along| match along {
            Along::Episodes => Unit::Episodes,
            Along::Ticks => Unit::Ticks,
        });
        Sampling { unit, stretch: self.stretch, smoothing: self.smooth }
    }

    pub fn reach(&self) -> Option<Reach> {
        let level = self.down_to.map(Level::AtMost).or(self.up_to.map(Level::AtLeast))?;
        Some(Reach { level, hold: self.hold.into() })
    }

    /// Refuses an option that could do nothing to what is shown.
    pub fn refuse_unused(&self, has_curves: bool, has_measures: bool) -> Result<()> {
        let is_laid_out = self.heat.is_some() || has_curves && self.svg.is_some();
        let unused = [
            ("--smooth", self.smooth.is_some() && !has_curves),
            ("--stretch", self.stretch.is_some() && !has_curves && !has_measures),
            ("--along", self.along.is_some() && !has_curves && !has_measures),
            ("--panels", self.panels.is_some() && !is_laid_out),
            ("--y-label", self.y_label.is_some() && !is_laid_out),
            ("--scale", self.scale.is_some() && !is_laid_out),
        ];
        match unused.into_iter().find(|(_, is_unused)| *is_unused) {
            Some((flag, _)) if has_curves => Err(Error::new("it needs --figure").in_flag(flag)),
            Some((flag, _)) => Err(Error::new("there is no curve here for it to change").in_flag(flag)),
            None => Ok(()),
        }
    }

    pub fn layout(&self, report: &Report) -> Result<Layout> {
        let panels = self.panels.as_ref().map(|key| report.key(key)).transpose();
        Ok(Layout {
            panels: panels.map_err(|error| error.in_flag("--panels"))?,
            title: self.title.clone(),
            x_label: self.x_label.clone(),
            y_label: self.y_label.clone(),
            scale: self.scale.map(|scale| match scale {
                ScaleName::Linear => Scale::Linear,
                ScaleName::Log => Scale::Log,
            }),
        })
    }
}
