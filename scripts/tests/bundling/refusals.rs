//! What cannot be bundled is refused with its crate, its place and a way out.

use baek::for_tests::Differences;

use crate::differential::Case;
use crate::sandbox::Outcome;

const MAIN: &str = "--- main.rs\nfn main() { println!(\"{}\", lib::one()); }\n";
const ONE: &str = "pub fn one() -> i32 { 1 }";

/// Bundles over an earlier bundle, which must not survive the failure.
fn failure(archive: &str) -> Outcome {
    let case = Case::new(archive);
    case.sandbox.write("submit/1.rs", "stale");
    let outcome = case.sandbox.baek(&["bundle", "1"]);
    assert!(!case.sandbox.path("submit/1.rs").exists(), "{outcome:?}");
    outcome
}

fn library_failure(source: &str) -> Outcome {
    failure(&format!("{MAIN}--- lib/lib.rs\n{source}"))
}

#[test]
fn a_procedural_macro_is_refused_only_where_it_is_used() {
    let libraries = format!(
        "--- lib/tables\n[dependencies]\nderives.path = \"../derives\"\n\
         --- lib/lib.rs\npub use derives::Magic;\n#[derive(Magic)]\npub struct Dropped;\n{ONE}\n\
         --- derives/Cargo.toml\n[package]\nname = \"derives\"\nedition = \"2021\"\n[lib]\nproc-macro = true\n\
         --- derives/src/lib.rs\n#[proc_macro_derive(Magic)]\n\
         pub fn magic(_: proc_macro::TokenStream) -> proc_macro::TokenStream {{ Default::default() }}\n"
    );
    Case::new(&format!("{libraries}{MAIN}")).check();
    failure(&format!(
        "{libraries}--- main.rs\nfn main() {{ lib::Dropped; }}"
    ))
    .exits(2)
    .says("lib/lib.rs:3: `Magic` is a procedural macro of `derives`")
    .says("write out the code");
    failure(&format!(
        "{libraries}--- main.rs\nfn main() {{}}\n#[derive(lib::Magic)] struct Own;"
    ))
    .exits(2)
    .says("main.rs:2: `Magic`");
}

#[test]
fn an_unused_import_of_a_procedural_macro_is_dropped() {
    let bundle = Case::new(
        "--- tables\n[dependencies]\nlib.path = \"../../lib\"\nderives.path = \"../../derives\"\n\
         --- main.rs\n#![allow(unused_imports)]\n#[allow(clippy::all)]\npub(crate) use derives::Dropped;\nuse derives::*;\n\
         use lib::{\n{dropped as other, Dropped as _},\none, Both,\n};\n\
         fn main() { use lib::dropped; println!(\"{} {}\", one() + 1.both(), line!()); }\n\
         --- lib/tables\n[dependencies]\nderives.path = \"../derives\"\n\
         --- lib/lib.rs\npub use derives::{dropped, Both, Dropped};\npub trait Both { fn both(&self) -> i32 { 2 } }\nimpl Both for i32 {}\n\
         pub fn one() -> i32 { use derives::{dropped, Both as _}; 1 }\n\
         --- derives/Cargo.toml\n[package]\nname = \"derives\"\nedition = \"2021\"\n[lib]\nproc-macro = true\n\
         --- derives/src/lib.rs\nuse proc_macro::TokenStream as T;\n#[proc_macro] pub fn dropped(t: T) -> T { t }\n\
         #[proc_macro_derive(Dropped)] pub fn a(_: T) -> T { T::new() }\n#[proc_macro_derive(Both)] pub fn b(_: T) -> T { T::new() }",
    )
    .check();
    assert!(!bundle.contains("derives"), "{bundle}");
}

