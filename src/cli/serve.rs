//! `animat serve`

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::Stdio;
use std::thread;

use clap::builder::Resettable;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::open::HistoryArgs;
use super::options::WorldArgs;
use super::{invocation, output};
use crate::catalog::Registry;
use crate::debug::Speed;
use crate::debug::shared::{Opened, PlayerStatus};
use crate::engine::{Error, Result, counted};
use crate::serve::{self, Hosting, Listing, Runtime, Server, WorldName, account_named, own_account};
use crate::store::{Home, open_own};

#[derive(clap::Args)]
#[command(
    mut_arg("world", |world| world.required_unless_present(Resettable::Reset)),
    mut_arg("driver", |driver| driver.hide(true)),
    mut_arg("driver_timeout", |timeout| timeout.hide(true)),
)]
pub struct Args {
    /// What people attach to. A name that has been served before goes on where it was [default: the world's]
    #[arg(long, value_name = "NAME")]
    name: Option<WorldName>,
    /// Let another account of this machine join; may be repeated, or be a list with commas
    #[arg(long, value_name = "USER", value_delimiter = ',')]
    allow: Vec<String>,
    /// Stay in the foreground, as a service manager expects
    #[arg(long)]
    foreground: bool,
    /// Ticks a second, or `max` [default: the world's own pace, or as it was left]
    #[arg(long, value_name = "N", value_parser = speed)]
    speed: Option<Speed>,
    /// Wait until a player of your account presses Space
    #[arg(long)]
    paused: bool,
    /// List the worlds that your account is serving
    #[arg(long, conflicts_with_all = ["world", "env", "name", "stop"])]
    list: bool,
    /// Save a world, and stop serving it
    #[arg(long, value_name = "NAME", conflicts_with_all = ["world", "env", "name"])]
    stop: Option<WorldName>,
    /// Print the list, or the world that has been started, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    history: HistoryArgs,
    #[command(flatten)]
    world: WorldArgs,
    /// Be the host that a `serve` without --foreground has started, and is waiting to hear from
    #[arg(long, hide = true)]
    detached: bool,
}

fn speed(text: &str) -> Result<Speed, String> {
    match text.parse() {
        Ok(rate @ 1..=100_000) => Ok(Speed::TicksASecond(rate)),
        _ if text == "max" => Ok(Speed::Unthrottled),
        _ => Err("expected a whole number from 1 to 100000, or `max`".to_owned()),
    }
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    match &args.stop {
        Some(name) => {
            serve::stop(&Runtime::find(), name)?;
            if args.json {
                output::print_json(&serde_json::json!({"stopped": name.to_string()}))
            } else {
                output::print(&format!("Stopped {name}.{}", ways_on(name)))
            }
        }
        None if args.list => list(args),
        None if args.foreground || args.detached => host(args.hosting(registry)?, args),
        None => args.hosting(registry).and_then(|_| start_in_the_background()),
    }
}

/// How to go on with a world that has been stopped, and how to start it afresh.
fn ways_on(name: &WorldName) -> String {
    let folder = Home::find().served().join(name.to_string());
    if Home::newest_first(&folder, "ron").is_empty() {
        return String::new();
    }
    format!(
        " `{} serve --name {name}` goes on with it.\nTo start afresh instead, remove {}",
        invocation::program(),
        folder.display()
    )
}

impl Args {
    fn hosting(&self, registry: &Registry) -> Result<Hosting> {
        let refusal =
            "a shared world is driven from terminals; an outside program can drive with `open` or `run`";
        Error::unless(self.world.driver().is_none(), refusal).map_err(|error| error.in_flag("--driver"))?;
        let is_named = self.world.world.is_some() || self.world.env.is_some();
        let world = is_named.then(|| self.world.name()).transpose()?;
        let of_the_world = || Path::new(world?).file_stem()?.to_str()?.parse().ok();
        let missing = || {
            Error::new(if is_named {
                "this world's own name has more than letters, digits, `-` and `_`, so give it one"
            } else {
                "say which world to serve, or which name to go on with"
            })
        };
        let guests = self
            .allow
            .iter()
            .map(|name| account_named(name.trim()).map_err(|error| error.in_flag("--allow")));
        let home = Home::find().0;
        Ok(Hosting {
            name: self.name.clone().or_else(of_the_world).ok_or_else(|| missing().in_flag("--name"))?,
            runtime: Runtime::find(),
            registry: self.world.registry(registry),
            home: Home(std::path::absolute(&home).unwrap_or(home)),
            world: world.map(String::from),
            options: self.world.options()?,
            speed: self.speed,
            starts_paused: self.paused,
            budget: self.history.bytes(),
            guests: guests.collect::<Result<_>>()?,
        })
    }
}

