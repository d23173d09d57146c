//! Every feature of `sortie-procedure`, at a usual size and ten times that.

use std::convert::Infallible;
use std::hint::black_box;
use std::time::Duration;

use harness::{Heap, Meter, Scale};
use sortie_procedure::boot::{Boot, Config, Host, Mode, Poll, Polled, Release, match_language};
use sortie_procedure::{Boxed, Machine, Outcome, Procedure, Step, Tick, Wait};

#[global_allocator]
static HEAP: Heap = Heap;

const FRAME: Duration = Duration::from_micros(16_667);

/// A state that counts its updates, and redirects for ever if it holds `true`.
#[derive(serde::Serialize, serde::Deserialize)]
struct State(bool);

impl Procedure<usize> for State {
    fn enter(&mut self, _: &mut usize) -> Step<Self> {
        if black_box(self.0) {
            Step::Go(Self(true))
        } else {
            Step::Stay
        }
    }

    fn update(&mut self, updates: &mut usize, _: Tick) -> Step<Self> {
        *updates += 1;
        Step::Stay
    }
}

impl Procedure<usize, Boxed<usize>> for State {
    fn update(&mut self, _: &mut usize, _: Tick) -> Step<Boxed<usize>> {
        Step::Go(Boxed::new(Self(false)))
    }
}

fn stacked(depth: usize) -> Machine<State> {
    let mut machine = Machine::start(State(false), &mut 0);
    (1..depth).for_each(|_| _ = machine.apply(Step::Push(State(false)), &mut 0));
    machine
}

/// A host whose download and preloads take a number of ticks.
struct Slow {
    download: usize,
    loads: usize,
    polls: usize,
}

type Answer<T> = Polled<T, Infallible>;

impl Slow {
    fn work(&mut self, total: usize) -> Answer<()> {
        self.polls += 1;
        let (done, total) = (black_box(self.polls) as u64, total as u64);
        Ok(if done < total {
            Poll::Pending { done, total }
        } else {
            Poll::Done(())
        })
    }
}

impl Host for Slow {
    type Procedure = ();
    type Error = Infallible;

    fn launch(&mut self, _: &str) -> Answer<()> {
        self.work(0)
    }
    fn procedure(&self, _: &str) -> Option<()> {
        Some(())
    }
    fn load_scene(&mut self, _: &str) -> Answer<()> {
        self.work(0)
    }
    fn cancel(&mut self) {
        self.polls = 0;
    }
    fn preloads(&self) -> usize {
        self.loads
    }
    fn preload(&mut self, _: usize) -> Answer<()> {
        self.work(100 * self.loads)
    }
    fn check_version(&mut self) -> Answer<Release> {
        Ok(Poll::Done(Release::Known))
    }
    fn check_resources(&mut self) -> Answer<Option<u64>> {
        Ok(Poll::Done(Some(self.download as u64)))
    }
    fn update_resources(&mut self) -> Answer<()> {
        self.work(self.download)
    }
}

fn boot(download: usize, loads: usize, scenes: usize) {
    let mut host = Slow {
        download,
        loads,
        polls: 0,
    };
    let mut boot = Boot::new(Config::new(Mode::Updatable, "title"));
    for _ in 0..scenes {
        while boot.tick(&mut host, FRAME).is_none() {
            black_box(boot.status());
        }
        boot.load_scene("level");
    }
}

fn idle(ticks: usize, meter: &mut Meter) {
    let (mut machine, mut updates) = (stacked(10), 0);
    meter.time(|| (0..ticks).for_each(|_| _ = black_box(&mut machine).tick(&mut updates, FRAME)));
    assert_eq!(updates, ticks);
}

fn main() {
    let scale = Scale::from_args();
    scale.feature("procedure/idle", "ticks", 100_000, idle);
    scale.bound("procedure/idle/warm", "bytes allocated", 0, || {
        let mut meter = Meter::default();
        idle(1000, &mut meter);
        meter.heap()
    });
    scale.feature(
        "procedure/stack",
        "states pushed and left, 1,000 times",
        10,
        |size, meter| {
            meter.time(|| (0..1000).for_each(|_| black_box(stacked(size)).shutdown(&mut 0)));
        },
    );
    scale.feature("procedure/redirects", "ticks", 1000, |size, meter| {
        let mut machine = Machine::new(State(true));
        let mut tick = || assert_eq!(machine.tick(&mut 0, FRAME), Outcome::Redirecting);
        meter.time(|| (0..size).for_each(|_| tick()));
    });
    scale.feature("procedure/boxed", "transitions", 10_000, |size, meter| {
        let mut machine = Machine::start(Boxed::new(State(false)), &mut 0);
        meter.time(|| (0..size).for_each(|_| _ = black_box(&mut machine).tick(&mut 0, FRAME)));
    });
    scale.feature(
        "procedure/save-and-resume",
        "states",
        1000,
        |size, meter| {
            let machine = stacked(size);
            let bytes = meter.time(|| postcard::to_allocvec(&machine).unwrap());
            let loaded: Machine<State> = meter.time(|| postcard::from_bytes(&bytes).unwrap());
            assert_eq!(loaded.states().count(), size);
        },
    );
    scale.feature("procedure/wait", "polls", 100_000, |size, meter| {
        let mut wait = Wait::new(std::future::pending::<()>());
        meter.time(|| (0..size).for_each(|_| assert_eq!(black_box(&mut wait).poll(), None)));
    });
    scale.feature("procedure/boot-download", "ticks", 10_000, |size, meter| {
        meter.time(|| boot(size, 1, 1));
    });
    scale.feature(
        "procedure/boot-preload",
        "loads of 100 ticks",
        100,
        |size, meter| {
            meter.time(|| boot(0, size, 1));
        },
    );
    scale.feature(
        "procedure/boot-scenes",
        "scene changes",
        1000,
        |size, meter| {
            meter.time(|| boot(0, 1, size));
        },
    );
    scale.feature("procedure/language", "languages", 40, |size, meter| {
        let tags: Vec<_> = (0..size).map(|region| format!("es-{region:03}")).collect();
        assert_eq!(
            meter.time(|| match_language(&tags, "es_039.UTF-8")),
            Some("es-039")
        );
    });
}
