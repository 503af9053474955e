//! The Helm chart, installed and upgraded on a real control plane with the values of docs/kubernetes.md.

mod cluster;
mod node;

use chrono::{DateTime, Utc};
use local_stack::Child;
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection, postgres::PgConnectOptions};

use self::{cluster::Cluster, node::Node};
use crate::harness::{SECRET, World, list, text, until, until_some};

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/helm");
const PAGE: &str = include_str!("../../../docs/kubernetes.md");
const ALERTS: &str = include_str!("../../../deploy/alerts.yml");

const VALUES: &str = "--values shop.yaml --values local.yaml";
const SERVICES: [&str; 2] = ["order", "inventory"];

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn the_chart_is_installed_and_upgraded_and_what_its_pods_would_run_sells() {
    let world = World::stopped(&[]).await;
    let folder = world.folder.join("cluster");
    let cluster = Cluster::start(&folder).await;
    std::os::unix::fs::symlink(CHART, folder.join("chart")).unwrap();
    prepare(&cluster, &world).await;
    let node = Node { cluster: &cluster, world: &world };

    cluster.run(&format!("helm lint --strict chart {VALUES}")).await.expect(0);
    bad_values_are_refused(&cluster).await;

    deploy(&cluster, "image=ordersaga:1").await;
    the_objects_fit_the_pods(&cluster).await;
    an_older_replicas_session_holds_the_migration_up(&node).await;
    let old = start_both(&node, "ordersaga:1").await;
    world.add_option("TICKET", 10).await;
    let order = world.place("ann", &[("TICKET", 2)]).await;
    assert_eq!(hold_minutes(&order), 10);

    no_new_pod_is_made_until_the_last_old_one_has_ended(&cluster, old).await;
    let _new = start_both(&node, "ordersaga:2").await;
    assert_eq!(world.read(&order).await["status"], "APPROVED");
    assert_eq!(hold_minutes(&world.place("bob", &[("TICKET", 1)]).await), 20);
    world.stock_becomes("TICKET", [7, 3, 0]).await;

    a_rolling_update_keeps_the_old_pods_while_no_new_one_is_ready(&cluster).await;
    both_services_can_be_stopped(&cluster).await;
    drop(cluster);
    world.finish().await;
}

/// What the user brings: a namespace that admits only restricted pods, the Secrets, and the values.
async fn prepare(cluster: &Cluster, world: &World) {
    let labels = json!({"pod-security.kubernetes.io/enforce": "restricted"});
    cluster
        .create(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop", "labels": labels}}))
        .await;
    let shop = json!({
        "order-database": world.database_url("order"),
        "inventory-database": world.database_url("inventory"),
        "jwt-secret": SECRET,
    });
    for (name, data) in [("shop", shop), ("shop-kafka", json!({"client.properties": "security.protocol=PLAINTEXT"}))] {
        cluster
            .create(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data}))
            .await;
    }
    // In place of the Prometheus Operator's definitions. These take any content.
    for kind in ["PrometheusRule", "PodMonitor"] {
        let plural = format!("{}s", kind.to_lowercase());
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.monitoring.coreos.com")},
            "spec": {
                "group": "monitoring.coreos.com", "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
            },
        });
        cluster.create(definition).await;
        until("the kind is served", async || cluster.run(&format!("kubectl get {plural}")).await.code == 0).await;
    }

    cluster.write("shop.yaml", PAGE.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap());
    let local = json!({
        "settings": {
            "KAFKA_BROKERS": world.topics.brokers, "TOPIC_PREFIX": world.topics.prefix, "TOPIC_REPLICAS": 1,
            "KAFKA_CONFIG": "/etc/ordersaga/kafka/client.properties", "MAX_REQUESTS": 1_000_000, "PUBLIC_CATALOGUE": true,
            "HOLD_TIME": "99m",
        },
        "files": {"kafka": "shop-kafka"},
        "monitoring": {"enabled": true, "labels": {"release": "prometheus"}},
        "imagePullSecrets": [{"name": "registry"}],
        "podAnnotations": {"team": "shop"},
        "nodeSelector": {"pool": "shop"},
        "tolerations": [{"key": "shop", "operator": "Exists"}],
    });
    cluster.write("local.yaml", &local.to_string());
}

async fn bad_values_are_refused(cluster: &Cluster) {
    for (change, words) in [
        ("image=", "set image"),
        ("settings.KAFKA_BROKERS=null", "KAFKA_BROKERS"),
        ("secrets.JWT_SECRET=null", "JWT_SECRET"),
        ("inventory.secrets.DATABASE_URL=null", "DATABASE_URL"),
        ("order.settings.STRIPE_SECRET_KEY=plain", "STRIPE_SECRET_KEY is a secret"),
        ("order.secrets.STRIPE_SECRET_KEY=plain", "STRIPE_SECRET_KEY"),
        ("settings.LISTEN_ADDR=127.0.0.1:1", "leave out LISTEN_ADDR"),
        ("order.replica=3", "replica"),
    ] {
        let refusal = cluster.run(&format!("helm template shop chart {VALUES} --set {change}")).await.expect(1).err;
        assert!(refusal.contains(words), "{change}: {refusal}");
    }
}

