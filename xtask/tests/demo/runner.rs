//! Running the demo in a temporary folder, and reading what it prints.

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use tempfile::TempDir;
use xshell::Shell;

/// A folder for the demo's `--dir`. Runs in the same folder share their saves and downloads.
pub struct Demo {
    folder: TempDir,
}

/// What a run has printed.
pub struct Printed {
    pub text: String,
}

/// The lines of a run that say what was played, and how the battle ended.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    release: String,
    result: String,
}

impl Demo {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { folder }
    }

    pub fn dir(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(["demo", "--dir"]).arg(self.dir()).args(args);
        command.env("LANGUAGE", "en_GB");
        command
    }

    /// Runs the demo, which must succeed.
    pub fn play(&self, args: &[&str]) -> Printed {
        let output = self.command(args).output().unwrap();
        let text = text_of(&output);
        assert!(output.status.success(), "{args:?}: {text}");
        Printed { text }
    }

    /// Runs the demo, which must fail, and gives what it printed.
    pub fn fail(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        let text = text_of(&output);
        assert!(!output.status.success(), "{args:?}: {text}");
        text
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.dir().join(name)).unwrap()
    }

    /// Writes a file, and gives its path.
    pub fn write(&self, name: &str, text: &str) -> String {
        let path = self.dir().join(name);
        Shell::new().unwrap().write_file(&path, text).unwrap();
        path.display().to_string()
    }

    /// Writes a Moving AI map of one row, and gives its path.
    pub fn write_map(&self, row: &str) -> String {
        let header = format!("type octile\nheight 1\nwidth {}\nmap", row.len());
        self.write("field.map", &format!("{header}\n{row}\n"))
    }
}

/// Standard error, and then standard output.
fn text_of(output: &Output) -> String {
    let stderr = str::from_utf8(&output.stderr).unwrap();
    let stdout = str::from_utf8(&output.stdout).unwrap();
    format!("{stderr}{stdout}")
}

impl Printed {
    /// The rest of the first line that starts with `label`.
    pub fn after(&self, label: &str) -> &str {
        for line in self.text.lines() {
            if let Some(rest) = line.trim().strip_prefix(label) {
                return rest.trim();
            }
        }
        panic!("no line starts with {label:?}:\n{}", self.text);
    }

    /// Also checks that the result is the last line.
    pub fn outcome(&self) -> Outcome {
        let result = self.after("result:");
        assert!(self.text.trim_end().ends_with(result));
        Outcome {
            release: self.after("release:").to_owned(),
            result: result.to_owned(),
        }
    }
}

/// The value of an environment variable that a test needs.
pub fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("set {name}"))
}
