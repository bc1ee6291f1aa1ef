//! Just enough of an HTML document to look elements up and read their text.
//!
//! It is a flat list of tags and texts, not a tree, so no depth of nesting can overflow a stack.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

/// The most tags, texts and faults that a page may hold. The judge's pages have about two thousand.
const MOST_NODES: usize = 200_000;
/// The most elements that one search returns.
const MOST_MATCHES: usize = 100;

#[derive(Debug)]
enum Node {
    Start(StartTag<()>),
    End(Vec<u8>),
    Text(String),
}

#[derive(Debug, Default)]
pub struct Document {
    nodes: Vec<Node>,
    /// Where the first element with each `id` starts.
    ids: HashMap<String, usize>,
}

impl Document {
    pub fn parse(html: &str) -> Result<Self> {
        let mut emitter = DefaultEmitter::default();
        // So that markup inside <script>, <style> and <textarea> stays text.
        emitter.naively_switch_states(true);
        let mut document = Self::default();
        for (count, Ok(token)) in Tokenizer::new_with_emitter(html, emitter).enumerate() {
            document.push(token);
            ensure!(
                count < MOST_NODES,
                "the page has more than the limit of {MOST_NODES} tags and texts; check that it is the right file"
            );
        }
        Ok(document)
    }

    fn push(&mut self, token: Token) {
        let node: Node = match token {
            Token::StartTag(tag) => {
                if let Some(id) = attribute(&tag, "id") {
                    self.ids.entry(id.to_owned()).or_insert(self.nodes.len());
                }
                Node::Start(tag)
            }
            Token::EndTag(tag) => Node::End(tag.name.0),
            Token::String(bytes) => {
                let mut text: String = String::from_utf8_lossy(&bytes).replace('\0', "");
                // As in a browser, a line break right after <pre> is not content.
                if self.nodes.last().is_some_and(|last| last.opens("pre")) && text.starts_with('\n')
                {
                    text.remove(0);
                }
                Node::Text(text)
            }
            _ => return,
        };
        self.nodes.push(node);
    }

    /// The text of the element with this `id`.
    pub fn text_of(&self, id: &str) -> Option<String> {
        Some(text(inside(&self.nodes[*self.ids.get(id)?..])))
    }

    /// The texts of the elements called `name` inside the element with this `id`.
    pub fn texts_in(&self, id: &str, name: &str) -> Vec<String> {
        let Some(&start) = self.ids.get(id) else {
            return Vec::new();
        };
        // Each ends where the next starts, since </td> and </li> are optional.
        inside(&self.nodes[start..])
            .split(|node| node.opens(name))
            .skip(1)
            .take(MOST_MATCHES)
            .map(text)
            .collect()
    }

    /// The text of `<title>`, which is empty if there is none.
    pub fn title(&self) -> String {
        let start = self.nodes.iter().position(|node| node.opens("title"));
        start.map_or_else(String::new, |start| text(inside(&self.nodes[start..])))
    }

    /// The `content` of `<meta name=NAME>`.
    pub fn meta(&self, name: &str) -> Option<&str> {
        self.tags()
            .find(|tag| *tag.name == b"meta" && attribute(tag, "name") == Some(name))
            .and_then(|tag| attribute(tag, "content"))
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.tags()
            .filter_map(|tag| attribute(tag, "class"))
            .any(|classes| classes.split_ascii_whitespace().any(|name| name == class))
    }

    /// Whether the end of the document is there.
    pub fn is_closed(&self) -> bool {
        let mut nodes = self.nodes.iter();
        nodes.any(|node| matches!(node, Node::End(name) if name == b"body" || name == b"html"))
    }

    /// Whether the text has nothing in it that makes a page.
    pub fn is_plain_text(&self) -> bool {
        let is_markup = |node: &Node| {
            ["html", "head", "title", "body", "div"]
                .iter()
                .any(|name| node.opens(name))
        };
        !self.nodes.is_empty() && !self.nodes.iter().any(is_markup)
    }

    fn tags(&self) -> impl Iterator<Item = &StartTag<()>> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Start(tag) => Some(tag),
            _ => None,
        })
    }
}

impl Node {
    fn opens(&self, name: &str) -> bool {
        matches!(self, Self::Start(tag) if *tag.name == name.as_bytes())
    }
}

fn attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<&'a str> {
    str::from_utf8(tag.attributes.get(name.as_bytes())?).ok()
}

/// What lies between the start tag that `nodes` begin with and its end tag.
fn inside(nodes: &[Node]) -> &[Node] {
    let [Node::Start(element), rest @ ..] = nodes else {
        return &[];
    };
    let mut depth: usize = 1;
    let end = rest.iter().position(|node| {
        match node {
            Node::Start(tag) if tag.name == element.name => depth += 1,
            Node::End(name) if *name == *element.name => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    &rest[..end.unwrap_or(rest.len())]
}

fn text(nodes: &[Node]) -> String {
    nodes
        .iter()
        .map(|node| match node {
            Node::Text(text) => text,
            Node::End(name) if name == b"p" => "\n",
            _ if node.opens("br") => "\n",
            _ => "",
        })
        .collect()
}
