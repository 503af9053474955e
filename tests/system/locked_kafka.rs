//! A Kafka as a cloud offers it: behind TLS, a login and ACLs.

use std::{
    fs, io,
    net::SocketAddr,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
};

use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use axum::{
    Json, Router,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::Utc;
use jsonwebtoken::{Algorithm, EncodingKey, Header, jwk::Jwk};
use local_stack::{Custom, DataFolder, Kafka, free_port};
use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::aws_lc_rs::default_provider,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
    server::TlsStream,
};

use crate::harness::{Load, World, python, until};

const TOKEN_SECONDS: i64 = 15;

#[tokio::test]
async fn an_order_settles_through_a_kafka_that_demands_tls_scram_and_acls() {
    let world = World::migrated_for(Load::Broker, &[]).await;
    let password = uuid::Uuid::new_v4().simple().to_string();
    let properties = "sasl.enabled.mechanisms=SCRAM-SHA-512
        listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;";
    let format_flags = &["--add-scram", &format!("SCRAM-SHA-512=[name=shop,password={password}]")];
    let broker = LockedBroker::start(&world, Custom { properties, format_flags, ..Custom::default() }).await;
    let log_in_with = |password: &str| {
        log_in(&world, &format!("sasl.mechanism=SCRAM-SHA-512\nsasl.username=shop\nsasl.password={password}"));
    };

    log_in_with("wrong");
    world.order.start().await;
    until("the log says why Kafka is out of reach", async || world.order.log().contains("Authentication failed")).await;
    world.order.kill().await;

    log_in_with(&password);
    broker.grant(&world, &["TOPIC:CREATE", "TOPIC:WRITE", "GROUP:READ"]).await;
    tokio::join!(world.order.start(), world.inventory.start());
    world.inventory.reports_trouble("consumer", "Check its ACLs").await;

    broker.grant(&world, &["TOPIC:READ"]).await;
    world.add_option("A", 1).await;
    assert_eq!(world.place("ann", &[("A", 1)]).await["status"], "APPROVED");
    assert!(!(world.order.log() + &world.inventory.log()).contains(&password));
    world.finish().await;
}

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn orders_settle_through_a_kafka_that_demands_oauth_also_after_the_first_tokens_have_expired() {
    let world = World::migrated_for(Load::Broker, &[]).await;
    let pair = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap();
    let key = EncodingKey::from_ec_der(pair.to_pkcs8v1().unwrap().as_ref());
    let mut jwk = Jwk::from_encoding_key(&key, Algorithm::ES256).unwrap();
    jwk.common.key_id = Some("k1".into());
    fs::write(file(&world, "keys"), json!({"keys": [jwk]}).to_string()).unwrap();
    let keys_url = format!("file:{}", file(&world, "keys"));
    // Without `connections.max.reauth.ms`, a connection would outlive its token.
    let properties = &format!(
        "sasl.enabled.mechanisms=OAUTHBEARER
         listener.name.sasl_ssl.oauthbearer.sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
         listener.name.sasl_ssl.oauthbearer.sasl.server.callback.handler.class=org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler
         sasl.oauthbearer.jwks.endpoint.url={keys_url}
         sasl.oauthbearer.expected.audience=kafka
         sasl.oauthbearer.expected.issuer=idp
         sasl.oauthbearer.clock.skew.seconds=0
         connections.max.reauth.ms=3600000"
    );
    let java_flags = &[&*format!("-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls={keys_url}")];
    let broker = LockedBroker::start(&world, Custom { properties, java_flags, ..Custom::default() }).await;
    broker.grant(&world, &["TOPIC:CREATE", "TOPIC:WRITE", "TOPIC:READ", "GROUP:READ"]).await;
    let provider = IdentityProvider::start(&world, key).await;
    let log_in_with = |secret: &str, authority: &str| {
        let login = format!(
            "sasl.mechanism=OAUTHBEARER
             sasl.oauthbearer.method=oidc
             sasl.oauthbearer.token.endpoint.url={}
             sasl.oauthbearer.client.id=shop
             sasl.oauthbearer.client.secret={secret}
             https.ca.location={authority}",
            provider.url
        );
        log_in(&world, &login);
    };

    let authority = &*file(&world, "cert");
    for (secret, authority, cause) in
        [("wrong", authority, "invalid_client"), (&provider.secret, "probe", "certificate")]
    {
        log_in_with(secret, authority);
        world.order.start().await;
        until(&format!("the log says {cause:?}"), async || world.order.log().contains(cause)).await;
        until("health is not ok", async || world.order.health().await["status"] == "degraded").await;
        world.order.kill().await;
    }

    log_in_with(&provider.secret, authority);
    tokio::join!(world.order.start(), world.inventory.start());
    world.add_option("A", 2).await;
    assert_eq!(world.place("ann", &[("A", 1)]).await["status"], "APPROVED");
    let expiry = provider.latest_expiry.load(Ordering::SeqCst);
    until("every token so far has expired", async || Utc::now().timestamp() > expiry).await;
    assert_eq!(world.place("bob", &[("A", 1)]).await["status"], "APPROVED");
    world.order.becomes_healthy().await;
    world.inventory.becomes_healthy().await;
    assert!(!(world.order.log() + &world.inventory.log()).contains(&provider.secret));
    world.finish().await;
}

