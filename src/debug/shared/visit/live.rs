//! What a visit does with a request in the present, which belongs to everyone.

use super::super::rights::Need;
use super::super::room::Room;
use super::super::state::Pace;
use super::Visit;
use crate::debug::timeline::Timeline;
use crate::debug::{Notice, Request, Rights, Speed};
use crate::engine::{Error, Result};

impl Visit {
    pub(super) fn ask_in_the_present(&mut self, request: Request) -> Result<()> {
        let need = Need::of(&request);
        need.check_in_the_present(self.rights, self.own() == Some(self.focus))?;
        self.check_room_for(&request)?;
        if need == Need::Teaching && self.rights != Rights::Owner {
            self.door.call(Room::allow_a_lesson_edit)?;
        }
        let pace = self.present.pace;
        let set_pace = |change: fn(Pace) -> Pace| {
            move |room: &mut Room, id| {
                let old = room.state.ledger.pace;
                let new = change(old);
                if new.is_paused != old.is_paused {
                    room.links.tell_of(
                        id,
                        if new.is_paused { "has paused the world" } else { "has resumed the world" },
                    );
                }
                room.set_pace(new)
            }
        };
        match request {
            Request::RunOrPause => self.call(set_pace(|pace| Pace { is_paused: !pace.is_paused, ..pace })),
            Request::Pause => self.call(set_pace(|pace| Pace { is_paused: true, ..pace })),
            Request::Faster => self.call(set_pace(|pace| Pace { speed: Speed::faster(pace.speed), ..pace })),
            Request::Slower => self.call(set_pace(|pace| Pace { speed: Speed::slower(pace.speed), ..pace })),
            Request::Step if pace.is_paused => self.call(|room, _| {
                room.step(1);
                Ok(())
            }),
            Request::Step => Err(Error::new("the world is running; pause it to step it for everyone")),

            Request::TakeOver if self.is_driving() => {
                self.let_go(None);
                Ok(())
            }
            Request::TakeOver => self.call(Room::take_over),
            // The next tick shows these, so they need no new present.
            Request::Drive(action) => {
                let tick = self.door.call(|room, id| {
                    room.with_hand(id, |hand, sim, agent| hand.press(action, sim, agent).map(|()| sim.tick()))
                })?;
                self.pressed_for = Some(tick);
                let note = "The world is paused. Your move is made when it goes on.";
                self.news.notice = pace.is_paused.then(|| Notice::plain(note));
                Ok(())
            }
            Request::Wait => {
                self.door.call(|room, id| room.with_hand(id, |hand, sim, agent| hand.wait(sim, agent)))
            }
            Request::Repeat => Err(Error::new("in a shared world your last move is repeated anyway")),
            Request::Teach(teaching) => {
                self.teaching = teaching;
                self.call(move |room, id| room.links.get(id).map(|link| link.teaching = teaching))
            }
            Request::Focus(agent) => {
                self.call(move |room, id| room.focus(id, agent)).map(|()| self.focus = agent)
            }

            Request::Undo | Request::Branch(_) => {
                Err(Error::new("the shared world has one history; step back to try another"))
            }
            Request::NextHit => {
                Err(Error::new("the future has not happened yet; breakpoints search the past"))
            }
            Request::Goto(tick) if tick >= self.present.tick() => Error::unless(
                tick <= self.present.tick(),
                format_args!("the world is only at tick {}", self.present.tick()),
            ),
            _ if need == Need::Travelling => self.look_back(request),
            _ => self.ask_of_a_copy(request),
        }
    }

    /// Has a copy of the last tick answer. If that edits the copy, the room is given the same edit.
    fn ask_of_a_copy(&mut self, request: Request) -> Result<()> {
        let snapshot = &self.present.snapshot;
        let timeline =
            Timeline::at_the_end_of(snapshot.last_tick.clone(), (*snapshot.now).clone(), self.venue.budget);
        let (mut host, viewer) = self.host_on(timeline);
        let is_breakpoint = matches!(request, Request::Break(_));
        host.handle(viewer, request)?;
        if let Some(input) = host.own_change() {
            self.call(|room, _| room.edit(input))?;
        }
        self.brief = host.brief().clone();
        self.view = None;
        self.news.reply = host.take_reply(viewer);
        self.news.notice = host.take_notice(viewer);
        if let Some(notice) = self.news.notice.as_mut().filter(|_| is_breakpoint) {
            notice.text += " It never stops the shared world, but you can search the past for it.";
        }
        Ok(())
    }
}
