//! The host's end of one attached terminal. It has two threads of its own: one reads, and one obeys and draws.

use std::io::{self, BufReader};
use std::net::Shutdown;
use std::ops::ControlFlow;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::Event;

use super::wire::{self, Attachment, MOST_TO_A_HOST, ToClient, ToHost};
use crate::catalog::Registry;
use crate::debug::Rights;
use crate::debug::shared::{Account, Arrival, Door, Part, RoomHandle, Visit, give_way_to_the_world};
use crate::engine::{Error, Result, without_panic};
use crate::store::Home;
use crate::ui::{Asked, Screen, Urgency, Wish};

/// A client may send this many messages a second, after a first burst. Beyond that it is read more slowly.
const MESSAGES_A_SECOND: u32 = 200;
const BURST: Duration = Duration::from_secs(5);
/// The messages that may wait to be obeyed.
const MOST_WAITING: usize = 64;
/// A terminal that takes this long over a frame cannot be showing its driver the world.
const STALL: Duration = Duration::from_secs(2);
/// The largest screen that is drawn. A larger terminal has it in its top left corner.
const LARGEST: (u16, u16) = (500, 200);

/// What every link of one host needs.
#[derive(Clone)]
pub struct Context {
    pub name: String,
    pub room: RoomHandle,
    pub registry: Registry,
    pub home: Home,
}

enum Wake {
    News,
    Said(ToHost),
    /// The client has gone, or has said what it should not.
    Lost(io::Error),
}

struct Link<'a> {
    stream: &'a UnixStream,
    visit: Visit,
    screen: Screen,
    size: (u16, u16),
    obeyed: u64,
    /// When the frame was sent that the terminal has not taken yet.
    sent_at: Option<Instant>,
}

/// Passes messages on until the client is lost. The body then goes to its mind, however busy the other thread is.
fn listen(mut reader: BufReader<&UnixStream>, wake: &SyncSender<Wake>, door: &Door) {
    let mut paid_until = Instant::now();
    let lost = loop {
        match wire::receive(&mut reader, MOST_TO_A_HOST).map(|message| wake.send(Wake::Said(message))) {
            Ok(Ok(())) => {}
            Ok(Err(_)) => return,
            Err(error) => break error,
        }
        paid_until = paid_until.max(Instant::now()) + Duration::from_secs(1) / MESSAGES_A_SECOND;
        thread::sleep(paid_until.saturating_duration_since(Instant::now() + BURST));
    };
    door.leave();
    wake.send(Wake::Lost(lost)).ok();
}

/// Serves one terminal until it leaves. An error is for the client, which is still there to be told.
pub fn serve(
    context: &Context,
    reader: BufReader<&UnixStream>,
    account: Account,
    wanted: Attachment,
) -> Result<()> {
    let stream = *reader.get_ref();
    // The theme and the keys are checked before anyone is given an avatar.
    let mut app = wanted.appearance.app(None, context.registry.clone())?;
    let part = wanted.player.map_or(Ok(Part::Watcher), |name| name.try_into().map(Part::Player))?;
    let (wake, woken) = mpsc::sync_channel(MOST_WAITING);
    let on_news = wake.clone();
    let arrival = Arrival { account, part, agent: wanted.agent };
    let visit = Visit::begin(&context.room, arrival, move || drop(on_news.try_send(Wake::News)))?;
    app.home = (visit.rights() == Rights::Owner).then(|| context.home.clone());
    let size = (wanted.size.0.min(LARGEST.0), wanted.size.1.min(LARGEST.1));
    let bytes_a_second = wanted.bytes_a_second.map(|rate| f64::from(rate.max(1000)));
    let door = visit.door();
    let link = Link {
        stream,
        visit,
        screen: Screen::new(app, size, bytes_a_second),
        size,
        obeyed: 1,
        sent_at: None,
    };

    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || listen(reader, &wake, &door)).map_err(Error::new)?;
        give_way_to_the_world();
        let ended = without_panic(|| Ok(link.run(woken, &context.name)));
        let last_words = match ended {
            Ok(Ok(goodbye)) => Some(ToClient::Goodbye(goodbye)),
            Ok(Err(lost)) => {
                (lost.kind() == io::ErrorKind::InvalidData).then(|| ToClient::Refused(lost.to_string()))
            }
            Err(panic) => Some(ToClient::Refused(format!("the host cannot go on with this screen: {panic}"))),
        };
        last_words.iter().for_each(|words| drop(wire::send(stream, words)));
        stream.shutdown(Shutdown::Both).ok();
        Ok(())
    })
}

