//! A few options to try orders on, added through the REST API as any shop would add them.

use std::time::Duration;

use anyhow::bail;
use reqwest::{Client, Response, StatusCode};
use secrecy::SecretString;
use serde_json::{Value, json};

use super::local_url;

/// The option that the printed commands order.
pub(super) const FEATURED: &str = "SNEAKER-270";

const TOKEN_LIFETIME: Duration = Duration::from_secs(600);

fn samples() -> [(&'static str, Value); 3] {
    let dollars = |cents: u32| json!({"amount": cents, "currency": "USD"});
    let daily = json!({"quantity": 10, "timeZone": "Asia/Seoul"});
    [
        (FEATURED, json!({"name": "Limited sneaker, size 270", "price": dollars(12900), "initialStock": 100})),
        ("SIGNED-POSTER", json!({"name": "Signed poster", "price": dollars(4500), "initialStock": 1})),
        ("SALT-BREAD", json!({"name": "Salt bread, baked daily", "price": dollars(350), "daily": daily})),
    ]
}

pub(super) fn ids() -> impl Iterator<Item = &'static str> {
    samples().into_iter().map(|(id, _)| id)
}

/// Leaves an option that exists alone, so that the user's changes to it outlast a restart.
pub(super) async fn add_missing(client: &Client, inventory_port: u16, secret: &SecretString) -> anyhow::Result<()> {
    let token = platform::auth::sign(secret, "ordersaga-up", &["admin"], TOKEN_LIFETIME)?;
    for (id, option) in samples() {
        let url = format!("{}/v1/options/{id}", local_url(inventory_port));
        let mut answer = client.get(&url).bearer_auth(&token).send().await?;
        if answer.status() == StatusCode::NOT_FOUND {
            answer = client.put(&url).bearer_auth(&token).json(&option).send().await?;
        }
        require_success(answer).await?;
    }
    Ok(())
}

async fn require_success(answer: Response) -> anyhow::Result<()> {
    let (status, url) = (answer.status(), answer.url().clone());
    if !status.is_success() {
        bail!("{url} answered {status}: {}", answer.text().await?);
    }
    Ok(())
}
