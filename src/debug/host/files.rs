//! Opening, saving and autosaving.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::super::Notice;
use super::super::export::{self, Style};
use super::super::timeline::{Replay, Timeline};
use super::{Host, Keeping, ViewerId};
use crate::catalog::{Options, Registry, Run, Source};
use crate::engine::{Error, Result};
use crate::questions::EditedSetup;
use crate::store::{
    Content, Format, Home, Output, REPLAY_EXTENSION, Replace, Save, read_text, refuse_streams, unique_stem,
};

const AUTOSAVE_EVERY: Duration = Duration::from_secs(60);

fn read_replay(registry: &Registry, path: &Path) -> Result<Replay> {
    Replay::read(registry, &read_text(path)?).map_err(|error| error.in_file(path.display()))
}

impl Host {
    /// Opens a world or a save, an autosave with its history, or a demonstration to watch again.
    pub fn open(source: &Source, options: &Options, home: &Home, budget: usize) -> Result<Self> {
        let registry = &source.registry;
        let replay = source
            .path
            .as_ref()
            .map(|path| path.with_extension(REPLAY_EXTENSION))
            .filter(|path| path.exists());
        if matches!(source.format(), Some(Format::Trace | Format::Replay)) {
            let missing = || {
                source.locate(Error::new("this trace has no replay file beside it, so it cannot be watched"))
            };
            if *options != Options::default() {
                return Err(source.locate(Error::new("a replay is watched as it was, with no options")));
            }
            let replay = read_replay(registry, &replay.ok_or_else(missing)?)?;
            let brief = replay.brief.clone();
            let tick = replay.tick;
            let mut host = Self::new(registry, brief, replay.into_timeline(None, budget)?, home);
            host.greeting = Some(Notice::plain("This is a replay: run or step to watch it again."));
            return host.go_to(tick).map(|()| host);
        }
        let Run { brief, mut sim, .. } = Run::load(source, options)?;
        let replay =
            replay.filter(|_| source.format() == Some(Format::Save) && *options == Options::default());
        let (timeline, notice) = match replay
            .as_deref()
            .map(|path| read_replay(registry, path)?.into_timeline(Some(sim.clone()), budget))
        {
            Some(Ok(timeline)) => (timeline, None),
            Some(Err(error)) => {
                let text = replay.and_then(|path| read_text(&path).ok());
                sim.freeze(text.is_some_and(|text| Replay::was_frozen(&text)));
                let notice = Notice::trouble(&format!("Opened without its history: {error}"));
                (Timeline::new(sim, budget), Some(notice))
            }
            None => {
                // A person's own map may be too large for its pane to have room for these.
                let is_telling = source.format().is_none() || sim.world().is_recorded();
                let notes = is_telling.then(|| Notice::plain(sim.world().notes().join(" ")));
                (Timeline::new(sim, budget), notes)
            }
        };
        let host = Self::new(registry, brief, timeline, home);
        let opened_from = (source.format() != Some(Format::Save)).then(|| (source.clone(), options.clone()));
        Ok(Self {
            greeting: host.offer().or_else(|| host.lack_of_autosave()).or(notice),
            opened_from,
            ..host
        })
    }

    pub(super) fn lack_of_autosave(&self) -> Option<Notice> {
        let error = self.timeline.now().check_storage().err().filter(|_| self.keeping == Keeping::Files)?;
        Some(Notice::trouble(&format!("There will be no autosave, since {error}.")))
    }

    /// A bare name goes with the other saves; a path is taken as it is.
    fn place(&self, name: &str, extension: &str) -> Result<PathBuf> {
        if let Some((rest, home)) = name.strip_prefix("~/").zip(std::env::home_dir()) {
            return Ok(home.join(rest));
        } else if name.contains('/') {
            return Ok(name.into());
        }
        Home::create(&self.home.0)?;
        let name = if name.is_empty() { unique_stem(&self.brief.name) } else { name.to_owned() };
        Ok(self.home.0.join(if name.contains('.') { name } else { format!("{name}.{extension}") }))
    }

    /// `wanted` is a name, with `--force` before or after it if it may replace any file.
    pub(super) fn claim(&self, wanted: &str, extension: &str, content: Content) -> Result<Output> {
        let forced = wanted.strip_prefix("--force ").or_else(|| wanted.strip_suffix(" --force"));
        let (name, replace) =
            forced.map_or((wanted, Replace::OwnKind), |name| (name.trim(), Replace::Anything));
        Error::unless(name != "--force", "`--force` needs the name of a file")?;
        let path = self.place(name, extension)?;
        refuse_streams(&path)?;
        Output::claim(&path, content, replace)
    }

