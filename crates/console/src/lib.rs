//! The console at `/console/`, and the sample shop at `/shop/`.
//!
//! The pages hold no data and no secret. They are clients of the REST API, with the token that the user gives them.

mod inventory;
mod pages;
mod policy;

use axum::{Json, Router, routing::get};
use clap::builder::BoolishValueParser;
use platform::{
    auth::{Caller, Role},
    http::Problem,
    parse_http_url,
};
use reqwest::Url;
use serde_json::{Value, json};

pub use self::pages::PublicKeys;

#[derive(Debug, clap::Args)]
#[group(id = "console")]
#[command(next_help_heading = "Console")]
pub struct Settings {
    /// Where the console reaches the inventory service; of several, separated by commas, the first
    #[arg(long, env = "INVENTORY_URL", default_value = "http://127.0.0.1:8081", value_delimiter = ',', value_parser = parse_http_url)]
    pub inventory_url: Vec<Url>,
    /// Serve the sample shop at /shop/
    #[arg(long, env = "SAMPLE_SHOP", value_parser = BoolishValueParser::new())]
    pub sample_shop: bool,
    /// Where a buyer's browser reaches the payment sandbox
    #[arg(long, env = "SAMPLE_SHOP_SANDBOX_URL", default_value = "http://127.0.0.1:8082", value_parser = parse_http_url)]
    pub sample_shop_sandbox_url: Url,
}

pub fn routes(settings: &Settings, keys: &PublicKeys) -> anyhow::Result<Router> {
    let mut router = pages::console()
        .route("/v1/console/session", get(describe_session))
        .merge(inventory::routes(settings.inventory_url[0].clone(), settings.sample_shop)?);
    if settings.sample_shop {
        router = router.merge(pages::shop(&settings.sample_shop_sandbox_url, keys));
    }
    Ok(router)
}

/// A page cannot read this from its token, since each identity provider puts the roles elsewhere.
async fn describe_session(caller: Caller) -> Result<Json<Value>, Problem> {
    let sees_all = caller.role == Role::Admin;
    if !sees_all && !caller.works_counter() {
        return Err(Problem::forbidden("This needs a token with the role admin, support or counter."));
    }
    let may_change = sees_all && !caller.is_support;
    let may_hand_over = may_change || caller.works_counter();
    Ok(Json(
        json!({"name": caller.subject, "seesAll": sees_all, "mayChange": may_change, "mayHandOver": may_hand_over}),
    ))
}
