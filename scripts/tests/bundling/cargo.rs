//! The stand-in package resolves as the problem does, and build scripts are as fresh as Cargo says.

use std::fs;
use std::process::Command;

use crate::differential::Case;
use crate::sandbox::{Outcome, Sandbox, cargo};

/// A solution that prints the `VALUE` of `lib`, which it depends on by `dependency`.
fn printing(dependency: &str, more: &str) -> Case {
    Case::new(&format!(
        "--- tables\n[dependencies]\nlib = {dependency}\n\
         --- main.rs\nfn main() {{ println!(\"{{}}\", lib::VALUE); }}\n{more}"
    ))
}

fn edit(sandbox: &Sandbox, file: &str, from: &str, to: &str) {
    assert!(sandbox.read(file).contains(from), "{file}");
    sandbox.write(file, sandbox.read(file).replace(from, to));
}

/// What `baek run` prints with the variable `MODULUS` set to `value`.
fn run_with(sandbox: &Sandbox, value: &str) -> String {
    let output = sandbox
        .command(&["run", "1"])
        .env("MODULUS", value)
        .output();
    Outcome::from(output.unwrap()).exits(0).stdout.clone()
}

/// Puts a version of `lib` with these `files` in a folder that stands in for the registry.
fn publish(sandbox: &Sandbox, version: &str, keys: &str, files: &[(&str, &str)]) {
    let configuration = "[source]\ncrates-io.replace-with = \"here\"\nhere.directory = \"vendor\"";
    sandbox.write(".cargo/config.toml", configuration);
    let manifest = format!("[package]\nname = \"lib\"\nversion = \"{version}\"\n{keys}");
    let own = [
        ("Cargo.toml", manifest.as_str()),
        (".cargo-checksum.json", r#"{"files":{}}"#),
    ];
    for (file, text) in own.iter().chain(files) {
        sandbox.write(&format!("vendor/lib-{version}/{file}"), text);
    }
}

const GENERATING_SCRIPT: &str = r#"fn main() {
    println!("cargo:rerun-if-env-changed=MODULUS");
    let code = format!("pub const VALUE: u32 = {};", std::env::var("MODULUS").unwrap());
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/value.rs", code).unwrap();
}"#;
const GENERATED: &str = r#"include!(concat!(env!("OUT_DIR"), "/value.rs"));"#;

fn assert_follows_the_variable(case: &Case) {
    for value in ["7", "11", "7"] {
        assert_eq!(run_with(&case.sandbox, value), format!("{value}\n"));
    }
}

#[test]
fn a_path_librarys_build_script_generates_anew() {
    let files = format!("--- lib/build.rs\n{GENERATING_SCRIPT}\n--- lib/lib.rs\n{GENERATED}");
    assert_follows_the_variable(&printing("{ path = \"../../lib\" }", &files));
}

#[test]
fn a_published_crates_build_script_generates_anew() {
    let case = printing("\"1\"", "");
    let files = [("build.rs", GENERATING_SCRIPT), ("src/lib.rs", GENERATED)];
    publish(&case.sandbox, "1.0.0", "", &files);
    assert_follows_the_variable(&case);
}

#[test]
#[ignore = "needs git"]
fn a_git_librarys_build_script_generates_anew() {
    let files = format!("--- lib/build.rs\n{GENERATING_SCRIPT}\n--- lib/lib.rs\n{GENERATED}");
    let case = printing("{ path = \"../../lib\" }", &files);
    case.depend_through_git();
    assert_follows_the_variable(&case);
}

#[test]
fn a_published_crates_build_script_follows_a_file_that_it_names() {
    let case = printing("\"1\"", "");
    let script = r#"fn main() {
        let file = std::env::var("MODULUS").unwrap();
        println!("cargo:rerun-if-changed={}", file);
        println!("cargo:rustc-env=VALUE={}", std::fs::read_to_string(file).unwrap());
    }"#;
    let source = "pub const VALUE: &'static str = env!(\"VALUE\");";
    let files = [("build.rs", script), ("src/lib.rs", source)];
    publish(&case.sandbox, "1.0.0", "", &files);
    for value in ["7", "11"] {
        case.sandbox.write("modulus", value);
        let file = case.sandbox.path("modulus");
        let printed = run_with(&case.sandbox, file.to_str().unwrap());
        assert_eq!(printed, format!("{value}\n"));
    }
}

#[test]
fn a_library_with_a_build_script_is_bundled_once() {
    let files = format!("--- lib/build.rs\n{GENERATING_SCRIPT}\n--- lib/lib.rs\n{GENERATED}");
    let sandbox = printing("{ path = \"../../lib\" }", &files).sandbox;
    let cached = || {
        run_with(&sandbox, "7");
        let entries = fs::read_dir(sandbox.path("target/baek/libraries")).unwrap();
        let files = entries.flatten().filter(|entry| entry.path().is_file());
        let time = |entry: fs::DirEntry| entry.metadata().unwrap().modified().unwrap();
        let mut times = Vec::from_iter(files.map(time));
        times.sort();
        times
    };
    let first = cached();
    // Cargo's answer, the outline and the bundle.
    assert_eq!(first.len(), 3);
    assert_eq!(cached(), first);
}

