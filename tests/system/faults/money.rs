//! Counts the providers' money, and holds it against the payments, the refunds and the books.

use std::collections::{BTreeMap, HashMap};

use futures::{StreamExt, stream};
use itertools::Itertools;
use serde_json::Value;

use super::{
    crowd::Visit,
    outside::TILL_METHOD,
    sending::Outcome,
    stage::Stage,
    values::{amount_of, by, number, text, was_paid},
};
use crate::harness::{id, list};

/// What has become of one charge.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub charged: i64,
    /// Each with its id, sorted.
    pub refunds: Vec<(String, i64)>,
    /// What the buyer's bank has taken for good.
    pub disputed: i64,
}

impl Record {
    fn held(&self) -> i64 {
        self.charged - self.refunds.iter().map(|(_, amount)| amount).sum::<i64>() - self.disputed
    }
}

/// A client gives each refund a reason of its own, by which it is found.
pub fn refunds_are_as_told(visits: &[&Visit], refunds: &[Value]) {
    let with_reason = by(refunds, "/reason");
    for visit in visits {
        for (index, outcome) in visit.refunds.iter().enumerate() {
            let reason = format!("{}-refund{index}", visit.name);
            match (outcome, with_reason.get(reason.as_str()).map_or(&[][..], Vec::as_slice)) {
                (Outcome::Failed | Outcome::Unknown, []) | (Outcome::Unknown, [_]) => {}
                (Outcome::Ok(told), [made])
                    if told["refundId"] == made["refundId"] && told["amount"] == made["amount"] => {}
                (_, made) => panic!("a refund is lost, doubled or made up: {visit:?} {made:?}"),
            }
        }
    }
}

/// Returns how many charges each provider has made.
pub async fn is_conserved(stage: &Stage, orders: &[Value], refunds: &[Value]) -> BTreeMap<String, usize> {
    let mut theirs = stage.outside.records();
    theirs.extend(records_at_stripe(stage).await);
    theirs.extend(records_at_toss(stage).await);
    let payments = stage.world.all("/v1/payments?").await;
    let charges = Vec::from_iter(payments.into_iter().filter(|payment| payment["succeededAt"].is_string()));
    let (charges_of, refunds_of) = (by(&charges, "/orderId"), by(refunds, "/paymentId"));
    let transactions = stage.world.all("/v1/transactions?").await;
    let transactions_of = by(&transactions, "/orderId");

    for chain in chains(orders) {
        let (mut held, mut booked) = (0, 0);
        for order in &chain {
            let charges = charges_of.get(id(order)).map_or(&[][..], Vec::as_slice);
            let in_time = charges.iter().filter(|payment| payment["status"] != "FAILED").count();
            assert_eq!(in_time, usize::from(was_paid(order)), "charged twice, or not at all: {order}");
            for payment in charges.iter().filter(|payment| amount_of(payment) > 0) {
                let ours = our_record(payment, refunds_of.get(text(&payment["paymentId"])));
                if let Some(mut record) = their_record(stage, &mut theirs, payment) {
                    record.refunds.sort();
                    assert_eq!(record, ours, "{payment}");
                }
                let may_keep_money = payment["status"] != "FAILED" && chain.iter().any(|one| one["status"] == "PAID");
                assert!(ours.held() == 0 || ours.held() > 0 && may_keep_money, "{ours:?} is held for {order}");
                held += ours.held();
            }
            booked += transactions_of.get(id(order)).into_iter().flatten().copied().map(signed).sum::<i64>();
        }
        assert_eq!(booked, held, "{chain:?}");
    }
    assert!(theirs.is_empty(), "charged for no order, or twice for one: {theirs:?}");
    by(&charges, "/provider").into_iter().map(|(provider, those)| (provider.to_owned(), those.len())).collect()
}

/// The orders that exchanges link.
fn chains(orders: &[Value]) -> Vec<Vec<&Value>> {
    let replaced: HashMap<_, _> =
        orders.iter().filter_map(|new| Some((id(new), new["exchangeOf"].as_str()?))).collect();
    let first_of = |order| std::iter::successors(Some(id(order)), |id| replaced.get(id).copied()).last();
    orders.iter().map(|order| (first_of(order), order)).into_group_map().into_values().collect()
}

fn our_record(payment: &Value, refunds: Option<&Vec<&Value>>) -> Record {
    let paid = refunds.into_iter().flatten().filter(|refund| amount_of(refund) > 0);
    let lost = list(&payment["disputes"]).filter(|dispute| dispute["status"] == "LOST");
    Record {
        charged: amount_of(payment),
        refunds: paid.map(|refund| (text(&refund["refundId"]).to_owned(), amount_of(refund))).sorted().collect(),
        disputed: lost.map(amount_of).sum(),
    }
}

/// `None` for the money of a regular or a probe that no provider has: only the reference shop counts that.
fn their_record(stage: &Stage, theirs: &mut HashMap<String, Record>, payment: &Value) -> Option<Record> {
    let payment_id = text(&payment["paymentId"]);
    match (text(&payment["provider"]), payment["method"].as_str()) {
        ("manual", Some(TILL_METHOD)) => Some(stage.outside.record_of(payment_id, amount_of(payment))),
        ("manual", _) | ("external", Some("wallet")) => None,
        ("external", _) => Some(theirs.remove(payment_id).unwrap_or_default()),
        _ => Some(theirs.remove(text(&payment["providerReference"])).unwrap_or_default()),
    }
}

fn signed(entry: &Value) -> i64 {
    if ["CHARGE", "DISPUTE_WON"].contains(&text(&entry["type"])) { amount_of(entry) } else { -amount_of(entry) }
}

/// By reference.
async fn records_at_stripe(stage: &Stage) -> HashMap<String, Record> {
    let (refunds, disputes) = (stage.provider.list("refunds").await, stage.provider.list("disputes").await);
    let (refunds_of, disputes_of) = (by(&refunds, "/payment_intent"), by(&disputes, "/payment_intent"));
    let mut records = HashMap::new();
    for intent in stage.provider.list("payment_intents").await.iter().filter(|intent| intent["status"] == "succeeded") {
        let reference = text(&intent["id"]);
        let paid = refunds_of.get(reference).into_iter().flatten().filter(|refund| refund["status"] == "succeeded");
        let lost = disputes_of.get(reference).into_iter().flatten().filter(|dispute| dispute["status"] == "lost");
        let record = Record {
            charged: number(&intent["amount"]),
            refunds: paid.map(|one| (text(&one["metadata"]["refund_id"]).to_owned(), number(&one["amount"]))).collect(),
            disputed: lost.map(|dispute| number(&dispute["amount"])).sum(),
        };
        records.insert(reference.to_owned(), record);
    }
    records
}

/// By reference.
async fn records_at_toss(stage: &Stage) -> HashMap<String, Record> {
    let attempts = stage.toss_attempts.lock().unwrap().clone();
    let look_ups = stream::iter(&attempts).map(|attempt| stage.provider.toss_payment_once_shown(attempt));
    let payments: Vec<_> = look_ups.buffer_unordered(16).collect().await;
    let refund = |cancel: &Value| {
        let refund_id = text(&cancel["cancelReason"]).split(' ').nth(2).unwrap();
        (refund_id.to_owned(), number(&cancel["cancelAmount"]))
    };
    let record = |payment: &Value| {
        let refunds = list(&payment["cancels"]).map(refund).collect();
        let record = Record { charged: number(&payment["totalAmount"]), refunds, disputed: 0 };
        (text(&payment["paymentKey"]).to_owned(), record)
    };
    payments.iter().filter(|payment| payment["approvedAt"].is_string()).map(record).collect()
}
