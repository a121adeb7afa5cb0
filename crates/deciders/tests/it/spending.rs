use std::num::{NonZeroU32, NonZeroU64};
use std::sync::Arc;

use serde_json::{Value, json};
use surefoot_deciders::{Choice, Limits, ModelError, Price, Prompt, Provider, Question, Role};
use surefoot_testkit::models::{KEY, Reply};

use crate::support::{ask, config, deciders, good, model, replying};

#[tokio::test]
async fn tokens_are_counted_alike_and_priced_by_the_table() {
    // In millionths of a dollar: 800 fresh tokens, 200 cached and 50 of output.
    let costs = [
        (Provider::OpenaiDecisions, Some(800.0 * 0.1 + 200.0 * 0.01)),
        (Provider::Openai, Some(800.0 * 2.0 + 200.0 * 0.2 + 50.0 * 12.0)),
        (Provider::Anthropic, Some(1000.0 * 2.0 + 50.0 * 10.0)),
        (Provider::Typesafe, Some(1000.0 * 0.042)),
        (Provider::OpenaiCompatible, None),
    ];
    for (provider, cost) in costs {
        let service = replying(vec![good()]).await;
        let (models, model) = model(&service, &config(provider));
        ask(&model).await.unwrap();
        let usage = models.usage();
        assert_eq!(
            (usage.input_tokens, usage.output_tokens),
            (Reply::INPUT_TOKENS, Reply::OUTPUT_TOKENS)
        );
        assert!((usage.cost_usd * 1e6 - cost.unwrap_or(0.0)).abs() < 1e-6, "{provider}: {usage:?}");
        assert_eq!(usage.unpriced_calls, u32::from(cost.is_none()), "{provider}");
    }
}

#[tokio::test]
async fn each_limit_stops_the_next_call_and_a_users_price_counts() {
    let limits = [
        ("calls", Limits { calls: NonZeroU32::new(2).unwrap(), ..Limits::default() }),
        ("tokens", Limits { tokens: NonZeroU64::new(2000), ..Limits::default() }),
        ("cost_usd", Limits { cost_usd: Some(1.5), ..Limits::default() }),
    ];
    for (name, limits) in limits {
        let service = replying(vec![good()]).await;
        let mut config = config(Provider::Openai);
        config.limits = limits;
        let price = Price { input: 1000.0, output: 0.0, cached_input: None, cache_write: None };
        config.prices.insert("gpt-5.6-terra".into(), price);
        let (_, model) = model(&service, &config);
        ask(&model).await.unwrap();
        ask(&model).await.unwrap();
        assert!(
            matches!(ask(&model).await, Err(ModelError::Limit { setting, .. }) if setting == name)
        );
        assert_eq!(service.asked().len(), 2, "{name}");
    }
}

#[tokio::test]
async fn each_exchange_is_kept_without_the_key_or_a_secret() {
    const SECRET: &str = "hunter2\"x";
    for provider in Provider::ALL {
        let echo = Reply::error(400, "invalid_request_error", &format!("{KEY} and {SECRET}"));
        let service = replying(vec![good(), echo]).await;
        let folder = tempfile::tempdir().unwrap();
        let deciders = deciders(&service, &config(provider)).with_evidence(folder.path().into());
        let models = deciders.for_attempt(Some(Arc::new(|text| text.replace(SECRET, "*"))));
        let model = models.for_role(Role::Step).unwrap();
        let prompt = Prompt::new(SECRET, json!({ "text": [SECRET, KEY] }));
        let question = [Question::choice(
            "target",
            SECRET,
            vec![Choice::new("e1", SECRET), Choice::new("e2", "")],
        )];
        model.ask(&prompt, &question).await.unwrap();
        model.ask(&prompt, &question).await.unwrap_err();

        for (call, asked) in models.log().iter().zip(service.asked()) {
            let kept = std::fs::read_to_string(call.evidence.as_ref().unwrap()).unwrap();
            assert!(!kept.contains("hunter2") && !kept.contains(KEY), "{provider}: {kept}");
            let kept: Value = serde_json::from_str(&kept).unwrap();
            assert_eq!(kept["request"], asked.request, "{provider}");
            assert!(kept["response"].is_object() && kept["version"] == 1, "{provider}");
        }
        assert_eq!(models.log().len(), 2);
    }
}
