//! The comment that a crate's licence asks to go with its code.

use std::path::PathBuf;

use cargo_metadata::Package;

use crate::cache::inputs::{self, Inputs};
use crate::files;

/// Licences that ask for nothing.
const NO_NOTICE: &[&str] = &["CC0-1.0", "Unlicense", "0BSD", "MIT-0"];

/// How the names of licence and notice files begin.
const LEGAL_FILES: [&str; 5] = ["LICEN", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"];

/// The crate's name, version, licence and notice, as plain lines. It is empty for the user's own
/// code: a path dependency that has no licence file, or is not for publishing. `common` gets
/// one line.
pub fn of(package: &Package, inputs: &mut Inputs) -> String {
    let documents = documents(package, inputs);
    let is_private = package.publish.as_ref().is_some_and(Vec::is_empty);
    if package.source.is_none() && (is_private || documents.is_empty()) {
        return line_for_common(package).unwrap_or_default();
    }
    let licence = (package.license.as_deref()).unwrap_or("not stated in its manifest");
    let allows = |choice: &str| {
        !licence.contains(" AND ") && licence.split([' ', '/', '(', ')']).any(|it| it == choice)
    };
    let texts = |wanted: fn(&str, &str) -> bool| -> Vec<&str> {
        let chosen = documents.iter().filter(|(name, text)| wanted(name, text));
        chosen.map(|(_, text)| text.trim()).collect()
    };
    let mit = texts(|_, text| text.contains("Permission is hereby granted"));
    let authors = (package.authors.iter()).filter_map(|author| author.split(" <").next());
    let credit = match Vec::from_iter(authors).join(", ").as_str() {
        "" => format!("By the authors of {}.", package.name),
        authors => format!("By {authors}."),
    };

    let body = if NO_NOTICE.iter().any(|choice| allows(choice)) {
        String::new()
    } else if allows("MIT") && !mit.is_empty() {
        mit.join("\n\n")
    } else if allows("Apache-2.0") {
        // Its terms ask for the copyright lines and the NOTICE file; its appendix has a link stand
        // in for the 10 KB of its text.
        let all = texts(|name, _| !name.starts_with("NOTICE"));
        let is_claim = |line: &&str| line.starts_with("Copyright ") && !line.contains("yyyy");
        let lines = all.iter().flat_map(|text| text.lines().map(str::trim));
        let mut lines = Vec::from_iter(lines.filter(is_claim));
        lines.extend([credit.as_str(), "Used under the Apache License 2.0, without warranty: https://www.apache.org/licenses/LICENSE-2.0"]);
        lines.extend(texts(|name, _| name.starts_with("NOTICE")));
        lines.join("\n")
    } else if documents.is_empty() {
        format!("{credit} The package holds no licence text.")
    } else {
        texts(|_, _| true).join("\n\n")
    };
    let Package { name, version, .. } = package;
    let notice = format!("{name} {version}, changed to fit this file. Licence: {licence}\n{body}");
    notice.trim_end().to_owned()
}

/// Tells whoever reads a submission what `common` is.
fn line_for_common(package: &Package) -> Option<String> {
    let Package { name, version, .. } = package;
    let description = package.description.as_ref()?;
    let licence = package.license.as_ref()?;
    (*name == "common").then(|| format!("{name} {version}: {description}. Licence: {licence}"))
}

/// The package's licence and notice files: each one's name in capitals, and its text.
fn documents(package: &Package, inputs: &mut Inputs) -> Vec<(String, String)> {
    let name = |path: &PathBuf| Some(path.file_name()?.to_string_lossy().to_uppercase());
    let is_legal = |name: String| LEGAL_FILES.iter().any(|start| name.starts_with(start));
    let mut paths = inputs::children(&package.manifest_path.as_std_path().with_file_name(""));
    paths.retain(|path| name(path).is_some_and(is_legal));
    paths.extend(package.license_file().map(PathBuf::from));
    paths.sort();
    paths.dedup();
    let read = |path: &PathBuf| {
        inputs.watch(path);
        let bytes = files::read_bytes(path).ok()?;
        Some((name(path)?, String::from_utf8_lossy(&bytes).into_owned()))
    };
    paths.iter().filter_map(read).collect()
}
