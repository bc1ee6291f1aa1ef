//! The comment that a crate's licence asks to go with its code.

use std::fs;
use std::path::PathBuf;

use cargo_metadata::Package;

use crate::bundle::cache::Inputs;

use crate::files;

/// Licences that ask for nothing.
const NO_NOTICE: &[&str] = &["CC0-1.0", "Unlicense", "0BSD", "MIT-0"];

/// The crate's name, version, licence and notice, as plain lines. It is empty for the user's own
/// code: a path dependency that has no licence file, or is not for publishing. `common` gets
/// one line.
pub fn of(package: &Package, inputs: &mut Inputs) -> String {
    let documents = documents(package, inputs);
    let is_private = package.publish.as_ref().is_some_and(Vec::is_empty);
    if package.source.is_none() && (is_private || documents.is_empty()) {
        return line_for_common(package).unwrap_or_default();
    }
    let licence = package
        .license
        .as_deref()
        .unwrap_or("not stated in its manifest");
    let choices = if licence.contains(" AND ") {
        Vec::new()
    } else {
        licence.split([' ', '/', '(', ')']).collect()
    };
    let texts = |wanted: &dyn Fn(&str, &str) -> bool| -> Vec<&str> {
        documents
            .iter()
            .filter(|(name, text)| wanted(name, text))
            .map(|(_, text)| text.trim())
            .collect()
    };
    let mit = texts(&|_, text| text.contains("Permission is hereby granted"));
    let authors: Vec<&str> = package
        .authors
        .iter()
        .filter_map(|author| author.split(" <").next())
        .collect();
    let credit = if authors.is_empty() {
        format!("By the authors of {}.", package.name)
    } else {
        format!("By {}.", authors.join(", "))
    };

    let body = if choices.iter().any(|choice| NO_NOTICE.contains(choice)) {
        String::new()
    } else if choices.contains(&"MIT") && !mit.is_empty() {
        mit.join("\n\n")
    } else if choices.contains(&"Apache-2.0") {
        // Its terms ask for the copyright lines and the NOTICE file; its appendix has a link stand
        // in for the 10 KB of its text.
        let all = texts(&|name, _| !name.starts_with("NOTICE"));
        let is_claim = |line: &&str| line.starts_with("Copyright ") && !line.contains("yyyy");
        let mut lines: Vec<&str> = all
            .iter()
            .flat_map(|text| text.lines().map(str::trim))
            .filter(is_claim)
            .collect();
        lines.extend([credit.as_str(), "Used under the Apache License 2.0, without warranty: https://www.apache.org/licenses/LICENSE-2.0"]);
        lines.extend(texts(&|name, _| name.starts_with("NOTICE")));
        lines.join("\n")
    } else if documents.is_empty() {
        format!("{credit} The package holds no licence text.")
    } else {
        texts(&|_, _| true).join("\n\n")
    };
    let heading = format!(
        "{} {}, changed to fit this file. Licence: {licence}",
        package.name, package.version
    );
    format!("{heading}\n{body}").trim_end().to_owned()
}

/// Tells whoever reads a submission what `common` is.
fn line_for_common(package: &Package) -> Option<String> {
    let (name, version) = (package.name.as_str(), &package.version);
    let (description, licence) = (package.description.as_ref()?, package.license.as_ref()?);
    (name == "common").then(|| format!("{name} {version}: {description}. Licence: {licence}"))
}

/// The package's licence and notice files: each one's name in capitals, and its text.
fn documents(package: &Package, inputs: &mut Inputs) -> Vec<(String, String)> {
    let name = |path: &PathBuf| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase()
    };
    let is_legal = |path: &PathBuf| {
        ["LICEN", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"]
            .iter()
            .any(|start| name(path).starts_with(start))
    };
    let entries = fs::read_dir(package.manifest_path.with_file_name(""))
        .into_iter()
        .flatten()
        .flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_legal).collect();
    paths.extend(package.license_file().map(PathBuf::from));
    paths.sort();
    paths.dedup();
    let read = |path: &PathBuf| {
        inputs.watch(path);
        Some((
            name(path),
            String::from_utf8_lossy(&files::read_bytes(path).ok()?).into_owned(),
        ))
    };
    paths.iter().filter_map(read).collect()
}
