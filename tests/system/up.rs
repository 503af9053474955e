//! `ordersaga up` as a new user meets it: the real command, with servers of its own.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use rdkafka::ClientConfig;
use rdkafka::consumer::{BaseConsumer, Consumer};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Load, SECRET, TIMEOUT, client, until, until_some};
use crate::stack_image::order_pay_cancel_and_read_the_events;

#[tokio::test]
async fn the_printed_commands_work_and_the_data_outlives_every_kind_of_stop() {
    let _share = Load::Broker.wait_for_share().await;
    let site = Site::new();
    // Settings meant for another deployment must not get in the way.
    let mut first = site.start(site.up().envs([
        ("JWT_JWKS_URL", format!("http://127.0.0.1:{}/keys", site.order_port).as_str()),
        ("JWT_ISSUER", "another-issuer"),
        ("JWT_SECRET", "short"),
        ("KAFKA_CONFIG", "no-such-file"),
        ("DATABASE_URL", "not a URL"),
        ("PGSSLMODE", "require"),
        ("STRIPE_API_BASE", "not a URL"),
        ("TOSS_API_BASE", "not a URL"),
    ]));
    let welcome = first.welcome().await;
    assert_eq!(site.ports_open_beyond_localhost(), [0_u16; 0]);
    let links: Vec<_> = welcome.lines().filter_map(|line| line.trim().split_once("#token=")).collect();
    for (index, path) in ["/v1/console/inventory/healthz", "/v1/console/inventory/v1/options"].into_iter().enumerate() {
        let (page, token) = links[index];
        for url in [page.to_owned(), format!("http://127.0.0.1:{}{path}", site.order_port)] {
            client().get(url).bearer_auth(token).send().await.unwrap().error_for_status().unwrap();
        }
    }
    let [placed, held, canceled, _] = paste(&welcome);
    assert_eq!(placed["status"], "APPROVED", "{placed}");
    assert_eq!((&held["available"], &held["held"]), (&json!(98), &json!(2)), "{held}");
    assert_eq!((&canceled["orderId"], &canceled["status"]), (&placed["orderId"], &json!("CANCELED")), "{canceled}");
    let sneaker = format!("http://127.0.0.1:{}/v1/options/SNEAKER-270", site.inventory_port);
    let admin = site.admin_token();
    until("the stock is back", async || get(&sneaker, &admin).await["available"] == 100).await;

    let provider = format!("http://127.0.0.1:{}/v1/payment-provider", site.order_port);
    let stripe = json!({"publishableKey": "pk_test_sandbox", "methods": ["card", "link", "ideal", "klarna"]});
    let toss = json!({"clientKey": "test_ck_sandbox"});
    assert_eq!(get(&provider, &admin).await, json!({"sandbox": true, "stripe": stripe, "toss": toss}));

    let second = site.start(&mut site.up()).failure().await;
    assert!(second.contains("another ordersaga is already running"), "{second}");

    let edit = json!({"name": "Renamed", "price": held["price"], "initialStock": 100});
    client().put(&sneaker).bearer_auth(&admin).json(&edit).send().await.unwrap().error_for_status().unwrap();

    let orphans = first.descendants();
    first.process.kill().unwrap();
    // Started at once, while the orphans may still hold their ports.
    let mut again = site.start(&mut site.up());
    again.welcome().await;
    until("the orphans are gone", async || alive(&orphans).is_empty()).await;
    let order = format!("http://127.0.0.1:{}/v1/orders/{}", site.order_port, placed["orderId"].as_str().unwrap());
    assert_eq!(get(&order, &admin).await["status"], "CANCELED");
    assert_eq!(get(&sneaker, &admin).await["name"], "Renamed");
    let database = |name| format!("postgres://ordersaga@127.0.0.1:{}/ordersaga_{name}", site.postgres_port);
    stdout_of(site.ordersaga().args(["audit", "--sole-sender"]).envs([
        ("PGPASSWORD", fs::read_to_string(site.data().join("postgres-password")).unwrap().trim().to_owned()),
        ("ORDER_DATABASE_URL", database("order")),
        ("INVENTORY_DATABASE_URL", database("inventory")),
    ]));

    let children = again.descendants();
    // A terminal sends Ctrl-C to the whole foreground group.
    killpg(again.pid(), Signal::SIGINT).unwrap();
    assert!(again.exit().await.success(), "{}", again.output());
    assert_eq!(alive(&children), []);
    assert!(fs::read_to_string(site.data().join("logs/postgres.log")).unwrap().contains("fast shutdown request"));

    for secret in ["jwt-secret", "postgres-password"].map(|name| fs::read_to_string(site.data().join(name)).unwrap()) {
        let logs = fs::read_dir(site.data().join("logs")).unwrap().map(|log| fs::read_to_string(log.unwrap().path()));
        assert!(logs.map(Result::unwrap).chain([first.output(), again.output()]).all(|text| !text.contains(&secret)));
    }
}

