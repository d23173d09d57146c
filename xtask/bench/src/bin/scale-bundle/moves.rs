//! What moved content may cost a player, and what finding it may cost the studio.

use std::{env, ffi::OsStr, process::Command};

use harness::bundle::Studio;
use harness::bundle::shapes::{self, SHAPES};
use harness::{Meter, Scale};

pub fn check(scale: &Scale) {
    for (shape, new_bytes) in SHAPES {
        let limit = new_bytes * 11 / 10 + 200_000;
        let name = format!("bundle/shape/{shape}");
        let size = || shapes::publish(shape).download_size(drop);
        scale.bound(&name, "bytes downloaded", limit, size);
    }
    let released = env::var_os("SORTIE_RELEASED_BUNDLE");
    let Some(([old, new], released)) = harness::assets().zip(released) else {
        return eprintln!("bundle/publish-time needs --assets and SORTIE_RELEASED_BUNDLE");
    };
    let publish = |program: &OsStr, meter: &mut Meter| {
        let studio = Studio::default();
        let [mut first, mut second] = [(&old, "1"), (&new, "2")].map(|(source, release)| {
            let mut command = Command::new(program);
            command.arg("publish").arg(source).arg(studio.path("site"));
            command.arg("--key").arg(studio.path("secret"));
            command.args(["--release", release]);
            command
        });
        assert!(first.output().unwrap().status.success());
        meter.run(&mut second);
    };
    let ours = harness::sortie_bundle();
    let programs = [&*released, ours.get_program()];
    scale.against("bundle/publish-time", "version 0.1", 2, programs, publish);
}
