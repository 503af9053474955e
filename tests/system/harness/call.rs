//! HTTP requests that read like the API.

use std::time::Duration;

use futures::future::BoxFuture;
use reqwest::{RequestBuilder, header::HeaderMap};
use serde_json::Value;

use super::{TIMEOUT, until_some};

pub const SECRET: &str = "the tests' own secret, of more than 32 bytes";

pub fn token(customer: &str, scopes: &[&str]) -> String {
    platform::auth::sign(&SECRET.into(), customer, scopes, Duration::from_secs(24 * 3600)).unwrap()
}

/// Well below the 15 s after which a service closes an idle connection. A test whose thread is blocked or starved
/// does not notice that, and its next request on the connection would get no answer.
const REUSE_CONNECTION_WITHIN: Duration = Duration::from_secs(5);

/// It speaks plain HTTP only, so it skips loading the system's certificates.
pub fn client() -> reqwest::Client {
    let builder = reqwest::Client::builder().no_proxy().tls_certs_only([]);
    builder.pool_idle_timeout(REUSE_CONNECTION_WITHIN).timeout(TIMEOUT).build().unwrap()
}

/// Sent when awaited.
#[must_use]
pub struct Call(pub RequestBuilder);

impl Call {
    pub fn by(self, customer: &str) -> Self {
        self.token(&token(customer, &[]))
    }

    pub fn by_backend(self) -> Self {
        self.token(&token("checkout", &["backend"]))
    }

    pub fn by_admin(self) -> Self {
        self.token(&token("owner", &["admin"]))
    }

    pub fn token(self, token: &str) -> Self {
        Self(self.0.bearer_auth(token))
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Self(self.0.header(name, value))
    }

    pub fn key(self, key: &str) -> Self {
        self.header("Idempotency-Key", key)
    }

    pub fn new_key(self) -> Self {
        self.key(&uuid::Uuid::new_v4().to_string())
    }

    pub fn wait(self) -> Self {
        self.header("Prefer", "wait=30")
    }

    pub fn json(self, body: Value) -> Self {
        self.text(body.to_string())
    }

    pub fn text(self, body: impl Into<String>) -> Self {
        Self(self.0.header("Content-Type", "application/json").body(body.into()))
    }

    /// `None` if no answer came.
    pub async fn attempt(self) -> Option<Answer> {
        self.send().await.ok()
    }

    async fn send(self) -> reqwest::Result<Answer> {
        let response = self.0.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = response.text().await?;
        Ok(Answer { status, headers, body: serde_json::from_str(&text).unwrap_or_default(), text })
    }

    /// Sends it again, as a good client would, until the answer says what happened.
    pub async fn persist(self) -> Answer {
        until_some("the request is answered", async || {
            let answer = Self(self.0.try_clone().unwrap()).attempt().await;
            answer.filter(|answer| answer.status != 503 && answer.body["code"] != "request_in_progress")
        })
        .await
    }

    /// For a `PUT` that makes something. If its answer is lost, the repeat finds the thing there.
    pub async fn create(self) {
        let first = Self(self.0.try_clone().unwrap()).attempt().await;
        match first.filter(|answer| answer.status != 503) {
            Some(answer) => drop(answer.expect(201)),
            None => {
                let repeat = self.persist().await;
                assert!([200, 201].contains(&repeat.status), "{}", repeat.text);
            }
        }
    }
}

impl IntoFuture for Call {
    type Output = Answer;
    type IntoFuture = BoxFuture<'static, Answer>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async { self.send().await.expect("an answer") })
    }
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Value,
    pub text: String,
}

impl Answer {
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        self.body
    }

    /// Returns the problem's `detail`.
    #[track_caller]
    pub fn problem(self, status: u16, code: &str) -> String {
        assert_eq!((self.status, self.body["code"].as_str()), (status, Some(code)), "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert_eq!(self.body["status"], status);
        self.body["detail"].as_str().unwrap().to_owned()
    }

    pub fn is_replay(&self) -> bool {
        self.headers.get("idempotent-replayed").is_some_and(|value| value == "true")
    }
}
