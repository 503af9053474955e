//! The pages. What a user does in them is in `tests/browser/`.

use chrono::{Days, Utc};
use serde_json::json;

use crate::harness::{Foreign, Load, Provider, World, python, token, until};

async fn world_with_pages() -> (World, Provider) {
    world_with_pages_and(&[]).await
}

async fn world_with_pages_and(more: &[(&str, &str)]) -> (World, Provider) {
    let settings = [
        ("SAMPLE_SHOP", "true"),
        ("WEBHOOK_ALLOW_PRIVATE", "true"),
        ("PAYMENT_TIMEOUT", "3s"),
        ("PAYMENT_RECOVERY_AFTER", "1h"),
    ];
    let world = World::migrated_for(Load::Heavy, &[&settings, more].concat()).await;
    let provider = Provider::start(&world).await;
    provider.restart_with("SANDBOX_WEBHOOK_URL", &format!("{}/v1/webhooks/stripe", world.order.url)).await;
    world.order.set("INVENTORY_URL", &world.inventory.url);
    world.order.set("SAMPLE_SHOP_SANDBOX_URL", &provider.sandbox.url);
    (world.started().await, provider)
}

async fn play(scenes: &str, world: &World, provider: &Provider) {
    let mut tokens = json!({"owner": token("owner", &["admin"]), "helper": token("helper", &["support"])});
    tokens["door"] = token("door", &["counter"]).into();
    for buyer in ["ann", "bob", "cy", "dan", "eve", "앤"] {
        tokens[buyer] = token(buyer, &[]).into();
    }
    let mut browser = tokio::process::Command::from(python::command("python"));
    browser.args([&format!("{}/tests/browser", python::ROOT), scenes]).current_dir(&world.folder).kill_on_drop(true);
    browser.envs([
        ("ORDER_URL", world.order.url.clone()),
        ("INVENTORY_URL", world.inventory.url.clone()),
        ("SANDBOX_URL", provider.sandbox.url.clone()),
        ("ORDER_PID", world.order.process().pid().to_string()),
        ("INVENTORY_PID", world.inventory.process().pid().to_string()),
        ("TOKENS", tokens.to_string()),
    ]);
    let output = browser.output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[tokio::test]
async fn an_owner_runs_a_shop_from_the_console() {
    let (world, provider) = world_with_pages().await;
    world.add_option("PLAIN", 10).await;
    let alter = async |sql: &'static str| sqlx::query(sql).execute(&world.inventory_db).await.unwrap();
    alter("ALTER TABLE options ADD CONSTRAINT in_the_way CHECK (held = 0 OR ('in_the_way' || held)::integer > 0)")
        .await;
    let commands = [Foreign::new().deduct("PLAIN", 2).to_string(), "<img src=x onerror=alert(1)>".into()];
    world.topics.send_commands("k", &commands).await;
    until("both are dead", async || world.count_in_inventory_db("dead_letters").await == 2).await;
    alter("ALTER TABLE options DROP CONSTRAINT in_the_way").await;

    play("owner", &world, &provider).await;
    assert_eq!(world.stock("PLAIN").await, [8, 2, 0]);
    let today = Utc::now().date_naive();
    let period = format!("--from {} --to {}", today - Days::new(2), today + Days::new(2));
    for by in ["day", "method", "tax-rate", "option"] {
        let printed = world.run(&format!("takings {period} --time-zone Europe/Berlin --by {by}")).await.expect(0);
        let downloaded = std::fs::read_to_string(world.folder.join(format!("takings-by-{by}.csv"))).unwrap();
        assert_eq!(downloaded, printed.out);
    }
    world.finish().await;
}

#[tokio::test]
async fn the_console_can_be_trusted_while_things_go_wrong() {
    let (world, provider) = world_with_pages().await;
    play("owner_in_trouble", &world, &provider).await;
    world.finish().await;
}

#[tokio::test]
async fn the_sample_shop_survives_its_buyers_and_their_networks() {
    let (world, provider) = world_with_pages().await;
    play("buyer", &world, &provider).await;
    world.finish().await;
}

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn the_console_shows_money_before_it_moves() {
    let (world, provider) = world_with_pages().await;
    play("owner_and_money", &world, &provider).await;
    world.finish().await;
}

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn the_console_says_only_what_is_so() {
    let (world, provider) = world_with_pages().await;
    play("owner_and_stock", &world, &provider).await;
    world.finish().await;
}

#[tokio::test]
async fn the_counter_finds_orders_and_hands_them_over() {
    let (world, provider) = world_with_pages().await;
    play("counter", &world, &provider).await;
    world.finish().await;
}

#[tokio::test]
async fn an_import_changes_only_what_its_dry_run_showed() {
    let (world, provider) = world_with_pages().await;
    play("importing", &world, &provider).await;
    world.finish().await;
}

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn the_sample_shop_tells_a_buyer_where_she_stands() {
    let settings = [
        ("STRIPE_PAYMENT_METHODS", "card,ideal"),
        ("STRIPE_PUBLISHABLE_KEY", "pk_test_1"),
        ("TOSS_CLIENT_KEY", "test_ck_1"),
    ];
    let (world, provider) = world_with_pages_and(&settings).await;
    play("buyer_informed", &world, &provider).await;
    world.finish().await;
}

#[tokio::test]
async fn the_shop_lets_a_buyer_read_only_the_catalogue() {
    let world = World::migrated(&[("SAMPLE_SHOP", "true"), ("STRIPE_PUBLISHABLE_KEY", "pk_test_sandbox")]).await;
    world.order.set("INVENTORY_URL", &world.inventory.url);
    let world = world.started().await;
    world.add_option("A", 1).await;
    let through = |path: &str| world.order.get(&format!("/v1/console/inventory{path}")).by("ann");
    through("/v1/options/A").await.expect(200);
    for path in ["/healthz", "/v1/options/A/movements", "/v1/dead-letters"] {
        through(path).await.problem(403, "forbidden");
    }
    world.order.get("/v1/console/session").by("ann").await.problem(403, "forbidden");
    assert!(world.order.get("/console/vendor/preact-LICENSE.txt").await.text.contains("MIT"));
    let shop = world.order.get("/shop/").await;
    let policy = shop.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.contains("require-trusted-types-for") && !policy.contains("https:"), "{policy}");
    world.finish().await;
}

#[tokio::test]
async fn the_way_to_inventory_is_for_admins_and_the_shop_is_off() {
    let world = World::migrated(&[]).await;
    world.order.set("INVENTORY_URL", &world.inventory.url);
    let world = world.started().await;
    let through = |path: &str| world.order.get(&format!("/v1/console/inventory{path}"));
    through("/v1/options").await.problem(401, "unauthorized");
    through("/v1/options").by_backend().await.problem(403, "forbidden");
    let at_the_counter = |path: &str| through(path).token(&token("door", &["counter"]));
    at_the_counter("/v1/options").await.expect(200);
    at_the_counter("/v1/options/A/movements").await.problem(403, "forbidden");
    through("/v1/options?limit=0").by_admin().await.problem(400, "invalid_request");
    through("/metrics").by_admin().await.problem(404, "not_found");
    through("/v1/options").by_admin().await.expect(200);
    world.order.get("/shop/").await.problem(404, "not_found");
    world.inventory.get("/docs").await.expect(200);
    world.inventory.kill().await;
    through("/healthz").by_admin().await.problem(502, "inventory_unreachable");
    world.inventory.start().await;
    world.finish().await;
}
