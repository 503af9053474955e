//! The files under `web/`, and the TypeScript client that they import.

use std::collections::BTreeMap;

use axum::{
    Router,
    body::Bytes,
    http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS},
    response::Redirect,
    routing::{MethodRouter, get},
};
use contracts::Currency;
use include_dir::{Dir, DirEntry, include_dir};
use reqwest::Url;

use crate::policy::Policy;

static CONSOLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/console");
static SHOP: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/shop");
static CLIENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../clients/typescript/src");

const JSON: &str = "application/json";
/// The one inline script of each page, where its HTML has [`IMPORT_MAP_PLACE`].
const IMPORT_MAP: &str = r#"{"imports": {
    "ordersaga-client": "/console/client/index.js",
    "preact": "/console/vendor/preact.mjs",
    "preact/hooks": "/console/vendor/hooks.mjs",
    "uqr": "/console/vendor/uqr.mjs",
    "htm": "/console/vendor/htm.mjs"
}}"#;
const IMPORT_MAP_PLACE: &str = "<!-- import map -->";

/// The keys that the sample shop would give to the providers' scripts.
pub struct PublicKeys<'a> {
    pub stripe: Option<&'a str>,
    pub toss: Option<&'a str>,
}

pub fn console() -> Router {
    let policy = Policy::strict(IMPORT_MAP);
    site("/console", &CONSOLE, &policy)
        .merge(files("/console/client", &CLIENT, &policy))
        .route("/console/currencies.json", file(JSON, decimal_places(), &policy))
}

pub fn shop(sandbox: &Url, keys: &PublicKeys) -> Router {
    let mut policy = Policy::strict(IMPORT_MAP);
    policy.allow(&[("connect-src", "'self'"), ("connect-src", &sandbox.origin().ascii_serialization())]);
    let mut real_keys = Vec::new();
    if keys.stripe.is_some_and(is_real) {
        policy.allow_stripe();
        real_keys.push("stripe");
    }
    if keys.toss.is_some_and(is_real) {
        policy.allow_toss();
        real_keys.push("toss");
    }
    let settings = serde_json::json!({"sandboxUrl": sandbox.as_str(), "realKeys": real_keys});
    site("/shop", &SHOP, &policy).route("/shop/settings.json", file(JSON, settings.to_string(), &policy))
}

/// Compose passes a key that is not set as an empty one, and `ordersaga up` makes up such keys as `pk_test_sandbox`.
fn is_real(key: &str) -> bool {
    !key.is_empty() && !key.ends_with("_sandbox")
}

fn site(root: &str, folder: &'static Dir, policy: &Policy) -> Router {
    let redirect = Redirect::permanent(&format!("{root}/"));
    files(root, folder, policy).route(root, get(async || redirect))
}

fn files(root: &str, folder: &'static Dir, policy: &Policy) -> Router {
    let home = format!("{root}/");
    let mut router = Router::new();
    let mut entries: Vec<_> = folder.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        let DirEntry::File(found) = entry else { continue };
        let path = format!("{root}/{}", found.path().display());
        let contents = found.contents();
        router = match path.rsplit('.').next() {
            Some("html") => router.route(&home, file("text/html; charset=utf-8", with_import_map(contents), policy)),
            Some("js" | "mjs") => router.route(&path, file("text/javascript; charset=utf-8", contents, policy)),
            Some("css") => router.route(&path, file("text/css; charset=utf-8", contents, policy)),
            Some("txt") => router.route(&path, file("text/plain; charset=utf-8", contents, policy)),
            _ => router,
        };
    }
    router
}

fn with_import_map(html: &[u8]) -> String {
    String::from_utf8_lossy(html)
        .replace(IMPORT_MAP_PLACE, &format!(r#"<script type="importmap">{IMPORT_MAP}</script>"#))
}

fn file(content_type: &str, body: impl Into<Bytes>, policy: &Policy) -> MethodRouter {
    let headers = [
        (CONTENT_TYPE, content_type.to_owned()),
        (CONTENT_SECURITY_POLICY, policy.header()),
        (X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        (REFERRER_POLICY, "no-referrer".to_owned()),
        (CACHE_CONTROL, "no-cache".to_owned()),
    ];
    let body = body.into();
    get(async move || (headers, body))
}

/// A browser's own table differs from ISO 4217, for IQD and MGA among others.
fn decimal_places() -> String {
    let places: BTreeMap<_, _> =
        Currency::all().filter_map(|code| Some((code.to_string(), code.decimals()?))).collect();
    serde_json::json!(places).to_string()
}
