//! Memory as the judge counts it, and where a problem's limits come from.

use crate::fixtures::{PAGE, Page};
use crate::judging::{ACTOR, with_solution};
use crate::sandbox::Sandbox;

/// What the judge shows for an empty program.
#[cfg(target_os = "linux")]
const BASELINE_KB: u64 = 13_156;

fn with_memory_limit(megabytes: u32, solution: &str) -> Sandbox {
    let limits = format!("time-limit-ms = 20000\nmemory-limit-mb = {megabytes}");
    with_solution(&limits, solution)
}

#[test]
fn rust_gets_more_than_the_stated_limit_unless_the_problem_says_otherwise() {
    let sandbox = with_memory_limit(8, ACTOR);
    sandbox.case("1-fits", "touch 9", "");
    sandbox.case("2-over", "hold 14", "");
    sandbox.case("3-endless", "eat", "");
    sandbox.case("4-deep", "recurse 40000", "");
    sandbox.case("5-refused", "reserve 1000000000000", "");
    if !cfg!(target_os = "macos") {
        assert_eq!(
            sandbox.verdicts(),
            "1-fits=AC 2-over=MLE 3-endless=MLE 4-deep=AC 5-refused=MLE"
        );
    }
    (sandbox.baek(&["test", "1"]).exits(1))
        .says("(20000 ms, 8+16 MB)")
        .says("MLE on 2-over: it used more than 24 MB")
        .says("MLE on 5-refused: an allocation failed")
        .never_says("hint");

    let fits = || sandbox.baek(&["test", "1", "--case", "1-fits"]);
    sandbox.edit("problems/1/Cargo.toml", "= 8", "= 16\nextra-memory = false");
    fits().exits(1).says("(20000 ms, 16 MB)");
    sandbox.edit(
        "problems/1/Cargo.toml",
        "extra",
        "rust-memory-limit-mb = 32\nextra",
    );
    fits().exits(0).says("(20000 ms, 32 MB)");
}

#[cfg(target_os = "linux")]
#[test]
fn a_static_array_counts_although_it_is_hardly_touched() {
    let solution = "static mut DP: [u32; 100_000_000] = [0; 100_000_000];
        fn main() { unsafe { DP[std::env::args().len()] = 1; std::hint::black_box(&raw const DP); } }";
    let sandbox = with_memory_limit(256, solution);
    sandbox.case("a", "", "");
    (sandbox.baek(&["test", "1"]).exits(1))
        .says("MLE on a: it reserved more than 272 MB, and touched only ")
        .says("The usual causes are a static array");
}

#[cfg(target_os = "linux")]
#[test]
fn the_figure_is_the_baseline_and_the_growth_of_the_address_space() {
    let sandbox = with_memory_limit(64, ACTOR);
    // The tool holds this source several times over while it starts the solution.
    let padded = format!("{ACTOR}// {}\n", "x".repeat(400_000));
    sandbox.write("problems/1/src/main.rs", padded);
    let cases = [
        ("say", 0),
        ("reserve 50", 50),
        ("reserve 300", 300),
        ("thread", 2),
        ("thread-stack 60", 60),
    ];
    for (index, (input, _)) in cases.iter().enumerate() {
        sandbox.case(&index.to_string(), input, "");
    }
    let rows = sandbox.baek(&["test", "1", "--json"]).rows();
    assert_eq!(rows.len(), cases.len());
    for (row, (_, megabytes)) in rows.iter().zip(cases) {
        let shown = row["memory_kb"].as_u64().unwrap();
        assert!(
            shown.abs_diff(BASELINE_KB + (megabytes << 10)) < 400,
            "{row}"
        );
        assert_eq!(row["verdict"], if megabytes < 64 { "AC" } else { "MLE" });
    }
}

#[test]
fn limits_come_from_the_manifest_then_the_corpus_and_are_otherwise_marked_as_assumed() {
    let sandbox = Sandbox::with_settings("dependencies = []");
    let assumed = "assumed 2000 ms, assumed 256+16 MB";
    sandbox.baek(&["new", "1"]).exits(0).says(assumed);
    sandbox.write("problems/1/src/main.rs", ACTOR);
    sandbox.case("a", "touch 201", "");
    sandbox.case("b", "eat", "");
    let test = |case: &str| sandbox.baek(&["test", "1", "--case", case]);
    let hint = "the limit is assumed; set `memory-limit-mb` in problems/1/Cargo.toml";
    test("a").exits(0).says(assumed).never_says(hint);
    test("b").exits(1).says(hint);

    sandbox.edit("Cargo.toml", "dependencies = []", "corpus = \"corpus\"");
    for id in [1, 2] {
        let file = format!("corpus/testcase/boj/{id}/metadata.yaml");
        sandbox.write(&file, "timeLimitMs: 0\nmemoryLimitMb: 128\n");
    }
    let known = "assumed 2000 ms, 128+16 MB";
    test("a").exits(1).says(known).never_says(hint);
    sandbox.baek(&["new", "2"]).exits(0).says(known);

    sandbox.edit(
        "problems/1/Cargo.toml",
        "baek]",
        "baek]\nmemory-limit-mb = 512",
    );
    test("a").exits(0).says("512+16 MB");
}

#[test]
fn what_a_page_says_of_rust_and_of_extras_is_kept() {
    let own = "<section id=problem-time-limit><li>Go: 2 초<li>Rust 2018: 4 초<li>Rust 2021: 3 초</section>\
               <section id=problem-memory-limit><li>Rust 2021: 32 MB<li>Go: 8 MB</section>";
    for (time, memory, foot, shown) in [
        (
            "1 초 (추가 시간 없음) ",
            "128 MB",
            "",
            ": 1000 ms, 128+16 MB",
        ),
        ("1 초", "128 MB (추가 메모리 없음)", "", ": 1000 ms, 128 MB"),
        ("1 초", "4 MB (<a>하단 참고</a>)", own, ": 3000 ms, 32 MB"),
        (
            "(<a>하단 참고</a>)",
            "4 MB",
            "",
            ": assumed 2000 ms, 4+16 MB",
        ),
    ] {
        let sandbox = Sandbox::new();
        let page = Page {
            time,
            memory,
            foot,
            ..PAGE
        };
        sandbox.write("page.html", page.html());
        sandbox.baek(&["new", "page.html"]).exits(0).says(shown);
        sandbox.baek(&["new", "99001"]).exits(0).says(shown);
        sandbox.baek(&["new", "page.html"]).exits(0).never_says("→");
        let manifest = sandbox.read("problems/99001/Cargo.toml");
        assert_eq!(
            manifest.contains("extra-time = false"),
            time.contains("없음")
        );
    }
}

#[test]
fn a_new_problem_has_the_workspaces_edition() {
    let sandbox = Sandbox::with_settings("[workspace.package]\nedition = \"2024\"");
    sandbox.baek(&["new", "1"]).exits(0);
    let manifest = sandbox.read("problems/1/Cargo.toml");
    assert!(manifest.contains("edition = \"2024\""), "{manifest}");

    sandbox.edit("Cargo.toml", "2024", "2023");
    (sandbox.baek(&["new", "2"]).exits(2)).says("Cargo.toml: unknown `edition`");
}
