//! An update that is about to run against a [`Host`].

use super::host::{Host, Reply, Request};
use super::world::*;
use crate::{Error, Updater};

pub(crate) const ALWAYS: usize = usize::MAX;

/// A player on release 1, and a host with release 2, which takes ranges of deltas and of whole blocks.
pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) host: Host,
    pub(crate) updater: Updater,
    pub(crate) old: Files,
    pub(crate) new: Files,
}

pub(crate) fn stage() -> Stage {
    let world = World::new();
    let old = files([("edited", prose(1, 20_000)), ("same", noise(2, 100))]);
    world.ship(&old);
    let mut new = old.clone();
    new.insert("edited".into(), edited(&old["edited"]));
    new.extend((0..6).map(|nth| (format!("new-{nth}"), noise(10 + nth, 150_000))));
    world.publish(&new);
    let host = Host::new(&world);
    let updater = world.start_at(&host.url);
    Stage {
        world,
        host,
        updater,
        old,
        new,
    }
}

impl Stage {
    #[track_caller]
    pub(crate) fn succeeds(&self) {
        assert_holds(&update(&self.updater, &["base"]).unwrap(), &self.new);
    }

    /// The old release must still work, and the update too once the host behaves.
    #[track_caller]
    pub(crate) fn fails(&self) -> Error {
        let error = update(&self.updater, &["base"]).unwrap_err();
        assert_holds(&self.world.start().installed(), &self.old);
        self.host.behave();
        let updated = update(&self.world.start_at(&self.host.url), &["base"]).unwrap();
        assert_holds(&updated, &self.new);
        error
    }
}

/// A stage whose host has `fault` in its first `times` answers with data.
pub(crate) fn on_data(
    times: usize,
    fault: impl Fn(&Request, &mut Reply) + Send + Sync + 'static,
) -> Stage {
    let stage = stage();
    stage.host.misbehave_on_data(times, fault);
    stage
}

/// A stage whose host has `fault` in every answer for a file whose name ends with `suffix`.
pub(crate) fn on_file(
    suffix: &'static str,
    fault: impl Fn(&mut Reply) + Send + Sync + 'static,
) -> Stage {
    let stage = stage();
    stage.host.misbehave(move |request, reply| {
        if request.file.ends_with(suffix) {
            fault(reply);
        }
    });
    stage
}
