//! Running a page in headless Chromium.

#![allow(dead_code, reason = "any game may be left out")]

use std::path::Path;
use std::process::{Command, Stdio};

/// The `data-verdict` that the scripts of the page `name` in `folder` leave on its body.
pub(crate) fn verdict(folder: &Path, name: &str) -> Option<String> {
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    // A probe may open pages in frames, which can be narrower than a window and can be reloaded.
    chromium.arg("--allow-file-access-from-files");
    // Chromium refuses to start its sandbox as root.
    chromium.args(is_root(folder).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", folder.join("profile").display()));
    chromium.args(["--virtual-time-budget=5000", "--window-size=1200,900", "--dump-dom"]);
    let output = chromium.arg(folder.join(name)).stderr(Stdio::null()).output().unwrap();
    let page = String::from_utf8_lossy(&output.stdout);
    page.split("data-verdict=\"").nth(1)?.split('"').next().map(String::from)
}

#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&own_file.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}
