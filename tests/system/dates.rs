//! When an option can be ordered, and for which day.

use chrono::{Datelike, Days, NaiveDate};
use serde_json::{Value, json};

use crate::harness::{Foreign, World, items, unique, verdict};

/// A zone in which it is about midday, so that its date does not change during a test.
fn zone_and_today() -> (String, NaiveDate) {
    let now = platform::now();
    let hours_east = 12 - chrono::Timelike::hour(&now) as i32;
    (format!("Etc/GMT{:+}", -hours_east), (now + chrono::TimeDelta::hours(hours_east.into())).date_naive())
}

#[tokio::test]
async fn bread_is_ordered_ahead_for_the_days_on_which_it_is_baked() {
    let world = World::shared().await;
    let bread = &*unique("BREAD");
    let (zone, today) = zone_and_today();
    let day = |ahead| today + Days::new(ahead);
    let weekdays = [0, 2, 3].map(|ahead| day(ahead).weekday().to_string().to_lowercase());
    let calendar = json!({
        "quantity": 5, "timeZone": zone, "weekdays": weekdays, "closedDates": [day(2)], "daysAhead": 4,
        "cutoff": "18:00", "cutoffDaysBefore": 1,
    });
    world.put_option(bread, json!({"daily": calendar})).await;
    let order_for = async |date: NaiveDate| {
        world.settled(&world.ordering_with("ann", &[(bread, 2)], json!({"date": date})).await.expect(201)).await
    };

    let order = order_for(day(3)).await;
    assert_eq!((&order["status"], &order["date"]), (&json!("APPROVED"), &json!(day(3))));
    assert_eq!(world.stock(&format!("{bread}?date={}", day(3))).await, [3, 2, 0]);
    assert_eq!(world.stock(&format!("{bread}?date={}", day(2))).await, [0, 0, 0]);
    let listed = world.inventory.get(&format!("/v1/options?ids={bread}&orderable=true&date={}", day(3))).by("ann");
    assert_eq!(listed.await.expect(200)["items"][0]["available"], 3);
    // Past the cutoff, another weekday, closed, too far ahead, and last week.
    for date in [today, day(1), day(2), day(7), today - Days::new(7)] {
        assert_eq!(verdict(&order_for(date).await), json!(["REJECTED", "NOT_ON_SALE", [bread]]), "{date}");
        assert_eq!(world.options_found(&format!("ids={bread}&orderable=false&date={date}")).await, [bread], "{date}");
    }

    for closed in [day(1), day(2)] {
        for more in [json!({"delta": 1, "date": closed}), json!({"onHand": 6, "date": closed})] {
            world.adjusting(bread, more).await.problem(409, "date_closed");
        }
        let fewer = world.adjusting(bread, json!({"delta": -1, "date": closed})).await.expect(201);
        assert_eq!(json!([fewer["dateClosed"], fewer["available"], fewer["ownAvailable"]]), json!([true, 0, 4]));
    }

    let raised = world.putting_option(bread, json!({"daily": {"quantity": 9, "timeZone": zone}})).await.expect(200);
    assert_eq!((&raised["daily"]["closedDates"], &raised["daily"]["cutoff"]), (&json!([day(2)]), &json!("18:00")));
    assert_eq!(order_for(day(2)).await["status"], "REJECTED");
    world.act(&order, "cancel").by("ann").await.expect(200);
    world.stock_becomes(&format!("{bread}?date={}", day(3)), [9, 0, 0]).await;

    let keyed = |date| {
        world
            .order
            .post("/v1/orders")
            .by("ann")
            .key(bread)
            .json(json!({"items": items(&[(bread, 1)])["items"], "date": date}))
    };
    keyed(day(3)).await.expect(201);
    keyed(day(4)).await.problem(422, "idempotency_key_reused");
    world.finish().await;
}

