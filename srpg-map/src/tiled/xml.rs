//! Reads XML one element at a time, with errors that name the element and the attribute.

use std::borrow::Cow;
use std::str::FromStr;
use std::string::String;
use std::{format, str};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::error::Cause;

pub(super) struct Xml<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true);
        Self { text, reader }
    }

    /// The line that has been reached, counted from 1.
    pub fn line(&self) -> usize {
        let read = self.text.bytes().take(self.reader.buffer_position());
        read.filter(|&byte| byte == b'\n').count() + 1
    }

    /// The next child of the open element, or `None` at its end. Text before it goes to `text`.
    pub fn child(&mut self, text: &mut String) -> Result<Option<Element<'a>>, Cause> {
        loop {
            match self.reader.read_event()? {
                Event::Start(start) => return Ok(Some(Element(start))),
                Event::End(_) => return Ok(None),
                Event::Text(more) => text.push_str(&more.unescape()?),
                Event::CData(more) => text.push_str(str::from_utf8(&more)?),
                Event::Eof => return Err("the file is cut short".into()),
                _ => {}
            }
        }
    }

    pub fn skip(&mut self, element: &Element<'_>) -> Result<(), Cause> {
        self.reader.read_to_end(element.0.name())?;
        Ok(())
    }
}

pub(super) struct Element<'a>(BytesStart<'a>);

impl Element<'_> {
    pub fn name(&self) -> &str {
        str::from_utf8(self.0.name().0).unwrap_or_default()
    }

    pub fn text(&self, key: &str) -> Result<Option<Cow<'_, str>>, Cause> {
        let attribute = self.0.try_get_attribute(key)?;
        Ok(attribute
            .map(|attribute| attribute.unescape_value())
            .transpose()?)
    }

    pub fn optional<T: FromStr>(&self, key: &str) -> Result<Option<T>, Cause> {
        let parse = |text: Cow<'_, str>| {
            let (name, kind) = (self.name(), core::any::type_name::<T>());
            let kind = kind.rsplit(':').next().unwrap_or(kind);
            text.parse()
                .map_err(|_| format!("<{name}> has {key}={text:?}, not a valid {kind}").into())
        };
        self.text(key)?.map(parse).transpose()
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T, Cause> {
        self.optional(key)?
            .ok_or_else(|| format!("<{}> has no `{key}`", self.name()).into())
    }
}
