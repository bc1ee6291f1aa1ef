//! Seeded random libraries in which much is left to the compiler: generic types, inherent and trait
//! methods of one name, inferred arguments, globs, and macros whose rules overlap.
//!
//! The generator knows nothing of what is valid. It writes one item or one probe on each line, and
//! the lines that rustc rejects are struck out.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

use crate::differential::Case;
use crate::generated::{in_batches, strike_out_errors};
use crate::sandbox::Sandbox;

const MODULES: [&str; 3] = ["a", "b", "c"];
const TAGS: [&str; 5] = ["A", "B", "C", "D", "E"];
const PRIMITIVES: [&str; 5] = ["u8", "i32", "u128", "f32", "f64"];
const FUNCTIONS: [&str; 4] = ["first", "second", "max", "size_of_val"];
const MATCHERS: [&str; 14] = [
    "$a:ident : $($b:tt)*",
    "$a:ident :: $($b:tt)*",
    "$a:path",
    "$a:ty",
    "$a:expr",
    "$a:pat",
    "$a:stmt",
    "$a:literal",
    "$a:meta",
    "$a:tt $b:tt",
    "$a:tt = $($b:tt)*",
    "$(x)* x",
    "$a:vis $b:ident",
    "$a:ident < $($b:tt)*",
];
const ARGUMENTS: [&str; 14] = [
    "x",
    "x::y",
    "x: y",
    "x == y",
    "x = 1",
    "x x",
    "-1",
    "let x = 1",
    "&x",
    "&&x",
    "x <= y",
    "x<y>",
    "pub x",
    "_",
];
const ITEMS_PER_MODULE: usize = 6;
const PROBES_TRIED: usize = 10;
/// Few, so that most of a library is dropped.
const PROBES_KEPT: usize = 3;

/// A type, with `_` for what is left to inference.
#[derive(Clone)]
struct Type {
    /// Its text, with `#` for each argument.
    shape: &'static str,
    arguments: Vec<Type>,
}

impl Type {
    fn leaf(shape: &'static str) -> Self {
        Self {
            shape,
            arguments: Vec::new(),
        }
    }

    fn text(&self) -> String {
        self.arguments
            .iter()
            .fold(self.shape.to_owned(), |text, argument| {
                text.replacen('#', &argument.text(), 1)
            })
    }
}

/// One library, which is a module of the crate that a whole batch shares.
struct Library {
    rng: Rng,
    seed: u64,
    /// What the latest function returns, which tells it from all others.
    serial: u32,
    /// The `Self` type and the trait's argument of each `impl`, for probes to aim at.
    headers: Vec<(Type, Type)>,
}

impl Library {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn ty(&mut self, depth: u32) -> Type {
        let shape = match self.rng.u8(if depth == 0 { 0..5 } else { 0..12 }) {
            0..=2 => self.pick(&TAGS),
            3 => self.pick(&PRIMITIVES),
            4 => self.pick(&["T", "Alias", "A"]),
            5..=8 => "G<#>",
            9 => "H<#, #>",
            _ => self.pick(&["Vec<#>", "Option<#>", "&'static #", "(#, #)"]),
        };
        Type {
            shape,
            arguments: shape.matches('#').map(|_| self.ty(depth - 1)).collect(),
        }
    }

    /// `ty` with some of its parts left to inference.
    fn blurred(&mut self, ty: &Type, is_outermost: bool) -> Type {
        if ty.shape == "T" {
            Type::leaf(self.pick(&["A", "B", "u8", "_"]))
        } else if !is_outermost && self.rng.bool() {
            Type::leaf("_")
        } else {
            Type {
                shape: ty.shape,
                arguments: ty
                    .arguments
                    .iter()
                    .map(|argument| self.blurred(argument, false))
                    .collect(),
            }
        }
    }

    /// Some of the methods that every trait has. Their names are this library's own, since a name
    /// keeps the methods of the whole crate.
    fn methods(&mut self, visibility: &str, takes_all: bool) -> String {
        let seed = self.seed;
        let mut methods = String::new();
        for signature in [
            format!("get{seed}(&self)"),
            format!("make{seed}()"),
            format!("take{seed}(self)"),
        ] {
            if takes_all || self.rng.bool() {
                methods += &format!(
                    "{visibility} fn {signature} -> u32 {{ {} }} ",
                    self.serial()
                );
            }
        }
        methods
    }

