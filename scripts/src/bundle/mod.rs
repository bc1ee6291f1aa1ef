//! The second stage: turns a program and its libraries into one file.
//!
//! It is a row of passes, each in its own folder:
//!
//! 1. `resolve` asks Cargo for the crates and their features;
//! 2. `settle` evaluates `cfg`, includes files and bridges editions, one source file at a time;
//! 3. `outline` follows the modules, and cuts the crates into pieces, as often as `load` asks;
//! 4. `reach` walks from the program to the pieces that it may need;
//! 5. `print` re-roots those, and writes them below the program.

mod cache;
mod load;
mod novelties;
mod outline;
mod print;
mod reach;
mod refusal;
mod resolve;
mod settle;
mod source_map;
mod syntax;

use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

pub(crate) use novelties::Novelty;
pub(crate) use reach::Dropped;
pub use settle::Differences;
pub(crate) use source_map::{Owner, Position, SourceMap, Token};

use self::cache::Inputs;
use self::outline::{Outline, Program};
use self::print::{Printer, firewall};
use self::reach::names::Names;
use self::resolve::{Crate, Graph};
use self::source_map::Mapper;
use crate::workspace::{Edition, Package, Profile, RustVersion, Workspace};

/// Enough for the parser at the limits of nesting. Only what is touched takes memory.
const STACK_BYTES: usize = 1 << 30;

/// One self-contained Rust file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bundle {
    /// The source to submit.
    pub text: String,
    /// The program, which is on its own line numbers, and then each library.
    pub parts: Vec<Part>,
    /// The user's files that went into it.
    pub sources: Vec<PathBuf>,
    /// The program's module files, each with the one line that it was put on.
    pub module_files: Vec<(PathBuf, usize)>,
}

/// How the place of a library starts, in a message.
pub const IN_LIBRARY: &str = "(bundled ";

/// What to call the file that `line` of a bundle with these `parts` is in: `source`, or a library.
pub fn origin(parts: &[Part], line: usize, source: impl Display) -> String {
    match parts.iter().skip(1).rfind(|part| part.first_line <= line) {
        Some(library) => format!("{IN_LIBRARY}{})", library.name),
        None => source.to_string(),
    }
}

/// The share of a bundle that the program or one library takes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    /// A library's name and version.
    pub name: String,
    /// The line that it starts on.
    pub first_line: usize,
    /// How much of the file it takes.
    pub bytes: usize,
}

/// The choices that shape a bundle.
#[derive(Debug, Clone, Copy, Hash)]
pub struct Options {
    /// The build that `cfg` is settled for.
    pub profile: Profile,
    /// Pack the libraries, even if the file would fit without.
    pub minify: bool,
    /// Drop nothing from the libraries.
    pub whole: bool,
    /// How the machine that must also compile the file differs from the judge.
    pub differences: Differences,
}

/// All that the outline of a library depends on, besides the library.
#[derive(Debug, Clone, Copy, Hash)]
struct Target {
    edition: Edition,
    profile: Profile,
    /// The other machines that the program and its path libraries keep their code for.
    own: Differences,
    /// The same for published crates, some of which have megabytes of it.
    published: Differences,
}

impl Target {
    /// What `make` gives for the widest choice of machines that it does not refuse.
    ///
    /// The user's own code is kept for all of them, so that the file is the same wherever it is
    /// made. A whole bundle is a last resort, and is kept for no more than it must be.
    fn widest<T>(
        crates: &[Crate],
        options: Options,
        mut make: impl FnMut(Self) -> Result<T>,
    ) -> Result<T> {
        let (here, none) = (options.differences, Differences::default());
        let target = |(own, published)| Self {
            edition: crates[crates.len() - 1].edition,
            profile: options.profile,
            own,
            published,
        };
        let mut choices = vec![(here, here), (none, none)];
        if !options.whole {
            choices.splice(..0, [(Differences::ALL, here), (Differences::ALL, none)]);
        }
        choices.dedup();
        let mut made = make(target(choices[0]));
        for &choice in &choices[1..] {
            made = made.or_else(|_| make(target(choice)));
        }
        made
    }
}

/// Bundles the programs of one workspace, for one compiler.
#[derive(Debug, Clone, Copy)]
pub struct Bundler<'a> {
    /// The workspace that the programs belong to.
    pub workspace: &'a Workspace,
    /// What the compiler's `--version` prints.
    pub compiler: &'a str,
}

