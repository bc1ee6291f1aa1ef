//! Seeded random libraries in which a few names mean many things: crates, modules, functions,
//! constants and macros, their own and the standard library's.
//!
//! As in `inference`, each line is one item or one probe, and those that rustc rejects are struck out.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

use crate::differential::Case;
use crate::generated::{in_batches, strike_out_errors};
use crate::sandbox::Sandbox;

/// Two dependencies, a function of `std`, and a name that is both a module and a macro of `std`.
const NAMES: [&str; 4] = ["one", "two", "max", "vec"];
const CRATES: [&str; 2] = ["one", "two"];
/// The modules of one library, as paths from its own.
const MODULES: [&str; 4] = ["", "::a", "::a::b", "::c"];
/// The runs of lines in a library: the text before each, its module, and the text after it.
const LAYOUT: [(&str, &str, &str); 7] = [
    ("", "", ""),
    ("mod a {", "::a", ""),
    ("mod b {", "::a::b", "}"),
    ("", "::a", "}"),
    ("", "", ""),
    ("mod c {", "::c", "}"),
    ("", "", ""),
];
const PROBES_PER_MODULE: usize = 4;

/// What the probes of every crate use.
const SUPPORT: &str = "pub fn show(value: impl std::fmt::Debug) { println!(\"{value:?}\") } \
    #[macro_use] mod calls { macro_rules! apply { ($x:expr, $method:ident) => { $x.$method() } } }";

const CALL_BACK: &str =
    "macro_rules! call_back { ($($callback:ident)::+) => { $($callback)::+!(1, 2) } }";
/// Hands a method's name to a callback, in three ways. `#` is the library's seed.
const MEASURE: &str = "macro_rules! measure { \
    (0, $x:expr, $($callback:ident)::+) => { $($callback)::+!($x, first#) }; \
    (1, $x:expr, $($callback:tt)*) => { $($callback)* ! { $x, second# } }; \
    (2, $x:expr, $($callback:tt)*) => { $($callback)* ($x, third#) } } pub(crate) use measure;";
/// The methods of `Outer` hide those behind its `Deref`.
const LAYERS: &str = "#[derive(Default)] pub struct Inner; pub struct Outer(pub Inner, pub u32); \
    impl std::ops::Deref for Outer { type Target = Inner; fn deref(&self) -> &Inner { &self.0 } }";

/// Where it is in scope, its method is found before that of `u32`.
const TRAIT: &str = "trait Pow { fn pow(&self, _: u32) -> u32 { 0 } } impl Pow for &u32 {}";

struct Generator {
    rng: Rng,
    /// What the latest item gives, which tells it from all others.
    serial: u32,
    /// The names that the current library is about. Few, so that they meet.
    names: [&'static str; 2],
    /// Whether a function may have imports and modules, whose macros the solution's would hide.
    imports_in_bodies: bool,
    imports_upwards: bool,
    /// The module that is being written, as in [`MODULES`].
    module: &'static str,
}

impl Generator {
    fn new(seed: u64, imports_in_bodies: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            names: [(); 2].map(|()| NAMES[rng.usize(..NAMES.len())]),
            imports_upwards: rng.bool(),
            rng,
            serial: seed as u32 * 1000,
            imports_in_bodies,
            module: "",
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn name(&mut self) -> &'static str {
        self.pick(&self.names.clone())
    }

    fn serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn visibility(&mut self) -> &'static str {
        self.pick(&["pub", "pub", "pub(crate)", "pub(super)", "", ""])
    }

    fn macro_rules(&mut self, name: &str) -> String {
        let serial = self.serial();
        format!("macro_rules! {name} {{ ($a:expr, $b:expr) => {{ {serial}u32 }} }}")
    }

