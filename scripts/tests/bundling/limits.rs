//! The judge's limits: the size of the file, its compiler and its firewall.

use baek::for_tests::Part;

use crate::differential::Case;
use crate::sandbox::Sandbox;

const SOURCE: &str = "problems/1/src/main.rs";

#[test]
fn three_methods_of_itertools_stay_within_12_kb() {
    let bundle = Case::new(include_str!("cases/gaps.txt"))
        .build(SOURCE, false)
        .bundle;
    let is_itertools = |part: &&Part| part.name.starts_with("itertools");
    let size = bundle.parts.iter().find(is_itertools).unwrap().bytes;
    assert!(size <= 12_000, "{size} bytes");
}

#[test]
fn a_plus_b_holds_only_what_it_uses() {
    let bundle = Case::new(include_str!("cases/a_plus_b.txt"))
        .build(SOURCE, true)
        .bundle
        .text;
    for unused in ["grid", "Fixed", "Usize1", "lines"] {
        assert!(!bundle.contains(unused), "{unused} in {bundle}");
    }
}

#[test]
fn past_the_source_limit_a_bundle_is_minified_and_then_refused() {
    let archive = include_str!("cases/minifier.txt");
    let minified = Case::new(archive).build(SOURCE, true).bundle.text;
    let limited = |limit: usize| {
        Case::unpack(
            Sandbox::with_settings(&format!("source-limit-bytes = {limit}")),
            archive,
        )
    };
    assert_eq!(
        limited(minified.len()).build(SOURCE, false).bundle.text,
        minified
    );
    let outcome = limited(minified.len() - 1).sandbox.baek(&["bundle", "1"]);
    outcome
        .exits(2)
        .says("even minified")
        .says("source-limit-bytes");
    assert!(
        outcome.stderr.find("lib 1.2.3").unwrap() < outcome.stderr.find("the solution").unwrap()
    );
}

#[test]
fn a_newer_rust_version_and_a_firewall_match_are_warned_of() {
    let case = Case::new(
        "--- lib/tables\nrust-version = \"1.80\"\n--- lib/lib.rs\npub fn one() -> u8 { 1 }\n\
         --- main.rs\nfn main() {\n    let base = lib::one();\n    println!(\"{}\", 0 < base);\n}",
    );
    let outcome = case.sandbox.baek(&["bundle", "1"]);
    outcome
        .exits(0)
        .says("lib 1.2.3 asks for Rust 1.80, and the judge is only known to have 1.73");
    outcome.says("problems/1/src/main.rs:3: the submit form's firewall may take \"< base\"");
}
