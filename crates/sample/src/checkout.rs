//! The checkout: an address, a review screen, and only then the order.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Form, Json};
use serde::Deserialize;

use crate::Bug;
use crate::app::{App, Routes, render};
use crate::shop::Cart;
use crate::visitor::{Header, Visitor};

const COUNTRIES: [&str; 4] = ["Canada", "Ireland", "United Kingdom", "United States"];

#[derive(Clone, Default, Deserialize)]
pub struct Shipping {
    name: String,
    street: String,
    city: String,
    postcode: String,
    country: String,
}

pub fn routes() -> Routes {
    Routes::new()
        .route("/checkout", get(form).post(keep_address))
        .route("/checkout/review", get(review))
        .route("/api/orders", post(place_order))
}

#[derive(Template)]
#[template(path = "checkout.html")]
struct AddressPage {
    header: Header,
    shipping: Shipping,
}

#[derive(Template)]
#[template(path = "review.html")]
struct ReviewPage {
    header: Header,
    cart: Cart,
    shipping: Shipping,
    ignores_failure: bool,
}

async fn form(visitor: Extension<Visitor>) -> Response {
    if visitor.session().cart.size() == 0 {
        return Redirect::to("/cart").into_response();
    }
    let shipping = visitor.session().shipping.clone().unwrap_or_default();
    render(&AddressPage { header: visitor.header("cart"), shipping })
}

async fn keep_address(visitor: Extension<Visitor>, Form(shipping): Form<Shipping>) -> Redirect {
    visitor.session().shipping = Some(shipping);
    Redirect::to("/checkout/review")
}

/// The cart and the address, once there are both.
fn draft_order(visitor: &Visitor) -> Option<(Cart, Shipping)> {
    let session = visitor.session();
    let shipping = session.shipping.clone()?;
    (session.cart.size() > 0).then(|| (session.cart.clone(), shipping))
}

async fn review(State(app): State<Arc<App>>, visitor: Extension<Visitor>) -> Response {
    let Some((cart, shipping)) = draft_order(&visitor) else {
        return Redirect::to("/checkout").into_response();
    };
    let ignores_failure = app.has(Bug::OrderFailsSilently);
    render(&ReviewPage { header: visitor.header("cart"), cart, shipping, ignores_failure })
}

/// Answers with the order's number.
async fn place_order(
    State(app): State<Arc<App>>,
    visitor: Extension<Visitor>,
) -> Result<(StatusCode, Json<u32>), (StatusCode, &'static str)> {
    draft_order(&visitor).ok_or((StatusCode::CONFLICT, "There is nothing to order."))?;
    if app.has(Bug::OrderFailsSilently) {
        return Err((StatusCode::INTERNAL_SERVER_ERROR, "The order could not be stored."));
    }
    visitor.session().cart = Cart::default();
    Ok((StatusCode::CREATED, Json(app.next_order.fetch_add(1, Ordering::Relaxed))))
}
