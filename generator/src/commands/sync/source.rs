//! Reads the schemas out of a URL, a zip, a folder or a file.
//!
//! The names of files and zip entries appear in errors and decide nothing else about where a
//! schema goes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use walkdir::WalkDir;
use zip::ZipArchive;

use super::references::Folder;
use super::{canonical, documents, download};
use crate::commands::stored::file_name;
use crate::load::cfn::{self, Schema};
use crate::{Error, Errors, Result};

/// The most that a source may hold, packed or unpacked. AWS's bundle unpacks to 13 MiB.
const MAX_SOURCE_BYTES: u64 = 256 << 20;
/// AWS's bundle has under 2,000.
const MAX_ZIP_ENTRIES: usize = 100_000;

/// What marks the folder of a project that `cfn init` started.
const CFN_PROJECT_FILE: &str = ".rpdk-config";

/// A schema in canonical form.
pub(super) struct Incoming {
    pub type_name: String,
    pub bytes: Vec<u8>,
    origin: String,
}

/// Every schema of the source, by the name of the file that it belongs in.
pub(super) fn read(source: &Path) -> Result<BTreeMap<String, Incoming>> {
    let name = source.display().to_string();
    let mut reader = Reader { source: &name, ..Reader::default() };
    if name.starts_with("https://") || name.starts_with("http://") {
        reader.read_file_or_zip(&download::fetch(&name, MAX_SOURCE_BYTES)?)?;
    } else if name == "-" {
        reader.source = "standard input";
        reader.read_file_or_zip(&read_up_to(MAX_SOURCE_BYTES, "-", Ok(io::stdin()))?)?;
    } else if source.is_dir() {
        reader.folder = Some(Folder::new(source).map_err(|error| unreadable(&name, error))?);
        reader.read_folder(source)?;
        reader.forgive_fragments();
    } else {
        reader.read_file_or_zip(&read_up_to(MAX_SOURCE_BYTES, &name, File::open(source))?)?;
    }
    let schemas = reader.errors.or(reader.schemas)?;
    if schemas.is_empty() {
        let remedy = "name a zip, folder or file of CloudFormation resource schemas";
        return Err(Error::new(name, "there is no schema in it", remedy).into());
    }
    Ok(schemas)
}

/// A fault in one file is kept in `errors`. One that concerns the whole source ends the reading.
#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    schemas: BTreeMap<String, Incoming>,
    /// The source, if it is a folder.
    folder: Option<Folder>,
    unpacked_bytes: u64,
    errors: Errors,
}

