//! Finds the customer ids that differ from a typed one only in letter case.
//!
//! An index for this would cost every order a write. So the index of exact ids is descended letter by letter, and a
//! spelling is dropped as soon as no customer's id begins with it. That takes about two probes for each letter.

use contracts::CustomerId;
use db::Error;
use sqlx::{PgConnection, types::Json};

/// Of one beginning. Those that are nearest to what was typed are kept.
const MOST_SPELLINGS: i64 = 32;
/// Letters whose other case depends on the language, or on their place in a word.
const FAMILIES: [&str; 2] = ["iIİı", "σςΣ"];

/// There is always at least `typed` itself. Some may have no order.
pub async fn of_customer(connection: &mut PgConnection, typed: &CustomerId) -> Result<Vec<CustomerId>, Error> {
    let letters: Vec<_> = typed.as_str().chars().map(cases_of).collect();
    let query = sqlx::query_scalar(
        "WITH RECURSIVE spelled (place, beginnings) AS (
             SELECT 0, ARRAY['']
             UNION ALL
             SELECT place + 1, ARRAY(
                 SELECT beginning || letter
                 FROM unnest(beginnings) WITH ORDINALITY AS so_far (beginning, nearness),
                      jsonb_array_elements_text($1::jsonb -> place) WITH ORDINALITY AS cases (letter, nth)
                 WHERE starts_with((SELECT customer_id FROM orders WHERE customer_id >= beginning || letter
                                    ORDER BY customer_id LIMIT 1), beginning || letter)
                 ORDER BY nearness, nth LIMIT $2)
             FROM spelled WHERE place < jsonb_array_length($1) AND cardinality(beginnings) > 0)
         SELECT unnest(beginnings) FROM spelled WHERE place = jsonb_array_length($1)",
    );
    let found: Vec<String> = query.bind(Json(letters)).bind(MOST_SPELLINGS).fetch_all(connection).await?;
    let others = found.into_iter().filter_map(|text| text.parse().ok()).filter(|id| id != typed);
    Ok(others.chain([typed.clone()]).collect())
}

/// The letter itself comes first.
fn cases_of(letter: char) -> Vec<String> {
    let family = FAMILIES.into_iter().filter(|family| family.contains(letter)).flat_map(str::chars);
    let mut cases = vec![letter.to_string()];
    for case in family.map(String::from).chain([letter.to_lowercase().to_string(), letter.to_uppercase().to_string()]) {
        if !cases.contains(&case) {
            cases.push(case);
        }
    }
    cases
}
