//! A shop's own server that is sent webhooks.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::IntoResponse,
};
use serde_json::{Map, Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::{Call, World, until_some};

#[derive(Default)]
struct Seen {
    /// Each has its `headers`, its `body` as text, and the `status` that it was answered with.
    requests: Vec<Value>,
    /// `None` for no answer at all.
    status: Option<u16>,
}

pub struct Endpoint {
    pub url: String,
    seen: Arc<Mutex<Seen>>,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

impl Endpoint {
    pub async fn answering(status: Option<u16>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let seen = Arc::new(Mutex::new(Seen { requests: Vec::new(), status }));
        let router = Router::new().fallback(receive).with_state(seen.clone());
        Self { url, seen, _server: AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, router).into_future())) }
    }

    pub fn answer(&self, status: u16) {
        self.seen.lock().unwrap().status = Some(status);
    }

    pub fn requests(&self) -> Vec<Value> {
        self.seen.lock().unwrap().requests.clone()
    }

    /// Waits until there are at least `count`.
    pub async fn has_had(&self, count: usize) -> Vec<Value> {
        until_some(&format!("{count} webhooks have come"), async || {
            Some(self.requests()).filter(|all| all.len() >= count)
        })
        .await
    }

    /// The `data` of each request.
    pub fn orders(&self) -> Vec<Value> {
        self.seen.lock().unwrap().requests.iter().map(data_of).collect()
    }

    /// The same for those that it has answered with 200.
    pub fn accepted_orders(&self) -> Vec<Value> {
        self.seen.lock().unwrap().requests.iter().filter(|request| request["status"] == 200).map(data_of).collect()
    }

    pub fn count_requests(&self) -> usize {
        self.seen.lock().unwrap().requests.len()
    }
}

fn data_of(request: &Value) -> Value {
    serde_json::from_str::<Value>(request["body"].as_str().unwrap()).unwrap()["data"].take()
}

async fn receive(State(seen): State<Arc<Mutex<Seen>>>, headers: HeaderMap, body: String) -> impl IntoResponse {
    let headers: Map<_, _> =
        headers.iter().map(|(name, value)| (name.to_string(), json!(value.to_str().unwrap()))).collect();
    let status = seen.lock().unwrap().status;
    seen.lock().unwrap().requests.push(json!({"headers": headers, "body": body, "status": status}));
    let Some(status) = status else { return std::future::pending().await };
    (StatusCode::from_u16(status).unwrap(), [("location", "/moved"), ("retry-after", "3600")])
}

impl World {
    pub fn putting_endpoint(&self, id: &str, fields: Value) -> Call {
        self.order.put(&format!("/v1/webhook-endpoints/{id}")).by_admin().json(fields)
    }

    /// Returns the endpoint's secret.
    pub async fn add_endpoint(&self, id: &str, endpoint: &Endpoint) -> Value {
        self.putting_endpoint(id, json!({"url": endpoint.url})).await.expect(201)["secret"].take()
    }
}
