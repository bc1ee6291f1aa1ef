//! The hints that follow a compile error or a wrong answer.

use std::env;

use crate::sandbox::{Outcome, Sandbox};

const PRINTING: &str = "`writeln!(out, \"{}\", x)`";
const READING: &str = "`input.parsed()`";
const WITH_COMMON: &str = "[dependencies]\ncommon.workspace = true";

/// Tests a solution on `common` that has `items`, a type `Big`, and `body` in its `main`.
fn test(sandbox: &Sandbox, items: &str, body: &str) -> Outcome {
    let solution = format!(
        "#![allow(unused)]\nuse common::{{Reader, Writer}};\nstruct Big;\n{items}\nfn main() {{\n\
         let (mut input, mut out) = (Reader::stdin(), Writer::stdout());\n{body}\n}}\n"
    );
    sandbox.problem(1, WITH_COMMON, &solution);
    sandbox.baek(&["test", "1"])
}

fn check_the_way_around_a_trait(sandbox: &Sandbox) {
    let generic = "fn show(value: impl common::Writable) {}";
    for (items, body, hint, other) in [
        ("", "out.line(Big); out.put(Big);", PRINTING, READING),
        ("", "out.lines(vec![Big]);", PRINTING, READING),
        ("", "out.words(vec![Big]);", PRINTING, READING),
        ("", "out.words(5);", "`out.line(x)` a single value", READING),
        ("", "out.words((1, Big));", PRINTING, READING),
        (generic, "show(Big);", PRINTING, READING),
        ("trait Writable {}", "out.line(Big);", PRINTING, READING),
        ("", "let a: Vec<Big> = input.vec(2);", READING, PRINTING),
        ("", "let a: (u8, Big) = input.read();", READING, PRINTING),
        ("", "common::input! { a: Big }", READING, PRINTING),
        (
            "trait Marker {} trait Readable {}",
            "common::input! { n: usize, a: [(u8, Big); n] }",
            READING,
            PRINTING,
        ),
        ("", "out.line((1, vec![Big]));", PRINTING, READING),
    ] {
        let outcome = test(sandbox, items, body);
        outcome.exits(1).says(hint).never_says(other);
        assert_eq!(outcome.stderr.matches(hint).count(), 1, "{body}");
    }
    for name in ["Writable", "Readable", "Row", "Marker"] {
        let items = format!("trait {name} {{}} fn take(value: impl {name}) {{}}");
        test(
            sandbox,
            &items,
            "out.words([input.read::<u8>()]); take(Big);",
        )
        .exits(1)
        .says("E0277")
        .never_says("hint:");
    }
}

#[test]
fn a_type_that_common_cannot_print_or_read_gets_the_way_around() {
    check_the_way_around_a_trait(&Sandbox::new());
}

fn check_the_names_of_proconio(sandbox: &Sandbox) {
    let (fastout, source) = ("no `#[fastout]`", "no `LineSource`");
    for (items, hints) in [
        (
            "use common::{fastout, input};\n#[fastout] fn f() {}",
            &[fastout][..],
        ),
        ("#[common::fastout] fn f() {}", &[fastout]),
        ("use common::source::line::LineSource;", &[source]),
        (
            "use common::{fastout, source::once::OnceSource, LineSource};",
            &[fastout, source],
        ),
        (
            "use common::derive_readable;",
            &["implement `common::Readable`"],
        ),
        ("use std::fastout; use common::sources;", &[]),
    ] {
        let outcome = test(sandbox, items, "");
        assert_eq!(
            outcome.exits(1).stderr.matches("hint:").count(),
            hints.len(),
            "{}",
            outcome.stderr
        );
        for hint in hints {
            outcome.says(hint);
        }
    }
}

#[test]
fn a_name_that_only_proconio_has_gets_the_way_out() {
    check_the_names_of_proconio(&Sandbox::new());
}

#[test]
#[ignore = "needs Rust 1.63: the rustup toolchain, or the compiler that OLD_RUSTC names"]
fn the_hints_hold_on_the_oldest_compiler() {
    let rustc = toml_edit::Value::from(env::var("OLD_RUSTC").unwrap_or("1.63".to_owned()));
    let sandbox = Sandbox::with_settings(&format!("rustc = {rustc}"));
    sandbox.problem(1, "", "fn main() {}");
    sandbox.baek(&["bundle", "1"]).exits(0).says("rustc 1.63.");
    check_the_way_around_a_trait(&sandbox);
    check_the_names_of_proconio(&sandbox);
    check_the_missing_dependency(&sandbox);
}

#[test]
fn an_error_inside_a_librarys_macro_is_laid_on_its_caller() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "twice/Cargo.toml",
        "[package]\nname = \"twice\"\nedition = \"2021\"\n",
    );
    sandbox.write(
        "twice/src/lib.rs",
        "#[macro_export]\nmacro_rules! twice { ($x:expr) => { $x * 2 } }\n",
    );
    sandbox.problem(
        1,
        "[dependencies]\ntwice = { path = \"../../twice\" }",
        "fn main() {\n    twice::twice!(\"a\");\n}\n",
    );
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("the macro is called at problems/1/src/main.rs:2")
        .never_says("raise `edition`");
}

fn check_the_missing_dependency(sandbox: &Sandbox) {
    sandbox.edit(
        "Cargo.toml",
        "[workspace.dependencies]\n",
        "[workspace.dependencies]\nmy-algo = { path = \"algo\" }\ngraphs-rs = { path = \"graphs\" }\n",
    );
    for (folder, package, library) in [
        ("algo", "my-algo", ""),
        ("graphs", "graphs-rs", "name = \"graphs\""),
    ] {
        let manifest =
            format!("[package]\nname = \"{package}\"\nedition = \"2021\"\n[lib]\n{library}\n");
        sandbox.write(&format!("{folder}/Cargo.toml"), manifest);
        sandbox.write(&format!("{folder}/src/lib.rs"), "pub fn f() {}\n");
    }
    let advice = |key: &str| {
        format!("add `{key}.workspace = true` under [dependencies] in problems/1/Cargo.toml")
    };
    for (items, body, key) in [
        ("use itertools::Itertools;", "", "itertools"),
        ("", "let 한 = itertools::iproduct!(0..2);", "itertools"),
        ("extern crate my_algo;", "", "my-algo"),
        ("", "::graphs::f();", "graphs-rs"),
        ("", "my_algo::f();", "my-algo"),
    ] {
        test(sandbox, items, body).exits(1).says(&advice(key));
    }
    sandbox.edit(
        "problems/1/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nmy-algo.workspace = true",
    );
    sandbox.baek(&["bundle", "1"]).exits(0);

    for body in [
        "rand::f();",
        "std::itertools::f();",
        "common::nothing::f();",
    ] {
        test(sandbox, "", body).exits(1).never_says("hint:");
    }
    sandbox.problem(1, "", "use common::Reader;\nfn main() {}\n");
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("add `common.workspace = true` under a new line [dependencies]");
}

#[test]
fn a_workspace_dependency_that_the_manifest_lacks_gets_its_line() {
    check_the_missing_dependency(&Sandbox::new());
}
