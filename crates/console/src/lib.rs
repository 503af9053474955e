//! The console at `/console/`, and the sample shop at `/shop/`.
//!
//! The pages hold no data and no secret. They are clients of the REST API, with the token that the user gives them.

mod inventory;
mod pages;

use axum::Router;
use clap::builder::BoolishValueParser;
use platform::parse_http_url;
use reqwest::Url;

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
}

pub fn routes(settings: &Settings) -> anyhow::Result<Router> {
    let router = pages::console().merge(inventory::routes(settings.inventory_url[0].clone(), settings.sample_shop)?);
    Ok(if settings.sample_shop { router.merge(pages::shop()) } else { router })
}