    fn implementation(&mut self) -> String {
        // Headers that differ in one place are each other's rivals.
        let (mut own, mut other) = (self.ty(2), self.ty(1));
        if let Some(earlier) = self.rng.choice(&self.headers).cloned() {
            match self.rng.u8(..4) {
                0 => own = earlier.0,
                1 => other = earlier.1,
                _ => {}
            }
        }
        let (ty, argument, serial) = (own.text(), other.text(), self.serial());
        self.headers.push((own, other));
        let (header, body) = match self.rng.u8(..16) {
            0..=2 => (ty, self.methods("pub", false)),
            3 => (ty, format!("pub fn from<X>(_: X) -> u32 {{ {serial} }}")),
            4..=6 => (
                format!("{} for {ty}", self.pick(&["P", "Q"])),
                self.methods("", false),
            ),
            7..=9 => (format!("R<{argument}> for {ty}"), self.methods("", false)),
            10 | 11 => (
                format!("From<{argument}> for {ty}"),
                format!("fn from(_: {argument}) -> Self {{ print!(\"<{serial}>\"); any() }}"),
            ),
            12 => {
                let (name, method) = self.pick(&[("Add", "add"), ("BitAnd", "bitand")]);
                (
                    format!("std::ops::{name}<{argument}> for {ty}"),
                    format!(
                        "type Output = u32; fn {method}(self, _: {argument}) -> u32 {{ {serial} }}"
                    ),
                )
            }
            13 => (
                format!("std::ops::Deref for {ty}"),
                format!(
                    "type Target = {argument}; fn deref(&self) -> &{argument} {{ Box::leak(any()) }}"
                ),
            ),
            14 => (
                format!("PartialEq<{argument}> for {ty}"),
                format!("fn eq(&self, _: &{argument}) -> bool {{ print!(\"<{serial}>\"); true }}"),
            ),
            _ => (
                format!("Drop for {}", self.pick(&TAGS)),
                format!("fn drop(&mut self) {{ print!(\"<{serial}>\") }}"),
            ),
        };
        let is_generic = header
            .split(|character: char| !character.is_alphanumeric())
            .any(|word| word == "T");
        let generics = if is_generic {
            self.pick(&["<T>", "<T: Default>", "<T: P>", "<T: R<B>>"])
        } else {
            ""
        };
        format!("impl{generics} {header} {{ {body} }}")
    }

    /// A macro whose rules each make another `impl`, and a call of it, perhaps through a second.
    fn macro_call(&mut self) -> String {
        let name = format!("m{}_{}", self.serial(), self.seed);
        let matchers = [self.pick(&MATCHERS), self.pick(&MATCHERS), "$($a:tt)*"];
        let rules = matchers.map(|matcher| {
            let item = if self.rng.bool() {
                self.implementation()
            } else {
                String::new()
            };
            format!("({matcher}) => {{ {item} }};")
        });
        let (arguments, kind) = (
            self.pick(&ARGUMENTS),
            self.pick(&["expr", "ty", "path", "pat", "tt"]),
        );
        let call = match self.rng.u8(..6) {
            0 => format!(
                "macro_rules! o{name} {{ ($x:{kind}) => {{ {name}!($x); }} }} o{name}!({arguments});"
            ),
            1 => format!("fn unused_{name}() {{ {name}!({arguments}); }}"),
            _ => format!("{name}!({arguments});"),
        };
        format!("macro_rules! {name} {{ {} }} {call}", rules.join(" "))
    }

    fn item(&mut self) -> String {
        match self.rng.u8(..16) {
            0..=7 => self.implementation(),
            8 => format!(
                "fn unused{}() {{ {} }}",
                self.serial(),
                self.implementation()
            ),
            9..=11 => self.macro_call(),
            12 | 13 => {
                let visibility = self.pick(&["pub", "pub", "pub(super)", ""]);
                format!(
                    "{visibility} fn {}<X>(_: &X) -> u32 {{ {} }}",
                    self.pick(&FUNCTIONS),
                    self.serial()
                )
            }
            _ => {
                let source = self.pick(&["super::a", "super::b", "super::c", "core::mem"]);
                format!("{} use {source}::*;", self.pick(&["pub", "pub", ""]))
            }
        }
    }

    fn source(&mut self) -> Vec<String> {
        let mut lines = vec![format!("pub mod l{} {{ pub mod types {{", self.seed)];
        lines.extend(TAGS.map(|tag| format!("#[derive(Default)] pub struct {tag};")));
        lines.extend([
            "#[derive(Default)] pub struct G<X>(Option<X>); #[derive(Default)] pub struct H<X, Y>(Option<(X, Y)>);".to_owned(),
            format!("pub type Alias = G<{}>; pub fn any<X: Default>() -> X {{ X::default() }}", self.pick(&TAGS)),
            "}".to_owned(),
        ]);
        for (module, name) in MODULES.into_iter().zip(["P", "Q", "R<X>"]) {
            lines.push(
                format!("pub mod {module} {{ use super::{{a::*, b::*, c::*, types::*}};")
                    .replace(&format!("{module}::*, "), ""),
            );
            lines.push(format!(
                "pub trait {name}: Sized {{ {} }}",
                self.methods("", true)
            ));
            lines.extend((0..ITEMS_PER_MODULE).map(|_| self.item()));
            lines.push("}".to_owned());
        }
        lines.push("}".to_owned());
        lines
    }

