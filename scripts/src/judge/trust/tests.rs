use super::Effect::*;
use super::Ending::*;
use super::Likeness::*;
use super::Ruling::*;
use super::*;

const USER: Origin = Origin::User;
const CORPUS: Origin = Origin::Corpus;

/// Opinions on a solution that prints `a`. Each is its answer: `a`, `b` or `c`, or `A` for `a` with
/// other blanks. Then `u` is the user's, `l` has loose blanks, `?` is an open doubt, `!` is refuted.
fn opinions(text: &str) -> Vec<Opinion> {
    let opinion = |word: &str| Opinion {
        origin: if word.contains('u') { USER } else { CORPUS },
        doubt: [('?', Doubt::Open), ('!', Doubt::Refuted)]
            .into_iter()
            .find_map(|(mark, doubt)| word.contains(mark).then_some(doubt)),
        has_loose_blanks: word.contains('l'),
        camp: word.to_lowercase().as_bytes()[0].into(),
        solution: match &word[..1] {
            "a" => Same,
            "A" => SameWords,
            _ => Different,
        },
    };
    text.split_whitespace().map(opinion).collect()
}

#[test]
fn answers_confirm_refute_or_show() {
    for (answers, ruling) in [
        ("", Unchecked),
        ("b", Wrong(0)),
        ("bu b", Wrong(0)),
        ("A", Wrong(0)),
        ("bl b", Wrong(1)),
        ("Al", Right(0)),
        ("Al A", Wrong(1)),
        ("A a", Right(1)),
        ("b a", Outvotes(1, 0)),
        ("b A", Wrong(1)),
        ("b c", Split([0, 1], Show)),
        ("b b a", Split([0, 2], Show)),
        ("bu a", Split([0, 1], Stop)),
        ("b!", Unchecked),
        ("b?", Doubted(0)),
        ("b! c", Wrong(1)),
        ("bu! a", Right(1)),
        ("b? a!", Doubted(0)),
    ] {
        assert_eq!(on_answers(&opinions(answers)), ruling, "{answers}");
    }
}

#[test]
fn a_pass_needs_a_believed_answer_that_agrees_and_blame_one_that_none_contradicts() {
    let words = ["", "a", "A", "Al", "b", "c", "bu", "au", "a?", "b?", "b!"];
    for index in 0..words.len().pow(3) {
        let text = [1, 11, 121].map(|step| words[index / step % 11]).join(" ");
        let all = opinions(&text);
        let sound = || all.iter().filter(|it| it.doubt.is_none());
        match on_answers(&all) {
            Right(it) | Outvotes(it, _) => {
                assert!(all[it].doubt.is_none() && all[it].solution != Different)
            }
            Wrong(it) => assert!(
                all[it].doubt.is_none() && sound().all(|it| it.solution != Same),
                "{text}"
            ),
            Unchecked => assert!(sound().count() == 0 && !text.contains("b?"), "{text}"),
            Split(.., effect) => assert_ne!(effect, Skip),
            Doubted(_) => assert_eq!(sound().count(), 0),
        }
    }
}

#[test]
fn an_input_that_the_user_did_not_choose_needs_a_reference_that_solves_it() {
    let took = |time, memory| {
        Printed(Effort {
            time,
            memory,
            is_doubted: false,
        })
    };
    let late = |share, was_stopped| FailureKind::Time { share, was_stopped };
    for (failure, references, effect) in [
        (late(1.5, true), &[][..], None),
        (late(1.2, true), &[took(0.9, 0.1)], None),
        (late(1.1, false), &[took(0.5, 0.1)], None),
        (late(1.1, false), &[took(0.9, 0.1)], Some(Show)),
        (late(1.3, false), &[took(1.2, 0.1)], Some(Skip)),
        (late(2.0, true), &[took(1.2, 0.1)], Some(Show)),
        (late(2.0, true), &[Exhausted, took(1.2, 0.1)], Some(Show)),
        (late(1.5, true), &[Exhausted], Some(Skip)),
        (late(1.5, true), &[Crashed], Some(Show)),
        (FailureKind::Memory, &[took(0.1, 0.9)], None),
        (FailureKind::Memory, &[took(0.1, 1.1)], Some(Skip)),
        (FailureKind::Other, &[took(1.1, 0.1)], Some(Show)),
    ] {
        let row = format!("{failure:?} {references:?}");
        assert_eq!(on_input(failure, references), effect, "{row}");
    }
    let standings = [Standing::Own, Standing::Borrowed, Standing::Drawn];
    let needed = |failure| standings.map(|input| needs_proof(input, failure));
    assert_eq!(needed(FailureKind::Memory), [false, true, true]);
    assert_eq!(needed(FailureKind::Other), [false, false, true]);
}

#[test]
fn only_the_users_helpers_stop_a_command() {
    let effects =
        |suspects| [Stake::Extra, Stake::Work, Stake::Evidence].map(|it| on_fault(suspects, it));
    assert_eq!(effects(&[CORPUS, USER]), [Skip, Stop, Stop]);
    assert_eq!(effects(&[CORPUS]), [Skip, Skip, Show]);
}

#[test]
fn a_references_record_and_its_endings() {
    for (ending, on_sample, on_larger_case) in [
        (Printed(Same), Mark::Passes, Mark::Passes),
        (Printed(SameWords), Mark::HasLooseBlanks, Mark::Passes),
        (Printed(Different), Mark::Fails, Mark::Fails),
        (Crashed, Mark::Fails, Mark::ShowsNothing),
        (Exhausted, Mark::ShowsNothing, Mark::ShowsNothing),
    ] {
        assert_eq!(on_stored_case(ending, true, false), on_sample);
        assert_eq!(on_stored_case(ending, false, false), on_larger_case);
    }
    for (origin, ending, broken_at, patience) in [
        (USER, Crashed, [true, true, false], Some(1)),
        (USER, Exhausted, [true, false, false], Some(1)),
        (CORPUS, Crashed, [false; 3], None),
        (CORPUS, Exhausted, [false; 3], Some(3)),
    ] {
        let is_broken = |size| is_broken_by(origin, Standing::Own, size, ending);
        assert_eq!([1, 10, 11].map(is_broken), broken_at);
        assert_eq!(tries(origin, Standing::Own, ending), patience);
    }
    for (elsewhere, is_wrapped, doubt) in [
        (Elsewhere::Nowhere, false, Some(Doubt::Refuted)),
        (Elsewhere::Somewhere, false, Some(Doubt::Open)),
        (Elsewhere::Harmlessly, false, None),
        (Elsewhere::Harmlessly, true, Some(Doubt::Open)),
    ] {
        assert_eq!(on_overflow(elsewhere, is_wrapped), doubt);
    }
}
