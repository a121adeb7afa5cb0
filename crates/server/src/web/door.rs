//! What every request passes: its host, its origin and its token. And what every reply is given.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use surefoot_domain::digest::sha256;
use url::{Host, Url};

use super::assets;
use super::problem::Problem;

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

const PROTECTIONS: [(&str, &str); 5] = [
    ("content-security-policy", CONTENT_POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn new_token() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

pub(super) struct Door {
    /// Digests are compared, so that the time it takes tells nothing of the token.
    token: String,
    /// Cookies know no ports, so each server has a name of its own.
    cookie_name: String,
    /// Stands for the token in a browser, and does not give it away.
    cookie: String,
    host_names: Vec<String>,
}

impl Door {
    pub fn new(token: &str, port: u16, host_names: Vec<String>) -> Self {
        Self {
            token: sha256(token),
            cookie_name: format!("surefoot_{port}"),
            cookie: sha256(format!("cookie {token}")),
            host_names,
        }
    }

    async fn answer(&self, request: Request, next: Next) -> Result<Response, Problem> {
        let path = request.uri().path();
        // A probe has no token, and learns nothing but that the server is up.
        if path == "/healthz" {
            return Ok(next.run(request).await);
        }
        self.check_source(&request)?;
        let is_page = request.method() == Method::GET && !is_for_programs(path);
        if is_page && self.has_link_token(&request) {
            let cookie =
                format!("{}={}; Path=/; HttpOnly; SameSite=Lax", self.cookie_name, self.cookie);
            return Ok(([(header::SET_COOKIE, cookie)], next.run(request).await).into_response());
        }
        // The assets are the same in every copy of Surefoot, and the page that asks for a token needs them.
        if path.starts_with("/assets/") || self.has_bearer(&request) || self.has_cookie(&request) {
            return Ok(next.run(request).await);
        }
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        if is_page {
            return Ok((StatusCode::UNAUTHORIZED, challenge, assets::locked()).into_response());
        }
        let message = "the token is missing or wrong; send `Authorization: Bearer TOKEN`";
        Ok((challenge, Problem::new(StatusCode::UNAUTHORIZED, message)).into_response())
    }

    /// Another site can make a browser send requests here, under this name or one of its own.
    fn check_source(&self, request: &Request) -> Result<(), Problem> {
        let forbidden = |message: &str| Err(Problem::new(StatusCode::FORBIDDEN, message));
        let host = text(request, header::HOST).unwrap_or_default();
        if !self.is_own(host) {
            return forbidden(
                "this server does not go by that host name; allow it with --allow-host",
            );
        }
        let is_foreign = |origin: &HeaderValue| {
            let authority = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
            authority.is_none_or(|(_, authority)| !authority.eq_ignore_ascii_case(host))
        };
        if request.headers().get(header::ORIGIN).is_some_and(is_foreign) {
            return forbidden("requests from the pages of another origin are refused");
        }
        Ok(())
    }

    /// Only a name can be made to lead somewhere else, so any address will do.
    fn is_own(&self, host: &str) -> bool {
        match Url::parse(&format!("http://{host}")).as_ref().ok().and_then(Url::host) {
            Some(Host::Domain(name)) => {
                name == "localhost"
                    || self.host_names.iter().any(|own| own.eq_ignore_ascii_case(name))
            }
            address => address.is_some(),
        }
    }

    fn has_link_token(&self, request: &Request) -> bool {
        let mut query =
            url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
        query.any(|(name, value)| name == "token" && sha256(value.trim()) == self.token)
    }

    fn has_bearer(&self, request: &Request) -> bool {
        let given = text(request, header::AUTHORIZATION).and_then(|given| given.split_once(' '));
        given.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer") && sha256(token.trim()) == self.token
        })
    }

    fn has_cookie(&self, request: &Request) -> bool {
        // Other apps on this host add cookies of their own, which need not be ASCII.
        let lines = request.headers().get_all(header::COOKIE);
        lines.iter().map(|line| String::from_utf8_lossy(line.as_bytes())).any(|line| {
            let mut cookies = line.split(';').filter_map(|cookie| cookie.trim().split_once('='));
            cookies.any(|(name, value)| {
                name == self.cookie_name && sha256(value) == sha256(&self.cookie)
            })
        })
    }
}

pub(super) async fn admit(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    let mut response = door.answer(request, next).await.into_response();
    for (name, value) in PROTECTIONS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

pub(super) fn is_for_programs(path: &str) -> bool {
    path == "/metrics" || path.starts_with("/api/")
}

fn text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}
