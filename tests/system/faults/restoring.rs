//! One database goes back to a backup, and the shop is repaired.

use futures::future::join_all;
use local_stack::Signal;

use super::{
    catalogue::PROBE,
    check,
    events::webhooks_are_delivered,
    liveness,
    stage::{Side, Stage},
};
use crate::harness::{Replica, id};

/// The crowd goes on all the while, and must lose nothing. The regulars wait, since no repair brings back a price.
pub async fn inventory(stage: &Stage) {
    let _regulars_wait = stage.regulars_gate.write().await;
    back_up(stage, Side::Inventory).await;
    liveness::orders_settle_on(&stage.world.order).await;
    stage.next_wave().await;
    restore_and_repair(stage, Side::Inventory).await;
}

/// The clients wait, since the shop could not keep what it told them in the lost time. Probes pay and order in it.
pub async fn orders(stage: &Stage) {
    let world = &stage.world;
    let _clients_wait = tokio::join!(stage.regulars_gate.write(), stage.crowd_gate.write());
    let paid_meanwhile = join_all([(); 4].map(|()| liveness::kept_order(world))).await;
    check::work_has_ended(stage).await;
    back_up(stage, Side::Order).await;

    join_all(paid_meanwhile.iter().map(|order| liveness::pay_by_card(&world.order, order))).await;
    let lost = join_all([(); 4].map(|()| liveness::kept_order(world))).await;
    stage.events.lock().await.lost.extend(lost.iter().map(|order| id(order).to_owned()));
    world.quiet().await;
    webhooks_are_delivered(world).await;
    restore_and_repair(stage, Side::Order).await;

    for order in &paid_meanwhile {
        assert_eq!(world.read(order).await["status"], "PAID", "the repair has not found the charge for {order}");
    }
}

async fn back_up(stage: &Stage, side: Side) {
    join_all(stage.replicas(side).map(|replica| replica.end(Signal::SIGTERM))).await;
    stage.world.copy_database(side.name()).await;
    join_all(stage.replicas(side).map(Replica::start)).await;
}

async fn restore_and_repair(stage: &Stage, side: Side) {
    let world = &stage.world;
    stage.events.lock().await.has_been_repaired = true;
    join_all(stage.replicas(side).map(Replica::kill)).await;
    world.put_copy_in_place(side.name()).await;
    join_all(stage.replicas(side).map(Replica::start)).await;
    for replica in stage.all_replicas() {
        liveness::health_says(&[replica], &["gone back in time"]).await;
    }
    world.ordering("late", &[(PROBE, 1)]).await.problem(503, "halted");

    let repair = world.run(&format!("repair --apply {}", stage.provider.flags())).await;
    assert!(repair.code < 2, "{}{}", repair.out, repair.err);
    stage.say(repair.out.lines().next().unwrap_or_default());
}
