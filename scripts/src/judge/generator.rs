//! Runs generators.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail};

use super::{Broken, FailedRun, Fault, Input, Programs, Source, Variant};
use crate::corpus;
use crate::helpers::{Helper, Role};
use crate::run::Scratch;
use crate::workspace::Call;

impl Programs<'_> {
    /// The helper that `call` names.
    pub fn maker_of(&self, call: &Call) -> Result<&Helper> {
        let maker = self.helpers.makers().find(|it| it.is_called(&call.name));
        let folder = self.builder.workspace.relative(&self.problem.cases_dir);
        Ok(maker.ok_or_else(|| Broken {
            culprit: folder.display().to_string(),
            is_fatal: true,
            fault: Fault::Missing(call.name.clone()),
            shown: None,
        })?)
    }

    /// The input that `maker` gives for `call`. If it fails, the error is a [`Broken`].
    pub fn generate(&self, maker: &Helper, call: &Call) -> Result<Input> {
        match maker.role {
            Role::Validator => self.draw(maker, call),
            _ => self.run_generator(maker, call, self.scratch()?, |_| {}),
        }
    }

    /// Like [`Self::generate`], with the tape of its choices if it is written on `testkit`. Given
    /// a tape to `play`, it takes its choices from there.
    pub fn generate_on_tape(
        &self,
        maker: &Helper,
        call: &Call,
        play: Option<&str>,
    ) -> Result<(Input, Option<String>)> {
        let scratch = self.scratch()?;
        let recorded = scratch.join("tape");
        let played = play.map(|tape| scratch.write("played-tape", tape));
        let played = played.transpose()?;
        let input = self.run_generator(maker, call, scratch, |command| {
            command.env("BAEK_RECORD", &recorded);
            command.envs(played.map(|file| ("BAEK_REPLAY", file)));
        })?;
        Ok((input, fs::read_to_string(recorded).ok()))
    }

    fn run_generator(
        &self,
        maker: &Helper,
        call: &Call,
        scratch: Scratch,
        prepare: impl FnOnce(&mut Command),
    ) -> Result<Input> {
        let (program, limits) = (self.helper(maker, Variant::Plain)?, self.helper_limits());
        let mut command = program.command(scratch.path());
        prepare(command.args(call.arguments.iter().map(u64::to_string)));
        let printed = scratch.join("baek-printed-input");
        let run = program.run(command, None, &printed, limits)?;
        scratch.ensure_room()?;
        if let Some(failed) = FailedRun::of(&run, limits) {
            bail!(Broken::new(maker, Fault::Ended(failed)));
        }
        let may_have_answer =
            maker.role == Role::SingleGenerator && !self.helpers.lacks_checker(&self.problem);
        let given = corpus::answer_beside(&maker.source).filter(|_| may_have_answer);
        let source = Source::Made(maker.clone(), call.clone());
        Input::new(source, &printed, given.as_deref(), scratch)
    }

    /// Where the input of the case `name` is kept, once it has been made from its `NAME.gen`.
    pub fn place_of_generated(&self, name: &str) -> PathBuf {
        let folder = self.builder.workspace.cache_dir().join("generated");
        let folder = folder.join(self.problem.id.to_string());
        folder.join(format!("{name}.in"))
    }
}