#[tokio::test]
async fn an_exposed_stack_sells_once_its_check_passes_and_a_child_that_dies_takes_it_down() {
    let _share = Load::Broker.wait_for_share().await;
    let site = Site::new();
    stdout_of(site.up().arg("--download-only"));
    let address_file = site.temp.path().join("kafka-address");
    fs::write(&address_file, "").unwrap();
    let mut up = site.start(site.exposed().arg("--kafka-address-file").arg(&address_file));
    until("it asks for the address", async || up.output().contains("Waiting for Kafka's address")).await;
    assert!(site.check().await.unwrap_err().contains("no stack has finished starting"));
    let brokers = format!("localhost:{}", site.kafka_port);
    fs::write(&address_file, format!("{brokers}\n")).unwrap();
    let welcome = up.welcome().await;
    assert!(welcome.contains(&brokers) && !welcome.contains(SECRET), "{welcome}");
    until("the check passes", async || site.check().await.is_ok()).await;

    order_pay_cancel_and_read_the_events(&format!("127.0.0.1:{}", site.order_port), &brokers).await;
    assert_eq!(advertised_by(&format!("127.0.0.1:{}", site.kafka_port)), brokers);
    if cfg!(target_os = "linux") {
        let all_but_postgres = [site.order_port, site.inventory_port, site.sandbox_port, site.kafka_port];
        assert_eq!(site.ports_open_beyond_localhost(), all_but_postgres);
    }

    let children = up.descendants();
    let inventory = children.iter().find(|child| child.command.ends_with("ordersaga inventory")).unwrap();
    kill(Pid::from_raw(inventory.pid), Signal::SIGKILL).unwrap();
    let message = up.failure().await;
    assert!(message.contains("`ordersaga inventory` stopped") && message.contains("inventory.log"), "{message}");
    assert_eq!(alive(&children), []);
    assert!(site.check().await.unwrap_err().contains("the order service is not ready"));
}

#[tokio::test]
async fn the_check_fails_while_a_service_that_takes_requests_is_without_kafka() {
    let site = Site::new();
    let health = json!({"status": "degraded", "problems": ["The consumer is out of its group."]});
    let service = axum::Router::new().route("/readyz", axum::routing::get(async move || axum::Json(health)));
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", site.order_port)).await.unwrap();
    tokio::spawn(axum::serve(listener, service).into_future());
    fs::create_dir(site.data()).unwrap();
    fs::write(site.data().join("started"), "").unwrap();
    assert!(site.check().await.unwrap_err().contains("out of its group"));

    // Even a start that fails at once deletes the mark of the one before it.
    site.start(site.up().args(["--kafka-port", &site.order_port.to_string()])).failure().await;
    assert!(site.check().await.unwrap_err().contains("no stack has finished starting"));
}

#[tokio::test]
async fn an_exposed_stack_needs_a_strong_secret_an_address_and_local_servers() {
    let site = Site::new();
    let refusal = async |command: &mut Command| site.start(command).failure().await;
    assert!(refusal(site.exposed().env_remove("JWT_SECRET")).await.contains("set JWT_SECRET"));
    for weak in ["", "short"] {
        assert!(refusal(site.exposed().env("JWT_SECRET", weak)).await.contains("at least 32 bytes"));
    }
    let file = site.temp.path().join("kafka-address");
    fs::write(&file, "PLAINTEXT://localhost:9092").unwrap();
    assert!(refusal(site.exposed().arg("--kafka-address-file").arg(file)).await.contains("such as localhost:9092"));
    assert!(refusal(site.exposed().arg("--containers")).await.contains("not in containers"));
}

