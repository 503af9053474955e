//! Enums that are spelt the same in JSON, in OpenAPI and in a `text` column.

/// Declares such an enum from one list of its spellings. It is read in any letter case.
// The spellings are `tt`, because utoipa does not look inside a `literal` and would list the variants' names.
#[macro_export]
macro_rules! names {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:tt,)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, utoipa::ToSchema, sqlx::Type)]
        #[sqlx(type_name = "text")]
        $visibility enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] #[sqlx(rename = $text)] $variant,)+
        }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let given = <String as serde::Deserialize>::deserialize(deserializer)?;
                [$(Self::$variant),+]
                    .into_iter()
                    .find(|known| known.as_str().eq_ignore_ascii_case(&given))
                    .ok_or_else(|| serde::de::Error::unknown_variant(&given, &[$($text),+]))
            }
        }
    };
}
