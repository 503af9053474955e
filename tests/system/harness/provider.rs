//! The payment sandbox, behind a relay that can stop or answer chosen calls.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::{Load, Replica, World, client, id, toss::TOSS_KEY, until};

pub const WEBHOOK_SECRET: &str = "whsec_of_the_tests";
const API_KEY: &str = "sk_test_of_the_tests";
const QUICK: [(&str, &str); 2] = [("PAYMENT_TIMEOUT", "3s"), ("PAYMENT_RECOVERY_AFTER", "200ms")];

#[derive(Debug, Clone, Copy)]
pub enum Trap {
    /// The call never reaches the sandbox, and is never answered.
    Before,
    /// The call takes effect, and is never answered.
    After,
    /// The call is answered with this status and Stripe's error for it, in the sandbox's place.
    Answer(u16),
    /// The call takes effect, and is answered in the same way.
    AnswerAfter(u16),
    /// A proxy answers in words of its own. The call takes effect if the proxy `forwards` it.
    Proxy { forwards: bool, status: u16, body: &'static str },
    /// The call is answered with 400, as a request with this invalid parameter.
    Invalid(&'static str),
    /// The call reaches the sandbox this late, even if its sender has given up.
    Slow(Duration),
}

#[derive(Default)]
struct Traps {
    /// The start of `METHOD last-part-of-the-path`, what to do, and how many more times.
    set: Option<(&'static str, Trap, usize)>,
    sprung: usize,
    forgets_keys: bool,
}

pub struct Provider {
    pub sandbox: Replica,
    traps: Arc<Mutex<Traps>>,
    _relay: AbortOnDropHandle<std::io::Result<()>>,
}

impl World {
    /// A running shop that takes payments, and looks doubtful ones up quickly unless `settings` say otherwise.
    pub async fn with_payments(settings: &[(&str, &str)]) -> (Self, Provider) {
        Self::with_payments_for(Load::Light, settings).await
    }

    /// The same, and the sandbox sends its events.
    pub async fn with_webhooks(settings: &[(&str, &str)]) -> (Self, Provider) {
        let (world, provider) = Self::with_payments(settings).await;
        provider.restart_with("SANDBOX_WEBHOOK_URL", &format!("{}/v1/webhooks/stripe", world.order.url)).await;
        (world, provider)
    }

    /// The same, but the shop has no webhook secret, and polls the providers often.
    pub async fn with_polling(settings: &[(&str, &str)]) -> (Self, Provider) {
        let world = Self::migrated(&[&QUICK[..], &[("STRIPE_EVENTS_INTERVAL", "1s")], settings].concat()).await;
        let provider = Provider::start(&world).await;
        world.order.set("STRIPE_WEBHOOK_SECRET", "");
        (world.started().await, provider)
    }

    pub async fn with_payments_for(load: Load, settings: &[(&str, &str)]) -> (Self, Provider) {
        let world = Self::migrated_for(load, &[&QUICK, settings].concat()).await;
        let provider = Provider::start(&world).await;
        (world.started().await, provider)
    }
}

impl Provider {
    /// Points the world's order service at it, from that one's next start.
    pub async fn start(world: &World) -> Self {
        let sandbox = Replica::new("sandbox-payments", Default::default(), &world.folder);
        sandbox.set("SANDBOX_STATE_FILE", world.folder.join("sandbox.jsonl").to_str().unwrap());
        // The bank acts only when a test says so.
        sandbox.set("SANDBOX_BANK_DELAY", "1h");
        world.order.set("STRIPE_CALLS_PER_SECOND", "100000");
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        for setting in ["STRIPE_API_BASE", "TOSS_API_BASE"] {
            world.order.set(setting, &format!("http://{}", listener.local_addr().unwrap()));
        }
        for replica in [&sandbox, &world.order] {
            replica.set("STRIPE_SECRET_KEY", API_KEY);
            replica.set("STRIPE_WEBHOOK_SECRET", WEBHOOK_SECRET);
            replica.set("TOSS_SECRET_KEY", TOSS_KEY);
        }
        sandbox.start().await;
        let traps = Arc::default();
        let router = Router::new().fallback(relay).with_state((sandbox.url.clone(), client(), Arc::clone(&traps)));
        Self {
            sandbox,
            traps,
            _relay: AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, router).into_future())),
        }
    }

    pub async fn restart_with(&self, setting: &str, value: &str) {
        self.sandbox.kill().await;
        self.sandbox.set(setting, value);
        self.sandbox.start().await;
    }

    /// Pays the pending refunds, sends back those that fail later, and opens the disputes.
    pub async fn let_bank_act(&self) {
        self.sandbox.post("/ordersaga-sandbox/bank").token(API_KEY).await.expect(200);
    }

    /// What someone does in the provider's dashboard.
    pub async fn by_hand(&self, path: &str, form: &str) -> Value {
        self.sandbox.post(path).token(API_KEY).new_key().text(form).persist().await.expect(200)
    }

    pub async fn refund_by_hand(&self, order: &Value, amount: i64) {
        let intent = order["payment"]["providerReference"].as_str().unwrap();
        self.by_hand("/v1/refunds", &format!("payment_intent={intent}&amount={amount}")).await;
    }

    /// The command line of an audit that asks the sandbox too.
    pub fn audit(&self) -> String {
        format!("audit --provider {}", self.flags())
    }

    /// Those with which a command reaches the sandbox as each provider.
    pub fn flags(&self) -> String {
        format!("{} --toss-api-base {} --toss-secret-key {TOSS_KEY}", self.stripe_flags(), self.sandbox.url)
    }

