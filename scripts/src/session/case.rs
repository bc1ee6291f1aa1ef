//! Gives a new case what the helpers know: its input, whether that is legal, and its answer.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::jury_of;
use crate::build::Builder;
use crate::helpers::{Helpers, Role};
use crate::judge::{Answer, Jury};
use crate::report::{self, Bar};
use crate::workspace::{Case, Problem, Workspace};
use crate::{files, stress};

/// A generated input, and its confirmed answer if one is wanted and can be had.
pub fn generate_case(
    workspace: &Workspace,
    problem: &Problem,
    (seed, size): (u64, u32),
    wants_answer: bool,
) -> Result<(String, Option<String>)> {
    let builder = Builder::new(workspace)?;
    let jury = jury_of(&builder, problem)?;
    let helpers = &jury.helpers;
    let own = helpers.of(Role::Generator).find(|it| it.takes_size());
    let drawable = || {
        let validator = jury.validator()?.and(helpers.drawable());
        let learnt = validator
            .map(|it| jury.unless_left_out(jury.model(it)))
            .transpose()?;
        anyhow::Ok(validator.filter(|_| learnt.flatten().is_some()))
    };
    let _bar = Bar::start("Generating");
    let maker = own.map_or_else(drawable, |own| Ok(Some(own)))?;
    let Some(maker) = maker.or(helpers.first(Role::Generator)) else {
        report::corpus::left_out(&jury);
        let starter = stress::offer_starter(problem, Role::Generator)?;
        bail!(
            "problem {} has no generator; write generator.rs, .py, .cpp or .c, starting from {}",
            problem.id,
            workspace.relative(&starter).display()
        );
    };
    let call = maker.call(seed, size, 1);
    let work = || -> Result<(String, Option<String>)> {
        let input = jury.generate(maker, &call)?;
        jury.admit(&input)?;
        jury.refuse_blank(&input)?;
        let answer = wants_answer.then(|| jury.confirm(&input)).transpose()?;
        report::intake::generated(&call, input.bytes, &input.reached);
        answer.iter().for_each(report::intake::answered);
        let expected = answer.as_ref().and_then(Answer::file).map(text_of);
        Ok((text_of(&input.file)?, expected.transpose()?))
    };
    let made = work().with_context(|| format!("FAIL on `{call}`, so nothing was saved"));
    report::corpus::left_out(&jury);
    made
}

/// Validates a pasted `case`, which is saved already, and gives it a reference's answer if it has
/// none. Tells whether it has an answer now.
pub fn complete_case(workspace: &Workspace, problem: &Problem, case: &Case) -> bool {
    let work = || -> Result<()> {
        let helpers = Helpers::find(workspace, problem)?;
        if helpers
            .first(Role::Validator)
            .or(helpers.first(Role::Reference))
            .is_none()
        {
            return Ok(());
        }
        let (builder, _bar) = (Builder::new(workspace)?, Bar::start("Checking the case"));
        let jury = jury_of(&builder, problem)?;
        let completed = validate_and_answer(&jury, case);
        report::corpus::left_out(&jury);
        completed
    };
    if let Err(error) = work() {
        report::warning(format_args!(
            "the case is saved, but was not checked: {error:#}"
        ));
    }
    case.expected.is_some() || case.input.with_extension("out").exists()
}

fn validate_and_answer(jury: &Jury, case: &Case) -> Result<()> {
    let input = jury.stored(case)?;
    if let Some(objection) = jury.objection(&input)? {
        report::intake::illegal(&objection);
        return Ok(());
    }
    let answer = jury.confirm(&input)?;
    if let Answer::Solved(solved) = &answer {
        files::claim(&case.input.with_extension("out"), &fs::read(&solved.file)?)?;
    }
    report::intake::answered(&answer);
    Ok(())
}

fn text_of(path: &Path) -> Result<String> {
    Ok(files::decode(&fs::read(path)?)?.into_owned())
}
