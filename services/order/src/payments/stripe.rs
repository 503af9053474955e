//! Stripe's PaymentIntents and Refunds. Every POST carries an idempotency key made from our payment's id.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Context;
use contracts::{Money, OrderId, PaymentId};
use reqwest::{Method, StatusCode, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};
use tokio::time::{Instant, sleep};

use super::rules::IntentState;

const FIRST_PAUSE: Duration = Duration::from_millis(100);

/// The currencies that Stripe counts in whole units. It counts ISK and UGX in hundredths, although ISO 4217 gives
/// them no minor unit.
const WHOLE_UNITS: [&str; 15] =
    ["BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"];

/// `money` in the unit that Stripe uses for its currency, if it is a whole number of those.
pub fn units(money: Money) -> Option<i64> {
    let ours = money.currency.decimals()?;
    let theirs = if WHOLE_UNITS.contains(&money.currency.as_str()) { 0 } else { ours.max(2) };
    let (scaled, divisor) =
        (money.amount.checked_mul(10_i64.pow(theirs.saturating_sub(ours)))?, 10_i64.pow(ours.saturating_sub(theirs)));
    (scaled % divisor == 0).then_some(scaled / divisor)
}

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// The call may or may not have taken effect.
    #[error("no answer: {0}")]
    Silence(String),
    /// The same, and Stripe will give this answer again for the same key.
    #[error("answered {0}")]
    Broken(StatusCode),
    /// It was not carried out, for a reason that is not the request's: a rate limit, or our API key.
    #[error("turned away with {0}")]
    TurnedAway(StatusCode),
    #[error("declined: {0}")]
    Declined(String),
    #[error("refused: {0}")]
    Refused(String),
}

#[derive(Deserialize)]
pub struct Intent {
    pub id: String,
    status: String,
    client_secret: Option<String>,
    last_payment_error: Option<ErrorBody>,
}

impl Intent {
    pub fn state(self) -> IntentState {
        let code = self.last_payment_error.and_then(ErrorBody::code);
        match (self.status.as_str(), self.client_secret) {
            ("requires_payment_method" | "requires_confirmation" | "requires_capture", _) => IntentState::Open { code },
            ("requires_action", Some(client_secret)) => IntentState::AwaitsCustomer { client_secret },
            ("succeeded", _) => IntentState::Succeeded,
            ("canceled", _) => IntentState::Canceled { code },
            _ => IntentState::Processing,
        }
    }
}

#[derive(Deserialize)]
pub struct Refund {
    pub status: String,
    pub amount: i64,
    pub failure_reason: Option<String>,
    metadata: Option<BTreeMap<String, String>>,
}

impl Refund {
    pub fn is_of_round(&self, round: i32) -> bool {
        self.metadata.as_ref().and_then(|metadata| metadata.get("round")) == Some(&round.to_string())
    }
}

#[derive(Deserialize)]
struct ErrorBody {
    code: Option<String>,
}

impl ErrorBody {
    /// Only the code is kept. A message can quote the request or part of the API key, and `decline_code` can tell a
    /// thief that the card is known to be stolen.
    fn code(self) -> Option<String> {
        self.code.filter(|code| code.len() <= 100 && code.bytes().all(|c| c.is_ascii_graphic()))
    }
}

pub struct Stripe {
    client: reqwest::Client,
    base: Url,
    key: SecretString,
    timeout: Duration,
}