    /// A block of the solution that uses the library.
    fn probe(&mut self) -> String {
        let seed = self.seed;
        let (own, other) = self
            .rng
            .choice(&self.headers)
            .cloned()
            .unwrap_or((Type::leaf("A"), Type::leaf("B")));
        let (ty, argument) = (
            self.blurred(&own, true).text(),
            self.blurred(&other, false).text(),
        );
        let (module, function) = (self.pick(&MODULES), self.pick(&FUNCTIONS));
        let value = match self.rng.u8(..14) {
            0..=2 => format!("<{ty}>::make{seed}()"),
            3 | 4 => format!("any::<{ty}>().{}{seed}()", self.pick(&["get", "take"])),
            5 => format!("(&any::<{ty}>()).take{seed}()"),
            6 | 7 => format!("<{ty} as library::c::R<{argument}>>::make{seed}()"),
            8 | 9 => format!("std::mem::size_of_val(&<{ty}>::from(any::<{argument}>()))"),
            10 => format!(
                "any::<{ty}>() {} any::<{argument}>()",
                self.pick(&["+", "&", "=="])
            ),
            11 => format!(
                "library::{}::take{seed}({})",
                self.pick(&["a::P", "b::Q", "c::R"]),
                self.pick(&["1", "1.5"])
            ),
            12 => format!("library::{module}::{function}(&0u16)"),
            _ => format!("{function}(&0u16)"),
        };
        let globs: String = MODULES
            .iter()
            .filter(|_| self.rng.bool())
            .map(|module| format!("{module}::*, "))
            .collect();
        format!(
            "{{ use lib::l{seed}::{{self as library, {globs}types::*}}; println!(\"{seed} {{}}\", {value}); }}"
        )
    }
}

/// Empties the lines of `source`, and of the `probes` into it, that rustc rejects.
fn strike_out_both(source: &mut [String], probes: &mut [String]) {
    let scratch = Sandbox::new();
    strike_out_errors(&scratch, "lib", source, &[]);
    // rustc still lets some ambiguous names pass with a warning, but only from another crate.
    strike_out_errors(
        &scratch,
        "probes",
        probes,
        &["--extern=lib=liblib.rmeta", "-Dambiguous_glob_imports"],
    );
}

/// The source of the libraries of `seeds`, and for each of them its few valid probes.
fn generate(seeds: &[u64]) -> (Vec<String>, Vec<String>) {
    let (mut source, mut probes) = (Vec::new(), Vec::new());
    for &seed in seeds {
        let mut library = Library {
            rng: Rng::with_seed(seed),
            seed,
            serial: 0,
            headers: Vec::new(),
        };
        source.extend(library.source());
        probes
            .extend((0..PROBES_TRIED).map(|n| format!("pub fn p{seed}_{n}() {}", library.probe())));
    }
    strike_out_both(&mut source, &mut probes);
    let kept = probes.chunks(PROBES_TRIED).flat_map(|tried| {
        tried
            .iter()
            .filter(|probe| !probe.is_empty())
            .take(PROBES_KEPT)
    });
    (source, kept.cloned().collect())
}

/// Checks the libraries of `seeds` in one bundle, and returns how many of them it uses.
fn check_batch(seeds: Range<u64>, check: fn(&Case) -> String) -> usize {
    // rustc searches the whole crate for suggestions, so errors are cheap only in a small one.
    let (source, probes): (Vec<_>, Vec<_>) = Vec::from_iter(seeds).chunks(5).map(generate).unzip();
    let (mut source, mut probes) = (source.concat(), probes.concat());
    // One library's `impl` for a standard type can be a rival to another's.
    strike_out_both(&mut source, &mut probes);

    let names: Vec<&str> = probes
        .iter()
        .filter_map(|probe| probe.split([' ', '(']).nth(2))
        .collect();
    let calls: String = names.iter().map(|name| format!("{name}();\n")).collect();
    let case = Case::new(&format!(
        "--- main.rs\n#![allow(warnings)]\n{}\nfn main() {{\n{calls}}}\n--- lib/lib.rs\n{}",
        probes.join("\n"),
        source.join("\n")
    ));
    let [trimmed, whole] = [check(&case), source.concat()].map(|code| code.matches("impl").count());
    println!("{} probes; {trimmed} of {whole} impls stay", names.len());
    assert!(trimmed < whole);
    BTreeSet::from_iter(names.iter().map(|name| name.split('_').next())).len()
}

#[test]
fn a_few_random_libraries_behave_as_under_cargo() {
    assert!(check_batch(0..30, Case::check) >= 20);
}

#[test]
#[ignore = "takes minutes"]
fn two_thousand_random_libraries_behave_as_under_cargo() {
    in_batches(2000, 100, |seeds| check_batch(seeds, Case::check_plain));
}
