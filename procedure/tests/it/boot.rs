//! The boot flow when nothing fails.

use std::time::Duration;

use sortie_procedure::boot::{Boot, Cause, Host, Mode, Poll, Polled, Release, Stage, Status};

use crate::scripted::{Act, Build, DT, Fault, Run, config};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn each_mode_takes_its_own_way() {
    for (mode, way) in [
        (Build::Editor, ""),
        (Build::Package, " InitResources"),
        (
            Build::Updatable,
            " CheckVersion UpdateVersion CheckResources UpdateResources",
        ),
    ] {
        let mut run = Run::new(mode, config().splash(SECOND));
        assert_eq!(run.settle(), Some("Menu"));
        assert_eq!(
            run.path(),
            format!("Launch Splash{way} Preload LoadingScene")
        );
        assert_eq!((run.tick(DT), run.boot.status()), (None, Status::Ready));
        assert_eq!(run.boot.offline(), None);
    }
}

#[test]
fn an_up_to_date_game_fetches_nothing() {
    let mut run = Run::new(Build::Updatable, config().ask_above(0));
    (run.host.release, run.host.missing) = (Release::Known, None);
    assert_eq!(run.settle(), Some("Menu"));
    assert_eq!(
        run.path(),
        "Launch CheckVersion CheckResources Preload LoadingScene"
    );
}

#[test]
fn an_empty_update_completes_without_a_question() {
    let mut run = Run::new(Build::Updatable, config().ask_above(0));
    run.host.missing = Some(0);
    assert_eq!(run.settle(), Some("Menu"));
    assert_eq!(run.attempts(Stage::UpdateResources), 1);
}

#[test]
fn the_splash_lasts_its_time_unless_skipped() {
    let time = |splash, skip| {
        let mut run = Run::new(Build::Editor, config().splash(splash));
        run.tick(DT);
        if skip {
            run.tick(DT);
            assert_eq!(run.progress().fraction(), 0.02);
            run.boot.skip_splash();
        }
        run.settle();
        run.time
    };
    let without = time(Duration::ZERO, false);
    assert_eq!(time(5 * SECOND, false), without + 5 * SECOND);
    assert_eq!(time(5 * SECOND, true), without + 2 * DT);
}

#[test]
fn a_download_waits_for_the_player_however_long() {
    let mut run = Run::new(Build::Updatable, config().ask_above(4999));
    run.boot.accept();
    run.settle();
    (0..100).for_each(|_| assert_eq!(run.tick(SECOND), None));
    assert_eq!(run.boot.status(), Status::Asking { bytes: 5000 });
    assert_eq!(run.attempts(Stage::UpdateResources), 0);
    run.boot.accept();
    assert_eq!(run.progress().total, 5000);
    assert_eq!(run.settle(), Some("Menu"));
    assert_eq!(
        Run::new(Build::Updatable, config().ask_above(5000)).settle(),
        Some("Menu")
    );
}

#[test]
fn a_download_reports_its_speed_and_time_left_without_allocating() {
    let mut run =
        Run::new(Build::Updatable, config()).with(Stage::UpdateResources, &[Act::Work(400)]);
    run.reach(Stage::UpdateResources);
    assert_eq!(run.progress().time_left(), None);
    let counted = allocation_counter::measure(|| (1..100).for_each(|_| _ = run.tick(DT)));
    assert_eq!(counted.count_total, 0);
    let progress = run.progress();
    assert_eq!(
        (progress.done, progress.total, progress.speed),
        (100_000, 400_000, 10_000)
    );
    assert_eq!(
        (progress.fraction(), progress.time_left()),
        (0.25, Some(30 * SECOND))
    );
    // The line drops to a fifth of its speed, and some ticks take no time.
    for _ in 0..20 {
        run.tick(Duration::ZERO);
        run.tick(SECOND);
    }
    assert!(
        run.progress().speed.abs_diff(2000) < 10,
        "{:?}",
        run.progress()
    );
}

#[test]
fn a_newer_app_is_a_question_and_declining_plays_the_installed_release() {
    let mut run = Run::new(Build::Updatable, config()).playable();
    (run.host.release, run.host.missing) = (Release::NeedsNewerApp, None);
    for _ in 0..2 {
        run.boot.retry();
        assert_eq!(
            (run.settle(), run.boot.status()),
            (None, Status::NeedsNewerApp)
        );
    }
    run.boot.decline();
    assert_eq!(run.settle(), Some("Menu"));
    assert_eq!(run.boot.offline().unwrap().cause, Cause::NeedsNewerApp);
    // The newer release's list is never fetched, and the installed one can still be repaired.
    assert_eq!(
        run.path(),
        "Launch CheckVersion CheckVersion CheckResources Preload LoadingScene"
    );
}

