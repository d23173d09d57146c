//! Reads XML an element at a time, so that only the scene is ever held, and not the document.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;
use quick_xml::name::QName;
use quick_xml::{Reader, XmlVersion};

use super::{SceneError, text};

pub(super) type Result<T> = std::result::Result<T, SceneError>;

pub(super) struct Xml<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    /// How many elements are open.
    depth: usize,
}

/// A start tag. Its children are what the [`Xml`] gives next.
pub(super) struct Element<'a> {
    pub(super) tag: Name<'a>,
    attributes: Vec<Attribute<'a>>,
}

#[derive(Clone)]
pub(super) struct Attribute<'a> {
    name: Name<'a>,
    pub(super) value: Cow<'a, str>,
}

/// A name without its prefix. It is a part of `file`, and so knows its line.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    file: &'a str,
}

impl<'a> Xml<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self {
            text,
            reader,
            depth: 0,
        }
    }

    /// Gives the file's one outermost element to `read`.
    pub(super) fn root<T>(
        mut self,
        read: impl FnOnce(&mut Self, Element<'a>) -> Result<T>,
    ) -> Result<T> {
        let root = self.child()?;
        let root = root.ok_or_else(|| self.malformed(0, "it has no element"))?;
        let result = read(&mut self, root)?;
        match self.child()? {
            Some(second) => Err(second.fault("comes after the end of the root")),
            None => Ok(result),
        }
    }

    /// The next child of the open element, or `None` once that has ended.
    pub(super) fn child(&mut self) -> Result<Option<Element<'a>>> {
        loop {
            let at = self.reader.buffer_position() as usize;
            match self.reader.read_event() {
                Ok(Event::Start(start)) => {
                    self.depth += 1;
                    let tag = &self.text[offset(self.text, &start)..][..start.len()];
                    return self.element(tag, start.name().0.len()).map(Some);
                }
                Ok(Event::End(_)) => {
                    self.depth -= 1;
                    return Ok(None);
                }
                Ok(Event::Eof) if self.depth == 0 => return Ok(None),
                Ok(Event::Eof) => return Err(self.malformed(at, "it is cut short")),
                Ok(Event::Text(text)) if self.depth == 0 && !text.trim().is_empty() => {
                    let at = offset(self.text, text.trim());
                    return Err(self.malformed(at, "it has text outside its root element"));
                }
                Ok(_) => {}
                Err(error) => {
                    return Err(self.malformed(self.reader.error_position() as usize, error));
                }
            }
        }
    }

    /// Reads to the end of the open element, and shows `check` all that is in it.
    pub(super) fn skip(&mut self, check: impl Fn(&Element) -> Result<()>) -> Result<()> {
        let depth = self.depth;
        while self.depth >= depth {
            self.child()?.iter().try_for_each(&check)?;
        }
        Ok(())
    }

    fn element(&self, tag: &'a str, name_len: usize) -> Result<Element<'a>> {
        let bad = |part, cause: &dyn Display| self.malformed(offset(self.text, part), cause);
        let name = |name: QName<'a>| Name {
            text: name.local_name().into_inner(),
            file: self.text,
        };
        if let Some(next) = tag.find('<') {
            return Err(bad(
                &tag[next..],
                &"a quote or a tag before here is not closed",
            ));
        }
        let mut attributes = Vec::new();
        for attribute in Attributes::new(tag, name_len) {
            let attribute = attribute.map_err(|error| bad(tag, &error))?;
            if attribute.key.as_namespace_binding().is_some() {
                continue;
            }
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            attributes.push(Attribute {
                name: name(attribute.key),
                value: value.map_err(|error| bad(attribute.key.0, &error))?,
            });
        }
        Ok(Element {
            tag: name(QName(&tag[..name_len])),
            attributes,
        })
    }

    fn malformed(&self, at: usize, cause: impl Display) -> SceneError {
        fault(self.text, at, format!("not well-formed XML: {cause}"))
    }
}

impl<'a> Element<'a> {
    pub(super) fn is(&self, tag: &str) -> bool {
        self.tag.text.eq_ignore_ascii_case(tag)
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        let mut attributes = self.attributes.iter();
        attributes.find(|attribute| attribute.name.text.eq_ignore_ascii_case(name))
    }

    /// An attribute's value, or the empty string.
    pub(super) fn string(&self, name: &str) -> String {
        self.attribute(name).map_or("", |found| &found.value).into()
    }

    pub(super) fn fault(&self, cause: &str) -> SceneError {
        self.tag.fault(format!("<{}> {cause}", self.tag.text))
    }
}

impl Attribute<'_> {
    pub(super) fn fault(&self, cause: &str) -> SceneError {
        self.name
            .fault(format!("{}={:?} {cause}", self.name.text, self.value))
    }
}

impl Name<'_> {
    fn fault(self, cause: String) -> SceneError {
        fault(self.file, offset(self.file, self.text), cause)
    }
}

/// Where `part`, which is a slice of `file`, starts in it.
fn offset(file: &str, part: &str) -> usize {
    part.as_ptr().addr() - file.as_ptr().addr()
}

fn fault(file: &str, at: usize, cause: String) -> SceneError {
    let line = text::last_line(&file[..file.floor_char_boundary(at)]);
    SceneError::Invalid { line, cause }
}
