//! The files under `web/`.

use std::collections::BTreeMap;

use axum::{
    Router,
    body::Bytes,
    http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS},
    response::Redirect,
    routing::{MethodRouter, get},
};
use contracts::Currency;

/// Trusted Types makes the browser refuse any attempt to turn a string into markup.
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'";
const HTML: &str = "text/html; charset=utf-8";

macro_rules! with_scripts {
    ($router:expr, $($path:literal),+) => {
        $router$(.route(concat!("/", $path), file("text/javascript; charset=utf-8", include_str!(concat!("../web/", $path)))))+
    };
}

pub fn console() -> Router {
    let router = Router::new()
        .route("/console", get(async || Redirect::permanent("/console/")))
        .route("/console/", file(HTML, include_str!("../web/console/index.html")))
        .route("/console/style.css", file("text/css; charset=utf-8", include_str!("../web/console/style.css")))
        .route("/console/currencies.json", file("application/json", decimal_places()));
    with_scripts!(
        router,
        "console/api.js",
        "console/chart.js",
        "console/coupons.js",
        "console/dead-letters.js",
        "console/dom.js",
        "console/forms.js",
        "console/live.js",
        "console/main.js",
        "console/money.js",
        "console/orders.js",
        "console/sales.js",
        "console/stock.js",
        "console/timeline.js"
    )
}

pub fn shop() -> Router {
    let router = Router::new()
        .route("/shop", get(async || Redirect::permanent("/shop/")))
        .route("/shop/", file(HTML, include_str!("../web/shop/index.html")));
    with_scripts!(router, "shop/shop.js")
}

fn file(content_type: &'static str, body: impl Into<Bytes>) -> MethodRouter {
    let headers = [
        (CONTENT_TYPE, content_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        (CACHE_CONTROL, "no-cache"),
    ];
    let body = body.into();
    get(async move || (headers, body))
}

/// A browser's own table differs from ISO 4217, for IQD and MGA among others.
fn decimal_places() -> String {
    serde_json::json!(BTreeMap::from_iter(
        Currency::all().filter_map(|code| Some((code.to_string(), code.decimals()?)))
    ))
    .to_string()
}
