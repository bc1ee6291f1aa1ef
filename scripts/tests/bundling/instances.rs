//! An oracle that needs no input: the functions that rustc instantiates for a program, and which
//! of them calls which, are the same with its libraries trimmed and whole.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::process::Command;

use baek::for_tests::Edition;
use rustc_demangle::demangle;

use crate::sandbox::Outcome;

/// A function or a static in LLVM's IR.
#[derive(Default)]
struct Symbol {
    /// A function's name with its generic arguments, as rustc demangles it.
    function: Option<String>,
    refers_to: Vec<String>,
    /// `main`, or something else that only the linker asks for.
    is_root: bool,
}

/// Each function that a program can come to, with those that it names directly.
type CallGraph = BTreeMap<String, BTreeSet<String>>;

#[track_caller]
pub fn assert_same(trimmed: &str, whole: &str, edition: Edition) {
    let trimmed = call_graph(&symbols(trimmed, edition), |_| true);
    // A trait object's table has a slot for every method, even one that no code calls.
    let is_slot_used =
        |function: &str| trimmed.contains_key(function) || !is_method_of_own_trait(function);
    let whole = call_graph(&symbols(whole, edition), is_slot_used);
    assert!(whole.contains_key("bundle::main"));
    let differing: BTreeSet<_> = trimmed
        .keys()
        .chain(whole.keys())
        .filter(|function| trimmed.get(*function) != whole.get(*function))
        .collect();
    let report: Vec<_> = differing
        .iter()
        .map(|function| {
            format!(
                "{function}\n  trimmed: {:?}\n  whole: {:?}",
                trimmed.get(*function),
                whole.get(*function)
            )
        })
        .collect();
    assert!(report.is_empty(), "{}", report.join("\n"));
}

fn is_method_of_own_trait(function: &str) -> bool {
    function
        .rsplit_once(" as ")
        .is_some_and(|(_, of_trait)| of_trait.starts_with("bundle::"))
}

fn symbols(source: &str, edition: Edition) -> HashMap<String, Symbol> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bundle.rs"), source).unwrap();
    let mut rustc = Command::new("rustc");
    rustc
        .args([
            "bundle.rs",
            "--emit=llvm-ir",
            "--cap-lints=allow",
            &format!("--edition={edition}"),
        ])
        .args([
            "-Cdebug-assertions=off",
            "-Cno-prepopulate-passes",
            "-Csymbol-mangling-version=v0",
        ]);
    Outcome::from(rustc.current_dir(folder.path()).output().unwrap()).exits(0);
    parse(&fs::read_to_string(folder.path().join("bundle.ll")).unwrap())
}

fn parse(ir: &str) -> HashMap<String, Symbol> {
    let mut symbols: HashMap<String, Symbol> = HashMap::new();
    let mut current = String::new();
    for line in ir.lines() {
        if line.starts_with("; ") {
            continue;
        }
        let mut names = line.split('@').skip(1).map(|rest| {
            let name = rest
                .trim_start_matches('"')
                .split([' ', ',', '(', ')', ']', '"'])
                .next();
            name.unwrap().to_owned()
        });
        let is_function = line.starts_with("define ") || line.starts_with("declare ");
        if is_function || line.starts_with('@') {
            current = names.next().unwrap();
            let is_local = line.split(' ').any(|word| {
                matches!(
                    word,
                    "internal" | "private" | "hidden" | "declare" | "external"
                )
            });
            let symbol = symbols.entry(current.clone()).or_default();
            symbol.is_root = !is_local;
            symbol.function = is_function.then(|| format!("{:#}", demangle(&current)));
        }
        if let Some(symbol) = symbols.get_mut(&current) {
            symbol.refers_to.extend(names);
        }
        if line == "}" || line.starts_with('@') || line.starts_with("declare ") {
            current.clear();
        }
    }
    symbols
}

/// rustc emits every static, used or not, so only what the roots lead to counts.
fn call_graph(symbols: &HashMap<String, Symbol>, is_slot_used: impl Fn(&str) -> bool) -> CallGraph {
    let mut graph = CallGraph::new();
    let mut pending: Vec<&String> = symbols
        .keys()
        .filter(|name| symbols[*name].is_root)
        .collect();
    let mut seen = BTreeSet::from_iter(pending.clone());
    while let Some(name) = pending.pop() {
        let mut callees = BTreeSet::new();
        for (target, symbol) in symbols[name]
            .refers_to
            .iter()
            .filter_map(|target| symbols.get_key_value(target))
        {
            let is_idle_slot = name.starts_with("vtable.")
                && symbol
                    .function
                    .as_ref()
                    .is_some_and(|function| !is_slot_used(function));
            callees.extend(symbol.function.clone());
            if !is_idle_slot && seen.insert(target) {
                pending.push(target);
            }
        }
        if let Some(function) = &symbols[name].function {
            graph.entry(function.clone()).or_default().extend(callees);
        }
    }
    graph
}

#[test]
#[should_panic(expected = "<bundle::Num<bundle::Odd>>::make")]
fn it_tells_two_programs_apart_that_print_the_same() {
    let shared = "struct Odd; struct Num<K>(Option<K>); trait Make { fn make() {} } impl<K> Make for Num<K> {}
        fn main() { Num::<Odd>::make(); <Num<Odd> as Make>::make() }";
    assert_same(
        shared,
        &format!("{shared} impl Num<Odd> {{ fn make() {{}} }}"),
        Edition::Rust2021,
    );
}