#[tokio::test]
async fn a_busy_port_is_named_with_the_flag_that_moves_it() {
    let site = Site::new();
    let _squatter = TcpListener::bind(("127.0.0.1", site.inventory_port)).unwrap();
    let message = site.start(&mut site.up()).failure().await;
    assert!(message.contains(&format!("port {}", site.inventory_port)), "{message}");
    assert!(message.contains("--inventory-port"), "{message}");
}

#[tokio::test]
async fn one_port_for_two_listeners_is_refused() {
    let site = Site::new();
    let message = site.start(site.up().args(["--kafka-port", &site.order_port.to_string()])).failure().await;
    assert!(message.contains("--order-port and --kafka-port are both"), "{message}");
}

#[tokio::test]
async fn a_missing_program_is_named_with_the_way_to_get_it() {
    let site = Site::new();
    // With no PATH there is no Maven, and with a new home there are no cached jars.
    let mut up = site.up_without_docker();
    up.env("PATH", "").env("HOME", site.temp.path()).env_remove("XDG_CACHE_HOME");
    let message = site.start(&mut up).failure().await;
    assert!(message.contains("Maven") && message.contains("./dev up"), "{message}");
}

#[tokio::test]
async fn containers_without_an_engine_say_what_to_do() {
    let site = Site::new();
    let message = site.start(site.up_without_docker().arg("--containers")).failure().await;
    assert!(message.contains("no Docker engine answers") && message.contains("DOCKER_HOST"), "{message}");
}

#[tokio::test]
async fn a_token_before_the_first_start_says_what_to_do() {
    let site = Site::new();
    let message = site.start(site.ordersaga().args(["token", "--customer", "alice"])).failure().await;
    assert!(message.contains("no token secret") && message.contains("ordersaga up"), "{message}");
}

/// A data folder and ports that no other test uses.
struct Site {
    temp: TempDir,
    order_port: u16,
    inventory_port: u16,
    sandbox_port: u16,
    postgres_port: u16,
    kafka_port: u16,
}

impl Site {
    fn new() -> Self {
        let [order_port, inventory_port, sandbox_port, postgres_port, kafka_port] =
            std::array::from_fn(|_| local_stack::free_port().expect("a free port"));
        let temp = tempfile::tempdir().expect("a temporary folder");
        Self { temp, order_port, inventory_port, sandbox_port, postgres_port, kafka_port }
    }

    fn data(&self) -> PathBuf {
        self.temp.path().join("my data")
    }

    fn ordersaga(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ordersaga"));
        command.env("ORDERSAGA_DATA_DIR", self.data()).env_remove("JWT_SECRET");
        command
    }

    fn up(&self) -> Command {
        let mut command = self.ordersaga();
        command.arg("up").envs([
            ("ORDERSAGA_ORDER_PORT", self.order_port.to_string()),
            ("ORDERSAGA_INVENTORY_PORT", self.inventory_port.to_string()),
            ("ORDERSAGA_SANDBOX_PORT", self.sandbox_port.to_string()),
            ("ORDERSAGA_POSTGRES_PORT", self.postgres_port.to_string()),
            ("ORDERSAGA_KAFKA_PORT", self.kafka_port.to_string()),
        ]);
        command
    }

    fn exposed(&self) -> Command {
        let mut command = self.up();
        command.arg("--expose").env("JWT_SECRET", SECRET).env_remove("ORDERSAGA_CONTAINERS");
        command
    }

    /// The error is what `up --check` has printed.
    async fn check(&self) -> Result<(), String> {
        let output = tokio::process::Command::from(self.up()).arg("--check").output().await.unwrap();
        if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
    }

    /// On Linux all of 127.0.0.0/8 is this machine, but only a listener on every interface answers at 127.0.0.2.
    fn ports_open_beyond_localhost(&self) -> Vec<u16> {
        let ports = [self.order_port, self.inventory_port, self.sandbox_port, self.postgres_port, self.kafka_port];
        let is_open = |port: &u16| cfg!(target_os = "linux") && TcpStream::connect(("127.0.0.2", *port)).is_ok();
        ports.into_iter().filter(is_open).collect()
    }

