//! Solutions on a machine that is not of the judge's kind. On one that is, a wrapper of the compiler
//! plays another.

use crate::judging::with_solution;
use crate::sandbox::{Outcome, Sandbox};

/// Each is sound on x86-64 Linux alone. The first stops the compiler, and the second the linker.
const ONLY_FOR_THE_JUDGE: [&str; 2] = [
    "use std::os::linux::fs::MetadataExt;\n\
     fn main() { println!(\"{}\", size_of::<std::arch::x86_64::__m128i>() + std::fs::metadata(\"/\").map_or(0, |root| root.st_size() as usize * 0)); }\n",
    "extern \"C\" { fn arch_prctl(code: i32, value: usize) -> i32; }\n\
     fn main() { println!(\"{}\", 15 - unsafe { arch_prctl(0, 0) }); }\n",
];

/// Sound everywhere but on the judge, where `MISTAKE` is compiled.
const NOT_FOR_THE_JUDGE: &str = "\
fn main() {
    #[cfg(all(target_os = \"linux\", target_arch = \"x86_64\"))]
    unsafe { std::arch::asm!(\"nop\"); MISTAKE; }
    println!(\"16\");
}
";

/// A workspace on another machine, whose problem 1 is to print 16.
fn elsewhere(solution: &str) -> Sandbox {
    let sandbox = with_solution("time-limit-ms = 20000", solution);
    sandbox.case("a", "", "16");
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    {
        // It has the judge's target until the file `bare` is made.
        let compiler = r#"
            case "$*" in
            -vV) rustc -vV | sed 's/^host: .*/host: aarch64-unknown-freebsd/'; exit ;;
            *sysroot*) [ -e bare ] && echo /nowhere/toolchains/bare && exit ;;
            *--target*) ;;
            *) sed -i 's/linux/plan9/g; s/arch_prctl/no_such_call/g' Main.rs ;;
            esac
            exec rustc "$@""#;
        sandbox.script("tools/rustc", compiler);
        sandbox.edit("Cargo.toml", "baek]", "baek]\nrustc = 'tools/rustc'");
    }
    sandbox
}

/// `baek submit 1 ARGS`, which opens nothing and reaches no clipboard. On Windows it would.
#[cfg(unix)]
fn submit(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    let args = [&["1", "--no-browser"], args].concat();
    let output = crate::submit::submit(sandbox, &args).output();
    output.unwrap().into()
}

fn bundle(sandbox: &Sandbox) -> Outcome {
    sandbox.baek(&["bundle", "1"])
}

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    ignore = "needs the judge's target"
)]
fn what_builds_only_for_the_judge_gets_no_verdict_and_can_be_sent() {
    for solution in ONLY_FOR_THE_JUDGE {
        let sandbox = elsewhere(solution);
        for command in ["test 1", "test 1 --json", "run 1 --debug"] {
            let outcome = sandbox.baek(&Vec::from_iter(command.split(' ')));
            outcome
                .exits(2)
                .says("problems/1/src/main.rs compiles for the judge, but not on this machine")
                .says("submit --force");
            assert_eq!(outcome.stdout, "");
        }
        bundle(&sandbox).exits(0).says("it was not run");
        assert!(sandbox.read("submit/1.rs").starts_with(solution));

        #[cfg(unix)]
        {
            submit(&sandbox, &[]).exits(2).says("--force");
            assert!(!sandbox.path("submit/1.rs").exists());
            let forced = submit(&sandbox, &["--force"]);
            forced.exits(0).says("it was not run").says("/submit/1");
            forced.never_says("did not pass").never_says("error");
            assert!(sandbox.read("submit/1.rs").starts_with(solution));
        }
        sandbox.assert_tidy();
    }
}

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    ignore = "needs the judge's target"
)]
fn a_mistake_in_the_judges_branch_is_a_compile_error() {
    let sandbox = elsewhere(&NOT_FOR_THE_JUDGE.replace("MISTAKE", "()"));
    sandbox.baek(&["test", "1"]).exits(0).says("AC");
    bundle(&sandbox).exits(0).never_says("this machine");
    // Only the assembler finds the second.
    for mistake in ["no_such_function()", "std::arch::asm!(\"no_such_op\")"] {
        let solution = NOT_FOR_THE_JUDGE.replace("MISTAKE", mistake);
        sandbox.write("problems/1/src/main.rs", solution);
        assert_eq!(sandbox.verdicts(), "a=CE");
        bundle(&sandbox)
            .exits(1)
            .says("problems/1/src/main.rs:3:")
            .says("it builds on this machine, but the judge's is x86_64-unknown-linux-gnu");
        #[cfg(unix)]
        submit(&sandbox, &["--force"]).exits(1);
        assert!(!sandbox.path("submit/1.rs").exists());
    }
    // A debug build is never sent.
    sandbox.baek(&["test", "1", "--debug"]).exits(0);
}

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    ignore = "needs the judge's target"
)]
fn a_library_is_held_to_the_judge_too_and_a_helper_only_to_this_machine() {
    let sandbox = elsewhere("fn main() { mine::main() }\n");
    let broken = NOT_FOR_THE_JUDGE.replace("MISTAKE", "no_such_function()");
    let package = "[package]\nname = 'mine'\nversion = '0.1.0'\nedition = '2021'\n";
    sandbox.write("mine/Cargo.toml", package);
    sandbox.write("mine/src/lib.rs", format!("pub {broken}"));
    let dependency = "[dependencies]\nmine.path = '../../mine'\n[package.meta";
    sandbox.edit("problems/1/Cargo.toml", "[package.meta", dependency);
    bundle(&sandbox).exits(1).says("mine/src/lib.rs:3:");

    sandbox.edit("mine/src/lib.rs", "no_such_function()", "()");
    sandbox.write("testcases/1/reference.rs", broken);
    sandbox.write("testcases/1/b.in", "");
    assert_eq!(sandbox.verdicts(), "a=AC b=AC");
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn without_the_judges_target_the_command_that_adds_it_is_given() {
    const ADD_TARGET: &str = "rustup target add x86_64-unknown-linux-gnu";
    let command = format!("`{ADD_TARGET} --toolchain bare`");
    for solution in ONLY_FOR_THE_JUDGE {
        let sandbox = elsewhere(solution);
        sandbox.write("bare", "");
        sandbox.baek(&["test", "1"]).exits(1).says(&command);
        submit(&sandbox, &["--force"]).exits(1).says(&command);
        std::fs::remove_file(sandbox.path("bare")).unwrap();
        bundle(&sandbox).exits(0).never_says(ADD_TARGET);
    }

    let sandbox = elsewhere("fn main() { println!(\"16\") }\n");
    sandbox.write("bare", "");
    sandbox.baek(&["test", "1"]).exits(0).never_says(ADD_TARGET);
    bundle(&sandbox).exits(0).says(&command);
    submit(&sandbox, &[]).exits(0).says(&command);
    sandbox.write("problems/1/src/main.rs", "fn main() { typo }\n");
    sandbox.baek(&["test", "1"]).exits(1).never_says(ADD_TARGET);
}
