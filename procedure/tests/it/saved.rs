//! A machine in a save file.

use std::time::Duration;

use sortie_procedure::{Machine, Outcome, Procedure, Step, Tick};

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum Flow {
    Level(u8),
    Pause,
    /// Redirects this many more times.
    Countdown(u8),
}

impl Procedure<Vec<String>> for Flow {
    fn enter(&mut self, log: &mut Vec<String>) -> Step<Self> {
        log.push(format!("enter {self:?}"));
        match *self {
            Self::Countdown(left @ 1..) => Step::Go(Self::Countdown(left - 1)),
            _ => Step::Stay,
        }
    }

    fn loaded(&mut self, log: &mut Vec<String>) {
        log.push(format!("loaded {self:?}"));
    }

    fn update(&mut self, log: &mut Vec<String>, tick: Tick) -> Step<Self> {
        log.push(format!("{self:?} {:?}", tick.elapsed));
        Step::Pop
    }
}

fn reload(machine: &Machine<Flow>) -> Machine<Flow> {
    let bytes = postcard::to_allocvec(machine).unwrap();
    postcard::from_bytes(&bytes).unwrap()
}

#[test]
fn version_1_is_pinned_and_resumes_without_entering() {
    let text = include_str!("../pinned/machine-v1.json").trim_end();
    let bytes = include_bytes!("../pinned/machine-v1.postcard");
    let loaded: [Machine<Flow>; 2] = [
        serde_json::from_str(text).unwrap(),
        postcard::from_bytes(bytes).unwrap(),
    ];
    for mut machine in loaded {
        assert_eq!(serde_json::to_string(&machine).unwrap(), text);
        assert_eq!(postcard::to_allocvec(&machine).unwrap(), bytes);
        let mut log = Vec::new();
        while machine.tick(&mut log, Duration::from_secs(1)) == Outcome::Running {}
        assert_eq!(
            log,
            [
                "loaded Level(7)",
                "loaded Pause",
                "Pause 3s",
                "Level(7) 91.5s"
            ]
        );
    }
}

#[test]
fn every_owed_step_is_pinned() {
    let steps = [
        r#""Stay""#,
        r#"{"Go":7}"#,
        r#"{"Push":7}"#,
        r#""Pop""#,
        r#"{"Reset":7}"#,
        r#""Exit""#,
    ];
    for (number, step) in (0..).zip(steps) {
        let text = format!(r#"{{"V1":{{"stack":[],"owed":{step}}}}}"#);
        let machine: Machine<u8> = serde_json::from_str(&text).unwrap();
        assert_eq!(serde_json::to_string(&machine).unwrap(), text);

        // The version, the length of the stack, and the kind of step.
        let bytes = postcard::to_allocvec(&machine).unwrap();
        assert_eq!(bytes[..3], [0, 0, number]);
    }
}

#[test]
fn a_machine_resumes_before_its_start_amid_redirects_and_after_its_end() {
    let mut log = Vec::new();
    let mut machine = Machine::new(Flow::Countdown(100));
    for outcome in [
        Outcome::Redirecting,
        Outcome::Running,
        Outcome::Ended,
        Outcome::Ended,
    ] {
        machine = reload(&machine);
        assert_eq!(machine.tick(&mut log, Duration::ZERO), outcome);
    }
    assert_eq!(
        log.len(),
        101 + 1 + 2,
        "the entries, an update and two loads"
    );
}

#[test]
fn a_later_version_is_refused_by_name() {
    let error = serde_json::from_str::<Machine<Flow>>(r#"{"V2":{}}"#).unwrap_err();
    assert!(error.to_string().contains("V2"), "{error}");
}

#[test]
fn a_step_from_outside_also_comes_after_loaded() {
    let mut log = Vec::new();
    let mut machine = reload(&Machine::start(Flow::Level(1), &mut Vec::new()));
    machine.apply(Step::Push(Flow::Pause), &mut log);
    machine.tick(&mut log, Duration::ZERO);
    assert_eq!(log, ["loaded Level(1)", "enter Pause", "Pause 0ns"]);
}
