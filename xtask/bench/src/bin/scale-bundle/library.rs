//! Each feature through the library.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Read, Seek, SeekFrom};

use fastrand::Rng;
use harness::bundle::{Studio, content, update};
use harness::{Scale, scratch};
use sortie_bundle::scene::{Scene, Step};
use sortie_bundle::{Bundle, Loader};

use crate::game::{Game, Games, files, history};

fn read_all(game: &Game, bundle: &Bundle) {
    for name in &game.names {
        black_box(bundle.read(name).unwrap());
    }
}

pub fn reading(scale: &Scale, games: &Games) {
    games.feature(scale, "bundle/read-loose", |game, meter| {
        meter.time(|| read_all(game, &Bundle::loose(game.studio.path("new")).unwrap()));
    });
    games.feature(scale, "bundle/read-variant", |game, meter| {
        meter.time(|| read_all(game, &game.studio.builtin().variants(["fr", "de"])));
    });
    games.feature(scale, "bundle/read-from-bytes", |game, meter| {
        let bytes = fs::read(game.studio.path("builtin")).unwrap();
        meter.time(|| read_all(game, &Bundle::from_bytes(bytes).unwrap()));
    });
    games.feature(scale, "bundle/read-part", |game, meter| {
        let file = File::open(game.studio.path("builtin")).unwrap();
        let part = 0..file.metadata().unwrap().len();
        meter.time(|| read_all(game, &Bundle::open_part(&file, part).unwrap()));
    });
    games.feature(scale, "bundle/read-updated", |game, meter| {
        let (_store, updater) = game.player(Some(game.studio.builtin()));
        let bundle = update(&updater);
        meter.time(|| read_all(game, &bundle));
    });
    for (kind, open) in [
        ("", (|game| game.studio.builtin()) as fn(&Game) -> Bundle),
        ("-loose", |game| {
            Bundle::loose(game.studio.path("new")).unwrap()
        }),
    ] {
        games.feature(scale, &format!("bundle/list{kind}"), |game, meter| {
            let names = meter.time(|| open(game).list("").unwrap());
            assert_eq!(names.len(), game.names.len());
        });
        games.feature(scale, &format!("bundle/contains{kind}"), |game, meter| {
            let absent: Vec<_> = game.names.iter().map(|name| format!("{name}x")).collect();
            let (bundle, names) = (open(game), game.names.iter().chain(&absent));
            let found = meter.time(|| names.filter(|name| bundle.contains(name).unwrap()).count());
            assert_eq!(found, game.names.len());
        });
    }
    games.feature(scale, "bundle/verify", |game, meter| {
        assert!(
            meter
                .time(|| game.studio.builtin().verify().wait().unwrap())
                .is_empty()
        );
    });
    scale.feature("bundle/stream-and-seek", "MB", 5, |size, meter| {
        let (folder, rng) = (scratch(), &mut Rng::with_seed(4));
        let [source, pack] = ["source", "pack"].map(|name| folder.path().join(name));
        content::write(&source, "film", &content::text(rng, size * 1_000_000));
        sortie_bundle::pack(source, &pack).wait().unwrap();
        let mut stream = Bundle::open(pack).unwrap().stream("film").unwrap();
        meter.time(|| {
            let length = io::copy(&mut stream, &mut io::sink()).unwrap();
            for _ in 0..size * 10 {
                stream
                    .seek(SeekFrom::Start(rng.u64(..length - 100)))
                    .unwrap();
                stream.read_exact(&mut [0; 100]).unwrap();
            }
        });
    });
}

pub fn loading(scale: &Scale, games: &Games) {
    let loader = |game: &Game| {
        Loader::new(game.studio.builtin(), |_, bytes| {
            io::Result::Ok(bytes.to_vec())
        })
    };
    games.feature(scale, "bundle/load-on-workers", |game, meter| {
        meter.time(|| loader(game).load(&game.names).wait().unwrap());
    });
    games.feature(scale, "bundle/load-at-each-poll", |game, meter| {
        meter.time(|| loader(game).workers(0).load(&game.names).wait().unwrap());
    });
    games.feature(scale, "bundle/load-one-job-each", |game, meter| {
        let loader = loader(game);
        meter.time(|| {
            let jobs: Vec<_> = game.names.iter().map(|name| loader.load([name])).collect();
            jobs.into_iter().for_each(|job| drop(job.wait().unwrap()));
        });
    });
    games.feature(scale, "bundle/load-shared-and-unload", |game, meter| {
        let loader = loader(game);
        let held = loader.load(&game.names).wait().unwrap();
        meter.time(|| drop((loader.load(&game.names).wait().unwrap(), held)));
    });
}