/// Starts this command again as the host, and passes on what that prints until it can be joined or has failed.
fn start_in_the_background() -> Result<()> {
    let (subcommand, rest) =
        invocation::arguments().split_first().ok_or_else(|| Error::new("there is no command"))?;
    let mut command = invocation::again()?;
    command.arg(subcommand).arg("--detached").args(rest);
    let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| Error::new(format!("cannot start the host: {error}")))?;
    let remarks =
        child.stderr.take().map(|stderr| thread::spawn(|| io::read_to_string(stderr).unwrap_or_default()));
    let printed = child.stdout.take().and_then(|stdout| io::read_to_string(stdout).ok()).unwrap_or_default();
    let remarks = remarks.and_then(|remarks| remarks.join().ok()).unwrap_or_default();
    let (warnings, failure) =
        remarks.rsplit_once("error: ").filter(|_| printed.is_empty()).unwrap_or((&remarks, ""));
    io::stderr().write_all(warnings.as_bytes()).ok();
    if printed.is_empty() {
        child.wait().ok();
        return Err(Error::new(if failure.is_empty() {
            "the host ended without a word"
        } else {
            failure.trim_end()
        }));
    }
    output::print(&printed)
}

fn host(hosting: Hosting, args: &Args) -> Result<()> {
    if args.detached {
        rustix::process::setsid().ok();
    }
    let mut signals = Signals::new([SIGTERM, SIGINT, SIGHUP]).map_err(Error::new)?;
    let has_setup = hosting.world.is_some();
    let server = Server::start(hosting)?;
    let stop = server.stopper();
    thread::spawn(move || signals.forever().for_each(|_| stop()));
    let log = args.detached.then(|| open_log(&server.folder)).transpose()?;

    match &server.opened {
        Opened::Resumed if has_setup => {
            let advice = format!("to start afresh, stop it and remove {}", server.folder.display());
            output::say(
                "note",
                &format!("it goes on as it was left, so its file and options are not read again; {advice}"),
            );
        }
        Opened::Unsaved(cause) => {
            output::say("warning", &format!("it will be lost when it stops, since {cause}"))
        }
        Opened::New | Opened::Resumed => {}
    }
    let listing = server.listing()?;
    if args.json {
        output::print_json(&listing)?
    } else {
        output::print(&announcement(&listing, &server.opened))?
    }
    if let Some(log) = log {
        // Closing the pipes tells the process that started this one that it can return.
        rustix::stdio::dup2_stdout(&log)
            .and_then(|()| rustix::stdio::dup2_stderr(&log))
            .map_err(Error::new)?;
    }
    server.run()
}

/// It holds the warnings and the last words of one host. Each warning is given once, so it stays small.
fn open_log(folder: &Path) -> Result<File> {
    let log = open_own(&folder.join("log"))?;
    log.set_len(0).map_err(Error::new).map(|()| log)
}

fn announcement(Listing { name, allowed, status, .. }: &Listing, opened: &Opened) -> String {
    let program = invocation::program();
    let mut text = format!("Serving {} as {name}", status.world);
    if *opened == Opened::Resumed {
        text +=
            &format!(", from tick {} with {}", status.tick, counted(status.players.len() as u64, "player"));
    }
    if status.paused {
        text += ", paused";
    }
    let mut commands = vec![vec![format!("{program} attach {name}"), "joins it".to_owned()]];
    if !allowed.is_empty() {
        let command = format!("{program} attach {}/{name}", own_account().name);
        commands.push(vec![
            command,
            format!("joins it, for the {} that you allowed", counted(allowed.len() as u64, "account")),
        ]);
    }
    commands.push(vec![format!("{program} serve --stop {name}"), "saves and stops it".to_owned()]);
    format!("{text}.\n{}", output::table(&commands))
}

fn list(args: &Args) -> Result<()> {
    let listings = serve::list(&Runtime::find())?;
    if args.json {
        return output::print_json(&listings);
    }
    let mut text: String = listings.iter().map(describe).collect();
    if listings.is_empty() {
        text += "Your account is serving no world.\n";
    }
    let folders = std::fs::read_dir(Home::find().served()).into_iter().flatten().flatten();
    let saved = folders.filter(|folder| !Home::newest_first(&folder.path(), "ron").is_empty());
    let mut stopped: Vec<String> =
        saved.map(|folder| folder.file_name().to_string_lossy().into_owned()).collect();
    stopped.retain(|name| listings.iter().all(|listing| listing.name != *name));
    stopped.sort();
    if !stopped.is_empty() {
        text += &format!("Stopped: {}. `serve --name NAME` goes on with one.\n", stopped.join(", "));
    }
    output::print(&text)
}

fn describe(Listing { name, pid, allowed, status, .. }: &Listing) -> String {
    let mut facts = vec![format!("{name}: {} at tick {}", status.world, status.tick)];
    facts.extend(status.paused.then(|| "paused".to_owned()));
    facts.push(format!("pid {pid}"));
    facts.push(if allowed.is_empty() {
        "private".to_owned()
    } else {
        format!("open to {}", allowed.join(" "))
    });
    facts.extend((status.watchers > 0).then(|| counted(status.watchers as u64, "watcher")));
    facts.extend(status.trouble.iter().map(|trouble| format!("NOT ON DISK: {trouble}")));
    let row = |PlayerStatus { name, attached, examples, account, agent, .. }: &PlayerStatus| {
        let presence = if *attached { "here" } else { "away" };
        vec![name.clone(), account.clone(), agent.clone(), presence.to_owned(), examples.to_string()]
    };
    let header = ["player", "account", "agent", "now", "examples"].map(String::from).to_vec();
    let rows: Vec<_> = [header].into_iter().chain(status.players.iter().map(row)).collect();
    format!(
        "{}\n{}",
        facts.join(", "),
        if status.players.is_empty() { String::new() } else { output::table(&rows) }
    )
}