    fn up_without_docker(&self) -> Command {
        let mut command = self.up();
        command.env("DOCKER_HOST", format!("unix://{}", self.temp.path().join("no-engine.sock").display()));
        command.env_remove("ORDERSAGA_CONTAINERS");
        command
    }

    /// Runs the command in a process group of its own, as a shell would.
    fn start(&self, command: &mut Command) -> Run {
        let output = self.temp.path().join(format!("output-{}", uuid::Uuid::new_v4()));
        let file = File::create(&output).expect("a file for the output");
        command.stdin(Stdio::null()).stdout(file.try_clone().expect("a second handle")).stderr(file).process_group(0);
        Run { process: command.spawn().expect("ordersaga runs"), output }
    }

    fn admin_token(&self) -> String {
        stdout_of(self.ordersaga().args(["token", "--customer", "owner", "--scope", "admin"])).trim().to_owned()
    }
}

struct Run {
    process: Child,
    output: PathBuf,
}

impl Run {
    fn pid(&self) -> Pid {
        Pid::from_raw(self.process.id().cast_signed())
    }

    fn output(&self) -> String {
        fs::read_to_string(&self.output).expect("readable output")
    }

    async fn welcome(&mut self) -> String {
        until_some("the stack is up", async || {
            assert!(matches!(self.process.try_wait(), Ok(None)), "it ended:\n{}", self.output());
            Some(self.output()).filter(|output| output.contains("Ctrl-C stops everything"))
        })
        .await
    }

    async fn exit(&mut self) -> ExitStatus {
        until_some("it exits", async || self.process.try_wait().expect("a status")).await
    }

    async fn failure(&mut self) -> String {
        assert_eq!(self.exit().await.code(), Some(1), "{}", self.output());
        self.output()
    }

    fn descendants(&self) -> Vec<Process> {
        let (mut rest, mut found) = (processes(), Vec::new());
        let mut parents = vec![self.pid().as_raw()];
        while let Some(parent) = parents.pop() {
            for child in rest.extract_if(.., |process| process.parent == parent) {
                parents.push(child.pid);
                found.push(child);
            }
        }
        assert!(found.iter().any(|process| process.command.ends_with("ordersaga order")), "{found:?}");
        found
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[derive(Debug, PartialEq)]
struct Process {
    pid: i32,
    parent: i32,
    command: String,
}

/// Every process but the zombies, which have ended and only wait to be reaped.
fn processes() -> Vec<Process> {
    let table = stdout_of(Command::new("ps").args(["-Aww", "-o", "pid=", "-o", "ppid=", "-o", "stat=", "-o", "args="]));
    let parse = |line: &str| {
        let mut fields = line.split_whitespace();
        let (pid, parent, state) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?, fields.next()?);
        (!state.starts_with('Z')).then(|| Process { pid, parent, command: fields.collect::<Vec<_>>().join(" ") })
    };
    table.lines().filter_map(parse).collect()
}

fn alive(among: &[Process]) -> Vec<Process> {
    processes().into_iter().filter(|now| among.iter().any(|then| then.pid == now.pid)).collect()
}

/// Runs the indented lines of the welcome text in a shell, and returns the four answers that they print.
fn paste(welcome: &str) -> [Value; 4] {
    let script = welcome.lines().filter(|line| line.starts_with("    ")).collect::<Vec<_>>().join("\n");
    let printed = stdout_of(Command::new("sh").args(["-ec", &script]).env("no_proxy", "127.0.0.1"));
    let answers: Vec<Value> = printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    answers.try_into().unwrap_or_else(|_| panic!("not four answers:\n{printed}"))
}

fn advertised_by(broker: &str) -> String {
    let consumer: BaseConsumer = ClientConfig::new().set("bootstrap.servers", broker).create().unwrap();
    let metadata = consumer.fetch_metadata(None, TIMEOUT).unwrap();
    format!("{}:{}", metadata.brokers()[0].host(), metadata.brokers()[0].port())
}

fn stdout_of(command: &mut Command) -> String {
    let output = command.output().expect("the command runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

async fn get(url: &str, token: &str) -> Value {
    client().get(url).bearer_auth(token).send().await.expect("an answer").json().await.expect("JSON")
}
