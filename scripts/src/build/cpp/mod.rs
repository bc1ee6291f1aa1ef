//! Compiles helper programs that are written in C++ or C.

mod headers;
mod precompiled;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::compiler::{Compiled, Compiler, ROOM_TO_COMPILE_BYTES, executable_name, key_of};
use super::toolchain::{on_path, output_of};
use crate::cache::digest;
use crate::inputs::{Inputs, remembered};
use crate::run::{self, Scratch};
use crate::{files, platform};

/// The judge defines the first two. Without the third, testlib demands CRLF on Windows.
const MACROS: [&str; 3] = ["-DONLINE_JUDGE", "-DBOJ", "-DFOR_LINUX"];
/// A program with these stops at an overflow or a bad index. They need no library.
const CHECKS: [&str; 2] = [
    "-fsanitize=shift,signed-integer-overflow,bounds",
    "-fsanitize-undefined-trap-on-error",
];

/// How to compile one file.
#[derive(Debug, Default, Clone, Hash)]
pub(crate) struct CppOptions {
    pub is_c: bool,
    /// Such as `gnu++14`, if the file needs one standard.
    pub standard: Option<String>,
    /// Whether it is written for testcase.ac: in C++23, and mostly on one of two large headers.
    pub is_for_corpus: bool,
    /// Whether compiling quickly matters more than running quickly.
    pub is_light: bool,
    pub has_checks: bool,
    /// Where to look for headers, after the file's own folder and the one above it.
    pub more_folders: Vec<PathBuf>,
}

/// One file, and the compiler for it.
#[derive(Hash)]
struct Job<'a> {
    pub source: &'a Path,
    options: &'a CppOptions,
    pub compiler: PathBuf,
    /// What it says of itself, which tells of a change even behind a wrapper.
    pub version: String,
    /// The standards to try, in order.
    standards: Vec<&'a str>,
    /// Holds `bits/stdc++.h`, for a compiler that lacks it.
    fallback_folder: PathBuf,
}

impl Compiler {
    /// Compiles the C++ file `source`, whose own headers lie beside it or one folder up.
    pub fn compile_cpp(&self, source: &Path) -> Result<Compiled> {
        self.compile_cpp_with(source, &CppOptions::default())
    }

    pub(crate) fn compile_cpp_with(&self, source: &Path, options: &CppOptions) -> Result<Compiled> {
        let (job, mut inputs) = (self.job(source, options)?, Inputs::default());
        self.watch_headers(&job, &mut inputs)?;
        let mut key = key_of(&job.command(job.standards[0], None), &job, &inputs);
        if let Some(compiled) = self.cache.get(&key) {
            return Ok(compiled.into());
        }
        // The compiler alone decides this, so the key need not hold it.
        let host = ask(&job.compiler, "-dumpmachine")?;
        let scratch = Scratch::new(&self.scratch_home)?;
        let compile = |standard: &str, precompiled: Option<PathBuf>| {
            let mut command = job.command(standard, precompiled);
            command.args(options.has_checks.then_some(CHECKS).into_iter().flatten());
            command.args(["-o", &executable_name()]);
            command.args(options.is_c.then_some("-lm"));
            command.args(platform::stack_link_flag(&host));
            self.run(command, &scratch)
        };
        let may_precompile = options.is_for_corpus && job.is_gcc() && !options.is_c;
        let precompiled = may_precompile.then(|| self.precompile(&job, job.standards[0]));
        let mut compiled = compile(job.standards[0], precompiled.flatten())?;
        for standard in &job.standards[1..] {
            if compiled.executable.is_none() {
                compiled = compile(standard, None)?;
            }
        }
        // The cause may be a linker or a library that is yet to be installed.
        if compiled.executable.is_none() {
            scratch.ensure_room_for(ROOM_TO_COMPILE_BYTES)?;
            return Ok(compiled.into());
        }
        // A file was saved meanwhile, so the program serves this once, under a name of its own.
        if !inputs.still_hold() {
            key = digest::key(&(key, SystemTime::now()));
        }
        self.cache.put(&key, compiled).map(Compiled::from)
    }

    /// Adds to `inputs` what [`Self::compile_cpp_with`] would read.
    pub(crate) fn record_cpp_inputs(
        &self,
        source: &Path,
        options: &CppOptions,
        inputs: &mut Inputs,
    ) -> Result<()> {
        self.watch_headers(&self.job(source, options)?, inputs)
    }

