//! A `Cargo.toml`, with typed look-ups whose errors name the file, the key and the fix.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use toml_edit::{DocumentMut, Item};

use crate::files;

/// A parsed `Cargo.toml`.
#[derive(Debug, Clone)]
pub struct Manifest {
    /// Where it was read from.
    pub path: PathBuf,
    /// Its contents, comments and layout included.
    pub document: DocumentMut,
}

impl Manifest {
    /// Reads and parses the file at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        let document: DocumentMut = files::read_text(path)?.parse().map_err(|error| {
            anyhow!(
                "{} is not valid TOML; correct the marked place\n{error}",
                path.display()
            )
        })?;
        Ok(Self {
            path: path.to_owned(),
            document,
        })
    }

    /// The folder that relative paths in this manifest start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The value under a chain of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter()
            .try_fold(self.document.as_item(), |item, key| item.get(key))
    }

    /// The table under `keys`, which may be missing but may hold no key outside `known`.
    pub(super) fn section<'a>(&'a self, keys: &[&str], known: &[&str]) -> Result<Section<'a>> {
        let section = Section {
            manifest: self,
            name: keys.join("."),
            table: self.get(keys),
        };
        let Some(table) = section.table else {
            return Ok(section);
        };
        let (file, name) = (self.path.display(), &section.name);
        let Some(table) = table.as_table_like() else {
            bail!("{file}: `{name}` must be a table; write it as [{name}]");
        };
        if let Some((key, _)) = table.iter().find(|(key, _)| !known.contains(key)) {
            let nearest = known
                .iter()
                .max_by(|a, b| strsim::jaro(a, key).total_cmp(&strsim::jaro(b, key)));
            bail!(
                "{file}: unknown key {key:?} in [{name}]; did you mean `{}`? The keys are {}",
                nearest.unwrap_or(&""),
                known.join(", ")
            );
        }
        Ok(section)
    }
}

/// A table of optional settings.
pub(super) struct Section<'a> {
    manifest: &'a Manifest,
    name: String,
    table: Option<&'a Item>,
}

impl Section<'_> {
    pub(super) fn text(&self, key: &str) -> Result<Option<String>> {
        self.value(key, "text in double quotes", |item| {
            item.as_str().map(str::to_owned)
        })
    }

    pub(super) fn count(&self, key: &str, most: u64) -> Result<Option<u64>> {
        self.value(key, &format!("a whole number from 1 to {most}"), |item| {
            u64::try_from(item.as_integer()?)
                .ok()
                .filter(|count| (1..=most).contains(count))
        })
    }

    pub(super) fn non_negative(&self, key: &str) -> Result<Option<f64>> {
        self.value(key, "a number that is not negative, such as 1e-9", |item| {
            let number: f64 = item
                .as_float()
                .or(item.as_integer().map(|whole| whole as f64))?;
            (number.is_finite() && number >= 0.0).then_some(number)
        })
    }

    fn value<T>(
        &self,
        key: &str,
        wanted: &str,
        convert: impl Fn(&Item) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(item) = self.table.and_then(|table| table.get(key)) else {
            return Ok(None);
        };
        match convert(item) {
            Some(value) => Ok(Some(value)),
            None => bail!(
                "{}: `{key}` in [{}] is {}; make it {wanted}",
                self.manifest.path.display(),
                self.name,
                item.to_string().trim()
            ),
        }
    }
}
