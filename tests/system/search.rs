//! Finding orders, following their changes, and exporting them.

use chrono::{Days, SecondsFormat};
use serde_json::{Value, json};

use crate::harness::{Gate, World, euros, id, items, merged, time_of, until};

async fn customers(world: &World, query: &str) -> Vec<String> {
    let found = world.all(&format!("/v1/orders?{query}")).await;
    found.iter().map(|order| order["customerId"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn each_filter_finds_its_orders_alone_and_with_others() {
    let world = World::start(&[]).await;
    world.add_option("A", 2).await;
    world.add_option("B", 5).await;
    world.put_option("D", json!({"daily": {"quantity": 5, "timeZone": "UTC", "daysAhead": 5}})).await;
    world.putting_sale(json!({"optionIds": ["B"], "queue": false})).await.expect(201);
    let date = platform::now().date_naive() + Days::new(2);
    let ann = world.place("ann", &[("A", 1), ("B", 1)]).await;
    let bob = world.ordering_with("bob", &[("A", 1), ("D", 1)], json!({"date": date})).await.expect(201);
    let cy = world.place("cy", &[("A", 1)]).await;
    world.act(&ann, "confirm").by_backend().await.expect(200);

    world.put_option("TICKET", json!({"stockOf": "B"})).await;
    for customer in ["Jörg", "jöRG", "Jörgen"] {
        world.place(customer, &[("TICKET", 1)]).await;
    }
    until("the hall is known to be shared", async || customers(&world, "stockOf=B").await.len() == 4).await;

    let code = bob["code"].as_str().unwrap();
    let placed = |order: &Value| time_of(&order["placedAt"]).to_rfc3339_opts(SecondsFormat::Micros, true);
    for (query, expected) in [
        ("optionId=A".to_owned(), &["cy", "bob", "ann"][..]),
        ("optionId=A&status=PAID".to_owned(), &["ann"]),
        ("status=REJECTED".to_owned(), &["cy"]),
        ("saleId=S".to_owned(), &["ann"]),
        ("customerId=bob".to_owned(), &["bob"]),
        ("customerId=bob&optionId=B".to_owned(), &[]),
        ("customerId=BOB".to_owned(), &[]),
        ("customerId=Jörg".to_owned(), &["Jörg"]),
        ("customer=BOB".to_owned(), &["bob"]),
        ("customer=BO".to_owned(), &[]),
        ("customer=JÖRG".to_owned(), &["jöRG", "Jörg"]),
        ("customer=nobody".to_owned(), &[]),
        ("optionId=B".to_owned(), &["ann"]),
        ("stockOf=B".to_owned(), &["Jörgen", "jöRG", "Jörg", "ann"]),
        ("stockOf=TICKET&customer=jörgen".to_owned(), &["Jörgen"]),
        ("stockOf=B&customer=bob".to_owned(), &[]),
        ("stockOf=NONE".to_owned(), &[]),
        ("disputed=true".to_owned(), &[]),
        ("disputed=false&status=PAID".to_owned(), &["ann"]),
        (format!("code=%23{code}"), &["bob"]),
        (format!("code={code}"), &["bob"]),
        (format!("code={}-{}", code[..4].to_lowercase(), &code[4..]), &["bob"]),
        (format!("date={date}"), &["bob"]),
        (format!("placedFrom={}", placed(&bob)), &["Jörgen", "jöRG", "Jörg", "cy", "bob"]),
        (format!("placedFrom={}&placedTo={}", placed(&ann), placed(&cy)), &["bob", "ann"]),
    ] {
        assert_eq!(customers(&world, &query).await, expected, "{query}");
    }
    for of_another in
        [format!("code={code}"), "customerId=bob".to_owned(), "customer=Bob".to_owned(), "optionId=D".to_owned()]
    {
        assert_eq!(
            world.order.get(&format!("/v1/orders?{of_another}")).by("ann").await.expect(200)["items"],
            json!([])
        );
    }
    let first = world.order.get("/v1/orders?stockOf=B&limit=2").by_admin().await.expect(200);
    let rest = format!("stockOf=B&cursor={}", first["nextCursor"].as_str().unwrap());
    assert_eq!(customers(&world, &rest).await, ["Jörg", "ann"]);
    let own = world.order.get("/v1/orders?customer=jörg").by("Jörg").await.expect(200);
    assert_eq!(own["items"].as_array().unwrap().len(), 1, "ids that differ in case are different customers");
    world.order.get("/v1/orders?code=TOO-SHORT!").by_admin().await.problem(400, "invalid_request");

    // So many newer orders of the option lie before the one that is sought that a page gives up.
    let crowd = "INSERT INTO orders SELECT (jsonb_populate_record(orders, jsonb_build_object(
                     'order_id', 'f' || substr(gen_random_uuid()::text, 2), 'reservation_id', gen_random_uuid()))).*
                 FROM orders, generate_series(1, 10000) WHERE customer_id = 'cy'";
    sqlx::raw_sql(crowd).execute(&world.order_db).await.unwrap();
    let page = world.order.get("/v1/orders?optionId=A&status=PAID").by_admin().persist().await.expect(200);
    assert!(page["items"] == json!([]) && page["nextCursor"].is_string(), "{page}");
    assert_eq!(customers(&world, "optionId=A&status=PAID").await, ["ann"]);
    world.discard().await;
}

struct Follower<'a> {
    world: &'a World,
    cursor: Option<String>,
    seen: Vec<Value>,
}

