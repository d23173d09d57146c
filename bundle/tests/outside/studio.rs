//! A folder in which the program is run, and what the tests compare.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use tempfile::TempDir;

pub type Files = BTreeMap<String, Vec<u8>>;

/// A temporary folder, with a key in its file `secret`.
pub struct Studio {
    folder: TempDir,
    pub public_key: String,
}

impl Studio {
    pub fn new() -> Self {
        let mut studio = Self {
            folder: tempfile::tempdir().unwrap(),
            public_key: String::new(),
        };
        studio.public_key = studio.run("keygen secret").trim_end().to_owned();
        studio
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// The program with these words, in which `KEY` stands for the public key.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sortie-bundle"));
        let words = words.replace("KEY", &self.public_key);
        command.current_dir(&self.folder).args(words.split(' '));
        command
            .env("NO_PROXY", "127.0.0.1")
            .env("no_proxy", "127.0.0.1");
        command
    }

    /// What the program prints. It must succeed, and with no terminal it must draw no bar.
    pub fn run(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{words}");
        printed(output)
    }

    /// The program's complaint. It must fail, and not by a panic.
    pub fn refusal(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{words}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// The program must succeed, and print `expected` among its words.
    #[track_caller]
    pub fn assert_prints(&self, words: &str, expected: &str) {
        let said = self.run(words);
        assert!(said.contains(expected), "{words}: {said}");
    }

    /// The program must fail, with `expected` in its complaint.
    #[track_caller]
    pub fn assert_refuses(&self, words: &str, expected: &str) {
        let complaint = self.refusal(words);
        assert!(complaint.contains(expected), "{words}: {complaint}");
    }

    /// The files that `extract` writes for these arguments.
    pub fn extracted(&self, from: &str) -> Files {
        self.run(&format!("extract {from} extracted"));
        let files = files(&self.path("extracted"));
        fs::remove_dir_all(self.path("extracted")).unwrap();
        files
    }
}

/// The standard output of a program that must have succeeded.
pub fn printed(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Every file under `folder`, by its name with `/`.
pub fn files(folder: &Path) -> Files {
    let mut found = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let path = entry.path();
        if path.is_dir() {
            for (rest, bytes) in files(&path) {
                found.insert(format!("{name}/{rest}"), bytes);
            }
        } else {
            found.insert(name, fs::read(path).unwrap());
        }
    }
    found
}

/// Where an ignored test finds a program or its data.
pub fn place(variable: &str) -> PathBuf {
    env::var_os(variable)
        .unwrap_or_else(|| panic!("set {variable}"))
        .into()
}
