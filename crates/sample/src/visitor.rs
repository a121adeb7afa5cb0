//! What the app remembers of one browser, found again by a cookie.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::middleware::Next;
use axum::response::{AppendHeaders, IntoResponse, Response};
use parking_lot::{Mutex, MutexGuard};
use uuid::Uuid;

use crate::app::App;
use crate::checkout::Shipping;
use crate::shop::Cart;

const COOKIE_PREFIX: &str = "tidewater=";

pub type Visitors = Mutex<HashMap<String, Visitor>>;

#[derive(Clone, Default)]
pub struct Visitor(Arc<Mutex<Session>>);

#[derive(Default)]
pub struct Session {
    pub is_signed_in: bool,
    pub cart: Cart,
    pub shipping: Option<Shipping>,
    /// Shown once, on the next page.
    pub notice: Option<String>,
}

/// What every page shows above its own content.
pub struct Header {
    pub section: &'static str,
    pub is_signed_in: bool,
    pub cart_size: u32,
    pub notice: String,
}

impl Visitor {
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.0.lock()
    }

    pub fn header(&self, section: &'static str) -> Header {
        let mut session = self.session();
        let notice = session.notice.take().unwrap_or_default();
        Header {
            section,
            is_signed_in: session.is_signed_in,
            cart_size: session.cart.size(),
            notice,
        }
    }
}

pub async fn identify(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let cookies = request.headers().get(COOKIE).and_then(|value| value.to_str().ok());
    let id =
        cookies.and_then(|all| all.split("; ").find_map(|one| one.strip_prefix(COOKIE_PREFIX)));
    let known = id.and_then(|id| app.visitors.lock().get(id).cloned());

    let mut cookie = None;
    let visitor = known.unwrap_or_else(|| {
        let id = Uuid::new_v4().to_string();
        cookie = Some((SET_COOKIE, format!("{COOKIE_PREFIX}{id}; Path=/; HttpOnly; SameSite=Lax")));
        app.visitors.lock().entry(id).or_default().clone()
    });
    request.extensions_mut().insert(visitor);
    (AppendHeaders(cookie), next.run(request).await).into_response()
}