fn file(world: &World, name: &str) -> String {
    world.folder.join(name).display().to_string()
}

/// For the services' next start.
fn log_in(world: &World, login: &str) {
    let config = format!("security.protocol=SASL_SSL\nssl.ca.location={}\n{login}", file(world, "cert"));
    fs::write(file(world, "config"), config).unwrap();
}

struct LockedBroker {
    /// The listener that asks for no login is the broker's own. The services are never told of it.
    plain_port: u16,
    _broker: Kafka,
    _folder: DataFolder,
}

impl LockedBroker {
    /// Leaves its certificate and key in the files `cert` and `key`, and points the services at it.
    async fn start(world: &World, login: Custom<'_>) -> Self {
        let request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=kafka -addext subjectAltName=IP:127.0.0.1";
        let [key, cert, both] = ["key", "cert", "both"].map(|name| file(world, name));
        let made = Command::new("openssl").args(request.split(' ')).args(["-keyout", &key, "-out", &cert]).output();
        assert!(made.unwrap().status.success());
        fs::write(&both, [key, cert].map(|pem| fs::read_to_string(pem).unwrap()).concat()).unwrap();

        let [plain_port, secure_port, controller_port] = [(); 3].map(|()| free_port().unwrap());
        let listeners = format!("PLAINTEXT://127.0.0.1:{plain_port},SASL_SSL://127.0.0.1:{secure_port}");
        let properties = &format!(
            "listeners={listeners},CONTROLLER://127.0.0.1:{controller_port}
             advertised.listeners={listeners}
             controller.quorum.voters=1@127.0.0.1:{controller_port}
             listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
             authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
             super.users=User:ANONYMOUS
             ssl.keystore.type=PEM
             ssl.keystore.location={both}
             {}",
            login.properties
        );
        let folder = DataFolder::lock(&world.folder.join("broker")).await.unwrap();
        let broker = Kafka::start_custom(&folder, plain_port, Custom { properties, ..login }).await.unwrap();
        for replica in [&world.order, &world.inventory] {
            replica.set("KAFKA_BROKERS", &format!("127.0.0.1:{secure_port}"));
            replica.set("KAFKA_CONFIG", &file(world, "config"));
        }
        Self { plain_port, _broker: broker, _folder: folder }
    }

    async fn grant(&self, world: &World, rights: &[&str]) {
        let mut script = tokio::process::Command::from(python::command("python"));
        script.arg(format!("{}/tests/grant_acls.py", python::ROOT));
        script.args([&format!("127.0.0.1:{}", self.plain_port), &world.topics.prefix]).args(rights);
        let output = script.output().await.unwrap();
        assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    }
}

/// A token endpoint for the client `shop`, with the broker's certificate.
struct IdentityProvider {
    url: String,
    secret: String,
    latest_expiry: Arc<AtomicI64>,
}

impl IdentityProvider {
    async fn start(world: &World, key: EncodingKey) -> Self {
        let secret = uuid::Uuid::new_v4().simple().to_string();
        let credentials = format!("Basic {}", BASE64_STANDARD.encode(format!("shop:{secret}")));
        let latest_expiry = Arc::new(AtomicI64::new(0));
        let noted_expiry = latest_expiry.clone();
        let issue = move |headers: HeaderMap| async move {
            if headers["authorization"] != *credentials {
                return (StatusCode::UNAUTHORIZED, Json(json!({"error": "invalid_client"})));
            }
            let expiry = Utc::now().timestamp() + TOKEN_SECONDS;
            noted_expiry.fetch_max(expiry, Ordering::SeqCst);
            let claims =
                json!({"sub": "shop", "iss": "idp", "aud": "kafka", "iat": expiry - TOKEN_SECONDS, "exp": expiry});
            let header = Header { kid: Some("k1".into()), ..Header::new(Algorithm::ES256) };
            (StatusCode::OK, Json(json!({"access_token": jsonwebtoken::encode(&header, &claims, &key).unwrap()})))
        };
        let listener = TlsListener::bind(&file(world, "cert"), &file(world, "key")).await;
        let url = format!("https://{}/token", listener.tcp.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().route("/token", post(issue))).into_future());
        Self { url, secret, latest_expiry }
    }
}

struct TlsListener {
    tcp: TcpListener,
    acceptor: TlsAcceptor,
}

impl TlsListener {
    async fn bind(cert_file: &str, key_file: &str) -> Self {
        let chain = vec![CertificateDer::from_pem_file(cert_file).unwrap()];
        let key = PrivateKeyDer::from_pem_file(key_file).unwrap();
        let builder = ServerConfig::builder_with_provider(Arc::new(default_provider()));
        let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let acceptor = TlsAcceptor::from(Arc::new(builder.with_single_cert(chain, key).unwrap()));
        Self { tcp: TcpListener::bind("127.0.0.1:0").await.unwrap(), acceptor }
    }
}

impl axum::serve::Listener for TlsListener {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, Self::Addr) {
        loop {
            let (stream, address) = self.tcp.accept().await.unwrap();
            if let Ok(stream) = self.acceptor.accept(stream).await {
                return (stream, address);
            }
        }
    }

    fn local_addr(&self) -> io::Result<Self::Addr> {
        self.tcp.local_addr()
    }
}
