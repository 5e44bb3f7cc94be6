//! The attributes of a schema, encoded as they are added. Terraform asks for those of every type
//! before each plan, and this spares building a message for each.

/// All but the type.
#[derive(Clone, Copy, Default)]
pub struct Attribute<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub deprecated: bool,
    pub write_only: bool,
}

/// How a nested type or block holds its objects.
#[derive(Clone, Copy, PartialEq)]
pub enum Nesting {
    Single = 1,
    List = 2,
    Set = 3,
    Map = 4,
}

/// Those of a block or of a nested type.
pub struct Attributes<'a> {
    encoded: &'a mut Vec<u8>,
    pub are_nested: bool,
}

impl<'a> Attributes<'a> {
    pub fn of_block(encoded: &'a mut Vec<u8>) -> Self {
        Self { encoded, are_nested: false }
    }

    /// `ty` is the type as JSON.
    pub fn add(&mut self, attribute: Attribute, ty: &[u8]) {
        self.add_with_type(attribute, |encoded| bytes(encoded, 2, ty));
    }

    pub fn add_nested(
        &mut self,
        attribute: Attribute,
        nesting: Nesting,
        add_members: impl FnOnce(&mut Attributes),
    ) {
        self.add_with_type(attribute, |encoded| {
            message(encoded, 10, |encoded| {
                add_members(&mut Attributes { encoded, are_nested: true });
                small_number(encoded, 3, nesting as u8);
            });
        });
    }

    fn add_with_type(&mut self, attribute: Attribute, write_type: impl FnOnce(&mut Vec<u8>)) {
        message(self.encoded, if self.are_nested { 1 } else { 2 }, |encoded| {
            bytes(encoded, 1, attribute.name.as_bytes());
            bytes(encoded, 3, attribute.description.as_bytes());
            small_number(encoded, 4, attribute.required.into());
            small_number(encoded, 5, attribute.optional.into());
            small_number(encoded, 6, attribute.computed.into());
            small_number(encoded, 7, attribute.sensitive.into());
            small_number(encoded, 9, attribute.deprecated.into());
            small_number(encoded, 11, attribute.write_only.into());
            write_type(encoded);
        });
    }
}

fn small_number(encoded: &mut Vec<u8>, tag: u8, number: u8) {
    if number != 0 {
        encoded.extend([tag << 3, number]);
    }
}

fn bytes(encoded: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    if !bytes.is_empty() {
        header(encoded, tag, bytes.len());
        encoded.extend_from_slice(bytes);
    }
}

/// The header holds the length, so it is written last and moved to the front.
fn message(encoded: &mut Vec<u8>, tag: u8, write: impl FnOnce(&mut Vec<u8>)) {
    let start = encoded.len();
    write(encoded);
    let end = encoded.len();
    header(encoded, tag, end - start);
    let header_length = encoded.len() - end;
    encoded[start..].rotate_right(header_length);
}

fn header(encoded: &mut Vec<u8>, tag: u8, length: usize) {
    encoded.push(tag << 3 | 2);
    prost::encode_length_delimiter(length, encoded).expect("a vector grows");
}
