//! Who is calling, and what they may do.

mod caller;
mod jwks;
mod verifier;

use std::time::Duration;

pub use caller::{Admin, Caller, Role};
use jsonwebtoken::{EncodingKey, Header};
use secrecy::{ExposeSecret, SecretString};
pub(crate) use verifier::Verifier;

const MIN_SECRET_BYTES: usize = 32;

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Tokens")]
pub struct AuthSettings {
    /// The key for HS256 tokens, at least 32 bytes
    #[arg(long, env = "JWT_SECRET", hide_env_values = true)]
    pub jwt_secret: Option<SecretString>,

    /// Where an identity provider publishes its keys
    #[arg(long, env = "JWT_JWKS_URL")]
    pub jwt_jwks_url: Option<String>,

    /// The `iss` that a token must have; required with JWKS
    #[arg(long, env = "JWT_ISSUER")]
    pub jwt_issuer: Option<String>,

    /// The `aud` that a token must have; required with JWKS
    #[arg(long, env = "JWT_AUDIENCE")]
    pub jwt_audience: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SignError {
    #[error("JWT_SECRET must have at least {MIN_SECRET_BYTES} bytes; `openssl rand -hex 32` makes one")]
    ShortSecret,
    #[error(transparent)]
    Token(#[from] jsonwebtoken::errors::Error),
}

/// The claims of a token, besides its expiry.
#[derive(Debug, Default, serde::Serialize)]
pub struct Grant<'a> {
    pub sub: &'a str,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub scope: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iss: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aud: Option<&'a str>,
}

impl Grant<'_> {
    /// Makes an HS256 token.
    pub fn sign(&self, secret: &SecretString, lifetime: Duration) -> Result<String, SignError> {
        #[derive(serde::Serialize)]
        struct Claims<'a> {
            #[serde(flatten)]
            grant: &'a Grant<'a>,
            exp: i64,
        }
        let claims = Claims { grant: self, exp: (crate::now() + lifetime).timestamp() };
        Ok(jsonwebtoken::encode(&Header::default(), &claims, &EncodingKey::from_secret(strong(secret)?)?)?)
    }
}

/// Makes an HS256 token without issuer or audience.
pub fn sign(secret: &SecretString, customer: &str, scopes: &[&str], lifetime: Duration) -> Result<String, SignError> {
    Grant { sub: customer, scope: scopes.join(" "), ..Grant::default() }.sign(secret, lifetime)
}

fn strong(secret: &SecretString) -> Result<&[u8], SignError> {
    Some(secret.expose_secret().as_bytes()).filter(|key| key.len() >= MIN_SECRET_BYTES).ok_or(SignError::ShortSecret)
}