impl Follower<'_> {
    /// Reads one change, if there is one.
    async fn read(&mut self) {
        let cursor = self.cursor.as_ref().map_or(String::new(), |cursor| format!("&cursor={cursor}"));
        let call = self.world.order.get(&format!("/v1/order-changes?limit=1{cursor}"));
        let page = call.by_backend().persist().await.expect(200);
        self.seen.extend_from_slice(page["items"].as_array().unwrap());
        self.cursor = Some(page["nextCursor"].as_str().expect("there is always a next cursor").to_owned());
    }

    async fn read_until(&mut self, customer: &str, count: usize) {
        until(&format!("the feed has {count} changes for {customer}"), async || {
            self.read().await;
            self.seen.iter().filter(|order| order["customerId"] == customer).count() >= count
        })
        .await;
    }
}

#[tokio::test]
async fn the_feed_skips_no_change_that_commits_late_nor_any_after_a_restore() {
    let world = World::start(&[]).await;
    world.add_option("A", 9).await;
    let [slow, quick] = [world.place("slow", &[("A", 1)]).await, world.place("quick", &[("A", 1)]).await];
    let mut follower = Follower { world: &world, cursor: None, seen: Vec::new() };
    follower.read_until("quick", 2).await;

    let gate = Gate::close(&world.order_db, "orders", "NEW.customer_id = 'slow'").await;
    tokio::join!(world.act(&slow, "cancel").by_backend().persist(), async {
        gate.reached().await;
        world.act(&quick, "cancel").by_backend().await.expect(200);
        follower.read().await;
        gate.open().await;
    });
    follower.read_until("quick", 3).await;
    follower.read_until("slow", 3).await;
    assert!(follower.seen[4..].iter().all(|order| order["status"] == "CANCELED"));

    // As if the rows came by a dump from a server that had had far more transactions.
    world.quiet().await;
    sqlx::raw_sql("UPDATE order_changes SET position = position + 1000000000").execute(&world.order_db).await.unwrap();
    let unknown = format!("/v1/order-changes?cursor={}", follower.cursor.take().unwrap());
    world.order.get(&unknown).by_backend().await.problem(409, "cursor_unknown");
    follower.read_until("quick", 6).await;
    world.place("later", &[("A", 1)]).await;
    follower.read_until("later", 2).await;
    world.finish().await;
}

#[tokio::test]
async fn an_export_has_a_row_for_each_line_and_a_buyers_text_stays_text() {
    let (world, _provider) = World::with_payments(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_option("A", 9).await;
    world.add_option("B", 9).await;
    let metadata = json!({"note": "=1+1;@SUM(A1)", "=name": "Änn, \"A\"\nFlat 2"});
    let order = world.ordering_with("-ann", &[("A", 2), ("B", 1)], json!({"metadata": metadata})).await.expect(201);
    world.charging(&order, euros(490)).await.expect(200);
    world.paying(&order, "pm_card_visa", None).await.expect(200);
    world.refund_becomes(&world.refund(&order, items(&[("A", 1)])).await, "SUCCEEDED").await;
    let invented =
        |from: usize| serde_json::Map::from_iter((from..from + 50).map(|n| (format!("x{n:03}"), json!("v"))));
    for from in [0, 50] {
        world.ordering_with("bob", &[("B", 1)], json!({"metadata": invented(from)})).await.expect(201);
    }

    let export = async |flags: &str| {
        let printed = world.run(&format!("orders export {flags}")).await.expect(0).out;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(printed.as_bytes());
        Vec::from_iter(reader.deserialize::<Vec<String>>().map(Result::unwrap))
    };
    let day = time_of(&order["placedAt"]).date_naive().format("%d.%m.%Y");
    let rows = export(&format!("--status paid --placed-from {day} --placed-to {day}")).await;
    assert_eq!((rows.len(), &*rows[1][0], &*rows[2][5]), (3, id(&order), "'-ann"));
    assert_eq!(
        rows[0][8..],
        [
            "option",
            "quantity",
            "returned",
            "unit price",
            "line total",
            "currency",
            "discount",
            "charges",
            "paid",
            "refunded",
            "fulfilled",
            "unfulfilled",
            "reference",
            "metadata.=name",
            "metadata.note"
        ]
    );
    assert_eq!(rows[1][8..18], ["A", "2", "1", "19.95", "39.90", "EUR", "", "4.90", "64.75", "19.95"]);
    assert_eq!(rows[2][8..18], ["B", "1", "0", "19.95", "19.95", "EUR", "", "", "", ""]);
    assert_eq!([&rows[1][18..21], &rows[2][18..21]], [["0", "1", ""], ["0", "1", ""]]);
    assert_eq!(rows[2][21..], ["Änn, \"A\"\nFlat 2", "'=1+1;'@SUM(A1)"]);

    let rows = export("").await;
    assert_eq!((rows.len(), rows[0].len()), (5, 21 + 100 + 1));
    assert_eq!(rows[1].last().unwrap(), r#"{"x098":"v","x099":"v"}"#);

    let placing = world.order.post("/v1/orders").by_backend().new_key().wait();
    let invoiced = placing.json(merged(items(&[("A", 2)]), json!({"reference": "=Inv 7"}))).await.expect(201);
    world.act(&invoiced, "confirm").by_backend().await.expect(200);
    world.act(&invoiced, "fulfil").by_backend().new_key().json(items(&[("A", 1)])).await.expect(200);
    world.act(&order, "fulfil").by_backend().await.expect(200);
    let rows = export("--fulfilled false").await;
    assert_eq!((rows.len(), &rows[1][18..]), (2, &["1", "1", "'=Inv 7"].map(String::from)[..]));
    assert!(world.run("orders export --date 1/2/2027").await.expect(2).err.contains("it could be"));
    world.finish().await;
}
