//! The benchmark of a shared world: scripted players on emulated terminals, in a city of 1,000 agents.
//!
//! They reach a real host through its socket, and share the machine with it. Each walks from place to place. About once a
//! second it presses stop or walk, and times how long its screen takes to say that it did. Now and then it lets go, and takes over again.

use std::io::{BufRead, ErrorKind};
use std::num::NonZeroU16;
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode};
use serde::{Deserialize, Serialize};

use super::accounts::own_account;
use super::address::{Address, Runtime};
use super::client::Connection;
use super::server::{Hosting, Server};
use super::wire::{self, Attachment, MOST_TO_A_CLIENT, ToClient, ToHost, Wants};
use crate::catalog::{Options, Registry};
use crate::engine::{Error, Place, Result, Setting};
use crate::store::Home;
use crate::ui::{Appearance, Keymap, Theme};

const AGENTS: u64 = 1000;
const SIZE: (u16, u16) = (120, 40);
/// What `animat attach` asks for.
pub const BYTES_A_SECOND: u32 = 20_000;
/// Of its stops. Letting go makes its pupil learn.
const LETS_GO_ONCE_IN: u8 = 10;
/// A key that has no answer in this time fails the benchmark.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Load {
    pub ticks_per_second: f64,
    pub keys: usize,
    pub median_key_ms: f64,
    pub slowest_key_ms: f64,
    /// Of the busiest link.
    pub bytes_per_second: f64,
}

struct Terminal {
    connection: Connection,
    screen: vt100::Parser,
    bytes: usize,
}

/// What one terminal has measured.
struct Record {
    answers: Vec<Duration>,
    bytes_per_second: f64,
}

impl Terminal {
    fn attach(runtime: &Runtime, address: &Address, number: u64) -> Result<Self> {
        let theme = Theme { unicode: true, ..Theme::for_the_screen(Some("dark"), false)? };
        let wanted = Attachment {
            player: Some(format!("script-{number}")),
            agent: None,
            size: SIZE,
            bytes_a_second: Some(BYTES_A_SECOND),
            appearance: Appearance::of(&theme, &Keymap::default()),
        };
        let mut connection = Connection::open(runtime, address)?;
        connection.ask(&address.name, Wants::Attach(Box::new(wanted)))?;
        connection.stream.set_read_timeout(Some(PATIENCE)).map_err(Error::new)?;
        let [columns, rows] = [SIZE.0, SIZE.1].map(|cells| NonZeroU16::new(cells).unwrap_or(NonZeroU16::MIN));
        Ok(Self { connection, screen: vt100::Parser::new(rows, columns, 0), bytes: 0 })
    }

    fn press(&self, code: KeyCode) -> Result<()> {
        wire::send(&self.connection.stream, &ToHost::Input(Event::Key(code.into()))).map_err(Error::new)
    }

    fn shows(&self, text: &str) -> bool {
        self.screen.screen().contents().contains(text)
    }

    /// Takes in the next frame.
    fn read(&mut self) -> Result<()> {
        let message = wire::receive(&mut self.connection.reader, MOST_TO_A_CLIENT).map_err(Error::new)?;
        let ToClient::Frame(frame) = message else {
            return Err(Error::new(format!("the host said {message:?}")));
        };
        self.bytes += frame.len();
        self.screen.process(frame.as_bytes());
        wire::send(&self.connection.stream, &ToHost::Drawn).map_err(Error::new)
    }