pub fn scenes(scale: &Scale) {
    let xml = |nodes| content::scene_xml(nodes, nodes / 10).into_bytes();
    scale.feature("bundle/scene-xml", "nodes", 5000, |nodes, meter| {
        let xml = xml(nodes);
        meter.time(|| Scene::from_xml(&xml).unwrap());
    });
    scale.feature("bundle/scene-postcard", "nodes", 5000, |nodes, meter| {
        let stored = postcard::to_allocvec(&Scene::from_xml(&xml(nodes)).unwrap()).unwrap();
        meter.time(|| postcard::from_bytes::<Scene>(&stored).unwrap());
    });
    scale.feature("bundle/scene-instantiate", "nodes", 5000, |nodes, meter| {
        let scene = Scene::from_xml(&xml(nodes)).unwrap();
        meter.time(|| {
            let mut walk = scene.instantiate(|name| name.parse::<u32>().ok()).unwrap();
            let mut world = Vec::new();
            while walk.remaining() > 0 {
                for step in walk.steps().take(100) {
                    if let Step::Node {
                        parent,
                        asset,
                        node,
                    } = black_box(step)
                    {
                        world.push((parent, *asset, node.clone()));
                    }
                }
            }
            world
        });
    });
}

pub fn publishing(scale: &Scale, games: &Games) {
    games.feature(scale, "bundle/pack", |game, meter| {
        let (source, file) = (game.studio.path("new"), game.studio.path("pack"));
        meter.time(|| sortie_bundle::pack(source, file).wait().unwrap());
    });
    games.feature(scale, "bundle/publish-two-releases", |game, meter| {
        let mut studio = Studio::default();
        meter.time(|| ["old", "new"].map(|name| studio.publish(&game.studio.path(name))));
    });
    scale.feature(
        "bundle/publish-many-releases",
        "releases",
        8,
        |releases, meter| {
            meter.time(|| history(releases, |_| ()));
        },
    );
    scale.feature("bundle/prune", "releases", 8, |releases, meter| {
        let studio = history(releases, |_| ());
        meter.time(|| sortie_bundle::prune(studio.path("site"), releases / 2).unwrap());
    });
}

pub fn updating(scale: &Scale, games: &Games) {
    games.feature(scale, "bundle/update-from-nothing", |game, meter| {
        let (_store, updater) = game.player(None);
        meter.time(|| update(&updater));
    });
    games.feature(scale, "bundle/update-from-builtin", |game, meter| {
        let (_store, updater) = game.player(Some(game.studio.builtin()));
        meter.time(|| update(&updater));
    });
    games.feature(scale, "bundle/update-already-done", |game, meter| {
        let (store, _) = game.installed();
        meter.time(|| update(&game.studio.updater(None, store.path(), &game.host.url)));
    });
    games.feature(scale, "bundle/switch-variant", |game, meter| {
        let (_store, updater) = game.installed();
        let updater = updater.variants(["de"]);
        let plan = meter.time(|| updater.plan_installed(["base"]).wait().unwrap());
        assert!(!plan.is_empty());
        meter.time(|| updater.download(plan).wait().unwrap());
    });
    games.feature(scale, "bundle/remove-group", |game, meter| {
        let (_store, updater) = game.installed();
        let bundle = meter.time(|| updater.remove_group("extra").wait().unwrap());
        assert!(!bundle.has_group("extra"));
    });
    games.feature(scale, "bundle/repair", |game, meter| {
        let (store, _) = game.installed();
        let (size, pack) = files(store.path()).max().unwrap();
        let mut bytes = fs::read(&pack).unwrap();
        bytes[size as usize / 2] ^= 1;
        fs::write(pack, bytes).unwrap();
        let updater = game.studio.updater(None, store.path(), &game.host.url);
        let faults = |bundle: Bundle| bundle.verify().wait().unwrap().len();
        let counts = meter.time(|| [faults(updater.installed()), faults(update(&updater))]);
        assert_eq!(counts, [1, 0]);
    });
    scale.feature(
        "bundle/update-at-every-release",
        "releases",
        8,
        |releases, meter| {
            history(releases, |studio| {
                let (store, site) = (studio.path("store"), studio.path("site"));
                meter.time(|| update(&studio.updater(None, &store, site.to_str().unwrap())));
            });
        },
    );
}
