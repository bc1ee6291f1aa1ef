//! Adds each crate to the outline, and does so again if what was learnt changes how it is read.
//!
//! Two things are known only once a crate is outlined: whether it has code for one kind of
//! machine, and which macro a call means if none of that name is in textual scope.

use std::cell::{OnceCell, RefCell};

use anyhow::Result;

use super::cache::Inputs;
use super::outline::{Corrections, Outline, Program};
use super::reach::names::Names;
use super::resolve::Crate;
use super::settle::{Cfg, Differences, Settler};
use super::{Target, refusal};

/// Outlines all of `crates` but the last, which is the program.
pub fn libraries(crates: &[Crate], target: Target, inputs: &mut Inputs) -> Result<Outline> {
    let mut outline = Outline::default();
    for id in 0..crates.len() - 1 {
        let added = next_crate(&mut outline, crates, target, inputs);
        added.map_err(|error| refusal::of_library(crates, id, error))?;
    }
    Ok(outline)
}

/// Adds the next of `crates` to `outline`.
pub fn next_crate(
    outline: &mut Outline,
    crates: &[Crate],
    target: Target,
    inputs: &mut Inputs,
) -> Result<Program> {
    let id = outline.roots.len();
    let mut differences = match crates[id].is_local {
        true => target.own,
        false => target.published,
    };
    let (mut open, mut corrections) = (Differences::default(), Corrections::default());
    loop {
        let settler = Settler {
            crates,
            id,
            is_program: id + 1 == crates.len(),
            cfg: Cfg {
                own: &crates[id].cfgs,
                profile: target.profile,
                open,
            },
            edition: target.edition,
            inputs: RefCell::new(inputs),
            renamed_crates: OnceCell::new(),
        };
        let (program, guesses) = outline.add_crate(settler, &corrections)?;
        let mut is_right = true;
        // Code for the judge's processor or system must not stop the bundle from compiling elsewhere.
        if open == Differences::default() && differences != open {
            open = differences.affecting(&outline.code_of_last_crate());
            is_right = open == Differences::default();
        } else if open != Differences::default() && outline.has_conditional_macro_use() {
            // The imports that replace `#[macro_use]` cannot follow a `cfg`, so the judge's counts.
            (differences, open, is_right) = Default::default();
        }
        if is_right && !guesses.is_empty() {
            let names = Names::new(outline, crates);
            for guess in guesses {
                let called = names.called_macro(guess.call, &guess.path);
                is_right &= !corrections.learn(outline, guess, called);
            }
        }
        if is_right {
            return Ok(program);
        }
        outline.remove_last_crate();
    }
}
