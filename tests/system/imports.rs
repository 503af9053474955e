//! An import's batches, and workbooks out and in again.

use std::fs;

use serde_json::{Value, json};

use crate::harness::World;

fn new_option(id: &str, mut terms: Value) -> Value {
    terms["name"] = id.into();
    terms["price"] = json!({"amount": 100, "currency": "EUR"});
    json!({"optionId": id, "option": terms})
}

fn refusals_in(answer: &Value) -> Vec<String> {
    let refused = answer["refused"].as_array().unwrap().iter();
    refused.map(|step| format!("{} {}", step["optionId"], step["code"]).replace('"', "")).collect()
}

#[tokio::test]
async fn a_batch_takes_each_step_whole_and_once_and_none_that_is_overtaken() {
    let world = World::start(&[]).await;
    for id in ["A", "B", "C", "D", "E"] {
        world.add_option(id, 10).await;
    }
    world.place("ann", &[("A", 3), ("C", 3)]).await;
    let rated = |id, expected: Value, total: i64, expected_stock: i64| {
        json!({
            "optionId": id, "option": {"taxRate": 19}, "expected": {"taxRate": expected},
            "adjustment": {"total": total, "reason": "Count"}, "expectedStock": expected_stock,
        })
    };
    let daily = json!({"quantity": 5, "timeZone": "Asia/Seoul"});
    let steps = json!([
        rated("A", json!(null), 20, 10),
        rated("B", json!(7), 20, 10),
        rated("C", json!(null), 2, 10),
        rated("D", json!(null), 20, 11),
        new_option("E", json!({"initialStock": 10})),
        rated("GONE", json!(null), 20, 10),
        new_option("OVEN", json!({"daily": daily})),
        new_option("LOAF {\"1\",\\}", json!({"stockOf": "OVEN"})),
        new_option("EMPTY", json!({})),
        new_option("ORPHAN", json!({"stockOf": "EMPTY"})),
    ]);
    let send = |key, steps: &Value| {
        world.inventory.post("/v1/import-batches").by_admin().key(key).json(json!({"steps": steps}))
    };
    let refusals = [
        "B precondition_failed",
        "C insufficient_stock",
        "D precondition_failed",
        "E precondition_failed",
        "GONE not_found",
        "EMPTY invalid_request",
        "ORPHAN holder_not_usable",
    ];
    assert_eq!(refusals_in(&send("first", &steps).await.expect(200)), refusals);
    assert_eq!([world.stock("A").await, world.stock("D").await], [[17, 3, 0], [10, 0, 0]]);
    assert_eq!(world.count_in_inventory_db("options WHERE tax_rate IS NOT NULL").await, 1);
    assert_eq!(world.count_in_inventory_db("options").await, 7);
    assert_eq!(world.place("bob", &[("LOAF {\"1\",\\}", 2)]).await["status"], "APPROVED");
    assert_eq!(world.stock("OVEN").await[0], 3);

    // Both are put back to what the plan saw, and a repeat still leaves them alone.
    world.inventory.put("/v1/options/A").by_admin().json(json!({"taxRate": null})).await.expect(200);
    let back = json!({"total": 10, "reason": "Recount"});
    world.inventory.post("/v1/options/A/adjustments").by_admin().new_key().json(back).await.expect(201);
    assert_eq!(refusals_in(&send("first", &steps).await.expect(200)), refusals);
    assert_eq!(world.stock("A").await, [7, 3, 0]);
    assert_eq!(world.count_in_inventory_db("options WHERE tax_rate IS NOT NULL").await, 0);

    send("first", &json!([steps[1]])).await.problem(422, "idempotency_key_reused");
    let too_many: Vec<_> = (0..201).map(|number| json!({"optionId": number.to_string()})).collect();
    let nameless = json!([{"optionId": "F", "option": {"initialStock": 1}}]);
    let priceless = json!([{"optionId": "A", "expected": {"price": null}}]);
    for bad in [priceless, json!([]), json!([7]), json!([steps[0], steps[0]]), too_many.into(), nameless] {
        send("second", &bad).await.problem(400, "invalid_request");
    }

    let csv = "id,name,price,currency,stock\nF,Fan,1,EUR,2\nG,Gum,free,EUR,2";
    let plan = |body| world.inventory.post("/v1/import-plans").by_admin().json(body);
    assert_eq!(plan(json!({"csv": csv})).await.expect(200)["steps"], json!([]));
    let mended = plan(json!({"csv": csv.replace("free", "2")})).await.expect(200);
    world.inventory.put("/v1/options/G").by_admin().json(mended["steps"][1]["option"].clone()).await.expect(201);
    world.finish().await;
}

#[tokio::test]
async fn good_rows_go_in_on_request_and_an_exported_workbook_imports_as_no_change() {
    let world = World::start(&[]).await;
    let awkward = "id,name,price,currency,stock,tax rate\n\
                   01067,+49 30 123,1.2340,KWD,1000,8.8750\n1E5,=1+1,3500,KRW,1,0.19%\nBAD,Bad,free,EUR,1,\n\
                   2027-03-28,''=x_x0041_,0.10,EUR,0,7.25\n";
    let plain: String = (0..250).map(|number| format!("N{number},Nut,1.00,EUR,5,\n")).collect();
    fs::write(world.folder.join("shop.csv"), format!("{awkward}{plain}")).unwrap();
    let printed = world.run("options import shop.csv --skip-bad-rows").await.expect(0);
    assert!(printed.err.contains("row 4, column price"), "{}", printed.err);
    assert!(printed.out.ends_with("253 created, 0 changed, 0 unchanged, 1 bad row skipped.\n"), "{}", printed.out);
    world.place("ann", &[("01067", 2)]).await;

    let takings = "takings takings.xlsx --from 2027-01-01 --to 2027-01-31 --time-zone UTC";
    for command in ["options export options.xlsx", "orders export orders.xlsx", takings] {
        assert_eq!(world.run(command).await.expect(0).out, "");
    }
    for name in ["options.xlsx", "orders.xlsx", "takings.xlsx"] {
        assert!(fs::read(world.folder.join(name)).unwrap().starts_with(b"PK"), "{name}");
    }
    let again = world.run("options import options.xlsx --set-stock --sheet Options").await.expect(0);
    assert_eq!(again.out, "0 created, 0 changed, 253 unchanged.\n");
    world.finish().await;
}
