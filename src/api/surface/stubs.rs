//! Reads the stubs in `scripts/types`.

use std::fs;
use std::path::Path;

/// The stubs of one file.
pub(super) struct Topic {
    pub file: String,
    pub text: String,
    pub items: Vec<Item>,
}

/// A class, an alias or a global, with the members that one file gives it.
#[derive(Default)]
pub(super) struct Item {
    pub name: String,
    pub parent: Option<String>,
    pub text: String,
    pub fields: Vec<Slot>,
    pub functions: Vec<Function>,
}

/// A field, a parameter or a result.
pub(super) struct Slot {
    pub name: String,
    pub kind: String,
    pub text: String,
}

pub(super) struct Function {
    pub name: String,
    /// As a script calls it, such as `Skill:refresh`.
    pub path: String,
    pub text: String,
    pub parameters: Vec<Slot>,
    pub results: Vec<Slot>,
}

/// The owner of what has no other.
pub(super) const GLOBALS: &str = "Globals";

pub(super) struct Stubs {
    pub topics: Vec<Topic>,
    pub globals: Vec<String>,
}

impl Stubs {
    pub fn read() -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/types");
        let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let mut stubs = Self { topics: Vec::new(), globals: Vec::new() };
        for path in paths {
            let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            let mut blocks = text.split("\n\n").map(Block::new);
            let file = path.file_stem().unwrap().display().to_string();
            let mut topic = Topic { file, text: blocks.next().unwrap().text(), items: Vec::new() };
            blocks.for_each(|block| topic.add(&block, &mut stubs.globals));
            stubs.topics.push(topic);
        }
        stubs
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.topics.iter().flat_map(|topic| &topic.items)
    }
}

/// A comment and the line of code that it describes.
struct Block<'a>(Vec<&'a str>);

impl<'a> Block<'a> {
    fn new(text: &'a str) -> Self {
        Self(text.lines().collect())
    }

    fn text(&self) -> String {
        self.0.iter().filter_map(|line| line.strip_prefix("--- ")).collect::<Vec<_>>().join(" ")
    }

    fn tagged(&self, tag: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter_map(move |line| line.strip_prefix("---@")?.strip_prefix(tag)?.strip_prefix(' '))
    }

    fn slots(&self, tag: &'a str) -> Vec<Slot> {
        let slot = |line: &str| {
            let (name, rest) = if tag == "return" { ("", line) } else { line.split_once(' ').unwrap() };
            let (kind, text) = split_type(rest);
            Slot { name: name.to_owned(), kind: kind.to_owned(), text: text.trim().to_owned() }
        };
        self.tagged(tag).map(slot).collect()
    }
}

/// A type ends at the first space that is not in brackets, nor before a function's result.
fn split_type(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, c)| {
        depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
        c == ' ' && depth == 0 && !text[..at].ends_with(':')
    });
    text.split_at(end.map_or(text.len(), |(at, _)| at))
}

impl Topic {
    fn item(&mut self, name: &str) -> &mut Item {
        if self.items.iter().all(|item| item.name != name) {
            self.items.push(Item { name: name.to_owned(), ..Item::default() });
        }
        self.items.iter_mut().find(|item| item.name == name).unwrap()
    }

    fn add(&mut self, block: &Block, globals: &mut Vec<String>) {
        let code = block.0.iter().find(|line| !line.starts_with("--")).copied().unwrap_or_default();
        let global = code.split_once(" = ").map(|(name, _)| name).filter(|name| !name.starts_with("local "));
        globals.extend(global.map(str::to_owned));
        if let Some(class) = block.tagged("class").next() {
            let (name, parent) =
                class.split_once(": ").map_or((class, None), |(name, parent)| (name, Some(parent)));
            let item = self.item(name);
            (item.parent, item.text) = (parent.map(str::to_owned), block.text());
            item.fields = block.slots("field");
        } else if let Some(alias) = block.slots("alias").pop() {
            self.item(&alias.name).text =
                format!("{} One of `{}`.", block.text(), alias.kind.replace('|', "`, `"));
        } else if let Some(signature) = code.strip_prefix("function ") {
            let mut path = signature.split_once('(').unwrap().0.to_owned();
            let mut parameters = block.slots("param");
            if parameters.extract_if(.., |parameter| parameter.name == "self").count() > 0 {
                path = path.replace('.', ":");
            }
            let (owner, name) = path.split_once(['.', ':']).unwrap_or((GLOBALS, &path));
            globals.extend((owner == GLOBALS).then(|| name.to_owned()));
            let (text, results) = (block.text(), block.slots("return"));
            let function = Function { name: name.to_owned(), path: path.clone(), text, parameters, results };
            self.item(owner).functions.push(function);
        } else {
            let (name, kind) =
                global.zip(block.tagged("type").next()).unwrap_or_else(|| panic!("{:?}", block.0));
            self.item(GLOBALS).fields.push(Slot {
                name: name.to_owned(),
                kind: kind.to_owned(),
                text: block.text(),
            });
        }
    }
}

impl Function {
    pub fn is_hook(&self) -> bool {
        self.text.starts_with("Hook: ")
    }
}
