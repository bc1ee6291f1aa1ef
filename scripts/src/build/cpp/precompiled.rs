//! Precompiles the two headers that nearly every program of the corpus starts with.
//!
//! g++ takes `NAME.gch` in place of a header if it is valid, and else the file beside it, which
//! only includes the real one. So a stale or missing one costs time, and changes no program.

use std::fs::{self, File};
use std::path::PathBuf;

use super::Job;
use crate::build::compiler::{Compiler, executable_name};
use crate::cache::digest;
use crate::files;
use crate::inputs::{Inputs, remembered};
use crate::run::Scratch;

const HEADERS: [&str; 2] = ["testlib.h", "bits/stdc++.h"];

impl Compiler {
    /// A folder to search first, which has the first header of `job` precompiled.
    pub(super) fn precompile(&self, job: &Job, standard: &str) -> Option<PathBuf> {
        let source = files::read_bytes(job.source).ok()?;
        let source = String::from_utf8_lossy(&source);
        let first = source.lines().find(|line| line.starts_with('#'))?;
        let name = HEADERS.into_iter().find(|name| first.contains(name))?;
        let real = job.find_header(name);

        let mut command = job.flags(standard);
        let slot = digest::key(&(name, &real, Vec::from_iter(command.get_args())));
        let folder = self.headers_home.join("precompiled").join(slot);
        let stub = folder.join(name);
        files::write_if_changed(&stub, &format!("#include_next <{name}>\n")).ok()?;
        // Helpers are built side by side, and the others wait for what the first one makes.
        let turn = File::create(folder.join("lock")).ok()?;
        let _ = turn.lock();

        let make = |inputs: &mut Inputs| {
            let precompiled = stub.with_added_extension("gch");
            files::remove(&precompiled)?;
            inputs.watch_stamp(&job.compiler);
            if let Some(real) = &real {
                inputs.watch(real);
                command.arg("-I").arg(real.parent().unwrap_or(real));
            }
            let scratch = Scratch::new(&self.scratch_home)?;
            let header = scratch.write("first.h", &format!("#include <{name}>\n"))?;
            command.args(["-x", "c++-header"]).arg(header);
            command.args(["-o", &executable_name()]);
            if let Some(made) = self.run(command, &scratch)?.executable {
                fs::rename(made, precompiled)?;
            }
            Ok(())
        };
        remembered(
            &folder.join("made"),
            &job.version,
            &mut Inputs::default(),
            make,
        )
        .ok()?;
        Some(folder)
    }
}
