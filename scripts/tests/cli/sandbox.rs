//! A scratch workspace to run `baek` in.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::{env, fs};

use tempfile::TempDir;
use walkdir::WalkDir;

/// Obeys its input: `say TEXT`, `loop`, `touch MB` and so on.
pub const ACTOR: &str = include_str!("programs/actor.rs");

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The Cargo that runs the tests, or the one on the `PATH` if they were built on another machine.
pub fn cargo() -> String {
    env::var("CARGO").unwrap_or("cargo".to_owned())
}

/// The files of some entries of the cache, by their paths in a workspace.
type Cached = Vec<(PathBuf, Vec<u8>, fs::Permissions)>;

/// Compiling `testkit` takes seconds, so the tests do it once. The cache's keys still decide
/// whether a sandbox may use the result.
static COMPILED_TESTKIT: LazyLock<Cached> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.problem(1, "", "fn main() {}");
    let generator = "fn main() { testkit::Generator::new().line(1) }";
    sandbox.write_file("testcases/1/generator.rs", generator);
    sandbox.baek(&["case", "1", "--generate", "1"]).exits(0);
    let mut libraries = sandbox.cached_programs();
    libraries.retain(|files| files.iter().any(|it| it.1.starts_with(b"!<arch>")));
    assert_eq!(libraries.len(), 2, "testkit and its `common`");
    libraries.concat()
});

/// The same for [`ACTOR`], which is the solution of many tests.
static COMPILED_ACTOR: LazyLock<Cached> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.problem(1, "", "");
    sandbox.write_file("problems/1/src/main.rs", ACTOR);
    sandbox.baek(&["bundle", "1"]).exits(0);
    sandbox.cached_programs().concat()
});

/// A workspace that offers the real `common`, in a path with a space and Hangul.
pub struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        Self::with_settings("")
    }

    /// `settings` goes under `[workspace.metadata.baek]`.
    pub fn with_settings(settings: &str) -> Self {
        let sandbox = Self {
            folder: TempDir::with_prefix("백준 풀이 ").unwrap(),
        };
        let common = toml_edit::Value::from(repository().join("common").to_str().unwrap());
        sandbox.write(
            "Cargo.toml",
            format!(
                "[workspace]\nresolver = \"2\"\nmembers = [\"problems/*\"]\n\n\
                 [workspace.dependencies]\ncommon = {{ path = {common} }}\nitertools = \"0.16\"\n\n\
                 [workspace.metadata.baek]\n{settings}\n"
            ),
        );
        sandbox
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// Writes a file. With [`ACTOR`], or a helper that names `testkit`, the cache gets that too.
    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let text = String::from_utf8_lossy(contents.as_ref());
        if text == ACTOR {
            self.add_to_cache(&COMPILED_ACTOR);
        } else if text.contains("testkit::") && relative.ends_with(".rs") {
            self.add_to_cache(&COMPILED_TESTKIT);
        }
        self.write_file(relative, contents);
    }

    /// Makes the next command compile everything anew.
    #[cfg(unix)]
    pub fn empty_cache(&self) {
        fs::remove_dir_all(self.path("target/baek")).unwrap();
    }

    fn cached_programs(&self) -> Vec<Cached> {
        let file = |entry: walkdir::DirEntry| {
            let relative = entry.path().strip_prefix(self.folder.path()).unwrap();
            let permissions = entry.path().metadata().unwrap().permissions();
            Some((relative.into(), fs::read(entry.path()).ok()?, permissions))
        };
        let files_in = |folder| WalkDir::new(folder).into_iter().flatten().filter_map(file);
        let entries = fs::read_dir(self.path("target/baek/programs")).unwrap();
        Vec::from_iter(entries.map(|entry| files_in(entry.unwrap().path()).collect()))
    }

    fn add_to_cache(&self, files: &Cached) {
        for (file, bytes, permissions) in files {
            self.write_file(file, bytes);
            fs::set_permissions(self.folder.path().join(file), permissions.clone()).unwrap();
        }
    }

    fn write_file(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Adds a problem. `tables` follows `[package]` in its manifest.
    pub fn problem(&self, id: u32, tables: &str, solution: &str) {
        let package =
            format!("[package]\nname = \"boj-{id}\"\nversion = \"0.0.0\"\nedition = \"2021\"\n");
        self.write(
            &format!("problems/{id}/Cargo.toml"),
            format!("{package}\n{tables}\n"),
        );
        self.write(&format!("problems/{id}/src/main.rs"), solution);
    }

    /// `baek ARGS`, about to be run at the root.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_baek"));
        command.args(args).current_dir(self.folder.path());
        // Under a Korean locale, verdicts have a second name.
        command.env("LC_ALL", "C");
        command
    }

    pub fn baek(&self, args: &[&str]) -> Outcome {
        self.command(args).output().unwrap().into()
    }
}

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Checks that either stream holds `text`, with `/` in paths on every system.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        let all = format!("{}\n{}", self.stdout, self.stderr);
        assert!(
            all.contains(text) || all.replace('\\', "/").contains(text),
            "no {text:?} in:\n{all}"
        );
        self
    }
}
