//! The catalogue and the cart.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Json};
use serde::Deserialize;

use crate::Bug;
use crate::app::{App, Routes, render};
use crate::money::Dollars;
use crate::visitor::{Header, Visitor};

const MOST_OF_ONE_PRODUCT: u32 = 99;

pub struct Product {
    /// Also names its drawing in `drawings.svg`.
    pub id: &'static str,
    pub name: &'static str,
    summary: &'static str,
    price: Dollars,
}

const fn product(
    id: &'static str,
    name: &'static str,
    summary: &'static str,
    cents: u32,
) -> Product {
    Product { id, name, summary, price: Dollars { cents } }
}

static PRODUCTS: [Product; 6] = [
    product("mug", "Deck Mug", "Holds 400 ml and stays put in a swell.", 1400),
    product("flask", "Watch Flask", "Keeps tea hot from dusk to dawn.", 2800),
    product("notebook", "Logbook", "Waterproof paper, 120 ruled pages.", 1250),
    product("lamp", "Cabin Lamp", "Warm light for forty hours a charge.", 4600),
    product("bag", "Dry Bag", "Twenty litres with a roll-top seal.", 3200),
    product("compass", "Pocket Compass", "Liquid-damped, with a luminous dial.", 2150),
];

/// Quantities by product id.
#[derive(Clone, Default)]
pub struct Cart(BTreeMap<&'static str, u32>);

pub struct Line {
    pub product: &'static Product,
    pub quantity: u32,
    pub amount: Dollars,
}

impl Cart {
    pub fn size(&self) -> u32 {
        self.0.values().sum()
    }

    pub fn lines(&self) -> Vec<Line> {
        let line = |product: &'static Product| {
            let quantity = *self.0.get(product.id)?;
            Some(Line {
                product,
                quantity,
                amount: Dollars { cents: product.price.cents * quantity },
            })
        };
        PRODUCTS.iter().filter_map(line).collect()
    }

    pub fn total(&self) -> Dollars {
        Dollars { cents: self.lines().iter().map(|line| line.amount.cents).sum() }
    }
}

pub fn routes() -> Routes {
    Routes::new()
        .route("/shop", get(catalogue))
        .route("/cart", get(cart))
        .route("/cart/{id}/remove", post(remove))
        .route("/api/cart", post(add))
}

#[derive(Template)]
#[template(path = "shop.html")]
struct CataloguePage {
    header: Header,
    search: String,
    products: Vec<&'static Product>,
    requests_per_click: u32,
}

#[derive(Template)]
#[template(path = "cart.html")]
struct CartPage {
    header: Header,
    cart: Cart,
}

#[derive(Deserialize)]
struct Search {
    #[serde(default)]
    q: String,
}

#[derive(Deserialize)]
struct Addition {
    product: String,
}

async fn catalogue(
    State(app): State<Arc<App>>,
    visitor: Extension<Visitor>,
    Query(search): Query<Search>,
) -> Response {
    let wanted = search.q.trim().to_lowercase();
    let products = PRODUCTS.iter().filter(|product| {
        product.name.to_lowercase().contains(&wanted) || app.has(Bug::SearchIsIgnored)
    });
    render(&CataloguePage {
        header: visitor.header("shop"),
        products: products.collect(),
        search: search.q,
        requests_per_click: if app.has(Bug::AddToCartIsDoubled) { 2 } else { 1 },
    })
}

async fn cart(visitor: Extension<Visitor>) -> Response {
    let cart = visitor.session().cart.clone();
    render(&CartPage { header: visitor.header("cart"), cart })
}

/// Answers with the new size of the cart.
async fn add(
    visitor: Extension<Visitor>,
    Json(addition): Json<Addition>,
) -> Result<Json<u32>, (StatusCode, &'static str)> {
    let product = PRODUCTS.iter().find(|product| product.id == addition.product);
    let product = product.ok_or((StatusCode::NOT_FOUND, "There is no such product."))?;
    let cart = &mut visitor.session().cart;
    let quantity = cart.0.entry(product.id).or_default();
    if *quantity == MOST_OF_ONE_PRODUCT {
        return Err((StatusCode::CONFLICT, "We have no more of those."));
    }
    *quantity += 1;
    Ok(Json(cart.size()))
}

async fn remove(
    State(app): State<Arc<App>>,
    visitor: Extension<Visitor>,
    Path(id): Path<String>,
) -> Redirect {
    if !app.has(Bug::RemovalIsLost) {
        visitor.session().cart.0.remove(id.as_str());
    }
    Redirect::to("/cart")
}
