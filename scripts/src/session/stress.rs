//! Stresses one problem, and tells how that went.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::{Status, advise, mention_fast, programs_of, show_hint};
use crate::advice::{self, Hint, Recheck};
use crate::build::Builder;
use crate::helpers::Role;
use crate::judge::Jury;
use crate::report::{self, Bar};
use crate::stress::{self, Conclusion, Plan, Request};
use crate::workspace::{Problem, Profile};

/// The most inputs that a search against the clock tries.
const USUAL_RUNS: usize = 1000;

/// How to stress a problem.
pub struct Stress<'a> {
    /// How many inputs to try, however long that takes.
    pub runs: Option<usize>,
    pub seed: u64,
    /// The only reference to use, if not all.
    pub reference: Option<&'a Path>,
    /// The name of the only generator to use, if not all.
    pub generator: Option<&'a str>,
}

impl Stress<'_> {
    pub fn run(&self, builder: &Builder, problem: &Problem) -> Result<Status> {
        let mut programs = programs_of(builder, problem)?;
        if let Some(file) = self.reference {
            (programs.helpers).use_only_reference(problem, &std::path::absolute(file)?)?;
        }
        let mut jury = Jury::new(programs);
        jury.is_patient = self.runs.is_some();
        advice::on_files(problem, &[])
            .into_iter()
            .for_each(|hint| show_hint(&jury, hint));
        jury.helpers
            .gaps
            .iter()
            .for_each(|gap| report::corpus::gap(problem.id, gap));

        let missing = stress::missing_helpers(problem, &jury.helpers);
        if missing.contains(&Role::Generator) || missing.contains(&Role::Interactor) {
            report::error(&anyhow!("problem {} cannot be stressed yet", problem.id));
            offer_starters(&jury, &missing)?;
            if missing.contains(&Role::Generator) && builder.workspace.corpus_folder()?.is_none() {
                report::stress::corpus_would_do();
            }
            return Ok(Status::Trouble);
        }
        let status = self.search(&jury)?;
        if status == Status::Success {
            offer_starters(&jury, &missing)?;
        }
        Ok(status)
    }

    fn search(&self, jury: &Jury) -> Result<Status> {
        let request = Request {
            plan: Plan {
                runs: self.runs.unwrap_or(USUAL_RUNS),
                seed: self.seed,
            },
            is_timed: self.runs.is_none(),
            only_generator: self.generator,
            on_interrupt: report::stress::interrupted,
        };
        let mut bar = Bar::start("Compiling");
        stress::prepare(jury, request)?;
        let solution = jury.solution(Profile::Judge)?;
        report::build(&solution.build);
        let Some(program) = &solution.program else {
            return Ok(Status::Rejected);
        };
        let show = |progress| report::stress::progress(&mut bar, progress);
        let (conclusion, survey) = stress::stress(jury, program, request, show)?;
        report::stress::concluded(jury, &conclusion, &survey);
        // The clock could leave out the very input that failed.
        let is_exact = self.runs.is_some() || !matches!(conclusion, Conclusion::Passed);
        report::stress::repeat(&jury.problem, request.plan, is_exact, &self.flags());

        mention_fast(jury, &solution.build, [survey.most_bytes].into_iter());
        if survey
            .first_accepted
            .is_some_and(|input| advice::checker_accepts_nonsense(jury, &input))
        {
            show_hint(jury, Hint::CheckerAcceptsNonsense);
        }
        Ok(match conclusion {
            Conclusion::Passed if survey.has_new_inputs => Status::Success,
            Conclusion::Passed | Conclusion::Broken(..) => Status::Trouble,
            Conclusion::Found(finding) => {
                let cases = vec![(&finding.case, &finding.judgement)];
                advise(jury, Profile::Judge, cases, Recheck::Nothing);
                Status::Rejected
            }
        })
    }

    /// The flags that choose its helpers, as they would be typed.
    fn flags(&self) -> String {
        let chosen = [
            ("reference", self.reference),
            ("generator", self.generator.map(Path::new)),
        ];
        let flag = |(name, value): (&str, Option<&Path>)| {
            Some(format!(" --{name} {}", report::for_a_shell(value?)))
        };
        chosen.into_iter().filter_map(flag).collect()
    }
}

fn offer_starters(jury: &Jury, roles: &[Role]) -> Result<()> {
    for &role in roles {
        let starter = stress::offer_starter(&jury.problem, role)?;
        report::stress::needs(jury.builder.workspace, role, &starter);
    }
    Ok(())
}
