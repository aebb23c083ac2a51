//! The commands of a shared world, and of an avatar that chooses where to go.

use super::super::app::{App, InputMode};
use super::super::panes::{Pane, away};
use super::super::picker::{Entry, Pick, Picker};
use super::{Argument, Command, Scope};
use crate::debug::{Order, Request, Vantage, View};
use crate::engine::{Error, Result, counted, position};
use crate::questions::{Destination, Destinations, Trip};

pub const SHARING: &[Command] = &[
    Command::new("go", "Choose where your avatar goes next: a place, or another player", go)
        .takes(Argument::Destination)
        .keys(&["g"])
        .only(Scope::Drive)
        .hint(0, |app| app.view.as_deref().filter(|view| !trips(view).is_empty()).map(|_| "go to")),
    Command::new("live", "Return to the present, and drop any copy of your own", |app, _| {
        app.panes.map.follow_agent();
        app.order(Order::Live)
    })
    .keys(&["V"])
    .only(Scope::Shared)
    .hint(0, |app| (!app.is_live()).then_some("present")),
    Command::new("players", "List the players; Enter follows the selected one", |app, _| {
        show(app, Pane::Players)
    })
    .keys(&["@"])
    .only(Scope::Shared)
    .hint(3, |app| (app.mode() == Some(InputMode::Watch)).then_some("players")),
    Command::new("away", "List what your agent did while you were away; Enter goes there", |app, _| {
        show(app, Pane::Away)
    })
    .keys(&["Y"])
    .only(Scope::Shared),
    Command::new("leave", "Leave the world, which goes on without you", |app, _| app.order(Order::Quit))
        .keys(&["q"])
        .only(Scope::Shared)
        .hint(1, |_| Some("leave")),
    Command::new(
        "release",
        "Take a player out of the world for good, with its avatar's lessons",
        |app, name| app.order(Order::Release(name.into())),
    )
    .takes(Argument::Player),
];

fn show(app: &mut App, pane: Pane) -> Result<()> {
    Error::unless(app.is_shared(), "this world is not shared; `animat serve` shares one")?;
    app.panes.show(pane);
    Ok(())
}

/// Where the focus agent can go, each by its name.
pub fn trips(view: &View) -> Vec<(String, Trip)> {
    let named = |trip: Trip| match &trip.to {
        Destination::Place(name) => (name.clone(), trip),
        Destination::Company(agent) => (view.name(*agent).to_owned(), trip),
    };
    view.sim.world().ask(&Destinations(view.focus)).unwrap_or_default().into_iter().map(named).collect()
}

fn go(app: &mut App, name: &str) -> Result<()> {
    let mut trips = trips(&*app.view()?);
    Error::unless(!trips.is_empty(), "only a player's avatar in the city chooses where to go")?;
    Error::unless(app.mode() == Some(InputMode::Drive), "take over first")?;
    if !name.is_empty() {
        let names: Vec<&str> = trips.iter().map(|(name, _)| name.as_str()).collect();
        let (_, trip) = trips.swap_remove(position("destination", name, &names)?);
        return app.ask(Request::Drive(trip.action));
    }
    let entry = |(name, trip): (String, Trip)| Entry {
        name,
        aside: if matches!(trip.to, Destination::Place(_)) { "place" } else { "player" }.to_owned(),
        about: format!("{} away", counted(trip.distance.into(), "tile")),
        pick: Pick::Trip(trip.action),
    };
    app.picker = Some(Picker::aside("Where to?", trips.into_iter().map(entry).collect()));
    Ok(())
}

pub fn follow_the_selected(app: &mut App) -> Result<()> {
    let view = app.view()?;
    let player = view.shared.as_ref().and_then(|shared| shared.players.get(app.panes.players.selected));
    app.panes.map.follow_agent();
    player.map_or(Ok(()), |player| app.ask(Request::Focus(player.agent)))
}

pub fn go_to_the_selected(app: &mut App) -> Result<()> {
    let view = app.view()?;
    let Some((shared, entry)) = view.shared.as_ref().zip(away::entry(&view, app.panes.away.selected)) else {
        return Ok(());
    };
    Error::unless(
        shared.vantage != Vantage::Fork,
        "this is a copy of your own; return to the present first",
    )?;
    let origin = *view.span.start();
    Error::unless(
        entry.tick > origin,
        format_args!("the host's history now starts at tick {origin}, after that moment"),
    )?;
    app.panes.map.follow_agent();
    app.ask(Request::Focus(entry.agent))?;
    app.ask(Request::Goto(entry.tick))
}
