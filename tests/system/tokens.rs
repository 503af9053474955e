//! Who may do what.

use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use jsonwebtoken::{Algorithm, EncodingKey, Header, jwk::Jwk};
use serde_json::{Value, json};

use crate::harness::{SECRET, World, id, items, merged, unique};

fn in_seconds(seconds: i64) -> i64 {
    chrono::Utc::now().timestamp() + seconds
}

fn hs256(secret: &str, claims: Value) -> String {
    jsonwebtoken::encode(&Header::default(), &claims, &EncodingKey::from_secret(secret.as_bytes()).unwrap()).unwrap()
}

#[tokio::test]
async fn missing_expired_and_wrongly_signed_tokens_are_refused() {
    let world = World::shared().await;
    let unsigned = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4iLCJleHAiOjk5OTk5OTk5OTl9.";
    for (service, path) in [(&world.order, "/v1/orders"), (&world.inventory, "/v1/options")] {
        service.get(path).await.problem(401, "unauthorized");
        for (token, reason) in [
            (hs256(SECRET, json!({"sub": "ann", "exp": in_seconds(-2)})), "expired"),
            (hs256(&SECRET.to_uppercase(), json!({"sub": "ann", "exp": in_seconds(600)})), "not signed"),
            (hs256(SECRET, json!({"sub": "ann"})), "no exp"),
            (hs256(SECRET, json!({"exp": in_seconds(600)})), "a sub"),
            (unsigned.to_owned(), "not a JWT"),
        ] {
            let detail = service.get(path).token(&token).await.problem(401, "unauthorized");
            assert!(detail.contains(reason), "{detail}");
        }
        service.get(path).token(&hs256(SECRET, json!({"sub": "ann", "exp": in_seconds(600)}))).await.expect(200);
    }
    world.finish().await;
}