    /// An item that is called `name`, in one namespace or another.
    fn definition(&mut self, name: &str) -> String {
        let (visibility, serial) = (self.visibility(), self.serial());
        match self.rng.u8(..10) {
            0..=2 => format!("{visibility} fn {name}(_: u32, _: u32) -> u32 {{ {serial} }}"),
            3 | 4 => format!("{visibility} mod {name} {{ pub const N: u32 = {serial}; }}"),
            5 => format!(
                "{visibility} struct {name} {{}} impl {name} {{ pub const N: u32 = {serial}; }}"
            ),
            6 | 7 => format!("{visibility} const {name}: u32 = {serial};"),
            8 => self.macro_rules(name),
            _ => format!("{} pub(crate) use {name};", self.macro_rules(name)),
        }
    }

    /// A module outside the library at `root`, or one of these `own` ones.
    fn source(&mut self, root: &str, own: &[&str]) -> String {
        let parent = self.module.rsplit_once("::").map(|(parent, _)| parent);
        match self.rng.u8(if own.is_empty() { 7..10 } else { 0..10 }) {
            0..=2 if parent.is_none_or(|parent| own.contains(&parent)) => "super".to_owned(),
            0..=6 => format!("{root}{}", self.pick(own)),
            7 | 8 => self.pick(&["one", "two", "::one", "two::inner"]).to_owned(),
            _ => self.pick(&["std::cmp", "std::cmp", "std"]).to_owned(),
        }
    }

    /// Imports by name all go one way, since what rustc makes of a cycle of them is an accident.
    fn import(&mut self, root: &str) -> String {
        let mut modules = MODULES.split(|module| *module == self.module);
        let [before, after] = [(); 2].map(|()| modules.next().unwrap());
        if self.rng.bool() {
            return format!("use {}::*;", self.source(root, &[before, after].concat()));
        }
        let source = self.source(root, if self.imports_upwards { before } else { after });
        match self.rng.u8(..8) {
            0 | 1 => format!("use {source}::{} as {};", self.name(), self.name()),
            2 => format!("use {}::{{self as {}}};", self.pick(&CRATES), self.name()),
            _ => format!("use {source}::{};", self.name()),
        }
    }

    fn item(&mut self, root: &str) -> String {
        let name = self.name();
        match self.rng.u8(..14) {
            0..=3 => self.definition(name),
            4..=9 => format!("{} {}", self.visibility(), self.import(root)),
            10 | 11 => format!(
                "mod made{0} {{ {root}::later::define!({name}); }} use made{0}::*;",
                self.serial()
            ),
            12 => format!("{root}::later::define!({name});"),
            _ => format!("use {root}::later::define; define!({name});"),
        }
    }

    /// A statement that shows what a name means where it stands.
    fn probe(&mut self, root: &str, seed: u64) -> String {
        let name = self.name();
        let path = match self.rng.u8(..4) {
            0 => format!("{}::{name}", self.source(root, &MODULES)),
            _ => name.to_owned(),
        };
        let value = match self.rng.u8(..18) {
            0..=3 => format!("{path}!(1, 2)"),
            4..=7 => format!("{path}::N"),
            8..=10 => format!("{path}(1, 2)"),
            11 | 12 => format!("match 0u32 {{ {name} => 1, _ => 2 }}"),
            13 => "(&&3u32).pow(2)".to_owned(),
            14 => format!("{{ {CALL_BACK} call_back!({path}) }}"),
            15 => {
                let (rule, serial) = (self.rng.u8(..3), self.serial());
                let callback = if rule == 2 { "apply!" } else { "apply" };
                format!(
                    "{root}::later::measure!({rule}, {root}::later::Outer(Default::default(), {serial}), {callback})"
                )
            }
            _ if !self.imports_in_bodies => format!("{path}::N"),
            16 => format!("{{ mod local {{ {} }} local::get() }}", self.getter(name)),
            _ => format!(
                "{{ macro_rules! wrap {{ ($item:item) => {{ mod local {{ $item }} }} }} wrap! {{ {} }} local::get() }}",
                self.getter(name)
            ),
        };
        let import = match self.imports_in_bodies && self.rng.u8(..6) == 0 {
            true => self.import(root),
            false => String::new(),
        };
        format!("{import} crate::show(({seed}, {value}));")
    }

    fn getter(&mut self, name: &str) -> String {
        let usage = self.pick(&["!(1, 2)", "::N"]);
        format!("pub fn get() {{ crate::show({name}{usage}) }}")
    }

