//! Every route against every role, and what a browser on another origin may do.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Endpoint, World, id, items, token, unique};

const ANYONE: &str = "nobody buyer counter stock backend support admin";
const ANY_TOKEN: &str = "buyer counter stock backend support admin";
const BUYERS: &str = "buyer stock backend admin";
const COUNTER: &str = "counter stock backend admin";
const BACKEND: &str = "backend admin";
const BACKEND_OR_SUPPORT: &str = "backend support admin";
const ADMIN: &str = "admin";
const ADMIN_OR_SUPPORT: &str = "support admin";

/// Each route, and who gets past its guard.
const ROUTES: &[(&str, &str)] = &[
    ("GET /healthz", ANYONE),
    ("GET /readyz", ANYONE),
    ("GET /metrics", ANYONE),
    ("POST /v1/webhooks/stripe", ANYONE),
    ("POST /v1/webhooks/toss", ANYONE),
    ("GET /v1/options", ANY_TOKEN),
    ("GET /v1/options/{}", ANY_TOKEN),
    ("PUT /v1/options/{}", ADMIN),
    ("POST /v1/options/{}/adjustments", "stock admin"),
    ("GET /v1/options/{}/movements", "stock support admin"),
    ("POST /v1/import-plans", ADMIN),
    ("POST /v1/import-plans/from-file", ADMIN),
    ("POST /v1/import-batches", ADMIN),
    ("GET /v1/reservations", ADMIN_OR_SUPPORT),
    ("GET /v1/reservations/{}", ADMIN_OR_SUPPORT),
    ("POST /v1/reservations/{}/release", ADMIN),
    ("GET /v1/dead-letters", ADMIN_OR_SUPPORT),
    ("DELETE /v1/dead-letters/{}", ADMIN),
    ("POST /v1/dead-letters/{}/replay", ADMIN),
    ("POST /v1/orders", BUYERS),
    ("GET /v1/orders", ANY_TOKEN),
    ("GET /v1/orders/{}", ANY_TOKEN),
    ("PATCH /v1/orders/{}", BACKEND),
    ("GET /v1/orders/{}/history", ANY_TOKEN),
    ("GET /v1/orders/{}/commands", ADMIN_OR_SUPPORT),
    ("GET /v1/orders/{}/quote", ANY_TOKEN),
    ("PUT /v1/orders/{}/charges", BACKEND),
    ("POST /v1/orders/{}/cancel", BUYERS),
    ("POST /v1/orders/{}/confirm", BACKEND),
    ("POST /v1/orders/{}/extend", BACKEND),
    ("POST /v1/orders/{}/fulfil", COUNTER),
    ("GET /v1/orders/{}/fulfilments", ANY_TOKEN),
    ("DELETE /v1/orders/{}/fulfilments/{}", BACKEND),
    ("POST /v1/orders/{}/payments", BUYERS),
    ("DELETE /v1/orders/{}/payment", BUYERS),
    ("POST /v1/orders/{}/refunds", BACKEND),
    ("POST /v1/orders/{}/exchanges", BACKEND),
    ("GET /v1/order-changes", BACKEND_OR_SUPPORT),
    ("GET /v1/order-rate", ADMIN_OR_SUPPORT),
    ("GET /v1/payments", ADMIN_OR_SUPPORT),
    ("GET /v1/payment-provider", ANY_TOKEN),
    ("POST /v1/payments/{}/disputes", BACKEND),
    ("POST /v1/payments/{}/abandon", ADMIN),
    ("POST /v1/payments/{}/look-up", ADMIN),
    ("POST /v1/payments/{}/result", BACKEND),
    ("GET /v1/refunds", BACKEND_OR_SUPPORT),
    ("GET /v1/refunds/{}", ANY_TOKEN),
    ("POST /v1/refunds/{}/result", BACKEND),
    ("POST /v1/refunds/{}/retry", ADMIN),
    ("GET /v1/transactions", BACKEND_OR_SUPPORT),
    ("GET /v1/takings", BACKEND_OR_SUPPORT),
    ("GET /v1/attention", ADMIN_OR_SUPPORT),
    ("GET /v1/standing-charges", ADMIN_OR_SUPPORT),
    ("GET /v1/standing-charges/{}", ADMIN_OR_SUPPORT),
    ("PUT /v1/standing-charges/{}", ADMIN),
    ("DELETE /v1/standing-charges/{}", ADMIN),
    ("GET /v1/coupon-policies", ADMIN_OR_SUPPORT),
    ("GET /v1/coupon-policies/{}", ADMIN_OR_SUPPORT),
    ("PUT /v1/coupon-policies/{}", ADMIN),
    ("POST /v1/coupon-policies/{}/coupons", BUYERS),
    ("GET /v1/coupons", ANY_TOKEN),
    ("POST /v1/coupons", BUYERS),
    ("GET /v1/sales", ANY_TOKEN),
    ("GET /v1/sales/{}", ANY_TOKEN),
    ("PUT /v1/sales/{}", ADMIN),
    ("GET /v1/sales/{}/places", ADMIN_OR_SUPPORT),
    ("GET /v1/sales/{}/queue", ANY_TOKEN),
    ("POST /v1/sales/{}/queue", BUYERS),
    ("DELETE /v1/sales/{}/queue", BUYERS),
    ("GET /v1/bulk-actions", ADMIN_OR_SUPPORT),
    ("GET /v1/bulk-actions/{}", ADMIN_OR_SUPPORT),
    ("POST /v1/bulk-actions", ADMIN),
    ("POST /v1/customers/{}/erase", ADMIN),
    ("GET /v1/webhook-endpoints", ADMIN_OR_SUPPORT),
    ("GET /v1/webhook-endpoints/{}", ADMIN_OR_SUPPORT),
    ("PUT /v1/webhook-endpoints/{}", ADMIN),
    ("DELETE /v1/webhook-endpoints/{}", ADMIN),
    ("POST /v1/webhook-endpoints/{}/rotate-secret", ADMIN),
    ("POST /v1/webhook-endpoints/{}/replay", ADMIN),
    ("GET /v1/webhook-endpoints/{}/deliveries", ADMIN_OR_SUPPORT),
    ("POST /v1/webhook-endpoints/{}/deliveries/{}/replay", ADMIN),
];

