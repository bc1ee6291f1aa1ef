//! Runs a validator that is built against our own `testlib.h`: to draw an input, to read one into a
//! tape, or to play a tape.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Broken, Fault, Input, Programs, Source, Variant};
use crate::draw::{self, Model, Notes, Order, Status, Undrawable};
use crate::files;
use crate::helpers::Helper;
use crate::inputs::{Inputs, remembered};
use crate::run::{Limits, Scratch};
use crate::workspace::Call;

/// The header's exit code for an input that has passed its cap.
const TOO_LONG: i32 = 4;
/// A run is taken to loop after this long, and after a second more for every so many bytes that it
/// may print.
const LEAST_TIME: Duration = Duration::from_millis(700);
const BYTES_PER_SECOND: u64 = 4 << 20;

impl Programs<'_> {
    /// A copy of `validator`, in a folder below our header, which so goes before any other.
    pub(super) fn copy_beside_header(&self, validator: &Helper) -> Result<PathBuf> {
        let folder = self.builder.workspace.cache_dir().join("validators");
        let folder = folder.join(self.problem.id.to_string());
        files::write_if_changed(&folder.join("testlib.h"), draw::HEADER)?;
        let copy = folder.join("copy").join("validator.cpp");
        files::write_if_changed(&copy, &source_of(validator)?)?;
        Ok(copy)
    }

    /// What has been learnt of `validator`. It is kept for as long as the validator is the same.
    pub fn model(&self, validator: &Helper) -> Result<Arc<Model>> {
        let learn = || -> Result<Result<Arc<Model>, Undrawable>> {
            let program = self.helper(validator, Variant::Drawing)?;
            let memo = self.copy_beside_header(validator)?.with_file_name("model");
            let model = remembered(&memo, &program.identity, &mut Inputs::default(), |_| {
                let scratch = self.scratch()?;
                draw::learn(&source_of(validator)?, &|order| {
                    self.run_order(validator, order, &scratch)
                })
            })?;
            Ok(model.map(Arc::new))
        };
        let model = self.models.get((), learn)?;
        Ok(model.map_err(|why| Broken::optional(validator, Fault::Undrawable(why)))?)
    }

    /// The input that is drawn from `validator` for `call`.
    pub(super) fn draw(&self, validator: &Helper, call: &Call) -> Result<Input> {
        let (model, scratch) = (self.model(validator)?, self.scratch()?);
        let run = |order: &Order| self.run_order(validator, order, &scratch);
        let Some(reached) = model.draw(&run, call)? else {
            bail!(Broken::optional(
                validator,
                Fault::Undrawable(Undrawable::Unsatisfied(None))
            ));
        };
        let mut input = drawn_input(validator, call, scratch)?;
        input.reached = reached;
        Ok(input)
    }

    fn run_order(&self, validator: &Helper, order: &Order, scratch: &Scratch) -> Result<Notes> {
        let (rules, notes) = (
            scratch.write("rules", &order.to_string())?,
            scratch.write("notes", "")?,
        );
        let files = [("BAEK_RULES", &*rules), ("BAEK_NOTES", &notes)];
        let (status, cpu) = self.run_header(validator, &files, None, order.most_bytes, scratch)?;
        Ok(Notes::parse(
            &String::from_utf8_lossy(&fs::read(notes)?),
            status,
            cpu,
        ))
    }

    /// The choices that spell `input`, if `validator` can read it.
    pub fn read_into_tape(&self, validator: &Helper, input: &Input) -> Result<Option<String>> {
        let scratch = self.scratch()?;
        let (copy, tape) = (
            scratch.copy(&input.file, "baek-input")?,
            scratch.join("tape"),
        );
        let (status, _) = self.run_header(
            validator,
            &[("BAEK_RECORD", &tape)],
            Some(&copy),
            input.bytes,
            &scratch,
        )?;
        Ok(fs::read_to_string(tape)
            .ok()
            .filter(|_| status == Status::Legal))
    }

    /// The choices that `validator` makes from `tape`, and their input if that is legal.
    pub fn play_tape(&self, validator: &Helper, tape: &str) -> Result<(String, Option<Input>)> {
        let scratch = self.scratch()?;
        let (played, recorded) = (scratch.write("played-tape", tape)?, scratch.join("tape"));
        let files = [("BAEK_REPLAY", &*played), ("BAEK_RECORD", &recorded)];
        let (status, _) = self.run_header(validator, &files, None, tape.len() as u64, &scratch)?;
        let (recorded, call) = (fs::read_to_string(recorded)?, validator.call(0, 1, 1));
        let input = (status == Status::Legal).then(|| drawn_input(validator, &call, scratch));
        Ok((recorded, input.transpose()?))
    }

    fn run_header(
        &self,
        validator: &Helper,
        files: &[(&str, &Path)],
        input: Option<&Path>,
        bytes: u64,
        scratch: &Scratch,
    ) -> Result<(Status, Duration)> {
        let program = self.helper(validator, Variant::Drawing)?;
        let time = LEAST_TIME + Duration::from_secs(bytes / BYTES_PER_SECOND);
        let limits = Limits {
            time,
            idle: time,
            ..self.helper_limits()
        };
        let mut command = program.command(scratch.path());
        command.envs(files.iter().copied());
        let run = program.run(command, input, &scratch.join("baek-printed-input"), limits)?;
        let status = match run.code() {
            Some(0) => Status::Legal,
            Some(TOO_LONG) => Status::TooLong,
            None if run.stopped.is_some() => Status::TimedOut,
            _ => Status::Illegal,
        };
        Ok((status, run.usage.cpu))
    }
}

fn drawn_input(validator: &Helper, call: &Call, scratch: Scratch) -> Result<Input> {
    scratch.ensure_room()?;
    let source = Source::Made(validator.clone(), call.clone());
    Input::new(source, &scratch.join("baek-printed-input"), None, scratch)
}

fn source_of(validator: &Helper) -> Result<String> {
    Ok(String::from_utf8_lossy(&files::read_bytes(&validator.source)?).into_owned())
}
