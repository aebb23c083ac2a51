//! The roles that colours play. A theme gives each its colour.

use serde::Deserialize;

/// What a colour means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Palette {
    /// Ordinary things and text.
    Plain,
    /// Ground, walls and whatever else should stay in the background.
    Faint,
    /// A creature or a machine that is neither good nor bad.
    Bold,
    /// What an agent senses or steers by.
    Accent,
    /// The main agents, and what matters most to them.
    Highlight,
    /// Something favourable.
    Good,
    /// Something to seek.
    Goal,
    /// Something unfavourable.
    Bad,
    /// Something to flee.
    Threat,
    /// A person, or someone who acts for one.
    Person,
    /// Grass and leaves.
    Plant,
    /// Water.
    Water,
    /// Something between good and bad.
    Warning,
    /// The first of several things that must be told apart.
    First,
    /// The second of them.
    Second,
    /// The third.
    Third,
    /// The fourth.
    Fourth,
    /// The fifth.
    Fifth,
    /// The sixth.
    Sixth,
    /// White paint, paper and cloth, and text on a map.
    Paint,
    /// Dark text on a light surface.
    Ink,
    /// The background of the screen.
    Paper,
    /// The frames of panes, and idle links.
    Frame,
    /// The empty part of a bar.
    Meter,
    /// The background of a selected row.
    Selection,
    /// Open ground.
    Floor,
    /// A wall or a rock.
    Wall,
    /// A second kind of wall or rock.
    Stone,
    /// Black ground, as in an arcade game.
    Night,
    /// The walls of an arcade game.
    Neon,
    /// A street.
    Street,
    /// A sidewalk.
    Sidewalk,
    /// Paving above the level of the sidewalk.
    Terrace,
    /// Long grass.
    Grass,
    /// Grass that has been grazed.
    ShortGrass,
    /// Bare earth.
    Earth,
    /// The floor of a pen.
    Straw,
    /// A fence, a table or a hull.
    Wood,
    /// The sea.
    Sea,
    /// The sky.
    Sky,
    /// The lowest walls and buildings.
    Roof1,
    /// Higher ones.
    Roof2,
    /// Higher still.
    Roof3,
    /// Nearly the highest.
    Roof4,
    /// The highest.
    Roof5,
    /// The lowest values of a heat map.
    Heat1,
    /// Higher ones.
    Heat2,
    /// Those in the middle.
    Heat3,
    /// Higher still.
    Heat4,
    /// The highest.
    Heat5,
    /// A tint for what an agent sees.
    Sight,
    /// A tint for what an agent believes.
    Belief,
}

impl Palette {
    pub(crate) const COUNT: usize = Self::Belief as usize + 1;
    pub(crate) const SERIES: [Self; 6] =
        [Self::First, Self::Second, Self::Third, Self::Fourth, Self::Fifth, Self::Sixth];

    /// The colour of one of several things. After six they repeat.
    pub(crate) const fn of_series(index: usize) -> Self {
        Self::SERIES[index % Self::SERIES.len()]
    }
}
