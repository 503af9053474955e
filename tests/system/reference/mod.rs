//! The reference shop: seeded sequences of buyers' and staff's actions are played against a naive shop and against the
//! real services. After each step both must show the same stock, orders and money. A sequence that fails is shrunk, and
//! printed with its seed.
//!
//! `REFERENCE_SEED` is the seed of the first sequence, and `REFERENCE_SEQUENCES` says how many are played.

pub mod actions;
pub mod catalogue;
mod choosing;
mod coverage;
pub mod naive;
mod player;
pub mod real;

use futures::future::join_all;

use self::{
    actions::Step,
    naive::Facts,
    player::{AT_ONCE, Player},
};
use crate::harness::{Load, World, setting};

const FIRST_SEED: usize = 1;
const STEPS: usize = 45;
/// Each step reads the world's books, so a long run moves on to a new world.
const SEQUENCES_IN_A_WORLD: usize = 4 * AT_ONCE;

pub fn sequence(seed: usize) -> Vec<Step> {
    choosing::sequence(seed as u64, STEPS)
}

#[test]
fn the_usual_seeds_do_every_kind_of_action() {
    let sequences: Vec<_> = (FIRST_SEED..FIRST_SEED + AT_ONCE).map(sequence).collect();
    assert_eq!(coverage::never_done(&sequences), [""; 0], "choose another FIRST_SEED");
}

#[tokio::test]
async fn the_services_do_as_a_naive_shop_does() {
    let _share = Load::Heavy.wait_for_share().await;
    let first = setting("REFERENCE_SEED", FIRST_SEED);
    let seeds: Vec<_> = (first..first + setting("REFERENCE_SEQUENCES", AT_ONCE)).collect();
    for seeds in seeds.chunks(SEQUENCES_IN_A_WORLD) {
        play_in_one_world(seeds).await;
    }
}

async fn play_in_one_world(seeds: &[usize]) {
    let (world, sandbox) = World::with_payments_for(Load::Counted, &[("PAYMENT_TIMEOUT", "60s")]).await;
    let player = Player { world: &world, sandbox: &sandbox };
    let mut books = Facts::default();
    let mut toss_attempts = Vec::new();
    for seeds in seeds.chunks(AT_ONCE) {
        let results = join_all(seeds.iter().map(async |seed| player.play(&sequence(*seed)).await)).await;
        let mut failures = Vec::new();
        for (seed, result) in seeds.iter().zip(results) {
            match result {
                Ok(played) => {
                    books.add_all(played.shop.books());
                    toss_attempts.extend(played.toss_attempts);
                }
                Err(failure) => {
                    println!("with the seed {seed} the shops differ {failure}");
                    failures.push((seed, failure));
                }
            }
        }
        if let Some((seed, failure)) = failures.into_iter().min_by_key(|(_, failure)| failure.steps.len()) {
            let shortest = player.shrink(failure).await;
            panic!("with REFERENCE_SEED={seed} REFERENCE_SEQUENCES=1 the shops differ {shortest}");
        }
    }
    assert_eq!(books.differences(&real::books(&world).await), [""; 0], "the books of the seeds {seeds:?}");
    let by_card = ["takings by stripe card", "takings by toss card"].map(|name| books.get(name));
    assert_eq!(real::money_at_sandboxes(&sandbox, &toss_attempts).await, by_card, "the seeds {seeds:?}");
    world.quiet().await;
    world.run(&sandbox.audit()).await.expect(0);
    world.finish().await;
}
