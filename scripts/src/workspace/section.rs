//! Reads a table of settings into a struct, with errors that name the file, the key and the fix.

use anyhow::{Result, anyhow, bail};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};
use toml_edit::{InlineTable, Value};

use super::manifest::Manifest;
use crate::files::text;

/// The table under `keys`, which may be missing. Each field of `T` must be optional, and be read by
/// a function that ends in [`checked`], whose error is the kind of value that it wants.
pub fn read<T: DeserializeOwned + Default>(manifest: &Manifest, keys: &[&str]) -> Result<T> {
    let Some(item) = manifest.get(keys) else {
        return Ok(T::default());
    };
    let (file, name) = (manifest.path.display(), keys.join("."));
    let Ok(Value::InlineTable(table)) = item.clone().into_value() else {
        bail!("{file}: `{name}` must be a table; write it as [{name}]");
    };
    let parse = |table: InlineTable| T::deserialize(Value::from(table).into_deserializer());
    let known = field_names::<T>();
    for (key, value) in table.iter() {
        if !known.contains(&key) {
            let nearest = text::nearest(key, known.iter().copied());
            bail!(
                "{file}: unknown key {key:?} in [{name}]; did you mean `{}`? The keys are {}",
                nearest.unwrap_or_default(),
                known.join(", ")
            );
        }
        // One key at a time, since serde's error does not say which was wrong.
        parse(InlineTable::from_iter([(key, value.clone())])).map_err(|wanted| {
            let (value, wanted) = (value.to_string(), wanted.message());
            anyhow!(
                "{file}: `{key}` in [{name}] is {}; make it {wanted}",
                value.trim()
            )
        })?;
    }
    Ok(parse(table)?)
}

pub fn text<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    checked(value, "text in double quotes", |_| true)
}

pub fn flag<'de, D: Deserializer<'de>>(value: D) -> Result<Option<bool>, D::Error> {
    checked(value, "true or false", |_| true)
}

pub fn names<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Vec<String>>, D::Error> {
    checked(value, "a list of names, such as [\"common\"]", |_| true)
}

pub fn file_names<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Vec<String>>, D::Error> {
    checked(
        value,
        "a list of files, such as [\"generator_1.cpp\"]",
        |_| true,
    )
}

pub fn count<'de, D: Deserializer<'de>, const MOST: u64>(
    value: D,
) -> Result<Option<u64>, D::Error> {
    let wanted = format!("a whole number from 1 to {MOST}");
    checked(value, &wanted, |count| (1..=MOST).contains(count))
}

pub fn non_negative<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f64>, D::Error> {
    let wanted = "a number that is not negative, such as 1e-9";
    checked(value, wanted, |number| {
        (0.0..f64::INFINITY).contains(number)
    })
}

/// A `T` that `is_valid`, or else the error `wanted`.
pub fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    value: D,
    wanted: &str,
    is_valid: impl Fn(&T) -> bool,
) -> Result<Option<T>, D::Error> {
    match T::deserialize(value) {
        Ok(value) if is_valid(&value) => Ok(Some(value)),
        _ => Err(de::Error::custom(wanted)),
    }
}

/// The keys of the struct `T`, which serde tells only to a deserializer.
fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Listener<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Listener<'_> {
        type Error = de::value::Error;

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("there is no value"))
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields: &[&str] = &[];
    let _ = T::deserialize(Listener(&mut fields));
    fields
}