#[tokio::test]
async fn a_cutoff_is_held_against_the_time_of_placing_across_daylight_saving() {
    let world = World::start(&[]).await;
    let daily =
        json!({"quantity": 9, "timeZone": "Europe/Berlin", "daysAhead": 3, "cutoff": "18:00", "cutoffDaysBefore": 1});
    world.put_option("BREAD", json!({"daily": daily})).await;
    for (placed_at, date, reply) in [
        ("2027-03-27T16:59:59Z", "2027-03-28", "ORDER_APPROVED"),
        ("2027-03-28T15:59:59Z", "2027-03-29", "ORDER_APPROVED"),
        ("2027-03-28T16:00:00Z", "2027-03-29", "ORDER_REJECTED"),
    ] {
        let order = Foreign::new();
        let mut deduct = order.deduct_at("BREAD", 1, placed_at);
        deduct["date"] = json!(date);
        assert_eq!(order.send(&world, &[deduct]).await, [reply], "{placed_at}");
    }
    assert_eq!(world.stock("BREAD?date=2027-03-29").await, [8, 1, 0]);
    world.finish().await;
}

#[tokio::test]
async fn a_closed_day_and_a_withdrawn_option_stay_off_sale() {
    let world = World::shared().await;
    let (bread, boot) = (&*unique("BREAD"), &*unique("BOOT"));
    let daily = |quantity| json!({"daily": {"quantity": quantity, "timeZone": zone_and_today().0}});
    let [few, more] = [daily(5), daily(50)];
    world.put_option(bread, few).await;
    world.add_option(boot, 1).await;
    let order = world.place("ann", &[(bread, 2), (boot, 1)]).await;

    world.adjusting(bread, json!({"available": 0, "expectedAvailable": 3})).await.expect(201);
    assert_eq!(world.putting_option(bread, more).await.expect(200)["available"], 0);
    assert_eq!(world.putting_option(boot, json!({"orderable": false})).await.expect(200)["onSale"], false);
    world.act(&order, "cancel").by("ann").await.expect(200);
    world.stock_becomes(bread, [0, 0, 0]).await;
    world.stock_becomes(boot, [1, 0, 0]).await;

    let (past, future) = ("2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z");
    for (terms, reason) in [
        (json!({}), json!("NOT_ON_SALE")),
        (json!({"orderable": true, "orderableFrom": future}), json!("NOT_ON_SALE")),
        (json!({"orderableFrom": null, "orderableUntil": past}), json!("NOT_ON_SALE")),
        (json!({"orderableFrom": past, "orderableUntil": future}), Value::Null),
    ] {
        world.putting_option(boot, terms.clone()).await.expect(200);
        let found = world.options_found(&format!("ids={boot}&orderable=true")).await;
        assert_eq!(found.len(), usize::from(reason.is_null()), "{terms}");
        assert_eq!(world.place("bob", &[(boot, 1)]).await["reason"], reason, "{terms}");
    }
    assert_eq!(world.options_found(&format!("ids={boot}&orderable=false")).await, [boot], "it is sold out");
    world.finish().await;
}

#[tokio::test]
async fn terms_that_make_no_sense_are_refused_with_the_field() {
    let world = World::shared().await;
    let option = &*unique("A");
    for (field, value) in [
        ("weekdays", json!([])),
        ("weekdays", json!(["Caturday"])),
        ("closedDates", json!(["24.12.2027"])),
        ("closedDates", json!(["+99999-01-01"])),
        ("daysAhead", json!(367)),
        ("daysAhead", json!(-1)),
        ("cutoff", json!("25:00")),
        ("cutoffDaysBefore", json!(1)),
    ] {
        let daily = json!({"quantity": 1, "timeZone": "UTC", field: value});
        let detail = world.putting_option(option, json!({"daily": daily})).await.problem(400, "invalid_request");
        assert!(detail.contains(field), "{detail}");
    }
    let backwards =
        json!({"initialStock": 1, "orderableFrom": "2030-01-01T00:00:00Z", "orderableUntil": "2029-01-01T00:00:00Z"});
    world.putting_option(option, backwards).await.problem(400, "invalid_request");
    world.ordering_with("ann", &[(option, 1)], json!({"date": "+99999-01-01"})).await.problem(400, "invalid_request");
    world.inventory.get(&format!("/v1/options/{option}")).by_admin().await.problem(404, "not_found");
    world.finish().await;
}
