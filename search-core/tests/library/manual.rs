//! The Rust in the manual is cut from the examples, which the tests compile and run, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

const PAGES: [&str; 5] = ["README.md", "docs/chance.md", "docs/plugins.md", "docs/searches.md", "docs/web.md"];
const EXAMPLES: [&str; 3] = ["search-core/examples", "plugins/arena/examples", "verify/web/tests"];

/// Whole lines without their indentation, so that a block may show the inside of a function.
fn unindented(code: &str) -> String {
    code.lines().fold("\n".into(), |text, line| text + line.trim_start() + "\n")
}

fn sources(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension() == Some("rs".as_ref()) => vec![unindented(&fs::read_to_string(path).unwrap())],
        Err(_) => Vec::new(),
    }
}

/// `None` in a packaged crate, which Cargo marks with this file, and which has no manual beside it.
fn checkout() -> Option<PathBuf> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    (!package.join("Cargo.toml.orig").exists()).then(|| package.join(".."))
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    prose(page).lines().filter(|line| line.starts_with('#')).any(|heading| {
        let kept = heading.replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "");
        kept.trim().to_lowercase().replace(' ', "-") == anchor
    })
}

#[test]
fn no_link_is_dead_and_the_readme_lists_every_page() {
    let Some(root) = checkout() else { return };
    let readme = root.join("README.md");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in docs.chain([readme.clone()]).filter(|page| page.extension() == Some("md".as_ref())) {
        let name = page.file_name().unwrap().display();
        assert!(page == readme || prose(&readme).contains(&format!("(docs/{name})")), "the README lacks {name}");
        for opened in prose(&page).split("](").skip(1).filter(|opened| !opened.starts_with("https:")) {
            let (link, _) = opened.split_once(')').unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists() && (anchor.is_empty() || has_heading(&target, anchor)), "{name} links to {link}");
        }
    }
}

#[test]
fn every_block_of_rust_is_an_excerpt_of_an_example() {
    let Some(root) = checkout() else { return };
    let sources: Vec<String> = EXAMPLES.iter().flat_map(|folder| sources(&root.join(folder))).collect();
    let mut blocks = 0;
    for page in PAGES {
        for opened in fs::read_to_string(root.join(page)).unwrap().split("```rust").skip(1) {
            let (_attributes, rest) = opened.split_once('\n').unwrap();
            let (block, _) = rest.split_once("```").unwrap();
            let excerpt = unindented(block);
            assert!(
                sources.iter().any(|source| source.contains(&excerpt)),
                "no example has this from {page}:\n{block}"
            );
            blocks += 1;
        }
    }
    assert!(blocks > 0);
}