    /// The macros that the rest of the library has called by now, and that `early` has namesakes of.
    fn later(&mut self, seed: u64) -> Vec<String> {
        let serial = self.serial();
        let made = match self.rng.u8(..4) {
            0 | 1 => format!("pub const $name: u32 = {serial};"),
            2 => format!("pub mod $name {{ pub const N: u32 = {serial}; }}"),
            _ => format!("pub fn $name(_: u32, _: u32) -> u32 {{ {serial} }}"),
        };
        let method = |name| format!("pub fn {name}{seed}(&self) -> u32 {{ VALUE }} ");
        let methods = ["first", "second", "third"].map(method).concat();
        vec![
            "pub mod later {".to_owned(),
            format!(
                "macro_rules! define {{ ($name:ident) => {{ {made} }} }} pub(crate) use define;"
            ),
            MEASURE.replace('#', &seed.to_string()),
            LAYERS.to_owned(),
            format!("impl Outer {{ {} }}", methods.replace("VALUE", "self.1")),
            format!("impl Inner {{ {} }}", methods.replace("VALUE", "0")),
            "}".to_owned(),
        ]
    }

    /// The lines of the library `seed`. Each probe's line ends in its own path, as a comment.
    fn library(&mut self, seed: u64) -> Vec<String> {
        let root = format!("crate::l{seed}");
        let mut lines = vec![format!("pub mod l{seed} {{")];
        if self.rng.bool() {
            lines.push("mod early { macro_rules! define { ($name:ident) => {} } }".to_owned());
        }
        let attribute = self.pick(&["#[macro_use]", "", ""]);
        for (run, (before, module, after)) in LAYOUT.into_iter().enumerate() {
            self.module = module;
            lines.push(before.replace("mod", &format!("{attribute} pub mod")));
            let mut body = Vec::from_iter((0..self.rng.usize(1..4)).map(|_| self.item(&root)));
            // There is one trait, and no glob can bring a namesake: rustc would pick either.
            match before {
                "mod a {" => body.push(format!("{} {TRAIT}", self.visibility())),
                "mod b {" | "mod c {" if self.rng.bool() => body.push("struct Pow;".to_owned()),
                _ => {}
            }
            // A module cannot call both a prelude's macro and, further down, a child's namesake.
            let may_probe = attribute.is_empty() || !after.is_empty() || run == LAYOUT.len() - 1;
            for _ in (0..PROBES_PER_MODULE).filter(|_| may_probe) {
                let (serial, probe) = (self.serial(), self.probe(&root, seed));
                body.push(format!(
                    "pub fn p{serial}() {{ {probe} }} // probe l{seed}{module}::p{serial}"
                ));
            }
            self.rng.shuffle(&mut body);
            lines.extend(body);
            lines.push(after.to_owned());
        }
        lines.extend(self.later(seed));
        lines.push("}".to_owned());
        // A macro is guessed by its name only if no other library has one of that name too.
        let own = |line: &String| line.replace("define", &format!("define{seed}"));
        lines.iter().map(own).collect()
    }

    /// A dependency that has some of all the names, in each namespace.
    fn dependency(&mut self) -> Vec<String> {
        let mut lines = vec![format!("pub const N: u32 = {};", self.serial())];
        lines.push(
            self.pick(&["pub use inner::*;", "use inner::*;", ""])
                .to_owned(),
        );
        for module in ["", "pub mod inner {"] {
            lines.push(module.to_owned());
            for name in NAMES {
                if self.rng.u8(..5) < 2 {
                    lines.push(format!("#[macro_export] {}", self.macro_rules(name)));
                }
                if self.rng.bool() {
                    lines.push(self.definition(name));
                }
            }
        }
        lines.push("}".to_owned());
        // It depends on the compiler whether `#[macro_use]` takes this for the standard one.
        lines.retain(|line| !line.ends_with("pub(crate) use vec;"));
        lines
    }

