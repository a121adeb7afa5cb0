use std::time::Duration;

use futures_util::future::join_all;
use surefoot_deciders::{Deciders, ModelError, Provider, Role};
use surefoot_testkit::models::Reply;

use crate::support::{ask, config, good, model, replying};

/// Asks each service once. Gives how that ended, and how many requests it took.
async fn each_service(
    replies: &[Reply],
    retries: u8,
) -> Vec<(Provider, Result<(), ModelError>, usize)> {
    let one = async |provider| {
        let service = replying(replies.to_vec()).await;
        let mut config = config(provider);
        config.limits.retries = retries;
        let (models, model) = model(&service, &config);
        let ended = ask(&model).await.map(drop);
        assert_eq!(models.usage().calls as usize, service.asked().len());
        (provider, ended, service.asked().len())
    };
    join_all(Provider::ALL.map(one)).await
}

#[tokio::test]
async fn what_may_pass_is_tried_again() {
    let setbacks = [
        Reply::error(429, "rate_limit_exceeded", "slow down").with_header("retry-after", "0"),
        Reply::error(500, "server_error", "oops"),
        Reply::error(503, "server_is_overloaded", "busy"),
        Reply::error(529, "overloaded_error", "busy"),
        Reply::Raw("<html>Bad gateway".into()),
        Reply::Raw(r#"{"answers":[{"type":"cho"#.into()),
        Reply::Raw("{}".into()),
        Reply::Raw(r#"{"error":{"code":502,"message":"upstream failed"}}"#.into()),
    ];
    let ends = join_all(
        setbacks.map(async |setback| (each_service(&[setback.clone(), good()], 2).await, setback)),
    );
    for (ends, setback) in ends.await {
        for (provider, ended, requests) in ends {
            assert_eq!((ended, requests), (Ok(()), 2), "{provider} after {setback:?}");
        }
    }
}

#[tokio::test]
async fn retries_are_bounded() {
    for (provider, ended, requests) in
        each_service(&[Reply::error(500, "server_error", "oops")], 1).await
    {
        assert!(
            ended.unwrap_err().to_string().ends_with("gave no answer in 2 tries: 500 oops"),
            "{provider}"
        );
        assert_eq!(requests, 2, "{provider}");
    }
    for (provider, ended, _) in each_service(&[Reply::Raw("[1".into())], 0).await {
        assert!(matches!(ended, Err(ModelError::Malformed { .. })), "{provider}");
    }
}

#[tokio::test]
async fn retry_after_is_waited_out_unless_it_is_too_long() {
    let limited = |wait| {
        Reply::error(429, "rate_limit_exceeded", "slow down").with_header("retry-after", wait)
    };
    let one = async |provider| {
        let service = replying(vec![limited("1"), good()]).await;
        ask(&model(&service, &config(provider)).1).await.unwrap();
        let asked = service.asked();
        assert!(asked[1].at - asked[0].at >= Duration::from_secs(1), "{provider}");
    };
    join_all(Provider::ALL.map(one)).await;
    for wait in ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        for (provider, ended, requests) in each_service(&[limited(wait), good()], 2).await {
            assert!(ended.unwrap_err().to_string().contains("it asks for a wait of"), "{provider}");
            assert_eq!(requests, 1, "{provider}");
        }
    }
}

#[tokio::test]
async fn billing_and_bad_requests_are_not_tried_again() {
    for (provider, ended, requests) in
        each_service(&[Reply::error(402, "billing_error", "no credit"), good()], 2).await
    {
        assert!(matches!(ended, Err(ModelError::Billing { .. })) && requests == 1, "{provider}");
    }
    let quota =
        each_service(&[Reply::error(429, "insufficient_quota", "no credit"), good()], 2).await;
    for (provider, ended, requests) in
        quota.into_iter().filter(|(it, ..)| *it != Provider::Typesafe)
    {
        assert!(matches!(ended, Err(ModelError::Billing { .. })) && requests == 1, "{provider}");
    }
    for (provider, ended, requests) in
        each_service(&[Reply::error(404, "not_found", "no such model"), good()], 2).await
    {
        assert!(matches!(ended, Err(ModelError::BadRequest { .. })) && requests == 1, "{provider}");
    }
}

#[tokio::test]
async fn a_bad_key_is_sent_once_and_never_shown() {
    const WRONG: &str = "sk-wrong-key-123456";
    for provider in Provider::ALL {
        let service = replying(vec![good()]).await;
        let variables = |name: &str| {
            if name.ends_with("_KEY") { Some(WRONG.to_owned()) } else { service.variable(name) }
        };
        let models = Deciders::resolve(&config(provider), &variables).unwrap().for_attempt(None);
        let error = ask(&models.for_role(Role::Step).unwrap()).await.unwrap_err();
        assert!(matches!(error, ModelError::BadKey { .. }), "{provider}");
        assert!(!format!("{error:?} {:?}", models.log()).contains(WRONG), "{provider}");
        assert_eq!(service.server().log().len(), 1, "{provider}");
    }
}

#[tokio::test]
async fn a_stall_times_out_and_is_tried_again() {
    let one = async |provider| {
        let service = replying(vec![Reply::Stall]).await;
        let mut config = config(provider);
        (config.limits.timeout_seconds, config.limits.retries) = (0.2, 1);
        let error = ask(&model(&service, &config).1).await.unwrap_err().to_string();
        assert!(error.contains("gave no answer in 2 tries: timed out after 0.2 s"), "{error}");
    };
    join_all(Provider::ALL.map(one)).await;
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = replying(vec![good()]).await;
    let moved = Reply::error(307, "moved", "")
        .with_header("location", &elsewhere.server().url("/v1/responses"));
    for (provider, ended, _) in each_service(&[moved], 0).await {
        assert!(ended.is_err(), "{provider}");
    }
    assert!(elsewhere.server().log().is_empty());
}
