//! Saves a failure as a case in `testcases/ID`.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;
use crate::workspace::{Call, Case, Problem, as_spelled};

/// The files of a failure that is to be saved.
#[derive(Debug, Clone)]
pub(super) struct CaseFiles {
    pub input: PathBuf,
    pub expected: Option<PathBuf>,
    /// The call that is saved in place of the files, if they are too large.
    pub recipe: Option<Call>,
}

impl CaseFiles {
    /// Saves it as the first free `stress-N`, unless such a case holds the same already.
    pub fn save(&self, problem: &Problem) -> Result<Case> {
        let mut number = 0;
        loop {
            number += 1;
            if let Some(case) = self.save_as(problem, format!("stress-{number}"))? {
                return Ok(case);
            }
        }
    }

    fn save_as(&self, problem: &Problem, name: String) -> Result<Option<Case>> {
        let [input, output, recipe] = ["in", "out", Call::EXTENSION]
            .map(|extension| as_spelled(&problem.cases_dir.join(format!("{name}.{extension}"))));
        let is_free = !input.exists() && !output.exists() && !recipe.exists();
        if let Some(call) = &self.recipe {
            let call = format!("{call}\n");
            let is_ours = (is_free && files::claim(&recipe, call.as_bytes())?)
                || files::read_text(&recipe).is_ok_and(|saved| saved == call);
            return Ok(is_ours.then_some(Case {
                name,
                input: recipe,
                expected: None,
            }));
        }
        let has_input =
            (is_free && claim(&self.input, &input)?) || has_same_bytes(&self.input, &input);
        let is_ours = match &self.expected {
            Some(expected) if has_input => {
                claim(expected, &output)? || has_same_bytes(expected, &output)
            }
            _ => has_input,
        };
        Ok(is_ours.then(|| Case {
            name,
            input,
            expected: Some(output).filter(|path| path.exists()),
        }))
    }
}

/// Makes `to` a copy of `from` in one step, or tells that the name is taken.
fn claim(from: &Path, to: &Path) -> Result<bool> {
    let work = || -> io::Result<bool> {
        let folder = to.parent().unwrap_or(to);
        fs::create_dir_all(folder)?;
        // No link will do, since an edit of the case would then change the corpus.
        let mut copy = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        io::copy(&mut File::open(from)?, &mut copy)?;
        match copy.persist_noclobber(to) {
            Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            persisted => Ok(persisted.map(|_| true)?),
        }
    };
    work().with_context(|| format!("cannot create {}", to.display()))
}

fn has_same_bytes(one: &Path, other: &Path) -> bool {
    let bytes = |path: &Path| {
        Some(
            BufReader::new(File::open(path).ok()?)
                .bytes()
                .map_while(Result::ok),
        )
    };
    bytes(one)
        .zip(bytes(other))
        .is_some_and(|(one, other)| one.eq(other))
}
