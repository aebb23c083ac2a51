//! Tables of examples as runs, and the files of the models that are made from them.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Deserialize;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{FileKind, MindSource, Run, Source};
use crate::engine::{Error, Excerpt, Result, Setting, Simulation, World};
use crate::minds::fcm::foreign::Layout;
use crate::minds::written::model::{self, Model};
use crate::questions::Tuning;
use crate::store::{Brief, Format, Length, MODEL_HEADING};
use crate::worlds::table::{Columns, Data, Split, Table, TableParams};

const USUAL_MIND: &str = "xcs";

impl Source {
    pub fn as_table(&self, columns: &Columns) -> Result<Arc<Data>> {
        Ok(Arc::new(self.read_table(|text| Data::read(text, columns))?))
    }

    /// The text with each accented letter in one form, since systems differ in how they store those.
    pub fn composed(&self) -> Cow<'_, str> {
        if is_nfc(&self.text) { Cow::Borrowed(&self.text) } else { self.text.nfc().collect() }
    }

    /// Runs a reader of rows. Any rows could be a table, so what the file seems to be counts only if that fails.
    pub fn read_rows<T>(&self, wanted: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        use FileKind::*;
        match self.kind {
            Own(_) | RuleBase(_) | Weights(Layout::Modeler) => Err(self.is_not(wanted)),
            Table | Unknown | Weights(_) | Maze(_) => read(&self.text).map_err(|error| self.locate(error)),
            _ => read(&self.text).map_err(|_| self.is_not(wanted)),
        }
    }

    /// Names the file in the errors and the warnings of a reader.
    pub fn read_table(&self, read: impl FnOnce(&str) -> Result<(Data, Vec<Error>)>) -> Result<Data> {
        let (data, warnings) = self.read_rows("a table as CSV", |_| read(&self.composed()))?;
        warnings.into_iter().for_each(|warning| log::warn!("{}", self.locate(warning)));
        Ok(data)
    }

    /// The fold that is held out is the one that `animat classify` holds out with the same seed.
    pub(super) fn open_table(&self, data: Arc<Data>, seed: Option<u64>, settings: &[Setting]) -> Result<Run> {
        let seed = seed.unwrap_or(0);
        let params = TableParams::with(settings)?;
        params.check(&data)?;
        let split = match params.fold.checked_sub(1) {
            Some(fold) => {
                data.split(params.folds as usize, fold as usize, &mut Simulation::world_stream(seed))
            }
            None => data.everything(),
        };
        self.table_run(data, split, params, seed)
    }

    pub fn table_run(&self, data: Arc<Data>, split: Split, params: TableParams, seed: u64) -> Result<Run> {
        let about = format!("A table of {} rows, to be told apart by `{}`", data.rows(), data.target);
        let mut stream = Simulation::world_stream(seed);
        let table = Table::new(data, split, params, &mut stream);
        let length = Length::Episodes(table.length());
        let world: Box<dyn World> = Box::new(table);
        let tuned = world.ask(&Tuning).unwrap_or_default();
        let groups = MindSource::find(&self.registry, USUAL_MIND)?.groups(&world.roles()[0], 0..1, &tuned)?;
        Ok(Run {
            brief: Brief {
                name: self.name.clone(),
                about,
                length,
                tuned,
                breakpoints: Vec::new(),
                watches: Vec::new(),
            },
            sim: Simulation::new(world, groups, stream, seed)?,
            registry: self.registry.clone(),
        })
    }

    /// `None` if it is no file of a model.
    pub fn as_model(&self) -> Option<Result<Model>> {
        #[derive(Deserialize)]
        struct Header {
            kind: String,
        }
        #[derive(Deserialize)]
        struct File {
            setup: Model,
        }
        let text = Excerpt::new(&self.text);
        let is_model =
            self.format() == Some(Format::Mind) && text.parse::<Header>().ok()?.kind == model::KIND.name;
        is_model.then(|| text.parse::<File>().map(|file| file.setup).map_err(|error| self.locate(error)))
    }
}

impl Model {
    /// The text of its mind file, with a rule on each line.
    pub fn file(&self, about: &str) -> Result<String> {
        let layout = ron::ser::PrettyConfig::new().depth_limit(2).new_line("\n");
        let setup = ron::ser::to_string_pretty(self, layout).map_err(Error::new)?.replace('\n', "\n    ");
        let about = ron::to_string(about).map_err(Error::new)?;
        let format = Format::Mind;
        Ok(format!(
            "{MODEL_HEADING}\n(\n    format: {:?},\n    version: {},\n    about: {about},\n    kind: {:?},\n    setup: {setup},\n)\n",
            format.name(),
            format.version(),
            model::KIND.name
        ))
    }
}
