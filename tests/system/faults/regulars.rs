//! Regulars play the reference shop's sequences through the faults, one after the other. They never give up, so the
//! result of each sequence is known in advance, whatever breaks meanwhile.

use super::{stage::Stage, values::text};
use crate::reference::{
    actions::{Action, Step},
    catalogue::Provider,
    naive::Shop,
    real::RealShop,
    sequence,
};

const STEPS_IN_A_WAVE: usize = 4;

pub struct Sequence<'a> {
    seed: usize,
    naive: Shop,
    real: RealShop<'a>,
}

pub async fn run(stage: &Stage, seed: u64) -> Vec<Sequence<'_>> {
    let mut played = Vec::new();
    while played.is_empty() || stage.goes_on() {
        played.push(play(stage, (seed as usize) << 12 | played.len()).await);
    }
    played
}

async fn play(stage: &Stage, seed: usize) -> Sequence<'_> {
    let inside = stage.regulars_gate.read().await;
    let mut real = RealShop::open(&stage.world, &stage.provider).await;
    real.allow_for_delays().await;
    drop(inside);

    let mut naive = Shop::new();
    for steps in sequence(seed).chunks(STEPS_IN_A_WAVE) {
        if stage.goes_on() {
            stage.next_wave().await;
        }
        for step in steps {
            let _inside = stage.regulars_gate.read().await;
            let is_done = naive.play(step).is_ok();
            take_step(stage, &mut real, step, is_done).await;
        }
    }
    let _inside = stage.regulars_gate.read().await;
    real.close().await;
    stage.toss_attempts.lock().unwrap().append(&mut real.toss_attempts);
    Sequence { seed, naive, real }
}

/// The answer is not looked at, since that to a repeat may differ from the one that was lost.
async fn take_step(stage: &Stage, real: &mut RealShop<'_>, step: &Step, is_done: bool) {
    if matches!(step.1, Action::ReportPayment { .. } | Action::PayBack) {
        real.look_again().await;
    }
    loop {
        let answer = real.play(step).await;
        real.settle().await;
        // A fault may fail a good card's payment.
        let Action::Pay { order, provider: Provider::Stripe | Provider::Toss, .. } = step.1 else { return };
        if !is_done || stage.world.read(&real.orders[&order]).await["status"] == "PAID" {
            return;
        }
        if let Err(refusal) = answer {
            assert_eq!(text(&refusal.body["code"]), "payment_declined", "{step:?}: {}", refusal.text);
        }
        stage.next_wave().await;
    }
}

/// Holds each sequence against the naive shop, and then cancels what it has left unpaid. Returns how many there were.
pub async fn did_as_the_naive_shop(stage: &Stage, sequences: Vec<Sequence<'_>>) -> usize {
    let (count, ledger) = (sequences.len(), sequences[0].real.ledger().await);
    for Sequence { seed, naive, mut real } in sequences {
        let differences = real.differences_from(&naive, &ledger).await;
        assert_eq!(differences, [""; 0], "after the sequence of REFERENCE_SEED={seed}: {:?}", real.orders);
        for order in real.orders.values().filter(|order| order["status"] == "APPROVED") {
            stage.world.act(order, "cancel").by_backend().persist().await.expect(200);
        }
    }
    count
}
