//! Follows each tutorial as its reader would, in a folder that holds only `examples/`.
//!
//! | on the page | the test |
//! |---|---|
//! | a `sh` block | runs its commands. `animat`, `animat open` and `animat attach` get a terminal of 80x24 |
//! | a `text` block after a `sh` block | finds each of its paragraphs in what the commands printed |
//! | `<!-- file: NAME -->` | writes the next block to that file |
//! | `<!-- keys: TEXT -->` | types into the terminal. `<Enter>`, `<Up>` and the like are keys |
//! | `<!-- shows: TEXT -->` | waits for the text on the screen |
//! | `<!-- terminal: N -->` | turns to the Nth terminal that the page opened |
//! | `<!-- hang up -->` | drops the terminal's connection |
//! | `<!-- leaves -->` | waits for its program to end well |
//! | any other comment | passes over the block that follows it |

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::Signal;
use tempfile::TempDir;

use super::pty::Terminal;

const KEYS: [(&str, &str); 10] = [
    ("<Enter>", "\r"),
    ("<Tab>", "\t"),
    ("<Esc>", "\x1b"),
    ("<Space>", " "),
    ("<Backspace>", "\x7f"),
    ("<Up>", "\x1b[A"),
    ("<Down>", "\x1b[B"),
    ("<Right>", "\x1b[C"),
    ("<Left>", "\x1b[D"),
    ("<Greater>", ">"),
];

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Reader {
    folder: TempDir,
    terminals: Vec<Terminal>,
    current: usize,
    printed: String,
    checks: usize,
}

impl Reader {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let copied = Command::new("cp").arg("-R").arg(in_project("examples")).arg(folder.path()).status();
        assert!(copied.unwrap().success());
        Self { folder, terminals: Vec::new(), current: 0, printed: String::new(), checks: 0 }
    }

    fn shell(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_animat")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.folder.path()).env_clear();
        shell.env("PATH", format!("{}:/usr/bin:/bin", programs.display())).env("LANG", "C.UTF-8");
        shell.env("HOME", self.folder.path()).env("ANIMAT_RUNTIME", self.folder.path());
        shell.env("ANIMAT_SAVES", ".");
        shell
    }

    fn run(&mut self, script: &str) {
        self.printed.clear();
        for line in script.replace("\\\n", " ").lines() {
            let words = shlex::split(line).unwrap();
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            if let ["animat"] | ["animat", "open" | "attach", ..] = words[..] {
                let home = self.folder.path().to_str().unwrap();
                let env = [("HOME", home), ("ANIMAT_RUNTIME", home)];
                self.current = self.terminals.len();
                self.terminals.push(Terminal::start(self.folder.path(), &words[1..], &env));
            } else {
                let done = self.shell(line).output().unwrap();
                let printed = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
                assert!(done.status.success(), "{line}\n{printed}");
                self.printed += &printed;
            }
        }
    }

    fn finds(&mut self, quotes: &str) {
        for quote in quotes.split("\n\n") {
            assert!(
                squeezed(&self.printed).contains(&squeezed(quote)),
                "{quote}\nis not in\n{}",
                self.printed
            );
            self.checks += 1;
        }
    }

    fn obey(&mut self, comment: &str) {
        let (verb, text) = comment.split_once(": ").unwrap_or((comment, ""));
        match verb {
            "keys" => {
                let keys = KEYS.iter().fold(text.to_owned(), |keys, (name, bytes)| keys.replace(name, bytes));
                self.terminals[self.current].send(&keys);
            }
            "shows" => {
                self.terminals[self.current].shows(text);
                self.checks += 1;
            }
            "terminal" => self.current = text.parse::<usize>().unwrap() - 1,
            "hang up" => {
                self.terminals[self.current].signal(Signal::HUP);
            }
            "leaves" => self.terminals[self.current].leaves(),
            _ => {}
        }
    }
}

impl Drop for Reader {
    /// A page that fails halfway must leave no shared world running.
    fn drop(&mut self) {
        self.shell("animat serve --stop class").output().ok();
    }
}

fn follow(name: &str) {
    let page = fs::read_to_string(in_project(&format!("docs/tutorials/{name}.md"))).unwrap();
    let mut reader = Reader::new();
    let mut lines = page.lines();
    let mut comment: Option<&str> = None;
    while let Some(line) = lines.next() {
        let comment_above = comment.take();
        if let Some(text) = line.trim().strip_prefix("<!-- ").and_then(|it| it.strip_suffix(" -->")) {
            reader.obey(text);
            comment = Some(text);
        } else if let Some(language) = line.strip_prefix("```") {
            let block: String =
                lines.by_ref().take_while(|it| *it != "```").flat_map(|it| [it, "\n"]).collect();
            match (comment_above, language) {
                (Some(comment), _) => {
                    if let Some(file) = comment.strip_prefix("file: ") {
                        fs::write(reader.folder.path().join(file), block).unwrap();
                    }
                }
                (None, "sh") => reader.run(&block),
                (None, "text") => reader.finds(&block),
                (None, _) => {}
            }
        }
    }
    assert!(reader.checks >= 3, "{name} shows too little to be checked");
}

#[test]
fn first_steps() {
    follow("first-steps");
}

#[test]
fn level() {
    follow("level");
}

#[test]
fn table() {
    follow("table");
}

#[test]
fn compare_minds() {
    follow("compare-minds");
}

#[test]
fn shared_pasture() {
    follow("shared-pasture");
}
