//! Seeded random module trees, whose functions call each other in every style of path.

use fastrand::Rng;

use crate::differential::Case;

const MODULES: usize = 14;
const FUNCTIONS: usize = 40;

struct Module {
    path: Vec<String>,
    parent: usize,
    code: String,
}

/// A library in which module 0 is the root, and function `n` calls only earlier ones.
struct Library {
    rng: Rng,
    modules: Vec<Module>,
    /// The module of each function.
    homes: Vec<usize>,
    files: String,
}

impl Library {
    fn new(seed: u64) -> Self {
        let root = Module {
            path: Vec::new(),
            parent: 0,
            code: String::new(),
        };
        let mut library = Self {
            rng: Rng::with_seed(seed),
            modules: vec![root],
            homes: Vec::new(),
            files: String::new(),
        };
        for index in 1..MODULES {
            let parent = library.rng.usize(..index);
            let path = [&library.modules[parent].path[..], &[format!("m{index}")]].concat();
            library.modules.push(Module {
                path,
                parent,
                code: "pub fn dropped() {}\n".to_owned(),
            });
        }
        (0..FUNCTIONS).for_each(|index| library.add_function(index));
        library
    }

    fn add_function(&mut self, index: usize) {
        let home = self.rng.usize(..MODULES);
        let mut body = self.rng.u32(..).to_string() + "u64";
        for slot in 0..index.min(2) {
            let callee = self.rng.usize(..index);
            body = format!(
                "{body}.wrapping_mul(31).wrapping_add({})",
                self.call(home, callee, &format!("{index}_{slot}"))
            );
        }
        self.modules[home].code += &format!("pub fn f{index}() -> u64 {{ {body} }}\n");
        self.homes.push(home);
    }

    /// An expression for module `from` that calls function `callee`. Helpers are named after `tag`.
    fn call(&mut self, from: usize, callee: usize, tag: &str) -> String {
        let (there, other) = (self.path(self.homes[callee]), self.rng.usize(..MODULES));
        let (target, via) = (format!("{there}::f{callee}"), self.path(other));
        let upwards = "super::".repeat(self.modules[from].path.len());
        let (here, elsewhere, call) = match self.rng.u8(1..10) {
            // A module cannot glob itself.
            3 | 5 if [from, other].contains(&self.homes[callee]) => {
                (String::new(), String::new(), format!("{target}()"))
            }

            1 => (
                String::new(),
                String::new(),
                target.replace("crate::", &format!("self::{upwards}")) + "()",
            ),
            2 => (
                format!("use {target} as g{tag};"),
                String::new(),
                format!("g{tag}()"),
            ),
            3 => (
                format!("use {there}::*;"),
                String::new(),
                format!("f{callee}()"),
            ),
            4 => (
                String::new(),
                String::new(),
                format!("{{ use {there} as there; there::f{callee}() }}"),
            ),
            5 => (
                String::new(),
                format!("pub use {there}::*;"),
                format!("vec![{via}::f{callee}()][0]"),
            ),
            6 => (
                String::new(),
                format!("#[macro_export] macro_rules! x{tag} {{ () => {{ ${target}() }} }}"),
                format!("crate::x{tag}!()"),
            ),
            7 => (
                format!("use {via}::T{tag} as _;"),
                format!(
                    "pub trait T{tag} {{ fn t{tag}(&self) -> u64 {{ {target}() }} fn dropped(&self) {{}} }} impl T{tag} for u8 {{}}"
                ),
                format!("0u8.t{tag}()"),
            ),
            8 => (
                format!("pub struct S{tag};"),
                format!(
                    "impl From<{}::S{tag}> for u64 {{ fn from(_: {0}::S{tag}) -> u64 {{ {target}() }} }}",
                    self.path(from)
                ),
                format!("u64::from(S{tag})"),
            ),
            _ => (
                format!(
                    "macro_rules! d{tag} {{ ($f:ident, $p:path) => {{ fn $f() -> u64 {{ $p() }} }} }} d{tag}!(h{tag}, {target});"
                ),
                String::new(),
                format!("h{tag}()"),
            ),
        };
        self.modules[from].code += &format!("{here}\n");
        self.modules[other].code += &format!("{elsewhere}\n");
        call
    }

    fn path(&self, module: usize) -> String {
        self.modules[module]
            .path
            .iter()
            .fold("crate".to_owned(), |path, name| format!("{path}::{name}"))
    }

    /// The source of `module`, whose children are inline, `name.rs` or `name/mod.rs` at random.
    fn source(&mut self, module: usize) -> String {
        let mut source = self.modules[module].code.clone();
        for child in (1..MODULES)
            .filter(|&child| self.modules[child].parent == module)
            .collect::<Vec<_>>()
        {
            let (code, file) = (self.source(child), self.modules[child].path.join("/"));
            match self
                .rng
                .choice([None, Some(".rs"), Some("/mod.rs")])
                .flatten()
            {
                None => source += &format!("pub mod m{child} {{\n{code}}}\n"),
                Some(extension) => {
                    source += &format!("pub mod m{child};\n");
                    self.files += &format!("--- lib/{file}{extension}\n{code}");
                }
            }
        }
        source
    }
}

#[test]
fn random_module_trees_behave_as_under_cargo() {
    for seed in 0..12 {
        println!("seed {seed}");
        let mut library = Library::new(seed);
        let entry = library
            .path(library.homes[FUNCTIONS - 1])
            .replace("crate", "lib");
        let (root, last) = (library.source(0), FUNCTIONS - 1);
        Case::new(&format!("{}--- lib/lib.rs\n{root}--- main.rs\nfn main() {{ println!(\"{{}}\", {entry}::f{last}()); }}", library.files)).check();
    }
}