async fn deploy(cluster: &Cluster, changes: &str) {
    let printed = cluster.run(&format!("helm upgrade --install shop chart {VALUES} --set {changes}")).await.expect(0);
    assert!(!printed.err.contains("Warning"), "{}", printed.err);
}

async fn the_objects_fit_the_pods(cluster: &Cluster) {
    for service in SERVICES {
        let pods = pods_become(cluster, service, &["ordersaga:1"; 2]).await;
        for (kind, path) in [
            ("service", "/spec/selector"),
            ("poddisruptionbudget", "/spec/selector/matchLabels"),
            ("podmonitor", "/spec/selector/matchLabels"),
        ] {
            let object = cluster.get(&format!("{kind} shop-{service}")).await;
            assert_eq!(cluster.pods_with(object.pointer(path).unwrap()).await, pods, "{kind}");
        }
        let migrations_variables = list(&pods[0]["spec"]["initContainers"][0]["env"]);
        assert_eq!(migrations_variables.map(|entry| text(&entry["name"])).collect::<Vec<_>>(), ["DATABASE_URL"]);
    }
    let rule = cluster.get("prometheusrule shop-alerts").await;
    assert_eq!(rule["spec"], serde_yaml_ng::from_str::<Value>(ALERTS).unwrap());
    assert_eq!(rule["metadata"]["labels"]["release"], "prometheus");
}

/// As that of a pod which was deleted by force, and which Kubernetes has therefore forgotten.
async fn an_older_replicas_session_holds_the_migration_up(node: &Node<'_>) {
    let options: PgConnectOptions = node.world.database_url("order").parse().unwrap();
    let older = PgConnection::connect_with(&options.application_name("ordersaga-order/1")).await.unwrap();
    let refusal = node.initialise(&pods_of(node.cluster, "order").await[0]).await.unwrap_err();
    assert!(refusal.contains("an older replica"), "{refusal}");
    older.close().await.unwrap();
}

async fn start_both(node: &Node<'_>, image: &str) -> Vec<Child> {
    let mut processes = Vec::new();
    for service in SERVICES {
        processes.push(node.start(&pods_become(node.cluster, service, &[image; 2]).await[0]).await);
    }
    processes
}

async fn no_new_pod_is_made_until_the_last_old_one_has_ended(cluster: &Cluster, old: Vec<Child>) {
    // A finalizer keeps a pod terminating, as a node does until its process has exited.
    let slow = text(&pods_of(cluster, "order").await[0]["metadata"]["name"]).to_owned();
    let set_finalizers = async |finalizers: Value| {
        let patch = json!({"metadata": {"finalizers": finalizers}});
        cluster.run(&format!("kubectl patch pod {slow} --type merge --patch {patch}")).await.expect(0);
    };
    set_finalizers(json!(["example.com/draining"])).await;

    deploy(cluster, "image=ordersaga:2,order.settings.HOLD_TIME=20m").await;
    pods_become(cluster, "inventory", &["ordersaga:2"; 2]).await;
    until("the controller counts no pod of the order service", async || {
        let deployment = cluster.get("deployment shop-order").await;
        let status = &deployment["status"];
        status["observedGeneration"] == deployment["metadata"]["generation"] && status["replicas"].is_null()
    })
    .await;
    let left = pods_of(cluster, "order").await;
    assert!(left.len() == 1 && left[0]["metadata"]["deletionTimestamp"].is_string(), "{left:?}");

    for process in old {
        process.stop().await;
        assert!(process.wait().await.success());
    }
    set_finalizers(Value::Null).await;
}

async fn a_rolling_update_keeps_the_old_pods_while_no_new_one_is_ready(cluster: &Cluster) {
    deploy(cluster, "image=ordersaga:3,strategy=RollingUpdate").await;
    for service in SERVICES {
        pods_become(cluster, service, &["ordersaga:2", "ordersaga:2", "ordersaga:3"]).await;
    }
}

/// In the middle of a rolling update. It then goes back to `Recreate`, which the API server refuses if a field of the
/// other strategy is left.
async fn both_services_can_be_stopped(cluster: &Cluster) {
    deploy(cluster, "image=ordersaga:4,order.replicas=0,inventory.replicas=0").await;
    cluster
        .run("kubectl wait --for=delete pod --selector app.kubernetes.io/instance=shop --timeout=2m")
        .await
        .expect(0);
    deploy(cluster, "image=ordersaga:4").await;
    for service in SERVICES {
        pods_become(cluster, service, &["ordersaga:4"; 2]).await;
    }
}

async fn pods_of(cluster: &Cluster, service: &str) -> Vec<Value> {
    cluster.pods_with(&json!({"app.kubernetes.io/component": service})).await
}

/// `images` has one for each pod, and is sorted.
async fn pods_become(cluster: &Cluster, service: &str, images: &[&str]) -> Vec<Value> {
    until_some(&format!("{service} has the pods {images:?}"), async || {
        let pods = pods_of(cluster, service).await;
        let mut found: Vec<_> = pods.iter().map(|pod| text(&pod["spec"]["containers"][0]["image"])).collect();
        found.sort_unstable();
        (found == images).then_some(pods)
    })
    .await
}

fn hold_minutes(order: &Value) -> i64 {
    let end: DateTime<Utc> = text(&order["holdExpiresAt"]).parse().unwrap();
    ((end - Utc::now()).num_seconds() + 30) / 60
}
