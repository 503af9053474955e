//! What a bulk cancel pays back, summed for each currency and provider.

use contracts::{Money, ProviderName};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::purchase::Refund;

/// This is also the stored form, in `bulk_actions.progress`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct BulkRefunds {
    /// Staff pay those of `manual` back by hand.
    pub provider: ProviderName,
    pub orders: i64,
    pub amount: Money,
}

/// Counts the refunds of one order, and that order once for each of their providers.
pub fn add_order(sums: &mut Vec<BulkRefunds>, mut refunds: Vec<&Refund>) {
    refunds.sort_by_key(|refund| refund.provider.as_str());
    for alike in refunds.chunk_by(|one, other| one.provider == other.provider) {
        let amount = alike.iter().map(|refund| refund.amount.amount).sum();
        add(sums, alike[0].provider, Money { amount, ..alike[0].amount });
    }
}

/// Keeps `sums` sorted by currency and provider.
fn add(sums: &mut Vec<BulkRefunds>, provider: ProviderName, amount: Money) {
    if amount.amount == 0 {
        return;
    }
    let key = (amount.currency.as_str(), provider.as_str());
    match sums.binary_search_by(|sum| (sum.amount.currency.as_str(), sum.provider.as_str()).cmp(&key)) {
        Ok(index) => {
            let sum = &mut sums[index];
            sum.orders += 1;
            sum.amount.amount = sum.amount.amount.saturating_add(amount.amount);
        }
        Err(index) => sums.insert(index, BulkRefunds { provider, orders: 1, amount }),
    }
}

/// One for each currency.
pub fn totals(sums: &[BulkRefunds]) -> Vec<Money> {
    let total = |sums: &[BulkRefunds]| {
        let amount = sums.iter().map(|sum| sum.amount.amount).fold(0, i64::saturating_add);
        Money { amount, ..sums[0].amount }
    };
    sums.chunk_by(|one, other| one.amount.currency == other.amount.currency).map(total).collect()
}

#[cfg(test)]
mod tests {
    use ProviderName::{Manual, Stripe};

    use super::*;

    #[test]
    fn refunds_are_summed_for_each_currency_and_provider() {
        let money = |amount, currency: &str| Money { amount, currency: currency.parse().unwrap() };
        let mut sums = Vec::new();
        for (provider, amount, currency) in
            [(Stripe, 5, "USD"), (Stripe, 7, "EUR"), (Manual, 1, "USD"), (Stripe, 20, "USD"), (Manual, 0, "EUR")]
        {
            add(&mut sums, provider, money(amount, currency));
        }
        let rows: Vec<_> = sums.iter().map(|sum| (sum.provider, sum.orders, sum.amount)).collect();
        assert_eq!(rows, [(Stripe, 1, money(7, "EUR")), (Manual, 1, money(1, "USD")), (Stripe, 2, money(25, "USD"))]);
        assert_eq!(totals(&sums), [money(7, "EUR"), money(26, "USD")]);
    }
}
