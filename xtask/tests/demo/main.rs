//! The demo, end to end, as a program.

mod faults;
mod playing;
mod relay;

use std::{env, fs, process::Command};

/// A folder for the demo's `--dir`.
struct Demo(tempfile::TempDir);

/// What a run has printed.
struct Printed(String);

impl Demo {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(["demo", "--dir"]).arg(self.0.path());
        command.args(args).env("LANGUAGE", "en_GB");
        command
    }

    fn run(&self, args: &[&str], succeeds: bool) -> String {
        let output = self.command(args).output().unwrap();
        let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        assert_eq!(output.status.success(), succeeds, "{args:?}: {text}");
        text
    }

    fn play(&self, args: &[&str]) -> Printed {
        Printed(self.run(args, true))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Writes a file, and gives its path.
    fn write(&self, name: &str, text: &str) -> String {
        let (path, sh) = (self.0.path().join(name), xshell::Shell::new().unwrap());
        sh.write_file(&path, text).unwrap();
        path.display().to_string()
    }

    /// Writes a map of one row, and gives its path.
    fn map(&self, row: &str) -> String {
        let header = format!("type octile\nheight 1\nwidth {}\nmap", row.len());
        self.write("field.map", &format!("{header}\n{row}\n"))
    }
}

impl Printed {
    /// The rest of the line that starts with `label`.
    fn after(&self, label: &str) -> &str {
        let rest = self.0.lines().find_map(|it| it.trim().strip_prefix(label));
        rest.expect(&self.0).trim()
    }

    /// The release that was played, and how the battle ended, which is the last line.
    fn outcome(&self) -> [String; 2] {
        assert!(self.0.trim_end().ends_with(self.after("result:")));
        ["release:", "result:"].map(|label| self.after(label).into())
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("set {name}"))
}