#[test]
fn declining_a_newer_app_downloads_what_the_installed_release_lacks() {
    let mut run = Run::new(Build::Updatable, config());
    run.host.release = Release::NeedsNewerApp;
    run.settle();
    run.boot.decline();
    assert_eq!(run.settle(), Some("Menu"));
    assert_eq!(run.boot.offline().unwrap().cause, Cause::NeedsNewerApp);
    assert_eq!(
        run.path(),
        "Launch CheckVersion CheckResources UpdateResources Preload LoadingScene"
    );
}

#[test]
fn a_newer_app_cannot_be_declined_if_the_update_is_required_or_nothing_can_be_made_playable() {
    let required = Run::new(Build::Updatable, config().require_update()).playable();
    let mut no_release = Run::new(Build::Updatable, config());
    no_release.host.missing = None;
    let refused = [Act::Fail(0, Fault::Signature)];
    let pruned = Run::new(Build::Updatable, config()).with(Stage::UpdateResources, &refused);
    for mut run in [required, no_release, pruned] {
        run.host.release = Release::NeedsNewerApp;
        run.settle();
        run.boot.decline();
        run.assert_fails(Stage::CheckVersion, Cause::NeedsNewerApp);
        assert_eq!(
            (run.boot.stage(), run.boot.offline()),
            (Stage::CheckVersion, None)
        );
        run.host.release = Release::New;
        run.boot.retry();
        assert_eq!(run.settle(), Some("Menu"));
    }
}

#[test]
fn only_a_download_makes_the_game_launch_again() {
    for (missing, launches) in [(None, 1), (Some(0), 2)] {
        let mut run = Run::new(Build::Updatable, config());
        run.host.missing = missing;
        assert_eq!(run.settle(), Some("Menu"));
        assert_eq!(
            (run.attempts(Stage::Launch), run.host.selected.len()),
            (launches, launches)
        );
    }
}

#[test]
fn scenes_follow_one_another_and_a_load_can_be_overtaken() {
    let mut run = Run::new(Build::Editor, config());
    run.boot.load_scene("village");
    assert_eq!(run.settle(), Some("Level"));
    run = run.with(Stage::LoadingScene, &[Act::Work(10)]);
    run.boot.load_scene("village");
    run.tick(DT);
    run.boot.load_scene("title");
    assert_eq!(run.progress().done, 0);
    assert_eq!(run.settle(), Some("Menu"));
    assert_eq!(
        run.path(),
        "Launch Preload LoadingScene LoadingScene LoadingScene"
    );
}

/// No more than package mode needs, and three loads of 1, 2 and 3 steps. It borrows.
struct Packaged<'a>(&'a mut [u64; 3]);

impl Host for Packaged<'_> {
    type Procedure = ();
    type Error = String;

    fn launch(&mut self, _: &str) -> Polled<(), String> {
        Ok(Poll::Done(()))
    }

    fn mode(&mut self) -> Mode<'_, String> {
        Mode::Package
    }

    fn load_scene(&mut self, _: &str) -> Polled<(), String> {
        Ok(Poll::Done(()))
    }

    fn cancel(&mut self) {}

    fn preloads(&self) -> usize {
        3
    }

    fn preload(&mut self, index: usize) -> Polled<(), String> {
        let (done, total) = (self.0[index], index as u64 + 1);
        self.0[index] += 1;
        Ok(if done < total {
            Poll::Pending { done, total }
        } else {
            Poll::Done(())
        })
    }
}

#[test]
fn preloads_run_side_by_side_and_add_up() {
    let (mut boot, mut polls) = (Boot::new(config()), [0; 3]);
    let mut seen = Vec::new();
    while boot.tick(&mut Packaged(&mut polls), DT).is_none() {
        let Status::Working(progress) = boot.status() else {
            panic!("{boot:?}")
        };
        seen.extend((progress.total > 0).then_some((progress.done, progress.total)));
    }
    assert_eq!(seen, [(0, 6), (3, 6), (5, 6)]);
    assert_eq!(polls, [2, 3, 4]);
}

#[test]
fn a_preload_of_unknown_size_is_not_shown_as_finished() {
    let mut run = Run::new(Build::Editor, config()).with(Stage::Preload, &[Act::Late(5)]);
    run.reach(Stage::Preload);
    (0..3).for_each(|_| _ = run.tick(DT));
    let Status::Working(progress) = run.boot.status() else {
        panic!("{:?}", run.boot.status())
    };
    assert_eq!((run.boot.stage(), progress.total), (Stage::Preload, 0));
}
