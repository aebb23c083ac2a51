//! One viewer's screen, with no terminal in it: keys and updates go in, and orders and bytes come out.
//!
//! All the drawing happens here, beside the host. Whatever is at the other end only carries keys and bytes.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use crossterm::event::Event;

use super::super::app::{App, Wish};
use super::pacing::{Pacing, Urgency};
use super::painter::Painter;
use crate::debug::{Draft, Notice, Order, Parting, Update};
use crate::engine::Result;

pub struct Screen {
    app: App,
    painter: Painter,
    pacing: Pacing,
    /// What a key means can depend on what the last one did, so keys wait for orders to be obeyed.
    waiting: VecDeque<Event>,
    sent: u64,
    obeyed: u64,
    stale: Option<Urgency>,
}

/// What one key asks of the host and of the terminal.
pub struct Asked {
    pub orders: Vec<Order>,
    pub wishes: Vec<Wish>,
}

impl Screen {
    pub fn new(app: App, size: (u16, u16), bytes_a_second: Option<f64>) -> Self {
        Self {
            app,
            painter: Painter::new(size),
            pacing: Pacing::new(bytes_a_second),
            waiting: VecDeque::new(),
            // The first update counts as an answer, so that nothing is drawn or typed before it.
            sent: 1,
            obeyed: 0,
            stale: None,
        }
    }

    pub fn mark(&mut self, urgency: Urgency) {
        self.stale = self.stale.max(Some(urgency));
    }

    /// The next frame is drawn whole, at this size.
    pub fn repaint(&mut self, size: (u16, u16)) {
        self.painter = Painter::new(size);
        self.mark(Urgency::Answer);
    }

    /// Shows a notice that does not come from the host, or takes it away.
    pub fn announce(&mut self, notice: Option<Notice>) {
        self.app.notice = notice;
        self.mark(Urgency::Answer);
    }

    pub fn forget_keys(&mut self) {
        self.waiting.clear();
    }

    pub fn queue(&mut self, event: Event) {
        self.waiting.push_back(event);
    }

    /// `obeyed` counts the orders that have been obeyed so far. Returns how to exit, if it is time to.
    pub fn receive(&mut self, update: Update, obeyed: u64) -> Option<Result<Parting>> {
        let is_same_view =
            update.view.as_ref().zip(self.app.view.as_ref()).is_some_and(|(new, old)| Arc::ptr_eq(new, old));
        // A key that is held down repeats far faster than a shared world ticks, and has nothing to show until then.
        if !is_same_view || update.notice.is_some() || update.reply.is_some() {
            self.mark(if obeyed > self.obeyed { Urgency::Answer } else { Urgency::Progress });
        }
        self.obeyed = obeyed;
        self.app.receive(update)
    }

    /// Takes in a file that has been edited, or why it has not.
    pub fn adopt(&mut self, edited: Result<Draft>) {
        let ordered = edited.and_then(|draft| self.app.order(Order::Adopt(draft)));
        self.app.report(ordered);
    }

    /// Passes on what the interface wants. If it wants nothing, it gets the next key, unless an order is still out.
    pub fn next_asked(&mut self) -> Option<Asked> {
        if self.app.orders.is_empty() && self.app.wishes.is_empty() {
            let event = (self.sent <= self.obeyed).then(|| self.waiting.pop_front())??;
            self.app.handle(&event);
        }
        if self.app.orders.is_empty() {
            self.mark(Urgency::Answer);
        }
        self.sent += self.app.orders.len() as u64;
        Some(Asked {
            orders: std::mem::take(&mut self.app.orders),
            wishes: std::mem::take(&mut self.app.wishes),
        })
    }

    /// When the next frame should go, if there is anything new to draw.
    pub fn frame_due(&self) -> Option<Instant> {
        self.stale.filter(|_| self.obeyed > 0).map(|urgency| self.pacing.next_frame(urgency))
    }

    /// When a frame could go that showed the world's news.
    pub fn news_due(&self, urgency: Urgency) -> Instant {
        self.pacing.next_frame(urgency)
    }

    /// The bytes that bring the terminal up to date.
    pub fn draw(&mut self) -> Vec<u8> {
        let bytes = self.painter.paint(|frame| self.app.draw(frame));
        self.pacing.spend(bytes.len());
        self.stale = None;
        bytes
    }
}
