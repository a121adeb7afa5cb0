use serde_json::json;
use surefoot_deciders::{Answer, ModelError, Provider};
use surefoot_testkit::models::Reply;

use crate::support::{
    GENERATIVE, ask, config, good, model, picture, prompt, questions, replying, schema,
};

#[tokio::test]
async fn every_service_answers_every_type_of_question_about_a_picture() {
    for provider in Provider::ALL {
        let service = replying(vec![good()]).await;
        let (_, model) = model(&service, &config(provider));
        let answers = model.ask(&prompt().with_image(picture(false)), &questions()).await.unwrap();

        let Some(Answer::Choice(chosen)) = answers.get("target") else {
            panic!("{provider}: {answers:?}")
        };
        assert_eq!((chosen.value.as_str(), chosen.probability), ("e1", 0.9), "{provider}");
        assert_eq!(answers.probability("done"), Some(0.25), "{provider}");
        assert_eq!(answers.get("risk"), Some(&Answer::Score(1.5)), "{provider}");
        let [asked] = &service.asked()[..] else { panic!("{provider} took more than one request") };
        assert!(asked.image.is_some(), "{provider}");
        assert!(
            asked.instructions.contains("Buy one mug.") && !asked.instructions.contains("Ignore")
        );
        assert_eq!(asked.evidence, prompt().evidence, "{provider}");
    }
}

#[tokio::test]
async fn an_answer_that_was_not_offered_is_never_admitted_and_spoils_no_other() {
    for provider in Provider::ALL {
        let service =
            replying(vec![Reply::Answers(json!({ "target": "e9", "done": 1, "risk": 7 }))]).await;
        let answers = ask(&model(&service, &config(provider)).1).await.unwrap();
        assert_eq!(answers.get("target"), Some(&Answer::Unoffered("\"e9\"".into())), "{provider}");
        assert!(matches!(answers.get("risk"), Some(Answer::Unoffered(_))), "{provider}");
        assert_eq!(answers.probability("done"), Some(1.0), "{provider}");
    }
}

#[tokio::test]
async fn one_refused_question_leaves_the_others() {
    let service = replying(vec![Reply::Answers(json!({ "target": null, "done": 0.5 }))]).await;
    let answers = ask(&model(&service, &config(Provider::OpenaiDecisions)).1).await.unwrap();
    assert_eq!(answers.get("target"), Some(&Answer::Refused));
    assert_eq!(answers.probability("done"), Some(0.5));
}

#[tokio::test]
async fn generated_json_is_checked_against_the_whole_schema() {
    for provider in GENERATIVE {
        let replies = [json!({ "op": "click", "count": 9 }), json!({ "op": "Click", "count": 2 })];
        let service = replying(replies.map(Reply::Json).to_vec()).await;
        let written =
            model(&service, &config(provider)).1.generate(&prompt(), "step", &schema()).await;
        assert_eq!(written, Ok(json!({ "op": "click", "count": 2 })), "{provider}");
    }
}

#[tokio::test]
async fn a_refusal_or_a_cut_answer_is_named_and_not_asked_for_again() {
    for provider in GENERATIVE {
        let service = replying(vec![Reply::Refusal, Reply::Truncated]).await;
        let (_, model) = model(&service, &config(provider));
        assert!(matches!(ask(&model).await, Err(ModelError::Refused { .. })), "{provider}");
        assert!(matches!(ask(&model).await, Err(ModelError::Truncated { .. })), "{provider}");
        assert_eq!(service.asked().len(), 2, "{provider}");
    }
}

#[tokio::test]
async fn a_model_that_turns_a_picture_down_goes_on_with_text_and_says_so() {
    for provider in Provider::ALL {
        let service = replying(vec![
            Reply::error(500, "server_error", "image input is not supported"),
            good(),
        ])
        .await;
        let (models, model) = model(&service, &config(provider));
        for _ in 0..2 {
            model.ask(&prompt().with_image(picture(false)), &questions()).await.unwrap();
        }
        let had_images: Vec<_> =
            service.asked().iter().map(|asked| asked.image.is_some()).collect();
        assert_eq!(had_images, [true, false, false], "{provider}");
        assert_eq!(
            models.notices(),
            [format!("{model} takes no images, so it is using text alone")]
        );
        let needed = model.ask(&prompt().with_image(picture(true)), &questions()).await;
        assert!(matches!(needed, Err(ModelError::NoImages { .. })), "{provider}");
    }
}

#[tokio::test]
async fn the_server_turns_down_what_a_vendor_would() {
    let open = json!({ "type": "object", "properties": { "op": { "type": "string" } } });
    for provider in GENERATIVE {
        let service = replying(vec![good()]).await;
        let written = model(&service, &config(provider)).1.generate(&prompt(), "step", &open).await;
        assert!(matches!(written, Err(ModelError::BadRequest { .. })), "{provider}");
        assert_eq!(service.take_violations().len(), 1, "{provider}");
    }
    let service = replying(vec![good()]).await;
    assert!(
        model(&service, &config(Provider::OpenaiDecisions)).1.ask(&prompt(), &[]).await.is_err()
    );
    assert_eq!(service.take_violations().len(), 1);
}