impl Reader<'_> {
    fn read_file_or_zip(&mut self, bytes: &[u8]) -> Result<()> {
        self.check_size(bytes.len() as u64)?;
        if bytes.starts_with(b"PK") { self.read_zip(bytes) } else { self.add(self.source, bytes) }
    }

    fn read_zip(&mut self, bytes: &[u8]) -> Result<()> {
        let source = self.source;
        let damaged = |error| {
            Error::new(source, format!("the zip cannot be read: {error}"), "download it again")
        };
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if zip.len() > MAX_ZIP_ENTRIES {
            let message = format!("the zip is over the limit of {MAX_ZIP_ENTRIES} entries");
            return Err(Error::new(source, message, "sync only the schemas in it").into());
        }
        // The declared size refuses most oversized zips at once, and `add_member` those that lie.
        self.check_size(zip.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
        for index in 0..zip.len() {
            let entry = zip.by_index(index).map_err(damaged)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let hidden = name.rsplit(['/', '\\']).next().is_some_and(|last| last.starts_with('.'));
            if !entry.is_dir() && !hidden {
                self.add_member(&format!("{source}/{name}"), Ok(entry))?;
            }
        }
        Ok(())
    }

    fn read_folder(&mut self, folder: &Path) -> Result<()> {
        // Links to folders are not followed, so that the walk ends.
        let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| unreadable(folder.display(), error.into()))?;
            let path = entry.path();
            let is_folder = entry.depth() == 0 || entry.file_type().is_dir();
            let is_hidden =
                entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_project = is_folder && !is_hidden && path.join(CFN_PROJECT_FILE).is_file();
            if is_project {
                self.read_cfn_project(path)?;
            } else if !is_hidden && path.is_file() {
                self.add_member(&path.display().to_string(), File::open(path))?;
            }
            if is_project || (is_folder && is_hidden) {
                entries.skip_current_dir();
            }
        }
        Ok(())
    }

    /// Such a project is full of other JSON and of templates. Its one schema is named after its type.
    fn read_cfn_project(&mut self, folder: &Path) -> Result<()> {
        let file = folder.join(CFN_PROJECT_FILE);
        let name = file.display().to_string();
        let bytes = read_up_to(cfn::MAX_FILE_BYTES as u64, &name, File::open(file))?;
        let settings = cfn::parse_json(&name, &bytes)?;
        if settings.get("artifact_type").is_some_and(|kind| kind != "RESOURCE") {
            return Ok(());
        }
        let type_name = settings["typeName"].as_str().filter(|it| cfn::is_type_name(it));
        let unnamed = || Error::new(&name, "it names no type", "restore the file").at("/typeName");
        let schema = folder.join(file_name(type_name.ok_or_else(unnamed)?));
        self.add_member(&schema.display().to_string(), File::open(&schema))
    }

    /// A file that a schema refers to need not be one itself.
    fn forgive_fragments(&mut self) {
        let Self { folder: Some(folder), errors, schemas, .. } = self else { return };
        let is_fragment = |file: &str| {
            folder.was_referred_to(Path::new(file)) && schemas.values().all(|it| it.origin != file)
        };
        errors.0.retain(|it| it.place.as_deref() != Some("/typeName") || !is_fragment(&it.file));
    }

    /// Adds one of many files, unless it is a licence, a README or the like.
    fn add_member(&mut self, name: &str, file: io::Result<impl Read>) -> Result<()> {
        let bytes = read_up_to(cfn::MAX_FILE_BYTES as u64, name, file)?;
        if cfn::is_meant_as_schema(name, &bytes) {
            return self.add(name, &bytes);
        }
        if let Some(kind) = documents::archive(&bytes) {
            eprintln!("warning: {name} is left out, because it is {kind}; unpack it to sync it");
        }
        self.spend(bytes.len())
    }

    fn add(&mut self, origin: &str, bytes: &[u8]) -> Result<()> {
        let mut stored_bytes = 0;
        for schema in documents::schemas(origin, bytes) {
            let Some(schema) = self.errors.keep(schema) else { continue };
            let incoming = incoming(origin, schema, self.folder.as_mut());
            let Some(incoming) = self.errors.keep(incoming) else { continue };
            stored_bytes += incoming.bytes.len();
            self.check_size(stored_bytes as u64)?;
            if let Some(first) = self.schemas.insert(file_name(&incoming.type_name), incoming) {
                let message = format!("{} is also defined in {}", first.type_name, first.origin);
                let error = Error::new(origin, message, "keep one of the two files");
                self.errors.push(error.at("/typeName"));
            }
        }
        self.spend(bytes.len().max(stored_bytes))
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.unpacked_bytes += bytes as u64;
        self.check_size(self.unpacked_bytes)
    }

    fn check_size(&self, bytes: u64) -> Result<()> {
        if bytes > MAX_SOURCE_BYTES {
            let message =
                format!("unpacked, it is over the limit of {} MiB", MAX_SOURCE_BYTES >> 20);
            return Err(Error::new(self.source, message, "sync it in smaller parts").into());
        }
        Ok(())
    }
}

fn incoming(origin: &str, mut schema: Schema, folder: Option<&mut Folder>) -> Result<Incoming> {
    if let Some(folder) = folder {
        folder.gather(Path::new(origin), &mut schema.json)?;
        schema.json.sort_all_objects();
    }
    let type_name = schema.type_name.clone();
    Ok(Incoming { type_name, bytes: canonical::bytes(schema)?, origin: origin.into() })
}

/// Reads one byte past the limit at most, which is enough for the caller to refuse the file.
fn read_up_to(limit: u64, name: &str, file: io::Result<impl Read>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = file.and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(name, error))?;
    Ok(bytes)
}

fn unreadable(name: impl std::fmt::Display, error: io::Error) -> Error {
    Error::new(name, error, "check that it exists, is whole and can be read")
}
