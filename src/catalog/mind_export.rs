//! A mind file that makes a run's mind afresh, with the parameters that it was given.

use std::path::Path;

use ron::value::RawValue;
use serde::{Serialize, Serializer};

use super::mind_source::MindFile;
use super::{MindSource, Run, Shelf, Source};
use crate::engine::params::Values;
use crate::engine::{Error, Excerpt, Result};
use crate::store::{Format, SEARCH_HEADING};

#[derive(Serialize)]
struct Written<'a> {
    format: &'static str,
    version: u32,
    about: &'a str,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "without_some")]
    setup: Option<&'a RawValue>,
    params: Values,
}

fn without_some<S: Serializer>(setup: &Option<&RawValue>, out: S) -> Result<S::Ok, S::Error> {
    match setup {
        Some(setup) => setup.trim().serialize(out),
        None => out.serialize_none(),
    }
}

impl Run {
    /// The text of a file that starts from the subject's own mind file, and sets `changes`. It is tried as if it
    /// were at `path`, so that it is known to give the very mind that the run began with.
    pub fn mind_file(&self, about: &str, changes: Values, path: &Path) -> Result<String> {
        let subject = self.sim.subject();
        let base = self.registry.find(&self.sim.group(subject).source, &[Shelf::Minds, Shelf::Maps])?;
        Error::unless(
            base.format() == Some(Format::Mind),
            format_args!(
                "a mind file cannot start from `{}`, which is neither built in nor a mind file",
                base.label()
            ),
        )?;
        let format = Format::Mind;
        let mut written = Written {
            format: format.name(),
            version: format.version(),
            about,
            kind: &base.name,
            setup: None,
            params: Values::new(),
        };
        if base.path.is_some() {
            let text = Excerpt::new(&base.text);
            let file: MindFile<'_> = text.parse()?;
            written.kind = file.kind;
            written.setup = file.setup;
            let settings = file.params.settings(text, &base.label())?;
            written.params.extend(settings.into_iter().map(|setting| (setting.key, setting.value)));
        }
        written.params.extend(changes);
        let body =
            ron::ser::to_string_pretty(&written, ron::ser::PrettyConfig::default()).map_err(Error::new)?;
        let text = format!("{SEARCH_HEADING}\n{body}\n");
        let source = self.registry.source(&path.display().to_string(), text.clone().into())?;
        let source = Source { path: Some(path.to_owned()), ..source };
        let mind = MindSource::from_source(&source)?.build(self.sim.role(subject), &self.brief.tuned)?;
        Error::unless(
            mind.params() == self.sim.mind(subject).params(),
            "the world file or a --set gives this mind settings that the file would lack; name the mind with --mind, \
             and set its parameters as mind.NAME",
        )?;
        Ok(text)
    }
}
