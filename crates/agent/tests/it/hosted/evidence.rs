//! What a model is shown, and what it never is.

use surefoot_deciders::{Config, Profile, RunnerKind, estimate_tokens};
use surefoot_domain::report::Status;
use surefoot_sample::PASSWORD;

use super::{ADD_MUG, DECISIONS, atomic, by, consult, moves, shop};
use crate::harness::serve_page;

#[test]
fn each_profile_adds_to_the_one_before() {
    let yaml = "steps: [Pay]\noutcomes: [text: Paid]";
    let page = r#"<section aria-label=Billing><ul><li>Invoice 7 <input aria-label=Sum value=120>
        <button onclick="this.after('Paid')">Pay</button><li>Invoice 8 <input aria-label=Sum><button>Pay</button></ul></section>"#;
    for (profile, level) in
        [(Profile::Text, 0), (Profile::History, 1), (Profile::Visual, 2), (Profile::Semantic, 3)]
    {
        let config = Config { profile: Some(profile), ..by(DECISIONS) };
        let (report, asked) =
            consult(&config, &serve_page(page), yaml, moves(&[["click", "Pay", ""]]));
        assert_eq!(report.status, Status::Passed);
        let (second, controls) = (&asked[1], &asked[1].evidence["controls"]);
        let history = [
            second.question("complete").is_some(),
            second.evidence.get("actions").is_some(),
            controls["e1"]["value"] == "120",
            controls["e2"]["in"].to_string().contains("Invoice 7"),
        ];
        assert_eq!(history, [level >= 1; 4], "{profile:?}");
        assert_eq!(second.image.is_some(), level >= 2, "{profile:?}");
        assert_eq!(
            second.evidence["regions"].to_string().contains("Billing"),
            level >= 3,
            "{profile:?}"
        );
        assert!(asked.iter().all(|asked| !asked.instructions.contains("Invoice")));
        assert!(
            asked.iter().all(|asked| !asked.instructions.contains("Paid")),
            "an outcome was shown"
        );
    }
}

#[test]
fn a_secret_is_typed_and_never_sent_to_a_model() {
    let server = serve_page(
        r#"<input aria-label=Password type=password id=pin>
        <button onclick="history.pushState(0, '', '?p=' + encodeURIComponent(pin.value)); this.after('Wrong: ' + pin.value); hit('in-' + pin.value.length)">Sign in</button>"#,
    );
    let yaml = "secrets: { password: { env: PIN } }\nsteps: [Sign in]\noutcomes: [text: Wrong]";
    let script = moves(&[["fill", "Password", "the secret"], ["click", "Sign in", ""]]);
    let (_, asked) = consult(&by(DECISIONS), &server, yaml, script);
    assert_eq!(server.hits(), [format!("in-{}", PASSWORD.len())]);
    assert_eq!(asked[1].evidence["controls"]["e1"]["value"], "(filled; hidden)");
    assert!(asked[2].evidence["text"].to_string().contains("Wrong"));
    assert!(asked.iter().all(|asked| !asked.request.to_string().contains(PASSWORD)));
}

#[test]
fn a_huge_page_is_cut_to_each_window_and_its_target_stays_in_reach() {
    let page = "<table id=list></table><script>list.innerHTML = Array.from({ length: 600 }, (_, n) =>
        `<tr><td>Parcel ${n}<td><button onclick=\"hit('${n}'); this.after('Shipped')\">Ship</button>`).join('')</script>";
    for (decider, window) in [(DECISIONS, 32_000), ("openai-compatible", 4096)] {
        let server = serve_page(page);
        let config = Config { images: Some(false), ..atomic(decider) };
        let script = moves(&[["click", "\"Ship\" in \"Parcel 587", ""]]);
        let (_, asked) =
            consult(&config, &server, "steps: [Ship parcel 587]\noutcomes: [url: /]", script);
        assert_eq!(server.hits(), ["587"], "{decider}");
        for asked in asked {
            assert!(asked.evidence["omitted"].to_string().contains("of 600 controls"));
            let choices = asked.questions.iter().flat_map(|question| &question.choices);
            let choices: String =
                choices.map(|(key, description)| format!("{key}{description}")).collect();
            let tokens =
                estimate_tokens(&format!("{}{}{choices}", asked.instructions, asked.evidence));
            assert!(tokens <= window * 3 / 4, "{decider}: {tokens}");
        }
    }
}

#[test]
fn with_no_model_for_images_the_run_says_that_it_uses_text_alone() {
    for runner in [RunnerKind::Atomic, RunnerKind::SkillsAndVision] {
        let mut script = moves(&[["click", "Blue mug", ""]]);
        let config = Config { runner: Some(runner), ..by("openai-compatible") };
        let (report, _) = consult(&config, &shop(), ADD_MUG, move |asked| match asked.image {
            Some(_) => super::Reply::error(500, "server_error", "image input is not supported"),
            None if asked.wants("plans") => {
                super::plans([super::plan(asked, "add_to_cart", "e1", &().into())])
            }
            None => script(asked),
        });
        assert_eq!(report.status, Status::Passed);
        assert_eq!(
            report.warnings,
            ["openai-compatible (default) takes no images, so it is using text alone"]
        );
    }
}
