//! How much `common` adds to ten ordinary solutions. `--nocapture` shows the manual's table.

use crate::differential::Case;

/// The title of each solution, and the bytes that its bundle adds to it.
fn added(features: &str, minify: bool) -> Vec<(&'static str, usize)> {
    let case = Case::new(&format!(
        "--- tables\n[dependencies]\ncommon = {{ workspace = true, features = [{features}] }}"
    ));
    let solutions = include_str!("ordinary.txt").split("--- ").skip(1);
    let measure = |solution: &'static str| {
        let (title, source) = solution.split_once('\n').unwrap();
        case.sandbox.write("problems/1/src/main.rs", source);
        let bundle = case.build("problems/1/src/main.rs", minify).bundle.text;
        if features.is_empty() {
            assert!(bundle.matches("unsafe {").count() <= 5, "{bundle}");
        }
        (title.trim(), bundle.len() - source.len())
    };
    solutions.map(measure).collect()
}

#[test]
fn the_default_build_stays_small() {
    let mut sizes = Vec::from_iter(added("", false).into_iter().map(|(_, bytes)| bytes));
    assert!(sizes[0] < 8_500, "A+B: {sizes:?}");
    sizes.sort_unstable();
    assert!(sizes[5] < 11_000 && sizes[9] < 21_000, "{sizes:?}");
}

#[test]
#[ignore = "compiles forty programs"]
fn fast_is_longer_and_minified_is_shorter() {
    let [default, packed] = [false, true].map(|minify| added("", minify));
    let [fast, fast_packed] = [false, true].map(|minify| added("'fast'", minify));
    for (i, (title, _)) in default.iter().enumerate() {
        let [a, b, c, d] = [&default, &packed, &fast, &fast_packed].map(|sizes| sizes[i].1);
        println!("| {title} | {a} | {b} | {c} | {d} |");
        assert!(b < a && a < c && d < c, "{title}");
    }
}
