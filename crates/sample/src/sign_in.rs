//! Signing in and out.

use askama::Template;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Form};
use serde::Deserialize;

use crate::PASSWORD;
use crate::app::{Routes, render};
use crate::visitor::{Header, Visitor};

pub fn routes() -> Routes {
    Routes::new().route("/sign-in", get(form).post(sign_in)).route("/sign-out", post(sign_out))
}

pub async fn require(visitor: Extension<Visitor>, request: Request, next: Next) -> Response {
    if visitor.session().is_signed_in {
        next.run(request).await
    } else if request.uri().path().starts_with("/api/") {
        (StatusCode::UNAUTHORIZED, "Sign in first.").into_response()
    } else {
        Redirect::to("/sign-in").into_response()
    }
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage {
    header: Header,
    username: String,
    was_refused: bool,
}

#[derive(Deserialize)]
struct Credentials {
    username: String,
    password: String,
}

async fn form(visitor: Extension<Visitor>) -> Response {
    render(&SignInPage { header: visitor.header(""), username: String::new(), was_refused: false })
}

async fn sign_in(visitor: Extension<Visitor>, Form(given): Form<Credentials>) -> Response {
    if given.username == "admin" && given.password == PASSWORD {
        visitor.session().is_signed_in = true;
        return Redirect::to("/environments").into_response();
    }
    render(&SignInPage { header: visitor.header(""), username: given.username, was_refused: true })
}

async fn sign_out(visitor: Extension<Visitor>) -> Redirect {
    let mut session = visitor.session();
    session.is_signed_in = false;
    session.notice = Some("You are signed out.".into());
    Redirect::to("/sign-in")
}
