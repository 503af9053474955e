//! docker-compose.yml and the Dockerfile, held against the binary and against what their images are known to need.
//! No container is started.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{conda, list, text};

const COMPOSE: &str = include_str!("../../docker-compose.yml");
const DOCKERFILE: &str = include_str!("../../Dockerfile");
const ENV_EXAMPLE: &str = include_str!("../../.env.example");

fn compose() -> Value {
    let mut yaml: serde_yaml_ng::Value = serde_yaml_ng::from_str(COMPOSE).expect("valid YAML");
    yaml.apply_merge().expect("valid merge keys");
    serde_json::to_value(yaml).expect("text keys")
}

fn services() -> BTreeMap<String, Value> {
    serde_json::from_value(compose()["services"].take()).expect("a map of services")
}

/// The services that run our binary.
fn ours() -> BTreeMap<String, Value> {
    let ours: BTreeMap<_, _> = services().into_iter().filter(|(_, service)| service["build"] == ".").collect();
    assert!(ours.contains_key("order") && ours.contains_key("inventory"));
    ours
}

fn texts(value: &Value) -> Vec<&str> {
    list(value).map(text).collect()
}

fn variables(service: &Value) -> impl Iterator<Item = (&String, &Value)> {
    service["environment"].as_object().expect("a map of variables").iter()
}

/// Settings of the binary that Compose withholds on purpose.
const WITHHELD: [(&str, &str); 3] = [
    // They may be a real account's, and the sandbox takes any key.
    ("sandbox-payments", "STRIPE_SECRET_KEY"),
    ("sandbox-payments", "TOSS_SECRET_KEY"),
    // The folder of `ordersaga up`.
    ("tools", "ORDERSAGA_DATA_DIR"),
];

/// OpenTelemetry's library reads these, so no help lists them.
const TRACING: [&str; 4] =
    ["OTEL_EXPORTER_OTLP_HEADERS", "OTEL_RESOURCE_ATTRIBUTES", "OTEL_TRACES_SAMPLER", "OTEL_TRACES_SAMPLER_ARG"];