impl Link<'_> {
    /// Returns what to tell a client that leaves in order.
    fn run(mut self, woken: Receiver<Wake>, world: &str) -> io::Result<String> {
        wire::send(self.stream, &ToClient::Welcome)?;
        self.screen.receive(self.visit.update(), self.obeyed);
        loop {
            self.visit.work();
            if let Some(farewell) = self.visit.farewell() {
                return Ok(farewell.to_owned());
            }
            self.draw_if_due()?;
            let wake = match self.next_due() {
                Some(due) => woken.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => woken.recv().map_err(RecvTimeoutError::from),
            };
            match wake {
                Ok(Wake::Said(ToHost::Drawn)) => self.sent_at = None,
                Ok(Wake::Said(ToHost::Input(Event::Resize(columns, rows)))) => {
                    self.size = (columns.min(LARGEST.0), rows.min(LARGEST.1));
                    self.screen.repaint(self.size);
                }
                Ok(Wake::Said(ToHost::Input(event))) => {
                    self.screen.queue(event);
                    if self.obey()?.is_break() {
                        let state = if self.visit.is_paused() { "is paused" } else { "goes on without you" };
                        return Ok(format!("You have left `{world}`, which {state}."));
                    }
                }
                Ok(Wake::Lost(error)) => return Err(error),
                Ok(Wake::News) | Err(_) => {}
            }
        }
    }

    /// The tick that shows a driver's key goes ahead of the link's pace, as any answer does.
    fn urgency(&self) -> Urgency {
        if self.visit.has_an_answer() { Urgency::Answer } else { Urgency::Progress }
    }

    fn news_due(&self) -> Instant {
        let paced = self.screen.news_due(self.urgency());
        self.visit.turn().map_or(paced, |turn| turn.max(paced))
    }

    fn stall_due(&self) -> Option<Instant> {
        self.sent_at.filter(|_| self.visit.is_driving()).map(|sent_at| sent_at + STALL)
    }

    fn next_due(&self) -> Option<Instant> {
        let news = self.visit.has_news().then(|| self.news_due());
        let frames = [news, self.screen.frame_due()].into_iter().flatten().filter(|_| self.sent_at.is_none());
        frames.chain(self.visit.next_due()).chain(self.stall_due()).min()
    }

    /// A view is made only for a terminal that is ready for it, so a slow one skips ticks and costs nothing.
    fn draw_if_due(&mut self) -> io::Result<()> {
        let is_due = |due: Instant| due <= Instant::now();
        if self.stall_due().is_some_and(is_due) {
            self.visit.let_go(Some("Your terminal fell behind, so the mind drives again."));
        }
        let is_wanted = self.screen.frame_due().is_some_and(is_due);
        if self.sent_at.is_some() {
            return Ok(());
        }
        if self.visit.has_news() && (is_wanted || is_due(self.news_due())) {
            self.screen.mark(self.urgency());
            self.screen.receive(self.visit.update(), self.obeyed);
        }
        if self.screen.frame_due().is_some_and(is_due) {
            let frame = String::from_utf8(self.screen.draw()).map_err(io::Error::other)?;
            if !frame.is_empty() {
                wire::send(self.stream, &ToClient::Frame(frame))?;
                self.sent_at = Some(Instant::now());
            }
        }
        Ok(())
    }

    /// Does what the keys so far ask for. It breaks if that is to leave.
    fn obey(&mut self) -> io::Result<ControlFlow<()>> {
        while let Some(Asked { orders, wishes }) = self.screen.next_asked() {
            for order in orders {
                self.visit.obey(order);
                self.obeyed += 1;
                if self.screen.receive(self.visit.update(), self.obeyed).is_some() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            for wish in wishes {
                match wish {
                    Wish::Suspend => {
                        self.visit.let_go(None);
                        wire::send(self.stream, &ToClient::Suspend)?;
                    }
                    Wish::Mouse(wanted) => wire::send(self.stream, &ToClient::Mouse(wanted))?,
                    // A visit never hands out a file to edit.
                    Wish::Repaint | Wish::Edit(_) => self.screen.repaint(self.size),
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}
