//! What a world or a mind may be able to do besides living. Each gives a part of the workbench.

use super::{
    AgentId, Error, Look, Metric, NOTHING_OFFERED, Offers, Point, Query, Result, RuleEdit, RuleId, RuleTable,
    Scene, Senses, Stored, Tile, Total,
};

/// Numbers that judge a run. They give the curves, the summaries, and `metric.NAME` in breakpoints.
pub trait Metrics {
    /// What is measured.
    fn metrics(&self) -> &[Metric];

    /// The value, unless there is none yet. Must be cheap: a breakpoint reads it on every tick.
    fn metric(&self, name: &str) -> Option<f64>;

    /// For a metric that is a mean, of the last cases or of them all: the total of every case so far.
    ///
    /// Curves and frozen tests then show the mean of just their own stretch of the run. Without it they show the
    /// metric as it stood. A total need not be stored in a save.
    fn running_total(&self, _name: &str) -> Option<Total> {
        None
    }
}

/// Numbers from a mind's last decision. They give `why.NAME` in breakpoints and watches.
pub trait Probes {
    /// Their names.
    fn probes(&self) -> Vec<String>;

    /// The value for one [`member`](super::Seat::member). Must be cheap: a breakpoint reads it on every tick.
    fn probe(&self, member: usize, name: &str) -> Option<f64>;
}

/// Gives saves, autosaves and state hashes.
pub trait Storage {
    /// The whole state, made by [`Kind::store`](super::Kind::store). Restored, it must go on exactly as this would.
    fn store(&self) -> Result<Stored>;
}

/// A mind's rules, for `show --rules`, `:export` and editing.
pub trait Rules {
    /// Every rule that the mind holds.
    fn rules(&self) -> RuleTable;

    /// Deletes or pins one.
    fn edit_rule(&mut self, _rule: RuleId, _edit: RuleEdit) -> Result<()> {
        Err(Error::new("this mind's rules cannot be edited"))
    }

    /// The rules that would each explain the last correction. It is no part of the public API.
    #[doc(hidden)]
    fn offers(&self) -> Option<Offers> {
        None
    }

    /// Keeps one of them, given by its position. It is no part of the public API.
    #[doc(hidden)]
    fn adopt(&mut self, _offer: usize) -> Result<()> {
        Err(Error::new(NOTHING_OFFERED))
    }
}

/// Gives the map. Without it the panes have the screen to themselves.
pub trait Drawing {
    /// Every look that the map can show. They make its legend.
    fn looks(&self) -> Vec<Look>;

    /// The map's size and whatever moves on it, for a viewer who follows `focus`.
    fn scene(&self, focus: AgentId) -> Scene;

    /// The ground. Only the tiles on screen are asked for, and some may lie off the map.
    fn tile(&self, _tile: Tile) -> Look {
        Look::VOID
    }

    /// What there is to say of a tile besides its look.
    fn describe(&self, _tile: Tile) -> Option<String> {
        None
    }

    /// Adds what the agent would perceive on a tile, for the overlay of best moves. False if it cannot be there.
    fn sense_at(&self, _agent: AgentId, _tile: Tile, _senses: &mut Senses) -> bool {
        false
    }
}

/// What a person can do to a world between ticks. An edit that fails must change nothing.
pub trait Editing {
    /// What [`paint`](Self::paint) can put on a tile.
    fn brushes(&self) -> &[&str] {
        &[]
    }

    /// Puts a thing on a tile, or takes it away if it is there.
    fn paint(&mut self, _tile: Tile, _brush: &str) -> Result<()> {
        Err(Error::new(NOTHING_TO_PAINT))
    }

    /// Starts the agent's episode afresh from a point.
    fn place(&mut self, _agent: AgentId, _at: Point) -> Result<()> {
        Err(Error::new(CANNOT_PLACE))
    }

    /// What [`poke`](Self::poke) sends, such as "a gust", if anything.
    fn poking(&self) -> Option<&str> {
        None
    }

    /// Disturbs the agents, in the one way that suits this world.
    fn poke(&mut self) {}