    fn job<'a>(&self, source: &'a Path, options: &'a CppOptions) -> Result<Job<'a>> {
        let compiler = match env::var("CXX") {
            Ok(name) if !name.is_empty() => on_path(&name),
            _ => ["g++", "c++", "clang++"].into_iter().find_map(on_path),
        };
        let compiler = compiler.with_context(|| {
            format!(
                "{} needs a C++ compiler; install g++ or clang++, or name one in CXX",
                source.display()
            )
        })?;
        let fallback_folder = self.headers_home.join("fallback");
        let (header, text) = ("bits/stdc++.h", include_str!("stdc++.h"));
        files::write_if_changed(&fallback_folder.join(header), text)?;
        let mut job = Job {
            source,
            options,
            version: ask(&compiler, "--version")?,
            compiler,
            standards: Vec::new(),
            fallback_folder,
        };
        job.standards = match &options.standard {
            Some(standard) => vec![standard],
            None if options.is_c => vec!["gnu11"],
            None if options.is_for_corpus => vec!["gnu++2b", "gnu++17"],
            None if job.has_old_testlib() => vec!["gnu++17", "gnu++2a"],
            None => vec!["gnu++2a"],
        };
        Ok(job)
    }

    fn watch_headers(&self, job: &Job, outer: &mut Inputs) -> Result<()> {
        let memo = self
            .headers_home
            .join(digest::key(&(job.source, job.options)));
        remembered(&memo, job, outer, |inputs| {
            inputs.watch_stamp(&job.compiler);
            inputs.watch(job.source);
            let scratch = Scratch::new(&self.scratch_home)?;
            // An old compiler may not know the first standard.
            let mut command = job.command(job.standards[job.standards.len() - 1], None);
            command
                .args(headers::LISTING_FLAGS)
                .current_dir(scratch.path());
            let listing = run::consult(command, self.allowance)?;
            headers::watch(&listing, &job.header_folders(), inputs);
            Ok(())
        })
    }
}

impl Job<'_> {
    fn is_gcc(&self) -> bool {
        self.version.contains("Free Software Foundation")
    }

    fn header_folders(&self) -> Vec<&Path> {
        let more = self.options.more_folders.iter().map(PathBuf::as_path);
        self.source
            .ancestors()
            .skip(1)
            .take(2)
            .chain(more)
            .collect()
    }

    /// Where the header `name` is, unless it is one of the compiler's own.
    pub fn find_header(&self, name: &str) -> Option<PathBuf> {
        let variable = env::var_os("CPLUS_INCLUDE_PATH").unwrap_or_default();
        let given = self.header_folders().into_iter().map(PathBuf::from);
        let folders = given.chain(env::split_paths(&variable).filter(|it| it.is_absolute()));
        folders.map(|it| it.join(name)).find(|file| file.is_file())
    }

    /// Whether its `testlib.h` predates `std::format`, which takes the place of testlib's own
    /// `format` under C++20.
    fn has_old_testlib(&self) -> bool {
        let header = self.find_header("testlib.h");
        let bytes = header.and_then(|file| files::read_bytes(&file).ok());
        bytes.is_some_and(|bytes| !String::from_utf8_lossy(&bytes).contains("testlib_format_("))
    }

    /// The compiler, with the flags that a precompiled header must share with its users.
    pub fn flags(&self, standard: &str) -> Command {
        let mut command = Command::new(&self.compiler);
        command.arg(format!("-std={standard}")).args(MACROS);
        command.args(match (self.options.is_light, self.is_gcc()) {
            // Most of testlib is never called, and this leaves it out before it is optimised.
            (true, true) => &["-Og", "-fwhole-program"][..],
            (true, false) => &["-O1"],
            (false, _) => &["-O2"],
        });
        command
    }

    fn command(&self, standard: &str, precompiled: Option<PathBuf>) -> Command {
        let mut command = self.flags(standard);
        for folder in precompiled
            .as_deref()
            .into_iter()
            .chain(self.header_folders())
        {
            command.arg("-I").arg(folder);
        }
        command.arg("-idirafter").arg(&self.fallback_folder);
        // An old `testlib.h` counts on it, and newer libraries no longer include it by the way.
        if self.standards == ["gnu++17", "gnu++2a"] {
            command.args(["-include", "cstdint"]);
        }
        let language = if self.options.is_c { "c" } else { "c++" };
        command.args(["-x", language]).arg(self.source);
        command
    }
}

fn ask(compiler: &Path, question: &str) -> Result<String> {
    output_of(compiler, &[question], Path::new("."))
}
