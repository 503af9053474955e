//! `/v1/webhooks/stripe`. An event is never believed: it only brings the next look-up forward.

use std::sync::Arc;

use aws_lc_rs::hmac;
use axum::{
    extract::State,
    http::{HeaderMap, StatusCode},
};
use messaging::bounded;
use platform::http::{Json, Problem, RawBody};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{Payments, not_set_up, store};

const TOLERANCE_SECONDS: u64 = 300;

pub fn routes() -> OpenApiRouter<Arc<Payments>> {
    OpenApiRouter::new().routes(routes!(stripe_webhook))
}

/// Receive an event from Stripe
///
/// It needs Stripe's signature instead of a token.
#[utoipa::path(
    post, path = "/v1/webhooks/stripe", tag = "payments", security(()), request_body = Object,
    params(("Stripe-Signature" = String, Header)),
    responses(
        (status = 200, description = "Received, also if it is about nothing of ours", body = Object),
        (status = 400, description = "`invalid_signature`"),
    )
)]
async fn stripe_webhook(
    State(payments): State<Arc<Payments>>,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Result<Json<Value>, Problem> {
    let secret = payments.webhook_secret.as_ref().ok_or_else(|| not_set_up("STRIPE_WEBHOOK_SECRET"))?;
    let header = headers.get("stripe-signature").and_then(|value| value.to_str().ok()).unwrap_or_default();
    let now = platform::now();
    verify(header, &body, secret.expose_secret(), now.timestamp())
        .map_err(|detail| Problem::new(StatusCode::BAD_REQUEST, "invalid_signature", detail))?;

    let event: Value = serde_json::from_slice(&body).map_err(|_| Problem::invalid("The body is not JSON."))?;
    // A charge or a refund names its PaymentIntent.
    let object = &event["data"]["object"];
    if let Some(reference) = object["payment_intent"].as_str().or(object["id"].as_str()).filter(|id| !id.contains('\0'))
    {
        bounded(async { store::prompt(&mut *payments.shop.database.connection().await?, reference, now).await })
            .await?;
    }
    Ok(Json(json!({"received": true})))
}

fn verify(header: &str, body: &[u8], secret: &str, now: i64) -> Result<(), &'static str> {
    let values = |name: &'static str| header.split(',').filter_map(move |part| part.trim().strip_prefix(name));
    let time = values("t=").next().ok_or("Stripe-Signature is missing, or has no time.")?;
    let key = hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes());
    let expected = hmac::sign(&key, &[time.as_bytes(), b".", body].concat());
    // There are several while the secret is being rolled.
    let mut given = values("v1=").filter_map(|signature| hex::decode(signature).ok());
    if !given.any(|signature| aws_lc_rs::constant_time::verify_slices_are_equal(&signature, expected.as_ref()).is_ok())
    {
        return Err("The signature does not match STRIPE_WEBHOOK_SECRET.");
    }
    let is_fresh = time.parse::<i64>().is_ok_and(|time| time.abs_diff(now) <= TOLERANCE_SECONDS);
    is_fresh.then_some(()).ok_or("The signature's time is more than 5 minutes from ours.")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `printf '1000.{}' | openssl dgst -sha256 -hmac whsec_x`.
    const SIGNATURE: &str = "0944eda1d221748c796dbc44bc872ca0ae71f44440bb374028a3865326815c70";

    #[test]
    fn one_matching_signature_of_the_right_age_is_needed() {
        let header = format!("t=1000,v1=00,v0=ff, v1={SIGNATURE}");
        assert_eq!(verify(&header, b"{}", "whsec_x", 1300), Ok(()));
        assert!(verify(&header, b"{}", "whsec_x", 1301).is_err());
        assert!(verify(&header, b"{} ", "whsec_x", 1000).is_err());
        assert!(verify(&header, b"{}", "whsec_y", 1000).is_err());
        assert!(verify(&format!("t=1000,v0={SIGNATURE}"), b"{}", "whsec_x", 1000).is_err());
        assert!(verify(&format!("t=1001,v1={SIGNATURE}"), b"{}", "whsec_x", 1000).is_err());
    }
}
