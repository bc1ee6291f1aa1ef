//! A user's workspace, made by `baek init`, with this repository's problems in it.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use toml_edit::DocumentMut;

use crate::timing::succeed;

pub const PROBLEMS: [u32; 3] = [20187, 17613, 30193];

const SUM: &str = "\
use common::{Reader, Writer};

fn main() {
    let (a, b): (i64, i64) = Reader::stdin().read();
    Writer::stdout().line(a + b);
}
";

pub struct Workspace {
    folder: TempDir,
    /// The compiler itself, so that rustup's start-up does not flatter the tool.
    rustc: PathBuf,
    edits: Cell<u32>,
}

impl Workspace {
    pub fn new() -> Self {
        let sysroot: Vec<u8> = Command::new("rustc")
            .args(["--print", "sysroot"])
            .output()
            .unwrap()
            .stdout;
        let workspace = Self {
            folder: TempDir::new().unwrap(),
            rustc: Path::new(String::from_utf8(sysroot).unwrap().trim()).join("bin/rustc"),
            edits: Cell::new(0),
        };
        workspace.baek(&["init", "."]);
        // The repository's problems inherit their lints.
        let manifest: String = fs::read_to_string(workspace.root().join("Cargo.toml")).unwrap();
        workspace.write("Cargo.toml", manifest + "\n[workspace.lints]\n");
        let repository: &Path = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        for id in PROBLEMS {
            for folder in [
                format!("problems/{id}"),
                format!("problems/{id}/src"),
                format!("testcases/{id}"),
            ] {
                for entry in fs::read_dir(repository.join(&folder)).unwrap().flatten() {
                    if let Ok(contents) = fs::read(entry.path()) {
                        workspace.write(
                            &format!("{folder}/{}", entry.file_name().display()),
                            contents,
                        );
                    }
                }
            }
            workspace.drop_examples(id);
        }
        workspace
    }

    /// The repository lints its helpers as examples, with a `testkit` that a user's workspace lacks.
    fn drop_examples(&self, id: u32) {
        let name: String = format!("problems/{id}/Cargo.toml");
        let text: String = fs::read_to_string(self.root().join(&name)).unwrap();
        let mut manifest: DocumentMut = text.parse().unwrap();
        manifest.remove("example");
        manifest.remove("dev-dependencies");
        self.write(&name, manifest.to_string());
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let path: PathBuf = self.root().join(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn solution(&self, id: u32) -> String {
        fs::read_to_string(self.root().join(format!("problems/{id}/src/main.rs"))).unwrap()
    }

    /// Adds A+B, with one case.
    pub fn add_sum_problem(&self, id: u32) {
        let package: String =
            format!("name = \"boj-{id}\"\nversion = \"0.1.0\"\nedition = \"2021\"");
        let manifest: String =
            format!("[package]\n{package}\n\n[dependencies]\ncommon.workspace = true\n");
        self.write(&format!("problems/{id}/Cargo.toml"), manifest);
        self.write(&format!("problems/{id}/src/main.rs"), SUM);
        self.write(&format!("testcases/{id}/1.in"), "1 2\n");
        self.write(&format!("testcases/{id}/1.out"), "3\n");
    }

    /// Lists every problem in the lock file, as any use of Cargo or rust-analyzer does.
    pub fn lock(&self) {
        let mut command = Command::new(env!("CARGO"));
        command.args(["update", "--workspace", "--offline"]);
        succeed(command.current_dir(self.root()));
    }

    /// Gives a solution code that no cache has seen.
    pub fn edit(&self, id: u32) {
        let number: u32 = self.edits.replace(self.edits.get() + 1);
        let source: String = format!("{}const _: u32 = {number};\n", self.solution(id));
        self.write(&format!("problems/{id}/src/main.rs"), source);
    }

    /// Its number, and what it needs beyond `common`.
    pub fn describe(&self, id: u32) -> String {
        match (
            self.solution(id).contains("itertools"),
            self.root()
                .join(format!("testcases/{id}/checker.rs"))
                .exists(),
        ) {
            (true, _) => format!("{id}, with itertools"),
            (_, true) => format!("{id}, with a checker"),
            _ => id.to_string(),
        }
    }

    pub fn case_count(&self, id: u32) -> usize {
        let files = fs::read_dir(self.root().join(format!("testcases/{id}")))
            .unwrap()
            .flatten();
        files
            .filter(|file| file.path().extension().is_some_and(|ending| ending == "in"))
            .count()
    }

    /// Runs the tool, which `cargo bench` builds as `cargo install` does.
    pub fn baek(&self, args: &[&str]) {
        succeed(
            Command::new(env!("CARGO_BIN_EXE_baek"))
                .args(args)
                .current_dir(self.root()),
        );
    }

    /// Compiles the last bundle of a problem to `Main`, with the judge's command.
    pub fn rustc(&self, id: u32) {
        let mut command = Command::new(&self.rustc);
        command.args([
            "--edition",
            "2021",
            "-O",
            "-o",
            "Main",
            &format!("submit/{id}.rs"),
        ]);
        succeed(command.current_dir(self.root()));
    }
}
