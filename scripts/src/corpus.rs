//! Reads a local copy of testcase.ac's data, one problem at a time. Nothing is written there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::workspace::{Case, ProblemId, Workspace, sorted_naturally};
use crate::{files, inputs};

/// The folder that the setting `corpus` names.
#[derive(Debug)]
pub struct Corpus {
    root: PathBuf,
}

/// What the corpus has for one problem.
#[derive(Debug)]
pub struct Entry {
    pub folder: PathBuf,
    /// In the order of their names.
    pub files: Vec<PathBuf>,
}

/// A problem's `metadata.yaml`. Every key is optional, and others are ignored.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub title: Option<String>,
    pub time_limit_ms: Option<f64>,
    pub memory_limit_mb: Option<f64>,
    pub is_special_judge: bool,
    /// Whether the problem has no input.
    pub output_only: bool,
    /// The language of each file that is not in the usual one, such as `cpp14`.
    pub codes: BTreeMap<String, String>,
}

impl Corpus {
    /// The workspace's corpus, if one is set.
    pub fn of(workspace: &Workspace) -> Result<Option<Self>> {
        let Some(root) = workspace.corpus_folder()? else {
            return Ok(None);
        };
        let (folder, manifest) = (workspace.relative(&root), workspace.manifest.path.display());
        ensure!(
            root.is_dir(),
            "the corpus {} is not there; clone testcase-ac/testcase-ac into it, or correct `corpus` in {manifest}",
            folder.display()
        );
        ensure!(
            root.join("testcase").join("boj").is_dir(),
            "the corpus {} has no folder testcase/boj; set `corpus` in {manifest} to the top folder of testcase-ac",
            folder.display()
        );
        Ok(Some(Self { root }))
    }

    /// The folder of its `testlib.h`.
    pub fn testlib_folder(&self) -> PathBuf {
        self.root.join("third_party").join("testlib")
    }

    /// Its data for the problem `id`, if it has any.
    pub fn entry(&self, id: ProblemId) -> Option<Entry> {
        let folder = self.root.join("testcase").join("boj").join(id.to_string());
        let mut files = inputs::children(&folder);
        files.retain(|file| file.is_file());
        (!files.is_empty()).then_some(Entry { folder, files })
    }
}

impl Entry {
    pub fn metadata(&self) -> Result<Metadata> {
        let file = self.folder.join("metadata.yaml");
        if !file.exists() {
            return Ok(Metadata::default());
        }
        let metadata: Result<Option<Metadata>> = serde_saphyr::from_str(&files::read_text(&file)?)
            .map_err(|error| anyhow!("{}", error.without_snippet()));
        metadata.map(Option::unwrap_or_default).with_context(|| {
            let file = file.display();
            format!("{file} is not used; correct it, or restore it with `git checkout`")
        })
    }

    /// Its fixed inputs, the samples among them. Each is named by its file.
    pub fn cases(&self) -> Vec<Case> {
        let case = |input: &PathBuf| {
            let name = input.file_name()?.to_str()?;
            let is_input = name.contains(".in") || name.starts_with("testcase");
            (is_input && !name.contains(".out")).then(|| Case {
                name: name.to_owned(),
                input: input.clone(),
                expected: Some(self.folder.join(name.replacen(".in", ".out", 1)))
                    .filter(|answer| answer != input && answer.is_file()),
            })
        };
        sorted_naturally(self.files.iter().filter_map(case).collect())
    }
}

/// The answer that the corpus has for the input that a single generator prints.
pub fn answer_beside(single_generator: &Path) -> Option<PathBuf> {
    Some(single_generator.with_added_extension("out")).filter(|answer| answer.is_file())
}
