//! Runs in which nothing goes wrong but the input.

use crate::{Demo, variable};

const NOTHING: &str = "0 B at boot, 0 B in the background";

#[test]
fn each_mode_boots_its_own_way_and_pauses_over_the_level() {
    let update = "CheckVersion UpdateVersion CheckResources UpdateResources ";
    let rest = "Preload LoadingScene Menu LoadingScene Muster Level Pause Epilogue";
    let play = |mode, branch, release| {
        let run = Demo::new().play(&["--mode", mode]);
        let path = Vec::from_iter(run.0.lines().filter_map(|line| line.strip_prefix("→ ")));
        assert_eq!(path.join(" "), format!("Launch Splash {branch}{rest}"));
        assert!(run.after("release:").starts_with(release));
        run.after("result:").to_owned()
    };
    let updated = play("updatable", update, "2");
    assert_eq!(play("editor", "", "2"), updated);
    assert_ne!(play("package", "InitResources ", "1"), updated);
}

#[test]
fn a_second_run_downloads_nothing_and_remembers_the_language() {
    let demo = Demo::new();
    let (first, second) = (demo.play(&["--lang", "zh-HK"]), demo.play(&[]));
    assert!(!first.0.contains(" 0 B"), "{}", first.0);
    let summary = ["downloaded:", "language:", "battles:"].map(|label| second.after(label));
    assert_eq!(summary, [NOTHING, "zh-tw", "2"]);
    assert!(second.0.contains("船夫們") && demo.read("battle.svg").contains("雙渡口之戰"));
    let third = demo.play(&["--lang", "en"]);
    assert!(third.0.contains("Mage") && third.0.contains("ferrymen"));
    assert!(first.outcome() == third.outcome() && second.outcome() == third.outcome());
}

#[test]
fn the_seed_decides_the_result() {
    let [first, again, other] = ["7", "7", "8"].map(|n| Demo::new().play(&["--seed", n]).outcome());
    assert!(first == again && first != other);
}

#[test]
fn a_battle_ends_on_the_most_cramped_maps() {
    let demo = Demo::new();
    for row in ["..", "...", ".@....", &".".repeat(40)] {
        assert!(demo.play(&["--map", &demo.map(row)]).0.contains(" wins "));
    }
}

#[test]
fn a_battle_is_fought_on_a_tiled_json_map() {
    let (demo, json) = (Demo::new(), include_str!("../maps/field.json"));
    let run = demo.play(&["--map", &demo.write("field.json", json)]);
    assert!(!run.after("result:").contains("after 0 blows"));
}

#[test]
fn bad_input_is_named() {
    let demo = Demo::new();
    let errors = |args: &[&str]| demo.run(args, false);
    assert!(errors(&["--map", "nowhere.tmx"]).contains("nowhere.tmx"));
    assert!(errors(&["--assets", "no-old", "no-new"]).contains("no-old"));
    assert!(errors(&["--lang", "fr"]).contains("en-us, zh-cn, zh-tw"));
    assert!(errors(&["--map", &demo.map(".@.")]).contains("no two open cells"));
}

#[test]
#[ignore = "needs real maps in SORTIE_DATA"]
fn a_battle_is_fought_on_every_real_map() {
    let (demo, files) = (Demo::new(), walkdir::WalkDir::new(variable("SORTIE_DATA")));
    let paths = files.into_iter().map(|it| it.unwrap().into_path());
    let mut maps = Vec::from_iter(paths.map(|it| it.display().to_string()));
    maps.retain(|path| [".tmx", ".tmj", ".map"].iter().any(|it| path.ends_with(it)));
    assert!(maps.len() >= 15);
    for map in maps {
        let run = demo.play(&["--map", &map]);
        assert!(!run.after("result:").contains("after 0 blows"), "{map}");
    }
}

#[test]
#[ignore = "needs two real releases in SORTIE_ASSETS, and SORTIE_DATA"]
fn real_assets_arrive_whole() {
    let (demo, data) = (Demo::new(), variable("SORTIE_DATA"));
    let [old, new] = ["/old", "/new"].map(|name| variable("SORTIE_ASSETS") + name);
    let with = |map| demo.play(&["--assets", &old, &new, "--map", &format!("{data}/{map}")]);
    let first = with("tiled/ice-emblem/resources/maps/default.tmx");
    let compared = first.after("release:    2, and all").split(' ').next();
    assert!(compared.unwrap().parse::<usize>().unwrap() > 3000);
    assert_eq!(with("movingai/den312d.map").after("downloaded:"), NOTHING);
}

#[test]
fn the_manual_shows_the_demos_own_picture_and_host() {
    let (demo, host) = (Demo::new(), include_str!("../../src/demo/host.rs"));
    demo.play(&[]);
    let is_current = demo.read("battle.svg") == include_str!("../../../docs/battle.svg");
    assert!(is_current, "copy the demo's battle.svg to docs/");
    assert!(include_str!("../../../procedure/docs/boot.md").contains(host));
    assert!(host.lines().count() < 100);
}

#[test]
fn a_folder_keeps_the_assets_that_it_was_made_with() {
    let demo = Demo::new();
    let folder = demo.write("mine/zh-cn/x", "one").replace("/zh-cn/x", "");
    let args = ["--assets", &folder, &folder];
    assert!(demo.play(&args).after("release:").contains("all 14 assets"));
    demo.write("mine/zh-cn/x", "two");
    assert!(demo.run(&args, false).contains("other assets"));
}
