//! Counts the crowd's units from its orders, and holds them against inventory and the sales' promises.

use std::{collections::BTreeMap, sync::atomic::Ordering::Relaxed};

use serde_json::Value;

use super::{
    catalogue::{DAILY, LIMIT, LIMITED, QUEUED, RESTOCKED, SHARED, STOCK},
    stage::Stage,
    values::{by, number, text},
};
use crate::harness::{id, list};

pub async fn is_conserved(stage: &Stage, orders: &[Value], refunds: &[Value]) {
    let refunds_of = by(refunds, "/orderId");
    for (option, at_first) in STOCK {
        let sharers = SHARED.iter().find(|(holder, _)| *holder == option).map(|(_, sharers)| &sharers[..]);
        let takers = sharers.unwrap_or(std::slice::from_ref(&option));
        let mut sold_by_date: BTreeMap<String, i64> = BTreeMap::new();
        for order in orders {
            let sold = still_sold(order, refunds_of.get(id(order)).map_or(&[], Vec::as_slice), takers);
            let date = order["date"].as_str().filter(|_| DAILY.contains(&option) && sold > 0);
            *sold_by_date.entry(date.map_or(String::new(), |date| format!("?date={date}"))).or_default() += sold;
        }
        let restocked = RESTOCKED.iter().position(|name| *name == option).map(|place| &stage.restocked[place]);
        let put_in = at_first.map(|units| units + restocked.map_or(0, |restocked| restocked.load(Relaxed)));
        for (date, sold) in sold_by_date {
            let [available, held, counted] = stage.world.stock(&format!("{option}{date}")).await;
            assert_eq!([held, counted], [0, sold], "{option}{date}");
            assert!(put_in.is_none_or(|put_in| sold <= put_in), "{option} is oversold");
            assert!(put_in.is_none_or(|put_in| available == put_in - sold), "{option} has {available} of {put_in:?}");
        }
    }
}

/// Units that came back without being restocked stay sold, also after a cancel.
fn still_sold(order: &Value, refunds: &[&Value], options: &[&str]) -> i64 {
    let written_off = refunds.iter().filter(|refund| refund["restock"] == false);
    kept(order, options) + written_off.map(|refund| units(refund, options, "quantity")).sum::<i64>()
}

fn kept(order: &Value, options: &[&str]) -> i64 {
    if order["status"] == "PAID" { units(order, options, "quantity") - units(order, options, "returned") } else { 0 }
}

fn units(holder: &Value, options: &[&str], count: &str) -> i64 {
    let lines = list(&holder["items"]).filter(|line| options.contains(&text(&line["optionId"])));
    lines.map(|line| number(&line[count])).sum()
}

/// Returns how many orders have come through a queue.
pub fn sales_have_kept_their_word(orders: &[Value]) -> usize {
    for (customer, own) in by(orders, "/customerId") {
        for option in LIMITED {
            let bought: i64 = own.iter().map(|order| kept(order, &[option])).sum();
            assert!(bought <= LIMIT, "{customer} is over the limit for {option}: {own:?}");
        }
    }
    let admitted = Vec::from_iter(orders.iter().filter(|order| units(order, &QUEUED, "quantity") > 0));
    for order in &admitted {
        assert_ne!(order["status"], "REJECTED", "a buyer who was let in has not got the goods: {order}");
    }
    admitted.len()
}