impl Stripe {
    pub fn new(base: &str, key: SecretString, timeout: Duration) -> anyhow::Result<Self> {
        let base = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.context("STRIPE_API_BASE must be an http or https URL")?;
        let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).build()?;
        Ok(Self { client, base, key, timeout })
    }

    /// Makes a PaymentIntent that charges nothing until it is confirmed.
    pub async fn create(&self, id: PaymentId, order: OrderId, due: Money, method: &str) -> Result<Intent, CallError> {
        let amount = units(due).ok_or_else(|| CallError::Refused("amount_not_chargeable".into()))?;
        let form = [
            ("amount", amount.to_string()),
            ("currency", due.currency.as_str().to_lowercase()),
            ("payment_method", method.to_owned()),
            // Other kinds redirect the buyer, or take days to fail.
            ("payment_method_types[]", "card".to_owned()),
            ("metadata[payment_id]", id.to_string()),
            ("metadata[order_id]", order.to_string()),
        ];
        self.call(&["v1", "payment_intents"], Some(format!("{id}-create")), &form).await
    }

    pub async fn confirm(&self, id: PaymentId, reference: &str) -> Result<Intent, CallError> {
        self.call(&["v1", "payment_intents", reference, "confirm"], Some(format!("{id}-confirm")), &[]).await
    }

    pub async fn read(&self, reference: &str) -> Result<Intent, CallError> {
        self.call(&["v1", "payment_intents", reference], None, &[]).await
    }

    /// Each `attempt` has its own key: cancelling twice does no harm, and one key would replay a failure for a day.
    pub async fn cancel(&self, id: PaymentId, reference: &str, attempt: i32) -> Result<Intent, CallError> {
        self.call(&["v1", "payment_intents", reference, "cancel"], Some(format!("{id}-cancel-{attempt}")), &[]).await
    }

    /// Refunds all that is left of the charge, so even two keys cannot pay out twice.
    pub async fn refund(&self, id: PaymentId, reference: &str, round: i32) -> Result<Refund, CallError> {
        let form = [("payment_intent", reference.to_owned()), ("metadata[round]", round.to_string())];
        self.call(&["v1", "refunds"], Some(format!("{id}-refund-{round}")), &form).await
    }

    pub async fn refunds(&self, reference: &str) -> Result<Vec<Refund>, CallError> {
        #[derive(Deserialize)]
        struct List {
            data: Vec<Refund>,
        }
        let query = [("payment_intent", reference.to_owned()), ("limit", "100".to_owned())];
        self.call::<List>(&["v1", "refunds"], None, &query).await.map(|list| list.data)
    }

    /// Whether the server says that it is `ordersaga sandbox-payments`.
    pub async fn is_sandbox(&self) -> bool {
        let about = self.call::<serde_json::Value>(&["ordersaga-sandbox"], None, &[]).await;
        about.is_ok_and(|about| about["sandbox"] == true)
    }

    /// A POST if there is a key, else a GET. A 429 was not carried out, so it is sent again while there is time.
    async fn call<T: DeserializeOwned>(
        &self,
        path: &[&str],
        key: Option<String>,
        fields: &[(&str, String)],
    ) -> Result<T, CallError> {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("an http URL has a path").pop_if_empty().extend(path);
        let (deadline, mut pause) = (Instant::now() + self.timeout, FIRST_PAUSE);
        loop {
            let request = match &key {
                Some(key) => self.client.request(Method::POST, url.clone()).header("Idempotency-Key", key).form(fields),
                None => self.client.get(url.clone()).query(fields),
            };
            let request = request.bearer_auth(self.key.expose_secret()).timeout(deadline - Instant::now());
            let answer = read_answer(request).await;
            // The margin keeps a last try from timing out, which would turn a plain no into a doubt.
            let limited = matches!(answer, Err(CallError::TurnedAway(StatusCode::TOO_MANY_REQUESTS)));
            if !limited || Instant::now() + pause * 3 > deadline {
                return answer;
            }
            sleep(pause.mul_f64(rand::random_range(0.5..1.5))).await;
            pause *= 2;
        }
    }
}

async fn read_answer<T: DeserializeOwned>(request: reqwest::RequestBuilder) -> Result<T, CallError> {
    #[derive(Deserialize)]
    struct Failure {
        error: ErrorBody,
    }
    let silence = |error: reqwest::Error| CallError::Silence(format!("{:#}", anyhow::Error::new(error.without_url())));
    let response = request.send().await.map_err(silence)?;
    let (status, body) = (response.status(), response.bytes().await.map_err(silence)?);
    let code = || serde_json::from_slice::<Failure>(&body).map(|failure| failure.error.code());
    match status.as_u16() {
        200 => serde_json::from_slice(&body).map_err(|_| CallError::Silence("the body is not understood".into())),
        401 | 403 | 429 => Err(CallError::TurnedAway(status)),
        // Without Stripe's error body, it is some proxy that speaks.
        402 if let Ok(code) = code() => Err(CallError::Declined(code.unwrap_or_else(|| "card_declined".into()))),
        400 | 404 if let Ok(code) = code() => Err(CallError::Refused(code.unwrap_or_else(|| "invalid_request".into()))),
        500.. => Err(CallError::Broken(status)),
        _ => Err(CallError::Silence(format!("status {status}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_sent_in_stripes_units() {
        let sent = |amount, code: &str| units(Money { amount, currency: code.parse().unwrap() });
        assert_eq!([sent(1995, "EUR"), sent(1500, "KRW"), sent(500, "JPY")], [Some(1995), Some(1500), Some(500)]);
        assert_eq!([sent(500, "ISK"), sent(500, "UGX"), sent(5120, "KWD")], [Some(50_000), Some(50_000), Some(5120)]);
        assert_eq!([sent(500, "MGA"), sent(550, "MGA"), sent(i64::MAX, "ISK")], [Some(5), None, None]);
    }
}