#[test]
fn versions_are_picked_by_the_resolver_and_the_rust_version_of_any_member() {
    let own = "rust-version = \"1.63\"\n";
    let inherited = "rust-version.workspace = true\n";
    for (resolver, first, second, excluded, wanted) in [
        ("3", own, "", "old", "1.0.0"),
        ("3", inherited, "", "old", "1.0.0"),
        ("3", "", own, "old", "1.0.0"),
        ("3", "", own, "problems/2", "1.1.0"),
        ("3", "", "", "old", "1.1.0"),
        ("2", own, "", "old", "1.1.0"),
    ] {
        let case = printing("\"1\"", "");
        let sandbox = &case.sandbox;
        let source = "pub const VALUE: &'static str = env!(\"CARGO_PKG_VERSION\");";
        for (version, rust) in [("1.0.0", "1.60"), ("1.1.0", "1.85")] {
            let keys = format!("rust-version = \"{rust}\"");
            publish(sandbox, version, &keys, &[("src/lib.rs", source)]);
        }
        let root = format!("resolver = \"{resolver}\"\npackage.{own}");
        edit(sandbox, "Cargo.toml", "resolver = \"2\"", &root);
        edit(sandbox, "Cargo.toml", "\"old\"", &format!("{excluded:?}"));
        let package = format!("[package]\n{first}");
        edit(sandbox, "problems/1/Cargo.toml", "[package]\n", &package);
        sandbox.problem(2, second, "fn main() {}");
        // Cargo comes second, since it writes the lock file.
        assert_eq!(run_with(sandbox, ""), format!("{wanted}\n"));
        assert_eq!(case.cargo_output(), format!("{wanted}\n"));
    }
}

const FEATURED: &str = "--- lib/tables\n[features]\ndefault = [\"d\"]\nd = []\nw = []\np = []\n--- lib/lib.rs\n\
    pub const VALUE: u8 = 100 * cfg!(feature = \"d\") as u8 + 10 * cfg!(feature = \"w\") as u8 + cfg!(feature = \"p\") as u8;";

fn inheriting(shared: &str, own: &str, edition: &str) -> Case {
    let own = format!("{{ workspace = true{own} }}");
    let case = printing(&own, &format!("--- edition\n{edition}\n{FEATURED}"));
    let table = "[workspace.dependencies]\n";
    let entry = format!("{table}lib = {{ path = \"lib\"{shared} }}\n");
    edit(&case.sandbox, "Cargo.toml", table, &entry);
    case
}

#[test]
fn inherited_features_are_those_of_cargo() {
    let (off, on) = (", default-features = false", ", default-features = true");
    for (shared, own, wanted) in [
        (", features = [\"w\"]", ", features = [\"p\"]", "111\n"),
        (off, ", features = [\"p\"]", "1\n"),
        (off, on, "100\n"),
        ("", off, "100\n"),
        ("", ", default_features = false", "100\n"),
    ] {
        let case = inheriting(shared, own, "2021");
        assert_eq!(run_with(&case.sandbox, ""), wanted, "{shared}; {own}");
    }
}

/// Cargo refuses it before 1.99, and honours it since.
#[test]
fn default_features_are_turned_off_in_edition_2024_if_cargo_does_so() {
    let sandbox = inheriting("", ", default-features = false", "2024").sandbox;
    let mut run = Command::new(cargo());
    run.args(["run", "--quiet", "--package=boj-1", "--target-dir=target"]);
    let by_cargo = Outcome::from(run.current_dir(sandbox.path("")).output().unwrap());
    let by_us = sandbox.baek(&["run", "1"]);
    match by_cargo.code {
        Some(0) => assert_eq!(by_us.exits(0).stdout, "0\n"),
        _ => drop(
            by_us
                .exits(2)
                .says("`default-features = false` cannot override"),
        ),
    }
}

#[test]
fn the_first_resolver_adds_the_features_of_dev_dependencies() {
    for (resolver, wanted) in [("", "101\n"), ("resolver = \"2\"", "100\n")] {
        let tables = "{ path = \"../../lib\" }\n[dev-dependencies]\nlib = { path = \"../../lib\", features = [\"p\"] }";
        let case = printing(tables, FEATURED);
        edit(&case.sandbox, "Cargo.toml", "resolver = \"2\"", resolver);
        assert_eq!(run_with(&case.sandbox, ""), wanted);
        assert_eq!(case.cargo_output(), wanted);
    }
}

#[test]
fn a_feature_may_name_a_dev_dependency() {
    let tables = "{ path = \"../../lib\" }\n[dev-dependencies]\nslow.path = \"../../slow\"\n\
        [features]\ncheck = [\"slow/all\"]";
    let slow = format!("{FEATURED}\n--- slow/tables\n[features]\nall = []\n--- slow/lib.rs\n");
    assert_eq!(run_with(&printing(tables, &slow).sandbox, ""), "100\n");
}

#[test]
fn a_replacement_is_inlined() {
    let case = printing("\"1\"", "--- lib/lib.rs\npub const VALUE: u8 = 2;");
    let original = [("src/lib.rs", "pub const VALUE: u8 = 1;")];
    publish(&case.sandbox, "1.2.3", "", &original);
    let replace = "[replace]\n\"lib:1.2.3\" = { path = \"lib\" }\n";
    let root = case.sandbox.read("Cargo.toml") + replace;
    case.sandbox.write("Cargo.toml", root);
    assert_eq!(run_with(&case.sandbox, ""), "2\n");
}

#[cfg(unix)]
#[test]
fn the_configuration_is_the_workspaces_though_target_is_a_link() {
    let case = printing(
        "\"1\"",
        "--- lib/lib.rs\npub const VALUE: u8 = 2;\n--- lib/build.rs\nfn main() {}\n\
         --- .cargo/config.toml\nnet.offline = true\n[patch.crates-io]\nlib.path = \"lib\"",
    );
    let elsewhere = Sandbox::new();
    elsewhere.write(".cargo/config.toml", "[broken");
    elsewhere.write("builds/keep", "");
    std::os::unix::fs::symlink(elsewhere.path("builds"), case.sandbox.path("target")).unwrap();
    assert_eq!(run_with(&case.sandbox, ""), "2\n");
}