    /// The start of a crate that uses the dependencies.
    fn crate_root(&mut self) -> Vec<String> {
        let mut crates = CRATES;
        self.rng.shuffle(&mut crates);
        let mut lines = Vec::from(crates.map(|name| match self.rng.u8(..6) {
            0 => String::new(),
            1..=3 => format!("#[macro_use({})] extern crate {name};", self.pick(&NAMES)),
            _ => format!("#[macro_use] extern crate {name};"),
        }));
        lines.push(SUPPORT.to_owned());
        lines
    }
}

/// rustc lets some ambiguous names pass with a warning.
const FLAGS: [&str; 4] = [
    "--extern=one=libone.rmeta",
    "--extern=two=libtwo.rmeta",
    "-Dambiguous_glob_imports",
    "-Dfuture_incompatible",
];

/// The valid lines of the crate that starts with `root` and holds the libraries of `seeds`.
fn crate_of(
    scratch: &Sandbox,
    mut root: Vec<String>,
    seeds: &[u64],
    in_bodies: bool,
) -> Vec<String> {
    strike_out_errors(scratch, "root", &mut root, &FLAGS);
    let mut lines = root.clone();
    // rustc searches the whole crate for suggestions, so errors are cheap only in a small one.
    for seeds in seeds.chunks(5) {
        let library = |&seed: &u64| Generator::new(seed, in_bodies).library(seed);
        let mut part = [root.clone(), seeds.iter().flat_map(library).collect()].concat();
        strike_out_errors(scratch, "part", &mut part, &FLAGS);
        lines.extend(part.drain(root.len()..));
    }
    strike_out_errors(scratch, "all", &mut lines, &FLAGS);
    lines
}

/// Checks the libraries of `seeds` in one bundle, and returns how many of them it uses. A quarter
/// of them are modules of the solution.
fn check_batch(seeds: Range<u64>, check: fn(&Case) -> String) -> usize {
    let (scratch, mut generator) = (
        Sandbox::new(),
        Generator::new(seeds.start + 1_000_000, false),
    );
    let [one, two] = CRATES.map(|name| {
        let mut lines = generator.dependency();
        strike_out_errors(&scratch, name, &mut lines, &[]);
        lines.join("\n")
    });
    let (own, others): (Vec<u64>, Vec<u64>) = seeds.clone().partition(|seed| seed % 4 == 0);
    let has_macro = generator.rng.u8(..3) == 0;
    let library = crate_of(&scratch, generator.crate_root(), &others, !has_macro);
    let mut solution = crate_of(&scratch, generator.crate_root(), &own, true);
    if has_macro {
        let name = generator.name();
        solution.push(generator.macro_rules(name));
    }

    // Half of the probes, so that much is dropped.
    let mut calls = Vec::new();
    for (krate, lines) in [("lib", &library), ("crate", &solution)] {
        let probes = lines.iter().filter_map(|line| line.split_once("// probe "));
        let chosen = probes.filter(|_| generator.rng.bool());
        calls.extend(chosen.map(|(_, path)| format!("{krate}::{path}();")));
    }
    let dependencies =
        |up: &str| format!("[dependencies]\none.path = \"{up}/one\"\ntwo.path = \"{up}/two\"");
    let archive = format!(
        "--- tables\n{}\nlib.path = \"../../lib\"\n--- main.rs\n#![allow(warnings)]\n{}\nfn main() {{\n{}\n}}\n\
         --- lib/tables\n{}\n--- lib/lib.rs\n{}\n--- one/lib.rs\n{one}\n--- two/lib.rs\n{two}",
        dependencies("../.."),
        solution.join("\n"),
        calls.join("\n"),
        dependencies(".."),
        library.join("\n"),
    );
    println!("seeds {seeds:?}: {} probes", calls.len());
    check(&Case::new(&archive));
    BTreeSet::from_iter(calls.iter().map(|call| call.split("::").nth(1))).len()
}

#[test]
fn a_few_random_libraries_resolve_names_as_under_cargo() {
    assert!(check_batch(0..20, Case::check) >= 15);
}

#[test]
#[ignore = "takes minutes"]
fn two_thousand_random_libraries_resolve_names_as_under_cargo() {
    in_batches(2000, 20, |seeds| check_batch(seeds, Case::check_plain));
}