    /// Takes in the frames that come in some time. It then returns at once, whatever part of a tick that is.
    fn watch(&mut self, time: Duration) -> Result<()> {
        let end = Instant::now() + time;
        while let Some(left) = end.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()) {
            self.connection.stream.set_read_timeout(Some(left)).map_err(Error::new)?;
            let waited = self.connection.reader.fill_buf().map(drop);
            self.connection.stream.set_read_timeout(Some(PATIENCE)).map_err(Error::new)?;
            if !waited.is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                self.read()?;
            }
        }
        Ok(())
    }

    /// The time from a key to the first frame with a text that only the key can bring.
    fn time(&mut self, key: KeyCode, answer: &str) -> Result<Duration> {
        let pressed = Instant::now();
        self.press(key)?;
        while !self.shows(answer) {
            Error::unless(pressed.elapsed() < PATIENCE, format_args!("no screen said `{answer}`"))?;
            self.read()?;
        }
        Ok(pressed.elapsed())
    }

    fn play(mut self, duration: Duration, seed: u64) -> Result<Record> {
        let mut random = fastrand::Rng::with_seed(seed);
        self.time(KeyCode::Char('t'), "YOU DRIVE")?;
        let began = Instant::now();
        let first_bytes = self.bytes;
        let mut answers = Vec::new();
        while answers.is_empty() || began.elapsed() < duration {
            if self.shows("Staying") {
                let line = format!(":go door-{}", random.char('a'..='h'));
                line.chars()
                    .map(KeyCode::Char)
                    .chain([KeyCode::Enter])
                    .try_for_each(|key| self.press(key))?;
            }
            self.watch(Duration::from_millis(random.u64(1000..2000)))?;
            answers.push(self.time(KeyCode::Down, "You chose stop")?);
            self.watch(Duration::from_millis(random.u64(0..400)))?;
            answers.push(self.time(KeyCode::Up, "You chose walk")?);
            if random.u8(..LETS_GO_ONCE_IN) == 0 {
                answers.push(self.time(KeyCode::Char('t'), "habits drives")?);
                self.watch(Duration::from_millis(random.u64(500..1000)))?;
                answers.push(self.time(KeyCode::Char('t'), "YOU DRIVE")?);
                answers.push(self.time(KeyCode::Up, "You chose walk")?);
            }
        }
        Ok(Record {
            answers,
            bytes_per_second: (self.bytes - first_bytes) as f64 / began.elapsed().as_secs_f64(),
        })
    }
}

pub fn measure(terminals: u64, duration: Duration) -> Result<Load> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let runtime = Runtime(folder.path().to_owned());
    let address = Address { owner: own_account(), name: "bench".parse()? };
    let counts = [
        ("vehicles", AGENTS / 5),
        ("players", terminals),
        ("pedestrians", AGENTS - AGENTS / 5 - terminals - 1),
    ];
    let setting = |(name, count): (&str, u64)| Setting {
        key: format!("world.{name}"),
        value: count.to_string(),
        place: Place::Unknown,
    };
    let server = Server::start(Hosting {
        name: address.name.clone(),
        runtime: runtime.clone(),
        registry: Registry::default(),
        home: Home(folder.path().to_owned()),
        world: Some("city-busy".into()),
        options: Options { settings: counts.map(setting).into(), ..Options::default() },
        speed: None,
        starts_paused: false,
        budget: 256 << 20,
        guests: Vec::new(),
    })?;

    let attached: Vec<Terminal> =
        (0..terminals).map(|number| Terminal::attach(&runtime, &address, number)).collect::<Result<_>>()?;
    let first_tick = server.listing()?.status.tick;
    let began = Instant::now();
    let players: Vec<_> = (0..)
        .zip(attached)
        .map(|(seed, terminal)| thread::spawn(move || terminal.play(duration, seed)))
        .collect();
    thread::sleep(duration);
    let ticks_per_second =
        (server.listing()?.status.tick - first_tick) as f64 / began.elapsed().as_secs_f64();
    let joined = players
        .into_iter()
        .map(|player| player.join().unwrap_or_else(|_| Err(Error::new("a terminal failed"))));
    let records: Vec<Record> = joined.collect::<Result<_>>()?;

    let mut answers: Vec<f64> =
        records.iter().flat_map(|it| &it.answers).map(|time| 1000.0 * time.as_secs_f64()).collect();
    answers.sort_by(f64::total_cmp);
    Ok(Load {
        ticks_per_second,
        keys: answers.len(),
        median_key_ms: answers.get(answers.len() / 2).copied().unwrap_or_default(),
        slowest_key_ms: answers.last().copied().unwrap_or_default(),
        bytes_per_second: records.iter().map(|record| record.bytes_per_second).fold(0.0, f64::max),
    })
}
