//! An order's short code: 40 bits of a digest of its id. The table `order_codes` keeps it unique.

use std::fmt;

use contracts::{EventId, OrderId};
use platform::codes::folded;
use serde::Deserialize;
use utoipa::ToSchema;

/// Crockford's, which has no letter that could be taken for a digit.
const ALPHABET: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 8;

/// Letter case, spaces, hyphens and a `#` make no difference. O is read as 0, and I and L as 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(value_type = String, example = "7K3M9QX2")]
pub struct OrderCode(u64);

impl OrderCode {
    /// The function `code_of_order` in the database computes the same.
    pub fn of(id: OrderId) -> Self {
        let digest = EventId::from_name(&format!("CODE_{id}")).0.as_u128();
        Self((digest >> 88) as u64)
    }

    pub fn stored(self) -> i64 {
        self.0 as i64
    }
}

impl fmt::Display for OrderCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in (0..LENGTH).rev() {
            let digit = (self.0 >> (5 * place)) as usize % 32;
            f.write_str(&ALPHABET[digit..=digit])?;
        }
        Ok(())
    }
}

impl TryFrom<String> for OrderCode {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_filler = |letter: char| letter.is_whitespace() || matches!(letter, '#' | '-' | '\u{2010}'..='\u{2015}');
        let plain = folded(&text).to_uppercase().replace(is_filler, "").replace('O', "0").replace(['I', 'L'], "1");
        let digits: Option<Vec<usize>> = plain.chars().map(|letter| ALPHABET.find(letter)).collect();
        let digits = digits.filter(|digits| digits.len() == LENGTH).ok_or("a code has eight letters and digits")?;
        Ok(Self(digits.into_iter().fold(0, |bits, digit| bits << 5 | digit as u64)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_it_may_be_heard_or_typed() {
        let code = OrderCode::try_from("01ABZ1X0".to_owned()).unwrap();
        assert_eq!(code.to_string(), "01ABZ1X0");
        for typed in [" oIab-zlxO", "#01AB Z1X0", "＃０１ab\u{a0}–\u{a0}z1x0\n"] {
            assert_eq!(OrderCode::try_from(typed.to_owned()), Ok(code), "{typed}");
        }
        assert!(["01ABZ1X", "01ABZ1XU", ""].iter().all(|text| OrderCode::try_from(text.to_string()).is_err()));
    }
}
