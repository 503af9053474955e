//! What a browser lets the pages load: their Content-Security-Policy.

use std::collections::BTreeMap;

use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::{BASE64_STANDARD, Engine};

/// Makes the browser refuse any attempt to turn a string into markup.
const TRUSTED_TYPES: &str = "require-trusted-types-for";

/// What Stripe's security guide lists for Stripe.js and for Link, less the maps of the Address Element.
const STRIPE: [(&str, &str); 4] = [
    ("script-src", "https://js.stripe.com https://*.js.stripe.com"),
    (
        "frame-src",
        "https://js.stripe.com https://*.js.stripe.com https://hooks.stripe.com https://link.com https://*.link.com",
    ),
    ("connect-src", "https://api.stripe.com https://link.com https://*.link.com"),
    ("img-src", "https://*.link.com"),
];

/// We know of no list by Toss, so this is its script's host, and its own domain for the window.
const TOSS: [(&str, &str); 5] = [
    ("script-src", "https://js.tosspayments.com"),
    ("frame-src", "https://*.tosspayments.com"),
    ("connect-src", "https://*.tosspayments.com"),
    ("img-src", "https://*.tosspayments.com"),
    ("form-action", "https://*.tosspayments.com"),
];

/// The sources of each directive.
pub struct Policy(BTreeMap<&'static str, Vec<String>>);

impl Policy {
    /// Nothing from another site, and no inline script but this one.
    pub fn strict(inline_script: &str) -> Self {
        let hash = BASE64_STANDARD.encode(digest(&SHA256, inline_script.as_bytes()));
        let closed = ["base-uri", "form-action", "frame-ancestors"];
        let mut policy = Self(closed.into_iter().map(|directive| (directive, Vec::new())).collect());
        policy.allow(&[
            ("default-src", "'self'"),
            ("script-src", &format!("'self' 'sha256-{hash}'")),
            ("img-src", "data:"),
            (TRUSTED_TYPES, "'script'"),
        ]);
        policy
    }

    pub fn allow(&mut self, sources: &[(&'static str, &str)]) {
        for (directive, source) in sources {
            self.0.entry(directive).or_default().push((*source).to_owned());
        }
    }

    pub fn allow_stripe(&mut self) {
        self.allow(&STRIPE);
    }

    /// Stripe says that its script works under Trusted Types, and Toss does not.
    pub fn allow_toss(&mut self) {
        self.allow(&TOSS);
        self.0.remove(TRUSTED_TYPES);
    }

    pub fn header(&self) -> String {
        let mut directives = Vec::new();
        for (directive, sources) in &self.0 {
            let sources = if sources.is_empty() { "'none'".to_owned() } else { sources.join(" ") };
            directives.push(format!("{directive} {sources}"));
        }
        directives.join("; ")
    }
}
