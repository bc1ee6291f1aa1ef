//! Asks the validator whether an input is legal.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Result, bail};

use super::{Broken, FailedRun, Fault, Input, Judgement, Jury, Objection, Variant, Verdict};
use crate::compare::without_last_blanks;
use crate::helpers::{Helper, Role};
use crate::workspace::Call;

impl Jury<'_> {
    /// The validator, if there is one that accepts the samples.
    pub fn validator(&self) -> Result<Option<&Helper>> {
        let Some(validator) = self.helpers.first(Role::Validator) else {
            return Ok(None);
        };
        let try_samples = || {
            self.helper(validator, Variant::Plain)?;
            for example in self.examples().iter().filter(|(case, _)| case.is_sample()) {
                if let Some(objection) = self.ask(validator, &self.example(example)?.file)? {
                    let fault = Fault::RejectsSample(example.0.name.clone(), objection);
                    bail!(Broken::new(validator, fault));
                }
            }
            Ok(())
        };
        let works = self
            .validator_works
            .get((), || Broken::separate(try_samples()))?;
        self.unless_left_out(works.map(|()| validator).map_err(anyhow::Error::from))
    }

    /// Why `input` is illegal, if a validator says so.
    pub fn objection(&self, input: &Input) -> Result<Option<Objection>> {
        match self.validator()? {
            Some(validator) => self.ask(validator, &input.file),
            None => Ok(None),
        }
    }

    /// Fails with a [`Broken`] for the source of `input`, if that is illegal.
    pub fn admit(&self, input: &Input) -> Result<()> {
        let Some(objection) = self.objection(input)? else {
            return Ok(());
        };
        let shown = Judgement::of_run_error(None).with_input(&input.file)?;
        bail!(input.blame(Fault::IllegalInput(objection)).showing(shown))
    }

    /// Fails with a [`Broken`] if `input` is blank because its generator never prints anything.
    pub fn refuse_blank(&self, input: &Input) -> Result<()> {
        let Some((maker, call)) = input.maker().filter(|_| is_blank(&input.file)) else {
            return Ok(());
        };
        let mut larger = call.clone();
        (larger.arguments.iter_mut().skip(1).take(1))
            .for_each(|size| *size = Call::LARGEST_SIZE.into());
        if is_blank(&self.generate(maker, &larger)?.file) {
            bail!(input.blame(Fault::PrintsNothing));
        }
        Ok(())
    }

    /// Strict validators reject a blank at the end of a line. The judge's own data has those, so
    /// an input is illegal only if it is so without them too.
    fn ask(&self, validator: &Helper, file: &Path) -> Result<Option<Objection>> {
        let (program, limits) = (
            self.helper(validator, Variant::Plain)?,
            self.helper_limits(),
        );
        let scratch = self.scratch()?;
        let (copy, printed) = (
            scratch.copy(file, "baek-input")?,
            scratch.join("baek-output"),
        );
        let run = || {
            program.run(
                program.command(scratch.path()),
                Some(&copy),
                &printed,
                limits,
            )
        };
        let mut failed = FailedRun::of(&run()?, limits);
        if failed.is_some() && without_last_blanks(file, &copy)? {
            failed = FailedRun::of(&run()?, limits);
        }
        scratch.close()?;
        let Some(failed) = failed else {
            return Ok(None);
        };
        if failed.is_exhausted() || failed.error.verdict() != Verdict::RuntimeError {
            bail!(Broken::new(validator, Fault::Ended(failed)));
        }
        let said = match failed.panic() {
            Some(panic) => &panic.words,
            None => failed.stderr.trim().trim_start_matches("FAIL "),
        };
        Ok(Some(Objection {
            validator: validator.clone(),
            said: said.to_owned(),
        }))
    }
}

fn is_blank(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| {
        let mut bytes = BufReader::new(file).bytes();
        bytes.all(|byte| byte.is_ok_and(|byte| byte.is_ascii_whitespace()))
    })
}
