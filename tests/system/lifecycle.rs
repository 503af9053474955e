//! How a service starts, refuses to start, and stops.

use local_stack::Signal;

use crate::harness::{World, until, until_some};

#[tokio::test]
async fn bad_settings_stop_the_start_and_are_named() {
    let world = World::migrated(&[]).await;
    for (name, value, message) in [
        ("JWT_SECRET", "", "set JWT_SECRET or JWT_JWKS_URL"),
        ("JWT_SECRET", "short", "at least 32 bytes"),
        ("JWT_JWKS_URL", world.inventory.url.as_str(), "needs JWT_ISSUER and JWT_AUDIENCE"),
        ("DATABASE_URL", "postgres://user:hunter2@host:port/name", "DATABASE_URL is not valid"),
        ("HOLD_TIME", "15", "write it like 500ms"),
        ("UNPAID_ORDER_RETENTION", "1h", "at least IDEMPOTENCY_TTL"),
        ("KAFKA_CONFIG", "no-such-file", "cannot read KAFKA_CONFIG"),
    ] {
        let replica = world.order.twin();
        replica.set(name, value);
        replica.spawn();
        assert!(!replica.process().wait().await.success());
        assert!(replica.log().contains(message) && !replica.log().contains("hunter2"), "{}", replica.log());
    }
    world.discard().await;
}

#[tokio::test]
async fn a_service_whose_database_is_slow_at_the_start_is_not_ready_until_it_answers() {
    let world = World::migrated(&[]).await;
    for (replica, database) in [(&world.order, &world.order_db), (&world.inventory, &world.inventory_db)] {
        let mut lock = database.begin().await.unwrap();
        sqlx::query("LOCK TABLE outbox").execute(&mut *lock).await.unwrap();
        replica.spawn();
        let first_answer = until_some("the service answers", async || {
            replica.process().ensure_running().unwrap();
            replica.get("/readyz").attempt().await
        });
        first_answer.await.problem(503, "not_ready");
        assert_eq!(replica.health().await["database"], "down");

        lock.rollback().await.unwrap();
        until("the service is ready", async || replica.get("/readyz").await.status == 200).await;
    }
    world.add_option("A", 1).await;
    assert_eq!(world.place("ann", &[("A", 1)]).await["status"], "APPROVED");
    world.finish().await;
}

#[tokio::test]
async fn sigterm_answers_the_requests_under_way_and_exits_cleanly() {
    let world = World::start(&[]).await;
    world.add_option("A", 1).await;
    assert!(world.inventory.end(Signal::SIGTERM).await.success());
    let waiting = tokio::spawn(world.ordering("ann", &[("A", 1)]).wait().into_future());
    until("the order is stored", async || world.count_in_order_db("orders").await == 1).await;
    assert!(world.order.end(Signal::SIGTERM).await.success());
    let order = waiting.await.unwrap().expect(201);
    assert_eq!(order["status"], "PENDING");
    assert!(!world.order.log().contains("stopping with work under way"), "{}", world.order.log());

    let world = world.started().await;
    assert_eq!(world.settled(&order).await["status"], "APPROVED");
    world.finish().await;
}

/// The binary lists its migrations by name, so a new file could be forgotten.
#[tokio::test]
async fn every_migration_file_is_applied() {
    let world = World::stopped(&[]).await.started().await;
    for (folder, database, table) in [
        ("order", &world.order_db, "service"),
        ("waiting-room", &world.order_db, "waiting_room"),
        ("platform", &world.order_db, "platform"),
        ("messaging", &world.order_db, "messaging"),
        ("inventory", &world.inventory_db, "service"),
    ] {
        let files = std::fs::read_dir(format!("{}/migrations/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let query = sqlx::AssertSqlSafe(format!("SELECT count(*) FROM _migrations_{table}"));
        let applied: i64 = sqlx::query_scalar(query).fetch_one(database).await.unwrap();
        assert_eq!(applied, files.count() as i64, "{folder}");
    }
    world.finish().await;
}

/// Once a database has a publication, PostgreSQL refuses to update or delete in a table without one.
#[tokio::test]
async fn every_table_has_a_primary_key() {
    let world = World::shared().await;
    let keyless = "pg_tables WHERE schemaname = 'public'
                   AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = to_regclass(tablename::text) AND indisprimary)";
    assert_eq!((world.count_in_order_db(keyless).await, world.count_in_inventory_db(keyless).await), (0, 0));
    world.finish().await;
}