#[test]
fn a_refusal_in_a_published_crate_names_the_users_own_dependency() {
    let case = Case::new(
        "--- tables\n[dependencies]\nouter = \"1\"\n--- main.rs\nfn main() { outer::one(); }\n\
         --- .cargo/config.toml\n[source]\ncrates-io.replace-with = \"here\"\nhere.directory = \"vendor\"",
    );
    for (name, tables, source) in [
        (
            "outer",
            "[dependencies]\ninner = \"1\"\n[features]\ndefault = [\"fast\"]\nfast = []",
            "pub use inner::one;",
        ),
        (
            "inner",
            "",
            "pub fn one() -> &'static str { env!(\"PATH\") }",
        ),
    ] {
        let manifest = format!(
            "[package]\nname = \"{name}\"\nversion = \"1.0.0\"\nedition = \"2021\"\n{tables}"
        );
        for (file, text) in [
            ("Cargo.toml", manifest.as_str()),
            ("src/lib.rs", source),
            (".cargo-checksum.json", r#"{"files":{}}"#),
        ] {
            case.sandbox.write(&format!("vendor/{name}/{file}"), text);
        }
    }
    let outcome = case.sandbox.baek(&["bundle", "1"]);
    outcome
        .exits(2)
        .says("cannot inline `inner` 1.0.0, which comes with your dependency `outer`")
        .says("the judge has no variable PATH")
        .says("problems/1/Cargo.toml, try `outer` with `default-features = false`")
        .says("(it has fast)");
    assert!(
        !outcome.stderr.contains("build script"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn native_code_is_refused() {
    let caller =
        "extern \"C\" { fn native() -> i32; }\npub fn one() -> i32 { unsafe { native() } }";
    library_failure(&format!("#[link(name = \"z\")]\n{caller}"))
        .exits(2)
        .says("cannot inline `lib`")
        .says("lib.rs:2: it calls native code");
    library_failure(&format!(
        "{caller}\n--- lib/build.rs\nfn main() {{ println!(\"cargo:rustc-link-lib=z\"); }}"
    ))
    .exits(2)
    .says("pure Rust");
}

#[test]
fn a_missing_doubled_or_cyclic_module_is_refused() {
    library_failure("\nmod gone;")
        .exits(2)
        .says("cannot inline `lib`")
        .says("lib/lib.rs:2: `mod gone`")
        .says("lib/gone.rs, or remove");
    library_failure("mod a;\n--- lib/a.rs\n\n--- lib/a/mod.rs\n")
        .exits(2)
        .says("both")
        .says("remove one");
    library_failure("mod a;\n--- lib/a.rs\n#[path = \"lib.rs\"]\nmod again;")
        .exits(2)
        .says("lib/a.rs:2")
        .says("cycle");
}

#[test]
fn an_expansion_that_would_lose_its_hygiene_is_refused() {
    let source = "macro_rules! make { ($x:ident, $body:expr) => { mod a; pub fn f($x: u8) -> u8 { let n = 2; $body * n } } }\nmake!(n, n);";
    library_failure(source)
        .exits(2)
        .says("lib/lib.rs:2")
        .says("`n`")
        .says("rename one");
    library_failure(&source.replace("let n = 2; $body * n", "(|n: u8| $body * n)(2)"))
        .exits(2)
        .says("rename one");
}

#[test]
fn an_expansion_that_would_choose_another_rule_as_text_is_refused() {
    library_failure(
        "macro_rules! inner { (u8) => {}; ($t:ty) => { pub fn one() {} } }\n\
         macro_rules! outer { ($t:ty) => { mod a; inner!($t); } }\nouter!(u8);",
    )
    .exits(2)
    .says("lib/lib.rs:3")
    .says("`inner!` in it would match another rule");
}

#[test]
fn what_the_judge_will_not_have_is_refused() {
    library_failure("pub fn one() -> &'static str { include_str!(\"gone.txt\") }")
        .exits(2)
        .says("lib/lib.rs:1")
        .says("gone.txt");
    library_failure("pub fn one() -> &'static str { env!(\"PATH\") }")
        .exits(2)
        .says("the judge has no variable PATH");
    library_failure("pub fn one() -> i32 { include!(\"again.rs\") }\n--- lib/again.rs\n1 + include!(\"again.rs\")").exits(2).says("break the cycle");
    library_failure("pub fn one() -> i32 { #[path = \"a.rs\"] mod a; 1 }")
        .exits(2)
        .says("`mod a`: its file is missing");
    library_failure("pub fn one() -> i32 { #[path = \"lib.rs\"] mod a; 1 }")
        .exits(2)
        .says("break the cycle");
}

#[test]
fn nesting_is_taken_up_to_the_limits_and_refused_past_them() {
    let nested = |open: &str, close: &str, depth: usize| {
        format!(
            "pub fn one() -> i32 {{ {}1{} }}",
            open.repeat(depth),
            close.repeat(depth)
        )
    };
    Case::new(&format!("{MAIN}--- lib/lib.rs\n{}", nested("(", ")", 250))).check();
    library_failure(&nested("(", ")", 100_000))
        .exits(2)
        .says("lib/lib.rs: line 1")
        .says("limit of 256");
    for (open, close) in [
        ("!", ""),
        ("1 + ", ""),
        ("|| ", ""),
        ("<A<B, ", ">>::C"),
        ("if a { 1 } else ", ""),
    ] {
        library_failure(&nested(open, close, 100_000))
            .exits(2)
            .says("limit of 20000 tokens");
    }
    let deepest = nested("& ", "", 19_000).replace("one", "dropped");
    Case::new(&format!("{MAIN}--- lib/lib.rs\n{ONE}\n{deepest}"))
        .build("problems/1/src/main.rs", false);
}

#[test]
fn a_macro_that_never_ends_is_refused() {
    // The bundler alone is asked: were the compiler given these, it would fill the memory.
    for again in ["grow!($($x)* $($x)*);", "grow!($($x)*); grow!($($x)*);"] {
        let source =
            format!("macro_rules! grow {{ ($($x:tt)*) => {{ {again} }} }}\ngrow!(x);\n{ONE}");
        let case = Case::new(&format!("{MAIN}--- lib/lib.rs\n{source}"));
        let error = format!("{:#}", case.bundle(Differences::default()).unwrap_err());
        assert!(
            error.contains("lib.rs:2") && error.contains("past the limit"),
            "{error}"
        );
    }
}

#[test]
fn compile_errors_point_at_the_users_own_file_and_line() {
    for broken in [
        "let x: u8 = lib::one();",
        "let x = lib::one() let y = 2;",
        "let x = \"open;",
    ] {
        let outcome = failure(&format!(
            "--- lib/lib.rs\n{ONE}\n--- main.rs\n#[cfg(test)]\nmod tests {{\n}}\nfn main() {{\n{broken}\n}}"
        ));
        outcome.exits(1).says("--> problems/1/src/main.rs:5:");
        assert!(!outcome.stderr.contains("unresolved"), "{}", outcome.stderr);
    }
    library_failure("\n\npub fn one() -> i32 { \"text\" }")
        .exits(1)
        .says("lib.rs:3:");
    library_failure("\npub fn one() -> { 1 }")
        .exits(2)
        .says("lib/lib.rs:2:");
}

#[test]
fn a_misspelt_method_gets_the_compilers_suggestion() {
    failure("--- lib/lib.rs\npub struct S;\nimpl S { pub fn words(self) {} }\n--- main.rs\nfn main() { lib::S.wrds(); }").exits(1).says("`words`");
}

#[test]
fn the_solutions_other_files_are_named_and_never_replaced() {
    let main = "--- tables\n\n--- main.rs\n\n#[path = \"../../../shared.rs\"]\nmod shared;\nfn main() { shared::one(); }\n";
    failure(&format!(
        "{main}--- shared.rs\npub fn one() -> u8 {{ 'x' }}"
    ))
    .exits(1)
    .says("--> shared.rs:1:22");
    Case::new(&format!("{main}--- shared.rs\n{ONE}"))
        .sandbox
        .baek(&["bundle", "1", "-o", "shared.rs"])
        .exits(2)
        .says("would overwrite");
    failure(&format!("{main}--- problems/1/src/lib.rs\n"))
        .exits(2)
        .says("src/lib.rs: a problem is one program");
}

#[test]
fn an_unknown_dependency_names_the_manifest() {
    failure(&format!(
        "--- tables\n[dependencies]\nlib.workspace = true\n{MAIN}"
    ))
    .exits(2)
    .says("problems/1/Cargo.toml")
    .says("[workspace.dependencies]");
    failure(MAIN)
        .exits(2)
        .says("problems/1/Cargo.toml")
        .says("lib/Cargo.toml");
}

#[test]
fn the_output_never_replaces_a_source() {
    let case = Case::new(&format!("{MAIN}--- lib/lib.rs\n{ONE}"));
    for source in ["problems/1/src/main.rs", "lib/lib.rs", "Cargo.toml"] {
        let before = case.sandbox.read(source);
        case.sandbox
            .baek(&["bundle", "1", "-o", source])
            .exits(2)
            .says("would overwrite");
        assert_eq!(case.sandbox.read(source), before);
    }
    case.sandbox
        .baek(&["bundle", "1", "-o", "out/한 글.rs"])
        .exits(0);
    assert_eq!(
        case.sandbox.read("out/한 글.rs"),
        case.sandbox.baek(&["bundle", "1", "-o", "-"]).stdout
    );
}
