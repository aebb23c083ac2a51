//! A pupil as a save holds it: the lesson, and the rules as they stand.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::fitting::{Fit, Pending};
use super::steering::{Manoeuvre, Steering};
use super::{Experience, Familiar, Lesson, Model, Progress, Pupil, PupilParams};
use crate::engine::{Kind, Mind, Payload, Result, Role, Stored};

pub const KIND: Kind = Kind::new("imitation", 1);

#[derive(Serialize, Deserialize)]
struct StoredPupil<'a> {
    params: PupilParams,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    manoeuvres: Vec<Manoeuvre>,
    lesson: Cow<'a, Lesson>,
    models: Cow<'a, [Model; 2]>,
    /// Rules that take effect after so many more ticks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pending: Option<(u32, Cow<'a, Fit>)>,
    familiar: Cow<'a, Familiar>,
    experience: Cow<'a, Experience>,
    foreseen: Vec<bool>,
    progress: Cow<'a, Progress>,
}

pub fn store(pupil: &Pupil) -> Result<Stored> {
    let stored = StoredPupil {
        params: pupil.params.clone(),
        manoeuvres: pupil.steering.manoeuvres().to_vec(),
        lesson: Cow::Borrowed(&pupil.lesson),
        models: Cow::Borrowed(&pupil.models),
        pending: pupil.pending.as_ref().map(|pending| (pending.ticks_left, Cow::Borrowed(pending.fit()))),
        familiar: Cow::Borrowed(&pupil.familiar),
        experience: Cow::Borrowed(&pupil.experience),
        foreseen: pupil.foreseen.counts().into_iter().map(|count| count > 0).collect(),
        progress: Cow::Borrowed(&pupil.progress),
    };
    KIND.store(&stored)
}

pub fn restore(body: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let stored: StoredPupil<'_> = payload.parse()?;
    let steering = Steering::new(body).with(stored.manoeuvres)?;
    let role = steering.role();
    stored.lesson.check(&role).and(stored.experience.check(&role)).and(stored.progress.check(&role))?;
    stored.models.iter().try_for_each(|model| model.check(&role))?;
    stored.pending.iter().try_for_each(|(_, fit)| fit.check(&role))?;
    let mut pupil = Pupil {
        lesson: stored.lesson.into_owned(),
        models: stored.models.into_owned(),
        familiar: stored.familiar.into_owned(),
        experience: stored.experience.into_owned(),
        foreseen: stored.foreseen.into_iter().map(u32::from).collect::<Vec<_>>().into(),
        progress: stored.progress.into_owned(),
        ..Pupil::new(steering, stored.params)
    };
    pupil.pending =
        stored.pending.map(|(ticks_left, fit)| Pending::finished(fit.into_owned(), ticks_left, &pupil));
    Ok(Box::new(pupil))
}