    /// For edits that only a built-in world knows. It is no part of the public API.
    #[doc(hidden)]
    fn obey(&mut self, _query: &mut Query<'_>) {}
}

pub const NOTHING_TO_PAINT: &str = "this world has nothing to edit";
pub const CANNOT_PLACE: &str = "this world cannot move an agent";

/// Says which capabilities a type has, inside its `impl World` or `impl Mind`.
///
/// Each name is a trait that the type implements: [`Metrics`], [`Params`](crate::Params) or [`Storage`] for both;
/// [`Drawing`], [`Editing`] or [`Judge`](crate::Judge) for a world; [`Probes`] or [`Rules`] for a mind. `Params(field)` takes
/// the parameters from a field that [`params!`](crate::params) declared. The macro writes the `as_` methods.
///
/// ```
/// # use animat::{Mind, Probes, Seat, capabilities, params};
/// params! {
///     struct Settings {
///         /// How often it turns.
///         rate: f32 = 0.1, 0.0..=1.0;
///     }
/// }
///
/// #[derive(Clone)]
/// struct Wanderer {
///     settings: Settings,
/// }
///
/// impl Mind for Wanderer {
///     capabilities!(Params(settings));
///
///     fn decide(&mut self, seat: &mut Seat) {}
/// }
/// ```
#[macro_export]
macro_rules! capabilities {
    ($($name:ident $(($field:ident))?),+ $(,)?) => {
        $($crate::capabilities!(@one $name $($field)?);)+
    };
    (@one Metrics) => { $crate::capabilities!(@shared as_metrics Metrics); };
    (@one Probes) => { $crate::capabilities!(@shared as_probes Probes); };
    (@one Storage) => { $crate::capabilities!(@shared as_storage Storage); };
    (@one Drawing) => { $crate::capabilities!(@shared as_drawing Drawing); };
    (@one Judge) => { $crate::capabilities!(@shared as_judge Judge); };
    (@one Rules) => { $crate::capabilities!(@both as_rules as_rules_mut Rules); };
    (@one Editing) => { $crate::capabilities!(@both as_editing as_editing_mut Editing); };
    (@one Params) => { $crate::capabilities!(@both as_params as_params_mut Params); };
    (@one Params $field:ident) => {
        fn as_params(&self) -> Option<&dyn $crate::Params> {
            Some(&self.$field)
        }

        fn as_params_mut(&mut self) -> Option<&mut dyn $crate::Params> {
            Some(&mut self.$field)
        }
    };
    (@shared $method:ident $capability:ident) => {
        fn $method(&self) -> Option<&dyn $crate::$capability> {
            Some(self)
        }
    };
    (@both $method:ident $mutable:ident $capability:ident) => {
        $crate::capabilities!(@shared $method $capability);

        fn $mutable(&mut self) -> Option<&mut dyn $crate::$capability> {
            Some(self)
        }
    };
}

/// The capabilities that worlds and minds share, as methods that say so where one is missing.
macro_rules! shared_capabilities {
    ($noun:literal) => {
        pub(crate) fn metrics(&self) -> &[$crate::engine::Metric] {
            self.as_metrics().map_or(&[], $crate::engine::Metrics::metrics)
        }

        pub(crate) fn metric(&self, name: &str) -> Option<f64> {
            self.as_metrics()?.metric(name)
        }

        pub(crate) fn params(&self) -> Vec<$crate::engine::Param> {
            self.as_params().map_or_else(Vec::new, $crate::engine::Params::list)
        }

        pub(crate) fn set(&mut self, name: &str, value: &str) -> $crate::engine::Result<()> {
            let unknown = || $crate::engine::Error::unknown("parameter", name, [""; 0]);
            self.as_params_mut().ok_or_else(unknown)?.set(name, value)
        }

        pub(crate) fn store(&self) -> $crate::engine::Result<$crate::engine::Stored> {
            let missing =
                || $crate::engine::Error::new(concat!("this ", $noun, " cannot be saved: it has no storage"));
            self.as_storage().ok_or_else(missing)?.store()
        }

        #[inline]
        pub(crate) fn ask<Q: $crate::engine::Question>(&self, question: &Q) -> Option<Q::Answer> {
            $crate::engine::Query::put(question, |query| self.respond(query))
        }
    };
}

pub(super) use shared_capabilities;