/// Some routes read their body before they look at the role.
fn body_for(route: &str) -> Value {
    match route {
        "PATCH /v1/orders/{}" => json!({"metadata": {}}),
        "PUT /v1/orders/{}/charges" => json!({"charges": []}),
        "POST /v1/orders/{}/extend" => json!({"until": "2020-01-01T00:00:00Z"}),
        "POST /v1/orders/{}/refunds" => json!({"reason": "None"}),
        "POST /v1/payments/{}/result" | "POST /v1/refunds/{}/result" => json!({"status": "FAILED"}),
        _ => json!({}),
    }
}

#[tokio::test]
async fn every_route_lets_in_exactly_its_roles() {
    let world = World::shared().await;
    let mut walked = BTreeSet::new();
    let mut wrong = Vec::new();
    for service in [&world.order, &world.inventory] {
        let document = service.get("/openapi.json").await.expect(200);
        for (path, methods) in document["paths"].as_object().unwrap() {
            let with = |id| {
                Vec::from_iter(path.split('/').map(|part| if part.starts_with('{') { id } else { part })).join("/")
            };
            let url = with("00000000-0000-0000-0000-000000000000");
            for method in methods.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
                let route = format!("{method} {}", with("{}"));
                let mut let_in = Vec::new();
                for role in ANYONE.split(' ') {
                    let mut call = service.call(method.parse().unwrap(), &url).new_key().json(body_for(&route));
                    if role != "nobody" {
                        call = call.token(&token("someone", &[role]));
                    }
                    if !matches!(call.await.status, 401 | 403) {
                        let_in.push(role);
                    }
                }
                if !ROUTES.contains(&(&route, &let_in.join(" "))) {
                    wrong.push(format!("{route} lets in {let_in:?}"));
                }
                walked.insert(route);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(walked.len(), ROUTES.len());
    world.finish().await;
}

#[tokio::test]
async fn support_and_the_counter_are_shown_no_secret() {
    let (world, _provider) = World::with_payments(&[("WEBHOOK_ALLOW_PRIVATE", "true")]).await;
    let endpoint = Endpoint::answering(Some(200)).await;
    world.putting_endpoint("erp", json!({"url": format!("{}?token=hush", endpoint.url)})).await.expect(201);
    world.add_option("B", 1).await;
    world.putting_sale(json!({"accessCodes": ["hush"]})).await.expect(201);
    world.putting_policy("P", json!({"code": "hush"})).await.expect(201);
    let order = world.place("ann", &[("B", 1)]).await;
    world.paying(&order, "pm_card_authenticationRequired", None).await.expect(202);

    let has_secret = |text: String| text.to_lowercase().contains("hush") || text.contains("_secret_");
    let own_path = format!("orders/{}", id(&order));
    for path in [
        "webhook-endpoints",
        "webhook-endpoints/erp",
        "sales",
        "sales/S",
        "coupon-policies",
        "coupon-policies/P",
        "orders",
        &own_path,
    ] {
        let read = |role| world.order.get(&format!("/v1/{path}")).token(&token("staff", &[role]));
        let [admin, support] = [read("admin").await.expect(200), read("support").await.expect(200)];
        assert!(has_secret(admin.to_string()) && !has_secret(support.to_string()), "{path}: {support}");
    }
    for roles in [&["counter"][..], &["counter", "stock"], &["counter", "support"]] {
        for path in ["orders", &own_path] {
            let text = world.order.get(&format!("/v1/{path}")).token(&token("door", roles)).await.text;
            assert!(text.contains(id(&order)) && !has_secret(text.clone()), "{path}: {text}");
        }
    }
    world.order.delete(&format!("/v1/{own_path}/payment")).by("ann").await.expect(200);
    world.finish().await;
}

#[tokio::test]
async fn a_role_that_hands_over_opens_nothing_else_of_a_customer_and_adds_to_other_roles() {
    let world = World::shared().await;
    let option = &*unique("A");
    world.add_option(option, 9).await;
    let order = world.place("ann", &[(option, 5)]).await;
    world.act(&order, "confirm").by_backend().await.expect(200);
    let refund = world.refund(&order, items(&[(option, 1)])).await;
    let path = format!("/v1/orders/{}", id(&order));
    let reads = [
        path.clone(),
        format!("{path}/fulfilments"),
        format!("{path}/history"),
        format!("/v1/refunds/{}", refund["refundId"].as_str().unwrap()),
    ];
    for (roles, of_reads, of_cancel) in [
        (&["counter"][..], [200, 200, 404, 404], 403),
        (&["stock"], [404, 200, 404, 404], 404),
        (&["counter", "stock"], [200, 200, 404, 404], 404),
        (&["counter", "support"], [200, 200, 200, 200], 403),
    ] {
        let token = token("door", roles);
        for (read, status) in reads.iter().zip(of_reads) {
            assert_eq!(world.order.get(read).token(&token).await.status, status, "{roles:?} {read}");
        }
        assert_eq!(world.act(&order, "cancel").token(&token).await.status, of_cancel, "{roles:?}");
        let handing_over = || world.act(&order, "fulfil").token(&token).new_key().json(items(&[(option, 1)]));
        handing_over().header("On-Behalf-Of", "ann").await.problem(403, "forbidden");
        handing_over().await.expect(200);
    }
    let signed = world.run("token --customer till --scope counter,backend").await.expect(0).out;
    world.act(&order, "cancel").token(signed.trim()).await.expect(200);
    world.finish().await;
}

#[tokio::test]
async fn a_page_on_a_named_origin_can_call_and_read_the_public_catalogue() {
    let settings = [("CORS_ORIGINS", "https://Shop.Example:443/, http://localhost:3000"), ("PUBLIC_CATALOGUE", "true")];
    let world = World::start(&settings).await;
    world.add_option("A", 1).await;
    world.putting_sale(json!({"accessCodes": ["hush"]})).await.expect(201);
    for (service, path) in [(&world.order, "/v1/orders"), (&world.inventory, "/v1/options/A/adjustments")] {
        let preflight = |origin| {
            service.call(Method::OPTIONS, path).header("Origin", origin).header("Access-Control-Request-Method", "POST")
        };
        let allowed = preflight("https://shop.example").await;
        assert_eq!(
            (allowed.status, &allowed.headers["access-control-allow-origin"]),
            (200, &"https://shop.example".parse().unwrap())
        );
        for header in ["idempotency-key", "traceparent", "tracestate", "baggage"] {
            assert!(allowed.headers["access-control-allow-headers"].to_str().unwrap().contains(header), "{header}");
        }
        assert_eq!(preflight("https://other.example").await.headers.get("access-control-allow-origin"), None);

        let refused = service.post(path).header("Origin", "http://localhost:3000").await;
        assert_eq!(refused.status, 401);
        assert!(refused.headers["access-control-expose-headers"].to_str().unwrap().contains("retry-after"));
    }

    for (service, path) in [
        (&world.inventory, "options"),
        (&world.inventory, "options?q=a&orderable=true"),
        (&world.inventory, "options/A"),
        (&world.order, "sales"),
        (&world.order, "sales/S"),
    ] {
        let text = service.get(&format!("/v1/{path}")).await.expect(200).to_string();
        assert!(!text.to_lowercase().contains("hush") && !text.contains("waiting"), "{text}");
        service.get(&format!("/v1/{path}")).token("expired").await.problem(401, "unauthorized");
    }
    world.inventory.get("/v1/options/A/movements").await.problem(401, "unauthorized");
    world.order.get("/v1/sales/S/queue").await.problem(401, "unauthorized");
    world.finish().await;
}
