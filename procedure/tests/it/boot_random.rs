//! Whatever the host and the player do, the flow ends in a scene or a named stop.

use std::time::Duration;

use proptest::{collection::vec, prelude::*, sample::select};
use sortie_procedure::boot::{Config, Release, Stage, Status};

use crate::scripted::{Act, Build, DT, Fault, Run, config};

/// The longest that one attempt takes: 30 polls with progress, then the time-out of 20.
const ATTEMPT: u32 = 30 + 20 + 1;
/// The splash, then two rounds: of six local attempts, and four stages that are tried four times
/// with three pauses.
const MOST_TICKS: u32 = 10 + 2 * (6 * ATTEMPT + 4 * (4 * ATTEMPT + 5 + 10 + 20));

fn act() -> impl Strategy<Value = (Stage, Act)> {
    use Stage::*;
    let stages = [
        Launch,
        InitResources,
        CheckVersion,
        UpdateVersion,
        CheckResources,
        UpdateResources,
        Preload,
        LoadingScene,
    ];
    let act = prop_oneof![
        3 => (0..30u64).prop_map(Act::Work),
        3 => (0..30u64).prop_map(|polls| Act::Fail(polls, Fault::Network)),
        1 => (0..30u64).prop_map(|polls| Act::Fail(polls, Fault::Signature)),
        2 => (0..30u64).prop_map(Act::Stall),
        2 => (0..40u64).prop_map(Act::Late),
        1 => Just(Act::Circle),
    ];
    (select(stages.to_vec()), act)
}

prop_compose! {
    fn settings()(
        mode in select(vec![Build::Editor, Build::Package, Build::Updatable, Build::Updatable]),
        splash in 0..10u32,
        ask_above in 0..10_000u64,
        required: bool,
    ) -> (Build, Config, bool) {
        let config = config().splash(splash * DT).ask_above(ask_above);
        (mode, if required { config.require_update() } else { config }, required)
    }
}

/// Presses one of the player's buttons, or none, whether or not it is on the screen.
fn press(run: &mut Run, button: u8) {
    match button {
        0 => run.boot.accept(),
        1 => run.boot.decline(),
        2 => run.boot.retry(),
        3 => run.boot.skip_splash(),
        4 => run.boot.load_scene("village"),
        5 => run.boot.load_scene("nowhere"),
        _ => {}
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_flow_never_hangs(
        (build, config, required) in settings(),
        acts in vec(act(), 0..40),
        release in select(vec![Release::Known, Release::New, Release::New, Release::NeedsNewerApp]),
        missing in prop::option::of(0..10_000u64),
        complete: bool,
        buttons in vec(0..20u8, 0..60),
        lengths in vec(prop_oneof![9 => 100..300u64, 1 => 100..10_000_000u64], 1..10),
    ) {
        let mut run = Run::new(build, config);
        if complete {
            run = run.playable();
        }
        let most_stops = 2 * acts.len() + 5;
        run.host.acts = acts.into();
        (run.host.release, run.host.missing) = (release, missing);
        let mut lengths = lengths.into_iter().map(Duration::from_millis).cycle();
        for button in buttons {
            press(&mut run, button);
            run.tick(lengths.next().unwrap());
        }
        run.boot.load_scene("title");
        // From here the player says yes and retries, until the script has no failure left.
        let mut given = Vec::new();
        for _ in 0..most_stops {
            let stopped = (0..MOST_TICKS).any(|_| {
                given.extend(run.tick(lengths.next().unwrap()));
                !run.is_busy()
            });
            assert!(stopped && run.host.job.is_none(), "{:?}", run.boot);
            run.boot.retry();
            run.boot.accept();
        }
        if run.boot.status() == Status::Ready {
            assert_eq!(given, ["Menu"]);
        } else {
            assert_eq!((release, run.boot.stage()), (Release::NeedsNewerApp, Stage::CheckVersion));
        }
        assert!(run.boot.offline().is_none() || (!run.host.complete.is_empty() && !required));
    }
}
