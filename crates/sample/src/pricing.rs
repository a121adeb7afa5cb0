//! The pricing page, whose figures depend on the market and the billing period.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Response;
use axum::routing::get;
use serde::Deserialize;

use crate::Bug;
use crate::app::{App, Routes, render};
use crate::visitor::{Header, Visitor};

struct Market {
    code: &'static str,
    name: &'static str,
    symbol: &'static str,
    /// The price of each of [`PLANS`] on monthly billing.
    monthly: [u32; 3],
}

static MARKETS: [Market; 3] = [
    Market { code: "us", name: "United States", symbol: "$", monthly: [15, 40, 120] },
    Market { code: "gb", name: "United Kingdom", symbol: "£", monthly: [10, 35, 95] },
    Market { code: "de", name: "Germany", symbol: "€", monthly: [15, 35, 110] },
];

const PLANS: [(&str, [&str; 3]); 3] = [
    ("Starter", ["3 environments", "1 region", "Community support"]),
    ("Team", ["20 environments", "3 regions", "Support within a day"]),
    ("Fleet", ["Unlimited environments", "3 regions with failover", "Support within an hour"]),
];

struct Offer {
    plan: &'static str,
    features: [&'static str; 3],
    per_month: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    market: String,
    billing: String,
}

#[derive(Template)]
#[template(path = "pricing.html")]
struct PricingPage {
    header: Header,
    market: &'static Market,
    is_annual: bool,
    offers: Vec<Offer>,
}

pub fn routes() -> Routes {
    Routes::new().route("/pricing", get(show))
}

async fn show(
    State(app): State<Arc<App>>,
    visitor: Extension<Visitor>,
    Query(choice): Query<Choice>,
) -> Response {
    let market = MARKETS.iter().find(|market| market.code == choice.market).unwrap_or(&MARKETS[0]);
    let is_annual = choice.billing == "annual";
    let percent = if is_annual && !app.has(Bug::AnnualDiscountIsMissing) { 80 } else { 100 };
    let offer = |((plan, features), monthly)| Offer { plan, features, per_month: monthly };
    let prices = market.monthly.map(|monthly| monthly * percent / 100);
    let offers = PLANS.into_iter().zip(prices).map(offer).collect();
    render(&PricingPage { header: visitor.header("pricing"), market, is_annual, offers })
}
