//! Under a Korean locale, BOJ's own names stand beside the verdicts.

use crate::judging::{ACTOR, with_solution};

#[test]
fn verdicts_get_bojs_names_and_json_does_not() {
    let sandbox = with_solution("", ACTOR);
    sandbox.case("a", "say 1", "1");
    sandbox.case("b", "say 1", "2");
    let test = |[all, messages, lang]: [&str; 3], args: &[&str]| {
        let variables = [("LC_ALL", all), ("LC_MESSAGES", messages), ("LANG", lang)];
        sandbox.baek_with(&variables, args)
    };
    let korean = "ko_KR.UTF-8";
    for locale in [[korean, "C", "C"], ["", "ko", "C"], ["", "", korean]] {
        (test(locale, &["test", "1"]).exits(1))
            .says("  AC (맞았습니다!!) a")
            .says("  WA (틀렸습니다)   b")
            .says("WA (틀렸습니다) on b: ");
    }
    for locale in [["C", korean, korean], ["", "", "kok_IN"], ["", "", "en_US"]] {
        test(locale, &["test", "1"]).exits(1).says("  AC   a");
    }
    let json = test([korean; 3], &["test", "1", "--json"]);
    assert_eq!(json.exits(1).rows()[1]["verdict"], "WA");
}