    pub fn stripe_flags(&self) -> String {
        format!("--stripe-api-base {} --stripe-secret-key {API_KEY}", self.sandbox.url)
    }

    /// `call` is written like `POST confirm`. The empty one matches all.
    pub fn trap(&self, call: &'static str, trap: Trap, times: usize) {
        let mut traps = self.traps.lock().unwrap();
        traps.set = Some((call, trap, times));
        traps.sprung = 0;
    }

    /// From now on the sandbox takes every request for a new one, as Stripe does once a key is a day old.
    pub fn forget_keys(&self) {
        self.traps.lock().unwrap().forgets_keys = true;
    }

    pub fn clear(&self) {
        self.traps.lock().unwrap().set = None;
    }

    pub async fn sprung(&self, times: usize) {
        until("the trap has sprung", async || self.times_sprung() >= times).await;
    }

    pub fn times_sprung(&self) -> usize {
        self.traps.lock().unwrap().sprung
    }

    /// All `payment_intents`, `refunds` or `disputes`, newest first.
    pub async fn list(&self, kind: &str) -> Vec<Value> {
        let mut all: Vec<Value> = Vec::new();
        loop {
            let after =
                all.last().map_or(String::new(), |last| format!("&starting_after={}", last["id"].as_str().unwrap()));
            let page = self.sandbox.get(&format!("/v1/{kind}?limit=100{after}")).token(API_KEY).await.expect(200);
            all.extend_from_slice(page["data"].as_array().unwrap());
            if page["has_more"] == false {
                return all;
            }
        }
    }

    pub async fn intents_of(&self, order: &Value) -> Vec<Value> {
        self.list("payment_intents")
            .await
            .into_iter()
            .filter(|intent| intent["metadata"]["order_id"] == id(order))
            .collect()
    }

    /// The amounts charged for the order, and those paid back, newest first.
    pub async fn money(&self, order: &Value) -> (Vec<i64>, Vec<i64>) {
        let (intents, mut refunds) = (self.intents_of(order).await, self.list("refunds").await);
        refunds.retain(|refund| intents.iter().any(|intent| intent["id"] == refund["payment_intent"]));
        let amounts = |all: Vec<Value>| {
            all.iter().filter(|one| one["status"] == "succeeded").map(|one| one["amount"].as_i64().unwrap()).collect()
        };
        (amounts(intents), amounts(refunds))
    }

    /// Completes 3-D Secure.
    pub async fn authenticate(&self, payment: &Value, success: bool) {
        let path = format!("/v1/payment_intents/{}/authenticate", payment["providerReference"].as_str().unwrap());
        let form = format!("client_secret={}&success={success}", payment["clientSecret"].as_str().unwrap());
        self.sandbox.post(&path).text(form).await.expect(if success { 200 } else { 402 });
    }
}

async fn relay(
    State((sandbox, client, traps)): State<(String, reqwest::Client, Arc<Mutex<Traps>>)>,
    method: Method,
    uri: Uri,
    mut headers: HeaderMap,
    body: Bytes,
) -> Response {
    assert!(method == Method::GET || headers.contains_key("idempotency-key"), "{uri} has no idempotency key");
    let is_for_toss = ["/v1/payments/", "/v1/transactions"].iter().any(|start| uri.path().starts_with(start));
    let is_for_stripe = uri.path().starts_with("/v1/") && !is_for_toss;
    assert!(!is_for_stripe || headers.contains_key("stripe-version"), "{uri} names no version");
    if traps.lock().unwrap().forgets_keys {
        headers.remove("idempotency-key");
    }
    let call = format!("{method} {}", uri.path().rsplit('/').next().unwrap());
    let trap = match &mut traps.lock().unwrap().set {
        Some((start, trap, times @ 1..)) if call.starts_with(*start) => {
            *times -= 1;
            Some(*trap)
        }
        _ => None,
    };
    let forward = async move {
        match trap {
            Some(Trap::Before | Trap::Answer(_) | Trap::Invalid(_) | Trap::Proxy { forwards: false, .. }) => {
                return None;
            }
            Some(Trap::Slow(delay)) => tokio::time::sleep(delay).await,
            _ => {}
        }
        let response =
            client.request(method, format!("{sandbox}{uri}")).headers(headers).body(body).send().await.ok()?;
        Some((response.status(), response.bytes().await.ok()?))
    };
    let counted = async move {
        let answer = forward.await;
        traps.lock().unwrap().sprung += usize::from(trap.is_some());
        answer
    };
    let answer = if let Some(Trap::Slow(_)) = trap { tokio::spawn(counted).await.unwrap() } else { counted.await };
    match trap {
        None | Some(Trap::Slow(_)) => answer.unwrap_or((StatusCode::BAD_GATEWAY, Bytes::new())).into_response(),
        Some(Trap::Before | Trap::After) => std::future::pending().await,
        Some(Trap::Answer(status) | Trap::AnswerAfter(status)) => {
            (StatusCode::from_u16(status).unwrap(), stripes_error(status).to_string()).into_response()
        }
        Some(Trap::Proxy { status, body, .. }) => (StatusCode::from_u16(status).unwrap(), body).into_response(),
        Some(Trap::Invalid(param)) => {
            let error =
                json!({"error": {"type": "invalid_request_error", "code": "parameter_unknown", "param": param}});
            (StatusCode::BAD_REQUEST, [("request-id", "req_trapped")], error.to_string()).into_response()
        }
    }
}

fn stripes_error(status: u16) -> Value {
    match status {
        429 => json!({"error": {"type": "invalid_request_error", "code": "rate_limit"}}),
        500.. => json!({"error": {"type": "api_error"}}),
        _ => json!({"error": {"type": "invalid_request_error"}}),
    }
}