impl Bundler<'_> {
    /// Bundles `source` with the dependencies of `package`. Warnings come with the bundle.
    pub fn bundle(
        &self,
        package: &Package,
        source: &Path,
        options: Options,
    ) -> Result<(Bundle, Vec<String>)> {
        self.bundle_recording(package, source, options, &mut Inputs::default())
    }

    /// Like [`Self::bundle`], and adds all that it looked at to `inputs`, even if it fails.
    pub(crate) fn bundle_recording(
        &self,
        package: &Package,
        source: &Path,
        options: Options,
        inputs: &mut Inputs,
    ) -> Result<(Bundle, Vec<String>)> {
        let graph = Graph::of(self.workspace, package, self.compiler, inputs)?;
        let crates = graph.with_program(self.workspace, package, source);
        cache::remembered(
            &cache::file(self.workspace, "bundle", &(source, options)),
            &(&crates, options, &self.workspace.settings, self.compiler),
            inputs,
            |inputs| {
                on_large_stack(source, || {
                    Target::widest(&crates, options, |target| {
                        self.run_passes(&graph, &crates, options, target, inputs)
                    })
                })
            },
        )
    }

    /// What trimming drops from the bundle of `source`.
    pub(crate) fn dropped(
        &self,
        package: &Package,
        source: &Path,
        options: Options,
    ) -> Result<Dropped> {
        let inputs = &mut Inputs::default();
        let graph = Graph::of(self.workspace, package, self.compiler, inputs)?;
        let crates = graph.with_program(self.workspace, package, source);
        on_large_stack(source, || {
            Target::widest(&crates, options, |target| {
                let (outline, _) = self.outline(&graph, &crates, target, inputs)?;
                let reach = reach::reach(&Names::new(&outline, &crates), &crates, options.whole)?;
                Ok(reach.dropped(&outline, &crates))
            })
        })
    }

    /// The map of one `part` of `bundle`, which was made of `source` with `options`, or else whole.
    /// It is an error if the files have changed since.
    pub(crate) fn source_map(
        &self,
        package: &Package,
        source: &Path,
        options: Options,
        (bundle, part): (&Bundle, usize),
    ) -> Result<SourceMap> {
        let gives_it = |&options: &Options| {
            let again = self.bundle(package, source, options);
            again.is_ok_and(|(again, _)| again.text == bundle.text)
        };
        let whole = Options {
            whole: true,
            ..options
        };
        let options = [options, whole].into_iter().find(gives_it);
        let options = options.context("the files have changed since they were bundled")?;
        let inputs = &mut Inputs::default();
        let graph = Graph::of(self.workspace, package, self.compiler, inputs)?;
        let crates = graph.with_program(self.workspace, package, source);
        // If the bundle's size forced a narrower target, the code of the wider one is passed over.
        let passes = |target: Target, inputs: &mut Inputs| {
            let (outline, program) = self.outline(&graph, &crates, target, inputs)?;
            let mapper = Mapper {
                outline: &outline,
                crates: &crates,
                bundle,
            };
            if part == 0 {
                return Ok(mapper.of_program(&program));
            }
            let names = Names::new(&outline, &crates);
            let reach = reach::reach(&names, &crates, options.whole)?;
            let libraries = Printer::new(&names, &crates, &reach).libraries();
            ensure!(
                libraries.len() + 1 == bundle.parts.len(),
                "it has other libraries"
            );
            let library = libraries[part - 1];
            Ok(mapper.of_library(part, outline.roots[library], &reach.kept))
        };
        cache::remembered(
            &cache::file(self.workspace, "map", &(source, options, part)),
            &(&crates, options, &bundle.text, part),
            inputs,
            |inputs| {
                on_large_stack(source, || {
                    Target::widest(&crates, options, |target| passes(target, inputs))
                })
            },
        )
    }

    /// The newest edition among the libraries of `package`.
    pub(crate) fn newest_edition(&self, package: &Package) -> Result<Option<Edition>> {
        let graph = Graph::before_scripts(self.workspace, package, self.compiler)?;
        Ok(graph.libraries.iter().map(|library| library.edition).max())
    }

    /// Whether `package` has a dependency that its code calls `name`.
    pub(crate) fn has_dependency(&self, package: &Package, name: &str) -> Result<bool> {
        let graph = Graph::before_scripts(self.workspace, package, self.compiler)?;
        Ok(graph.externs.contains_key(name))
    }

    /// The folders of the path libraries that `package` depends on, directly or not.
    pub fn library_folders(&self, package: &Package) -> Result<Vec<PathBuf>> {
        let libraries = Graph::before_scripts(self.workspace, package, self.compiler)?.libraries;
        Ok(libraries
            .into_iter()
            .filter(|library| library.is_local)
            .map(|library| library.folder)
            .collect())
    }

    /// Cargo's errors in the libraries of `package`, at their own files and lines, if it has any.
    /// They are built for `target`, if one is given.
    pub(crate) fn library_errors(
        &self,
        package: &Package,
        target: Option<&str>,
    ) -> Result<Option<String>> {
        resolve::library_errors(self.workspace, package, target)
    }

    /// `crates` are the libraries of `graph`, and then the program.
    fn outline(
        &self,
        graph: &Graph,
        crates: &[Crate],
        target: Target,
        inputs: &mut Inputs,
    ) -> Result<(Outline, Program)> {
        let file = cache::file(self.workspace, "outline", &(&graph.key, target));
        let mut outline = cache::remembered(&file, graph, inputs, |inputs| {
            load::libraries(crates, target, inputs)
        })?;
        let program = load::next_crate(&mut outline, crates, target, inputs)?;
        Ok((outline, program))
    }

    fn run_passes(
        &self,
        graph: &Graph,
        crates: &[Crate],
        options: Options,
        target: Target,
        inputs: &mut Inputs,
    ) -> Result<(Bundle, Vec<String>)> {
        let source = &crates[graph.libraries.len()].entry;
        let (outline, program) = self.outline(graph, crates, target, inputs)?;

        let names = Names::new(&outline, crates);
        let reach = reach::reach(&names, crates, options.whole)?;
        let printer = Printer::new(&names, crates, &reach);
        let mut bundle =
            self.within_limit(printer.bundle(&program, options.minify)?, source, || {
                printer.bundle(&program, true)
            })?;
        bundle.sources = inputs.paths();
        let mut warnings = printer.warnings.clone();
        warnings.extend(
            printer
                .libraries()
                .into_iter()
                .filter_map(|id| self.version_warning(&crates[id], target.edition)),
        );
        warnings.extend(firewall_warnings(&bundle, self.workspace.relative(source)));
        Ok((bundle, warnings))
    }

    /// `bundle` if the judge would take it, or else its minified form.
    fn within_limit(
        &self,
        bundle: Bundle,
        source: &Path,
        minified: impl FnOnce() -> Result<Bundle>,
    ) -> Result<Bundle> {
        let limit = self.workspace.settings.source_limit_bytes;
        if bundle.text.len() as u64 <= limit {
            return Ok(bundle);
        }
        let mut bundle = minified()?;
        if bundle.text.len() as u64 <= limit {
            return Ok(bundle);
        }
        bundle.parts.sort_by_key(|part| usize::MAX - part.bytes);
        let mut parts = String::new();
        for part in bundle.parts.iter().take(5) {
            write!(parts, "\n{:>10}  {}", part.bytes, part.name)?;
        }
        bail!(
            "{}: even minified, the bundle has {} bytes, and the judge takes {limit}; use less of the biggest parts, \
             or raise `source-limit-bytes` if the judge takes more{parts}",
            source.display(),
            bundle.text.len()
        )
    }

    fn version_warning(&self, library: &Crate, edition: Edition) -> Option<String> {
        let needed: RustVersion = library.rust_version.as_deref()?.parse().ok()?;
        let known = self.workspace.settings.judges_rust(edition)?;
        (needed > known).then(|| {
            format!(
                "{} {} asks for Rust {needed}, and the judge is only known to have {known}",
                library.package, library.version
            )
        })
    }
}

/// Runs `passes` over `source`. A thread of their own also frees the parser's table of spans,
/// which lasts as long as one.
fn on_large_stack<T: Send>(source: &Path, passes: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, passes);
        let result = worker
            .context("cannot start a thread; close other programs")?
            .join();
        result.map_err(|_| {
            anyhow!(
                "{}: the bundler failed, as said above; please report that",
                source.display()
            )
        })?
    })
}

fn firewall_warnings(bundle: &Bundle, source: &Path) -> Vec<String> {
    let warning = |place: std::ops::Range<usize>| {
        let line = bundle.text[..place.start].matches('\n').count() + 1;
        let file = origin(&bundle.parts, line, source.display());
        format!(
            "{file}:{line}: the submit form's firewall may take {:?} for HTML and answer 403; \
             if it does, rename the word or reverse the comparison",
            &bundle.text[place]
        )
    };
    firewall::matches(&bundle.text)
        .into_iter()
        .take(10)
        .map(warning)
        .collect()
}