    pub(super) fn save(&mut self, id: ViewerId, wanted: &str) -> Result<()> {
        let output = self.claim(wanted, "ron", Content::Own(Format::Save))?;
        output.write(&Save::write(&self.brief, self.timeline.now())?)?;
        let mut said = format!("Saved as {}", output.path().display());
        if self.demos.is_behind() {
            let rescue = output.path().with_file_name(format!("{}.jsonl", unique_stem(&self.brief.name)));
            let moves = self.timeline.branch().log.iter().filter_map(|entry| entry.record());
            Output::claim(&rescue, Content::Demonstration, Replace::OwnKind)?
                .write(&self.demos.whole(moves))?;
            said += &format!(", and your moves as {}", rescue.display());
        }
        self.say(id, said);
        Ok(())
    }

    pub(super) fn export(&mut self, id: ViewerId, wanted: &str) -> Result<()> {
        if let Some(wanted) = wanted.strip_prefix("--map ").or_else(|| wanted.strip_suffix(" --map")) {
            return self.export_maps(id, wanted.trim());
        }
        let name = wanted.trim_end_matches(" --force").to_lowercase();
        let is_a_world = name.ends_with(".ron");
        let has_no_other = !is_a_world || self.timeline.now().world().ask(&EditedSetup).is_none();
        if name.ends_with(".mmp") || has_no_other && self.current_maps(id).is_some() {
            return self.export_maps(id, wanted);
        } else if is_a_world {
            let output = self.claim(wanted, "ron", Content::ExportedWorld)?;
            output.write(&self.registry.export_world(&self.brief, self.timeline.now(), output.path())?)?;
            self.say(id, format!("The world is in {}", output.path().display()));
            return Ok(());
        }
        let output = self.claim(wanted, "csv", Content::ExportedRules)?;
        let path = output.path();
        let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let style = if is_csv { Style::Csv } else { Style::Sentences };
        output.write(&export::rules(self.timeline.now(), self.viewer(id).focus, style)?)?;
        self.say(id, format!("The rules are in {}", path.display()));
        Ok(())
    }

    pub(super) fn files_due(&self) -> Option<Instant> {
        let soon = |wait| Some(Instant::now() + wait);
        match self.unsaved_since {
            _ if self.keeping == Keeping::Nothing => None,
            _ if self.autosaver.is_busy() => soon(Duration::from_millis(50)),
            _ if self.demos.is_behind() => soon(Duration::from_secs(1)),
            since => since.map(|since| since + AUTOSAVE_EVERY),
        }
    }

    pub(super) fn tend_files(&mut self) -> Result<()> {
        let failure = self.demos.flush().err();
        let flushed = match std::mem::replace(&mut self.write_failure, failure.clone()) {
            Some(_) if failure.is_none() => {
                self.announce(&Notice::plain("The demonstration is on disk now."));
                Ok(())
            }
            before => failure.filter(|now| before.as_ref() != Some(now)).map_or(Ok(()), Err),
        };
        let written = self.autosaver.collect(false).inspect_err(|_| self.touch());
        if !self.autosaver.is_busy()
            && self.unsaved_since.is_some_and(|since| since.elapsed() >= AUTOSAVE_EVERY)
        {
            self.autosave();
        }
        flushed.and(written)
    }

    /// Where the autosave is, if it holds only a mind, since the world is an outside one.
    pub fn autosaved_mind(&self) -> Option<PathBuf> {
        let is_outside = self.timeline.now().world().is_recorded() && self.can_autosave();
        is_outside.then(|| self.autosaver.path(self.is_untouched))
    }

    pub fn can_autosave(&self) -> bool {
        self.keeping == Keeping::Files && self.timeline.now().check_storage().is_ok()
    }

    pub(super) fn autosave(&mut self) {
        self.unsaved_since = None;
        if !self.can_autosave() {
            return;
        }
        self.autosaver.save(
            self.timeline.now().sim.clone(),
            self.timeline.replay(self.brief.clone()),
            self.is_untouched,
        );
    }

    /// Puts everything on disk. If that fails, the host is paused and can still be used.
    pub fn put_away(&mut self) -> Result<()> {
        self.job = super::jobs::Job::Idle;
        // Whatever these were writing is about to be written again, or is disposable.
        self.autosaver.collect(true).ok();
        self.autosave();
        let written = self.autosaver.collect(true).and(self.demos.flush()).inspect_err(|_| self.touch());
        if written.is_ok() {
            self.viewer_ids().for_each(|id| drop(self.end_takeover(id)));
            self.dismiss_outsider();
            self.settle_outside_minds();
            self.autosaver.collect(true).ok();
        }
        written
    }
}
