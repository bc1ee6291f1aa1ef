//! A program that was written against the released library still compiles, and works.

use baek::build::Builder;
use baek::judge::stress::{self, Finding, Hunt, Plan, Progress, Trial};
use baek::judge::{self, Evidence, Options, Outcome, Role, Solution, Tested, Verdict};
use baek::report::{self, Layout, Summary};
use baek::workspace::{self, Profile, Workspace};

use crate::judging::with_solution;
use crate::trust::program;

#[test]
fn testing_and_hunting_keep_their_old_paths_and_results() {
    let sandbox = with_solution("", &program("x[0] as i8 + 100"));
    sandbox.case("a", "100", "200");
    let workspace = Workspace::containing(&sandbox.path("")).unwrap();
    let problem = workspace.problem("1".parse().unwrap()).unwrap();
    let builder = Builder::new(&workspace).unwrap();

    let tested: Tested = judge::test(&builder, &problem, Options::default(), |_, _| {}).unwrap();
    let Outcome {
        verdict,
        reason,
        evidence,
        input: _,
        usage: _,
        stderr: _,
        stopped: _,
    } = &tested.cases[0].1;
    assert_eq!(
        (*verdict, tested.verdict()),
        (Verdict::WrongAnswer, Verdict::WrongAnswer)
    );
    assert_eq!(reason, "the first difference is at line 1, column 1");
    assert!(matches!(evidence, Evidence::Difference(_)));
    let wrong = Vec::from_iter(tested.wrong_answers());
    let (case, panic) = judge::debug_panic(&builder, &problem, &wrong).unwrap();
    assert!(panic.ends_with("attempt to add with overflow"), "{panic}");
    report::debug_panic(case, &panic);
    report::tested(&problem, &tested, Layout::Brief);
    Summary::default().add(problem.id, Some(&tested));

    assert_eq!(
        stress::missing_helpers(&problem).unwrap(),
        [Role::Generator, Role::Reference]
    );
    let starter = stress::offer_starter(&problem, workspace::Role::Generator).unwrap();
    report::stress::missing(&workspace, Role::Generator, &starter);
    assert!(Role::Generator.is_still_to_do(&problem) && !problem.lacks_its_checker());
    sandbox.helper(
        "generator.rs",
        "fn main() { println!(\"{}\", std::env::args().nth(2).unwrap()) }",
    );
    assert_eq!(
        Role::Generator.source(&problem).unwrap(),
        Some(starter.with_extension("rs"))
    );

    let solution = Solution::build(&builder, &problem, Profile::Judge)
        .unwrap()
        .program
        .unwrap();
    let plan = Plan { runs: 2, seed: 1 };
    let hunt = stress::hunt(&builder, &problem, &solution, plan, |_: Progress| {}).unwrap();
    report::stress::hunted(&workspace, &problem, plan, &hunt);
    let Hunt::Found(Finding {
        first_run,
        first_bytes,
        trial: Trial { size, seed: _ },
        outcome,
        case,
    }) = hunt
    else {
        panic!("{hunt:?}");
    };
    assert_eq!(
        (first_run, first_bytes, size, outcome.verdict),
        (2, 4, 100, Verdict::Ran)
    );
    assert_eq!(case.name, "stress-1");
}
