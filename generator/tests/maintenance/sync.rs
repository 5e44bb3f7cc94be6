use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::{fs, thread};

use insta::assert_snapshot;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Sandbox, printed, schema};

const TYPES: &str = "project/schemas/types";

fn text(type_name: &str) -> String {
    schema(type_name).to_string()
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn order_that_means_nothing_changes_no_byte_and_other_order_is_kept() {
    let sandbox = Sandbox::new();
    let sync = |order: fn(&str, &str) -> String| {
        let pair = |a: &str, b: &str| format!("[{}]", order(a, b));
        let (names, pointers) = (pair(r#""A""#, r#""B""#), pair(r#""/a""#, r#""/b""#));
        let members = order(
            &format!(r#""enum": {{"enum": {}}}"#, pair("9", "10")),
            &format!(
                r#""default": {{"default": {{"required": [2, 1]}}, "oneOf": [{{"required": {names}}}]}}"#
            ),
        );
        let lists = order(
            &format!(r#""readOnlyProperties": {pointers}, "primaryIdentifier": ["/b", "/a"]"#),
            &format!(r#""handlers": {{"read": {{"permissions": {names}}}}}"#),
        );
        let schema =
            format!(r#"{{"typeName": "My::Own::Thing", "properties": {{{members}}}, {lists}}}"#);
        sandbox.write("in.json", schema);
        sandbox.run("sync --from in.json")
    };
    assert!(sync(|a, b| format!("{b}, {a}")).contains("1 added"));
    assert!(sync(|a, b| format!("{a}, {b}")).contains("0 updated, 1 unchanged"));
    let stored: serde_json::Value =
        serde_json::from_slice(&sandbox.files(TYPES)["my-own-thing.json"]).unwrap();
    assert_eq!(stored["primaryIdentifier"], json!(["/b", "/a"]));
    assert_eq!(stored["properties"]["default"]["default"]["required"], json!([2, 1]));
    assert_eq!(stored["properties"]["enum"]["enum"], json!([9, 10]));
}

#[test]
fn every_form_of_a_schema_gives_the_same_file() {
    let plain = format!("{:#}", schema("My::Own::Thing"));
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let described = json!({ "Type": "RESOURCE", "Schema": plain }).to_string();
    let sandbox = Sandbox::new();
    sandbox.write("plain", &plain);
    sandbox.run("sync --from plain");
    let forms = [
        ("bom.json", format!("\u{feff}{plain}").into_bytes()),
        ("crlf.JSON", plain.replace('\n', "\r\n").into_bytes()),
        ("folder/deep/schéma.txt", utf16(&plain)),
        ("described.json", utf16(&described)),
        ("queried.json", json!(plain).to_string().into_bytes()),
        (
            "bundle",
            zip(&[("../../up.json", &plain), ("__MACOSX/._up.json", "?"), ("README", "Hi")]),
        ),
    ];
    sandbox.write("folder/LICENSE", "Not a schema");
    for (path, bytes) in forms {
        sandbox.write(path, bytes);
        let before = sandbox.files("");
        let summary = sandbox.run(&format!("sync --from {}", path.split('/').next().unwrap()));
        assert!(summary.contains("1 unchanged"), "{path}: {summary}");
        assert!(before == sandbox.files(""), "{path}");
    }
    let input = fs::File::open(sandbox.path("described.json")).unwrap();
    let output = sandbox.command("sync --from -").stdin(input).output().unwrap();
    assert!(printed(0, output).contains("1 unchanged"));
}

#[test]
fn several_results_in_one_stream_give_the_same_files_in_json_and_in_yaml() {
    let schemas = ["My::Own::A", "My::Own::B"].map(|name| format!("{:#}", schema(name)));
    let each =
        |form: &dyn Fn(&str) -> String| schemas.iter().map(|it| form(it)).collect::<String>();
    let described = |schema: &str| json!({ "Arn": "arn:a", "Schema": schema, "Type": "RESOURCE" });
    let quoted = |schema: &str| format!("Arn: arn:a\nSchema: {}\nType: RESOURCE\n", json!(schema));
    let block = |schema: &str| format!("---\nSchema: |\n  {}\n", schema.replace('\n', "\n  "));
    let sandbox = Sandbox::new();
    sandbox.write("plain", schemas.join("\n"));
    assert!(sandbox.run("sync --from plain").contains("2 added"));
    let streams = [
        each(&|it| format!("{:#}\n", described(it))),
        each(&|it| format!("{}\n", json!(it))),
        json!([described(&schemas[0]), described(&schemas[1])]).to_string(),
        each(&quoted),
        each(&quoted).replace('\n', "\r\n"),
        format!("# Ours\n{}", each(&block)),
        each(&|it| format!("- {}\n", quoted(it).trim_end().replace('\n', "\n  "))),
    ];
    for stream in streams {
        sandbox.write("stream", &stream);
        let summary = sandbox.run("sync --from stream");
        assert!(summary.contains("0 added, 0 updated, 2 unchanged"), "{stream}: {summary}");
    }
}

#[test]
fn comments_archives_and_repeated_keys_are_named_as_the_cause() {
    let sandbox = Sandbox::new();
    let refusal = |bytes: &[u8]| {
        sandbox.write("in", bytes);
        sandbox.refuses("sync --from in")
    };
    let schema = text("My::Own::A");
    for commented in ["// Ours\n{}", "# Ours\n{}", "{\n  /* Ours */ }", "{ \"a\": 1 // Ours\n}"] {
        let errors = refusal(commented.as_bytes());
        assert!(errors.contains("this is a comment"), "{errors}");
    }
    assert!(refusal(b"\x1f\x8b\x08\0").contains("this is a gzip file"));
    assert!(refusal(&[&[b'a'; 257][..], b"ustar\0"].concat()).contains("this is a tar archive"));
    assert!(
        refusal(format!("Schema: {}\n", json!(schema)).repeat(2).as_bytes()).contains("duplicate")
    );
    assert!(refusal(format!("{schema}\n{{}}").as_bytes()).contains("in (item 2)"));

    sandbox.write("folder/bundle.zip", zip(&[("a.json", &schema)]));
    assert!(sandbox.refuses("sync --from folder").contains("because it is a zip archive"));
}

#[test]
fn a_type_replaces_its_file_under_any_name_and_prune_removes_only_schemas() {
    let sandbox = Sandbox::new();
    sandbox.write("project/schemas/types/old/My_Own_A.txt", text("My::Own::A"));
    sandbox.write("project/schemas/types/my-own-b.json", "{ broken");
    sandbox.write("project/schemas/types/c.json", text("My::Own::C"));
    sandbox.write("project/schemas/types/README.md", "Ours");
    sandbox.write("in.zip", zip(&[("1", &text("My::Own::A")), ("2", &text("My::Own::B"))]));
    assert_snapshot!(sandbox.run("sync --from in.zip"), @r"
    schemas/types: 1 added, 1 updated, 0 unchanged, 0 removed
    1 not in the source and kept; `--prune` removes them
    ");
    assert_eq!(sandbox.names(TYPES), ["README.md", "c.json", "my-own-a.json", "my-own-b.json"]);
    assert!(sandbox.run("sync --from in.zip --prune").contains("removed My::Own::C"));
    assert_eq!(sandbox.names(TYPES), ["README.md", "my-own-a.json", "my-own-b.json"]);

    sandbox.write("project/schemas/types/my-own-a.json", text("My::Own::Z"));
    assert!(sandbox.refuses("sync --from in.zip").contains("rename it to my-own-z.json"));
}

#[test]
fn every_fault_is_reported_and_nothing_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.json", text("My::Own::A"));
    sandbox.write("in/again.json", text("My::Own::A"));
    sandbox.write("in/broken.json", "{\n  \"typeName\": ,");
    sandbox.write("in/escape.json", text("../..::Own::A"));
    sandbox.write("in/hook.json", r#"{"Type": "HOOK", "Schema": "{}"}"#);
    sandbox.write("in/template.json", r#"{"Resources": {}}"#);
    let wide = format!("{}{}0{}", "[".repeat(120), "0,".repeat(80_000), "]".repeat(120));
    let indented = format!(r#"{{"typeName": "My::Own::B", "properties": {{}}, "x": {wide}}}"#);
    sandbox.write("in/wide.json", indented);
    sandbox.write("empty/README.md", "Nothing here");
    let errors = sandbox.refuses("sync --from in") + &sandbox.refuses("sync --from empty --prune");
    assert_snapshot!(errors);
}

#[test]
fn a_zip_that_declares_too_much_is_refused_unread() {
    let mut bytes = zip(&[("a.json", &text("My::Own::A"))]);
    let directory = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    let sandbox = Sandbox::new();
    sandbox.write("big.zip", bytes);
    assert!(sandbox.refuses("sync --from big.zip").contains("over the limit of 256 MiB"));
}

/// Answers one connection with each response in turn, and gives the address and the request lines.
fn serve(responses: Vec<Vec<u8>>) -> (String, thread::JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let answer = move |response: Vec<u8>| {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let mut head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        stream.write_all(&response).unwrap();
        head.remove(0)
    };
    (address, thread::spawn(move || responses.into_iter().map(answer).collect()))
}

fn response(status: u16, length: usize, body: &[u8]) -> Vec<u8> {
    let head =
        format!("HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    [head.as_bytes(), body].concat()
}

#[test]
fn a_download_is_retried_and_a_failed_one_changes_nothing() {
    let bundle = zip(&[("a.json", &text("My::Own::A"))]);
    let half = &bundle[..bundle.len() / 2];
    let (address, server) = serve(vec![
        response(404, 0, b""),
        response(200, half.len(), half),
        response(200, 1 << 30, b""),
        response(503, 0, b""),
        response(200, bundle.len(), half),
        response(200, bundle.len(), &bundle),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("project/schemas/types/b.json", text("My::Own::B"));
    let sync = format!("sync --prune --from http://{address}/bundle.zip");
    assert!(sandbox.refuses(&sync).contains("404"));
    assert!(sandbox.refuses(&sync).contains("the zip cannot be read"));
    assert!(sandbox.refuses(&sync).contains("limit"));
    assert_eq!(sandbox.run(&sync).matches("trying again").count(), 2);
    assert_eq!(sandbox.names(TYPES), ["my-own-a.json"]);
    server.join().unwrap();
}

#[test]
fn a_download_goes_through_the_proxy() {
    let (proxy, server) = serve(vec![response(403, 0, b"")]);
    let origin = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = origin.local_addr().unwrap();
    let sandbox = Sandbox::new();
    let mut sync = sandbox.command(&format!("sync --from https://{origin}/bundle.zip"));
    let errors = printed(2, sync.env("HTTPS_PROXY", format!("http://{proxy}")).output().unwrap());
    assert!(errors.contains("403"), "{errors}");
    assert_eq!(server.join().unwrap(), [format!("CONNECT {origin} HTTP/1.1")]);
}

#[test]
fn an_https_source_is_asked_over_tls() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = thread::spawn(move || {
        let (stream, _) = listener.accept().unwrap();
        BufReader::new(stream).fill_buf().unwrap()[0]
    });
    let errors = Sandbox::new().refuses(&format!("sync --from https://{address}/bundle.zip"));
    assert!(errors.contains("the download failed"), "{errors}");
    const TLS_HANDSHAKE: u8 = 22;
    assert_eq!(server.join().unwrap(), TLS_HANDSHAKE);
}
