//! Joins, polls and leaves, as many to a transaction as are waiting. Whoever can be let in is, in the same one.

use std::{collections::BTreeMap, sync::Arc};

use contracts::{CustomerId, OptionId, SaleId, Timestamp};
use messaging::Error;
use platform::{BatchWork, http::Problem};

use crate::{
    Room,
    gate::problem_of,
    pass::Pass,
    rules::{
        DRAW, Spot, Stage,
        view::{NEAR, PlaceState, View},
    },
    store,
    ticket::Ticket,
};

const NOT_IN_LINE: &str = "not-in-line";

pub struct Desk(pub Arc<Room>);

pub struct Visit {
    pub sale_id: SaleId,
    pub customer: CustomerId,
    pub errand: Errand,
}

pub enum Errand {
    Join(OptionId, i64),
    Poll,
    Leave,
}

impl BatchWork for Desk {
    type Job = Visit;
    /// `None` if the buyer has no place.
    type Answer = Option<View>;

    async fn run(&self, visits: &[Visit]) -> Result<Vec<Result<Option<View>, Problem>>, Error> {
        let mut answers = vec![Err(Problem::not_found("sale")); visits.len()];
        let mut tx = self.0.database.begin().await?;
        for stored in store::lock(&mut tx, &Vec::from_iter(visits.iter().map(|visit| visit.sale_id.as_str()))).await? {
            let (mut pass, now) = (Pass::new(stored), platform::now());
            let here =
                Vec::from_iter(visits.iter().enumerate().filter(|(_, visit)| visit.sale_id == pass.sale.sale_id));
            pass.load(&mut tx, &Vec::from_iter(here.iter().map(|(_, visit)| &visit.customer))).await?;
            for (index, Visit { customer, errand, .. }) in &here {
                answers[*index] = Ok(None);
                match errand {
                    Errand::Join(option, quantity) => {
                        let joined = pass.sale.join(customer, option, *quantity, rand::random_range(-DRAW..0), now);
                        answers[*index] = joined.map(|()| None).map_err(problem_of);
                    }
                    Errand::Leave => pass.sale.leave(customer),
                    Errand::Poll => {}
                }
            }
            pass.admit(&mut tx, &*self.0.stock, now).await?;
            here.iter().for_each(|(_, visit)| pass.sale.see(&visit.customer, now));
            let fronts = pass.find_fronts(&mut tx, NEAR).await?;
            for (index, visit) in here {
                if let Ok(view) = &mut answers[index] {
                    *view = tell(&mut pass, visit, &fronts, now);
                }
            }
            pass.save(&mut tx, now).await?;
        }
        tx.commit().await?;
        Ok(answers)
    }
}

fn tell(pass: &mut Pass, visit: &Visit, fronts: &BTreeMap<OptionId, Vec<Spot>>, now: Timestamp) -> Option<View> {
    if let (Errand::Join(option, quantity), true) = (&visit.errand, pass.sale.terms.is_closed(now)) {
        return Some(pass.sale.closed_view(option, *quantity));
    }
    let place = pass.sale.places.get(&visit.customer)?;
    let mut view = pass.sale.view(place, fronts.get(&place.option_id)?, now)?;
    if place.stage == Stage::Waiting && view.state != PlaceState::Closed {
        let ticket = Ticket {
            option_id: place.option_id.clone(),
            quantity: place.quantity,
            pause_seconds: view.poll_after_seconds,
            spot: pass.sale.tally.opened.then_some(place.spot),
        };
        view.ticket = Some(pass.key.sign(&ticket, &visit.customer));
        pass.sale.places.get_mut(&visit.customer)?.pause_seconds = view.poll_after_seconds;
    } else {
        // A client can send it like any other, and the stored place answers.
        view.ticket = Some(NOT_IN_LINE.into());
    }
    Some(view)
}