#[tokio::test]
async fn a_buyer_cannot_reach_anothers_order_or_change_stock() {
    let world = World::shared().await;
    let option_id = &*unique("A");
    world.add_option(option_id, 5).await;
    let order = world.place("ann", &[(option_id, 1)]).await;
    let path = format!("/v1/orders/{}", id(&order));
    world.order.get(&path).by("bob").await.problem(404, "not_found");
    world.order.get(&format!("{path}/history")).by("bob").await.problem(404, "not_found");
    world.act(&order, "cancel").by("bob").await.problem(404, "not_found");
    world.order.get(&path).by("bob").header("On-Behalf-Of", "ann").await.problem(403, "forbidden");

    let option = json!({"name": "n", "price": {"amount": 1, "currency": "EUR"}, "initialStock": 9});
    world.inventory.put(&format!("/v1/options/{option_id}")).by("ann").json(option).await.problem(403, "forbidden");
    let adjust = world.inventory.post(&format!("/v1/options/{option_id}/adjustments")).by_backend().new_key();
    adjust.json(json!({"delta": 1, "reason": "r"})).await.problem(403, "forbidden");
    world.inventory.get(&format!("/v1/options/{option_id}/movements")).by("ann").await.problem(403, "forbidden");

    let for_bob = world.order.post("/v1/orders").by_backend().header("On-Behalf-Of", "bob").new_key();
    assert_eq!(for_bob.json(items(&[(option_id, 1)])).await.expect(201)["customerId"], "bob");
    for (header, customer) in [(r#"%"zo%c3%AB%20""#, "zoë "), ("zo%c3", "zo%c3")] {
        let placing = world.order.post("/v1/orders").by_backend().header("On-Behalf-Of", header).new_key();
        assert_eq!(placing.json(items(&[(option_id, 1)])).await.expect(201)["customerId"], customer);
    }
    world.order.get(&path).by_backend().header("On-Behalf-Of", r#"%"%ff""#).await.problem(400, "invalid_request");
    world.stock_becomes(option_id, [1, 4, 0]).await;
    world.finish().await;
}

#[tokio::test]
async fn an_identity_providers_tokens_need_its_key_issuer_and_audience_and_have_roles_where_it_puts_them() {
    let [published, other] = [(); 2].map(|()| {
        let pair = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap();
        EncodingKey::from_ec_der(pair.to_pkcs8v1().unwrap().as_ref())
    });
    let mut jwk = Jwk::from_encoding_key(&published, Algorithm::ES256).unwrap();
    jwk.common.key_id = Some("k1".into());
    let keys = axum::Json(json!({"keys": [{"kty": "unheard-of"}, jwk]}));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/keys", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().route("/keys", axum::routing::get(keys))).into_future());

    let settings = [("JWT_SECRET", ""), ("JWT_JWKS_URL", &url), ("JWT_ISSUER", "idp"), ("JWT_AUDIENCE", "shop")];
    let world = World::start(&settings).await;
    for (key, key_id, issuer, audience, status) in [
        (&published, "k1", "idp", "shop", 200),
        (&other, "k1", "idp", "shop", 401),
        (&published, "k2", "idp", "shop", 401),
        (&published, "k1", "another", "shop", 401),
        (&published, "k1", "idp", "another", 401),
    ] {
        let header = Header { kid: Some(key_id.into()), ..Header::new(Algorithm::ES256) };
        let claims = json!({"sub": "ann", "exp": in_seconds(600), "iss": issuer, "aud": audience});
        world.order.get("/v1/orders").token(&jsonwebtoken::encode(&header, &claims, key).unwrap()).await.expect(status);
    }
    world.order.get("/v1/orders").by("ann").await.problem(401, "unauthorized");

    // A buyer can ask an identity provider for any scope.
    let claims =
        json!({"sub": "ann", "exp": in_seconds(600), "iss": "idp", "aud": "shop", "scope": "openid admin backend"});
    let header = Header { kid: Some("k1".into()), ..Header::new(Algorithm::ES256) };
    let with_scopes = jsonwebtoken::encode(&header, &claims, &published).unwrap();
    world.order.get("/v1/payments").token(&with_scopes).await.problem(403, "forbidden");

    // Each provider's claim for roles, its name for an admin, and an admin's claims. All have a scope named admin.
    for (claim, name, staff) in [
        ("permissions", "admin", json!({"aud": ["shop", "idp/userinfo"], "permissions": ["admin"]})),
        ("https://shop.example/roles", "admin", json!({"aud": "shop", "https://shop.example/roles": ["admin"]})),
        (
            "realm_access.roles",
            "shop-owner",
            json!({"aud": ["account", "shop"], "realm_access": {"roles": ["shop-owner"]}}),
        ),
        ("roles", "Shop.Admin", json!({"aud": "shop", "scp": "access_as_user", "roles": ["Shop.Admin"]})),
        ("scp", "admin", json!({"aud": "shop", "scp": ["openid", "admin"]})),
    ] {
        let replica = world.inventory.twin();
        replica.set("JWT_ROLES_CLAIM", &format!("entitlements, {claim}"));
        replica.set("JWT_AUDIENCE", "till, shop");
        replica.set("JWT_ROLE_NAMES", &format!("admin={name}"));
        replica.start().await;
        for (mut claims, status) in
            [(staff, 200), (json!({"aud": "shop"}), 403), (json!({"client_id": "another"}), 401), (json!({}), 401)]
        {
            let common = json!({"sub": "ann", "exp": in_seconds(600), "iss": "idp", "scope": "openid admin"});
            claims.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
            let header = Header { kid: Some("k1".into()), ..Header::new(Algorithm::ES256) };
            let token = jsonwebtoken::encode(&header, &claims, &published).unwrap();
            assert_eq!(replica.get("/v1/dead-letters").token(&token).await.status, status, "{claim}: {claims}");
        }

        replica.end(local_stack::Signal::SIGTERM).await;
    }

    // At Cognito, people have groups. A backend has an app client of its own, and a scope in place of a group.
    let replica = world.inventory.twin();
    replica.set("JWT_AUDIENCE", "web-client,server-client");
    replica.set("JWT_ROLES_CLAIM", "cognito:groups,scope");
    replica.set("JWT_ROLE_NAMES", "admin=Owners,backend=ordersaga/backend");
    replica.start().await;
    let person = json!({"sub": "ann", "client_id": "web-client", "scope": "openid aws.cognito.signin.user.admin"});
    let machine = |client| json!({"sub": client, "client_id": client, "scope": "ordersaga/backend"});
    // The statuses for reading as a buyer, as a backend and as an admin.
    for (claims, statuses) in [
        (person.clone(), [200, 403, 403]),
        (merged(person, json!({"cognito:groups": ["Owners"]})), [200, 200, 200]),
        (machine("server-client"), [200, 200, 403]),
        (machine("another-client"), [401; 3]),
        (json!({"sub": "ann", "aud": "web-client", "token_use": "id"}), [200, 403, 403]),
    ] {
        let claims = merged(json!({"exp": in_seconds(600), "iss": "idp", "token_use": "access"}), claims);
        let token = jsonwebtoken::encode(&header, &claims, &published).unwrap();
        let get = |path| replica.get(path).token(&token);
        let answers = [
            get("/v1/options").await,
            get("/v1/options").header("On-Behalf-Of", "bob").await,
            get("/v1/dead-letters").await,
        ];
        assert_eq!(answers.map(|answer| answer.status), statuses, "{claims}");
    }
    replica.end(local_stack::Signal::SIGTERM).await;
    world.finish().await;
}