#[test]
fn each_container_is_given_exactly_the_settings_that_its_commands_read() {
    assert!(DOCKERFILE.contains(r#"ENTRYPOINT ["ordersaga"]"#));
    let mut read: BTreeMap<_, _> =
        ours().into_iter().map(|(name, service)| (name, settings_of(&texts(&service["command"])))).collect();
    // The services migrate as they start.
    let mut tools = subcommands_in(&help_of(&[]));
    tools.retain(|command| !read.contains_key(command) && !["up", "migrate"].contains(&command.as_str()));
    read.insert("tools".into(), tools.iter().flat_map(|command| settings_of(&[command])).collect());

    for (name, mut read) in read {
        read.retain(|variable| !WITHHELD.contains(&(name.as_str(), variable.as_str())));
        if read.contains("OTEL_EXPORTER_OTLP_ENDPOINT") {
            read.extend(TRACING.map(String::from));
        }
        let given: BTreeSet<_> = variables(&services()[&name]).map(|(variable, _)| variable.clone()).collect();
        let (missing, unread) = (&read - &given, &given - &read);
        assert!(missing.is_empty(), "docker-compose.yml does not pass {missing:?} to {name}");
        assert!(unread.is_empty(), "{name} does not read {unread:?}");
    }
}

fn help_of(arguments: &[&str]) -> String {
    let output =
        Command::new(env!("CARGO_BIN_EXE_ordersaga")).args(arguments).arg("--help").env_clear().output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn subcommands_in(help: &str) -> Vec<String> {
    let section = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    // A line that is indented further goes on with the description above it.
    let names = section.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
}

/// The variables of a command and of its subcommands.
fn settings_of(command: &[&str]) -> BTreeSet<String> {
    let help = help_of(command);
    // Help is wrapped, sometimes inside the brackets.
    let own = help.split("[env:").skip(1).map(|rest| rest.trim_start().split([']', '=']).next().unwrap().to_owned());
    let nested = subcommands_in(&help).into_iter().flat_map(|name| settings_of(&[command, &[name.as_str()]].concat()));
    own.chain(nested).collect()
}

#[test]
fn only_the_wiring_has_values_so_every_other_setting_keeps_the_binarys_default() {
    let wiring = ["LISTEN_ADDR", "KAFKA_BROKERS", "ORDER_URL", "INVENTORY_URL", "LINK_HOST"];
    let sandboxs_wiring = ["SANDBOX_STATE_FILE", "SANDBOX_WEBHOOK_URL", "STRIPE_WEBHOOK_SECRET"];
    for (name, service) in ours().into_iter().chain([("tools".into(), services()["tools"].clone())]) {
        assert!(service["env_file"].is_null(), "{name} would get every secret");
        for (variable, value) in variables(&service) {
            let is_wiring = wiring.contains(&variable.as_str())
                || variable.ends_with("DATABASE_URL")
                || (name == "sandbox-payments" && sandboxs_wiring.contains(&variable.as_str()));
            assert_eq!(!value.is_null(), is_wiring, "{name}: {variable}");
        }
    }
}

#[test]
#[ignore = "runs in ./dev test --long"]
fn compose_itself_takes_the_values_from_the_env_file() {
    let shop =
        resolved("HOLD_TIME=7m\nJWT_JWKS_URL=https://login.example/keys\nSTRIPE_WEBHOOK_SECRET=real\nSTUCK_AFTER=1m");
    let values = |variable: &str| {
        json!(["order", "inventory", "tools", "sandbox-payments"].map(|name| &shop[name]["environment"][variable]))
    };
    assert_eq!(values("HOLD_TIME"), json!(["7m", null, null, null]));
    assert_eq!(values("JWT_JWKS_URL"), json!(["https://login.example/keys", "https://login.example/keys", null, null]));
    assert_eq!(values("STUCK_AFTER"), json!([null, null, "1m", null]));
    assert_eq!(values("STRIPE_WEBHOOK_SECRET"), json!(["real", null, null, ""]));
    for unset in ["JWT_SECRET", "MAX_BATCH", "STRIPE_API_BASE"] {
        assert_eq!(values(unset), json!([null, null, null, null]), "{unset}");
    }

    let trial = resolved("STRIPE_API_BASE=http://sandbox-payments:8082\nSTRIPE_WEBHOOK_SECRET=made-up");
    assert_eq!(trial["sandbox-payments"]["environment"]["STRIPE_WEBHOOK_SECRET"], "made-up");
}

/// The services as Compose would start them, with these lines in `.env`. This needs no Docker engine.
fn resolved(lines: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("docker-compose.yml"), COMPOSE).unwrap();
    std::fs::write(folder.path().join(".env"), format!("POSTGRES_PASSWORD=unused\n{lines}\n")).unwrap();
    let mut command = conda::command("docker-compose", folder.path());
    let output = command.args(["--profile", "tools", "config", "--format", "json"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["services"].take()
}

#[test]
fn the_tools_reach_the_databases_that_the_services_use() {
    let services = services();
    let variable = |service: &str, name: &str| text(&services[service]["environment"][name]).to_owned();
    assert_eq!(variable("tools", "ORDER_DATABASE_URL"), variable("order", "DATABASE_URL"));
    assert_eq!(variable("tools", "INVENTORY_DATABASE_URL"), variable("inventory", "DATABASE_URL"));
    assert_eq!(variable("tools", "INVENTORY_URL"), variable("order", "INVENTORY_URL"));
}

#[test]
fn each_service_is_published_and_probed_where_it_listens() {
    for (name, service) in ours() {
        let listen = text(&service["environment"]["LISTEN_ADDR"]);
        let port = listen.strip_prefix("0.0.0.0:").expect("a published port does not reach a container's loopback");
        assert_eq!(texts(&service["ports"]), [format!("127.0.0.1:{port}:{port}")], "{name}");
        let probe = texts(&service["healthcheck"]["test"]);
        assert!(probe.contains(&format!("http://127.0.0.1:{port}/readyz").as_str()), "{name}: {probe:?}");
        assert!(DOCKERFILE.lines().any(|line| line.contains("install") && line.contains(probe[1])), "{probe:?}");
    }
}

#[test]
fn each_service_waits_for_kafka_and_a_database_of_its_own() {
    let advertised = text(&services()["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]).to_owned();
    for name in ["order", "inventory"] {
        let service = &ours()[name];
        let database = format!("{name}-db");
        assert!(services()[&database]["shm_size"].is_string(), "{database}");
        assert!(text(&service["environment"]["DATABASE_URL"]).contains(&format!("@{database}:5432/")), "{name}");
        assert!(advertised.contains(&format!("://{}", text(&service["environment"]["KAFKA_BROKERS"]))), "{name}");
        for server in [database.as_str(), "kafka"] {
            assert_eq!(service["depends_on"][server]["condition"], "service_healthy", "{name} on {server}");
        }
    }
}

#[test]
fn every_server_has_a_health_check_and_is_published_on_loopback_only() {
    for (name, service) in services() {
        assert!(name == "tools" || !texts(&service["healthcheck"]["test"]).is_empty(), "{name}");
        assert!(texts(&service["ports"]).iter().all(|port| port.starts_with("127.0.0.1:")), "{name}");
        assert!(service["network_mode"].is_null(), "{name}");
    }
}

#[test]
fn named_volumes_are_mounted_where_the_servers_write() {
    let mut unused = compose()["volumes"].as_object().unwrap().clone();
    for (name, service) in
        services().into_iter().filter(|(name, service)| name != "tools" && service["build"].is_null())
    {
        let data_path = match text(&service["image"]).split_once(':').expect("a pinned image") {
            ("postgres", "15" | "16" | "17") => "/var/lib/postgresql/data",
            ("postgres", _) => "/var/lib/postgresql",
            ("apache/kafka", _) => {
                // Only this folder is writable for the image's user, and only this variable makes Kafka use it.
                assert_eq!(service["environment"]["KAFKA_LOG_DIRS"], "/var/lib/kafka/data");
                "/var/lib/kafka/data"
            }
            (image, _) => panic!("where does {image} keep its data?"),
        };
        let mounts = texts(&service["volumes"]);
        let volume = mounts.iter().find_map(|mount| mount.strip_suffix(&format!(":{data_path}")));
        assert!(volume.is_some_and(|volume| unused.remove(volume).is_some()), "{name} has no volume of its own");
    }
}

#[test]
fn neither_image_runs_as_root() {
    for target in ["service", "stack"] {
        let user = stage(target).lines().filter_map(|line| line.strip_prefix("USER ")).next_back();
        assert_ne!(user.expect("a USER line").parse::<u32>().unwrap(), 0, "{target}");
    }
    assert!(ours().values().all(|service| service["user"].is_null()));
}

/// What follows `FROM`, up to the next stage.
fn stage(name: &str) -> &'static str {
    let is_named = |stage: &&str| stage.lines().next().unwrap().ends_with(&format!(" AS {name}"));
    DOCKERFILE.split("\nFROM ").find(is_named).unwrap_or_else(|| panic!("no stage {name}"))
}

#[test]
fn the_default_target_is_the_service_without_the_servers() {
    assert!(DOCKERFILE.ends_with(stage("service")));
    assert!(stage("service").starts_with("base ") && stage("base").starts_with("debian:"));
}

#[test]
fn the_stack_image_gives_up_only_settings_and_flags_that_it_has() {
    let (settings, help) = (settings_of(&["up"]), help_of(&["up"]));
    let words = DOCKERFILE.split([' ', '\n', '=', '"']);
    for variable in words.filter(|word| word.starts_with("ORDERSAGA_")) {
        assert!(settings.contains(variable), "{variable}");
    }
    for flag in ["--check", "--download-only"] {
        assert!(DOCKERFILE.contains(flag) && help.contains(flag), "{flag}");
    }
}

#[test]
fn no_secret_has_a_default() {
    for (name, service) in services() {
        for (variable, value) in variables(&service) {
            if ["SECRET", "PASSWORD"].iter().any(|word| variable.contains(word)) {
                let demanded = format!("${{{variable}:?");
                let only_for_a_stand_in = format!("${{STRIPE_API_BASE:+${{{variable}:-}}}}");
                let is_users = |value: &str| value.starts_with(&demanded) || value == only_for_a_stand_in;
                assert!(value.as_str().is_none_or(is_users), "{name}: {variable} has a default");
                assert!(ENV_EXAMPLE.lines().any(|line| line == format!("{variable}=")), "{variable} in .env.example");
            }
            if variable.ends_with("DATABASE_URL") {
                assert!(text(value).contains(":${POSTGRES_PASSWORD:?}@"), "{name}");
            }
        }
    }
    assert!(!DOCKERFILE.contains("SECRET"));
    assert!(include_str!("../../.gitignore").lines().any(|line| line == "/.env"));
    assert!(include_str!("../../.dockerignore").lines().any(|line| line == ".env"));
}

#[test]
fn the_sandbox_can_write_its_volume() {
    let sandbox = &ours()["sandbox-payments"];
    let (_, folder) = texts(&sandbox["volumes"])[0].split_once(':').unwrap();
    assert!(text(&sandbox["environment"]["SANDBOX_STATE_FILE"]).starts_with(folder));
    assert!(DOCKERFILE.contains(&format!("--owner ordersaga {folder}")));
}
