use serde_json::{Value, json};

use crate::{Sandbox, schema};

const CHANGELOG: &str = "project/CHANGELOG.md";

fn put(sandbox: &Sandbox, name: &str, edit: impl FnOnce(&mut Value)) {
    let mut thing = schema(&format!("Acme::Shop::{name}"));
    edit(&mut thing);
    sandbox.write(&format!("project/schemas/types/{name}.json"), thing.to_string());
}

/// At version 1.0.0, with the types `Queue` and `Till`, in a repository without a commit.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = "runtime.version = '0.1'\n[provider]\nname = 'acme'\nshort_names = true\n";
    sandbox.write("project/schemas/ccforge.toml", format!("{settings}version = '1.0.0' # ours\n"));
    put(&sandbox, "Queue", |_| {});
    put(&sandbox, "Till", |_| {});
    sandbox.git("init");
    sandbox
}

#[test]
fn each_release_finds_the_last_without_a_tag_and_fits_the_worst_change() {
    let sandbox = project();
    let lock = |version| {
        format!("[[package]]\nname = 'terraform-provider-acme'\nversion = \"{version}\"\n")
    };
    sandbox.write("project/Cargo.lock", lock("1.0.0"));
    assert!(sandbox.run("release").starts_with("1.0.0 is the first release"));
    assert!(sandbox.refuses("release").contains("the entry for 1.0.0 is in no commit"));
    sandbox.commit();
    assert_eq!(sandbox.run("release"), "Nothing has changed since 1.0.0.\n");

    put(&sandbox, "Queue", |it| it["description"] = json!("A queue."));
    assert!(sandbox.run("release").starts_with("1.0.1 follows 1.0.0"));
    sandbox.commit();
    put(&sandbox, "Shelf", |_| {});
    // Rewording an entry does not move the release to a later commit.
    sandbox.write(CHANGELOG, sandbox.text(CHANGELOG).replace("# Changelog", "# Changes\n\nOurs."));
    sandbox.commit();
    assert!(sandbox.run("release").starts_with("1.1.0 follows 1.0.1"));
    sandbox.commit();

    std::fs::remove_file(sandbox.path("project/schemas/types/Till.json")).unwrap();
    put(&sandbox, "Shelf", |it| it["properties"]["Size"]["default"] = json!(1));
    put(&sandbox, "Queue", |it| {
        it["description"] = json!("A queue.");
        it["required"] = json!(["Size"]);
        it["handlers"]["read"]["permissions"] = json!(["shop:GetQueue"]);
    });
    let before = sandbox.files("project");
    assert!(sandbox.run("release --dry-run").contains("## 2.0.0 - "));
    assert!(sandbox.files("project") == before);
    assert!(sandbox.refuses("release --version 1.2.0").contains("would hide changes that break"));
    sandbox.run("release");
    sandbox.run("generate --check");
    assert!(sandbox.text("project/schemas/ccforge.toml").ends_with("version = \"2.0.0\" # ours\n"));
    assert_eq!(sandbox.text("project/Cargo.lock"), lock("2.0.0"));
    assert_eq!(sandbox.git("rev-list --all --count") + &sandbox.git("tag"), "4\n");

    let changelog = sandbox.text(CHANGELOG);
    let undated = changelog.lines().map(|line| match line.split_once(" - 20") {
        Some((heading, _)) if line.starts_with("## ") => heading,
        _ => line,
    });
    insta::assert_snapshot!(undated.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_tag_is_a_release_and_a_shallow_clone_is_refused() {
    let sandbox = project();
    sandbox.commit();
    sandbox.git("tag v1.0.0");
    // Another project's, in the same repository.
    sandbox.git("tag v7.0.0");
    put(&sandbox, "Shelf", |_| {});
    sandbox.commit();
    assert!(sandbox.run("release --dry-run").starts_with("1.1.0 follows 1.0.0: 0 breaking"));
    assert!(sandbox.run("release --base HEAD").starts_with("Nothing has changed"));

    sandbox.git("clone --depth=1 --no-local . shallow");
    let mut release = sandbox.command("release -C shallow/project");
    assert!(crate::printed(2, release.output().unwrap()).contains("the clone is shallow"));
}

#[test]
fn dist_gathers_zips_and_refuses_what_it_cannot_build_before_it_starts() {
    let sandbox = project();
    let refusals = [
        ("dist", "there is no provider yet"),
        ("dist --no-build", "build a zip with `ccforge dist`"),
        ("dist --target wasm32-wasip1", "Terraform has no platform"),
        ("dist --zig --target aarch64-unknown-linux-gnu", "a musl target"),
        (
            "dist --target x86_64-pc-windows-gnu --target x86_64-pc-windows-msvc",
            "windows_amd64 too",
        ),
    ];
    for (command, error) in refusals {
        assert!(sandbox.refuses(command).contains(error), "{command}");
    }
    sandbox.write("out/terraform-provider-acme_1.0.0_darwin_arm64.zip", "abc");
    sandbox.write("out/terraform-provider-acme_1.0.0-rc.1_darwin_arm64.zip", "older");
    sandbox.write("out/terraform-provider-acme_1.0.0-rc.1_SHA256SUMS", "older");
    let printed = sandbox.run("dist --no-build --out out").replace('\\', "/");
    let signs_one_file = "gpg --detach-sign -- 'out/terraform-provider-acme_1.0.0_SHA256SUMS'\n";
    assert!(printed.ends_with(signs_one_file), "{printed}");
    let sums = sandbox.text("out/terraform-provider-acme_1.0.0_SHA256SUMS");
    let ends: Vec<_> = sums.lines().map(|line| line.rsplit_once("1.0.0_").unwrap().1).collect();
    assert_eq!(ends, ["darwin_arm64.zip", "manifest.json"]);
    assert!(sums.starts_with("ba7816bf8f01cfea"), "the SHA-256 of `abc`");

    let signature = "out/terraform-provider-acme_1.0.0_SHA256SUMS.sig";
    sandbox.write(signature, "signed");
    sandbox.run("dist --no-build --out out");
    assert!(sandbox.path(signature).exists());
    sandbox.write("out/terraform-provider-acme_1.0.0_linux_arm64.zip", "more");
    sandbox.run("dist --no-build --out out");
    assert!(!sandbox.path(signature).exists(), "it signs other checksums");
}

#[test]
fn notes_over_githubs_limit_link_to_the_rest() {
    let sandbox = project();
    assert!(sandbox.refuses("release --notes https://example.com").contains("no entry for 1.0.0"));
    let entry =
        |lines| format!("## 1.0.0 - 2030-01-01\n\n{}\n## 0.9.0\n\nOlder.\n", "- é\n".repeat(lines));
    sandbox.write(CHANGELOG, entry(2));
    assert_eq!(sandbox.run("release --notes https://example.com"), "- é\n- é\n");
    sandbox.write(CHANGELOG, entry(40_000));
    let notes = sandbox.run("release --notes https://example.com");
    assert!((100_000..125_000).contains(&notes.len()));
    assert!(notes.ends_with("- é\n\nThe rest is in [the changelog](<https://example.com>).\n"));
}
