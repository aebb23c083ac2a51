//! The pictures that an environment draws of itself, kept small and within a budget.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

use crate::engine::{Error, Rendering, Result, Scene};

/// Beyond this the oldest frames are dropped, and the senses are drawn in their place.
const MOST_BYTES: usize = 128 << 20;
/// No terminal shows more pixels than this along a side.
const MOST_PIXELS: usize = 320;
const LONGEST_TEXT: usize = 1 << 16;

/// The answer to a request to render.
#[derive(Deserialize)]
pub struct Rendered {
    text: Option<String>,
    image: Option<Image>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Image {
    width: u16,
    height: u16,
    /// In Base64.
    rgb: String,
}

pub enum Frame {
    Text(Arc<str>),
    Image { width: usize, height: usize, deflated: Vec<u8> },
}

#[derive(Default)]
pub struct Frames {
    kept: VecDeque<Arc<Frame>>,
    bytes: usize,
}

impl Rendered {
    /// `None` if the environment draws nothing.
    pub fn into_frame(self) -> Result<Option<Frame>> {
        match (self.text, self.image) {
            (Some(text), _) if text.len() > LONGEST_TEXT => {
                Err(Error::new(format!("its text has more than {LONGEST_TEXT} bytes")))
            }
            (Some(text), _) => Ok(Some(Frame::Text(text.into()))),
            (None, image) => image.map(Image::into_frame).transpose(),
        }
    }
}

impl Image {
    fn into_frame(self) -> Result<Frame> {
        let rgb = STANDARD
            .decode(&self.rgb)
            .map_err(|error| Error::new(format!("`rgb` is not Base64: {error}")))?;
        let width = usize::from(self.width);
        let height = usize::from(self.height);
        Error::unless(
            !rgb.is_empty() && rgb.len() == 3 * width * height,
            format_args!("an image of {width} x {height} has {} bytes; expected 3 for each pixel", rgb.len()),
        )?;
        let stride = width.max(height).div_ceil(MOST_PIXELS);
        let rows = rgb.chunks(3 * width).step_by(stride);
        let small: Vec<u8> = rows.flat_map(|row| row.chunks(3).step_by(stride).flatten()).copied().collect();
        Ok(Frame::Image {
            width: width.div_ceil(stride),
            height: height.div_ceil(stride),
            deflated: miniz_oxide::deflate::compress_to_vec(&small, 1).as_slice().to_vec(),
        })
    }
}

impl Frame {
    pub fn scene(&self) -> Scene {
        match self {
            Self::Text(text) => {
                Scene { rendering: Some(Rendering::Text(Arc::clone(text))), ..Scene::new(1, 1) }
            }
            Self::Image { width, height, deflated } => Scene {
                rendering: miniz_oxide::inflate::decompress_to_vec(deflated).ok().map(Rendering::Pixels),
                ..Scene::new(*width as i32, *height as i32)
            },
        }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::Image { deflated, .. } => deflated.len(),
            }
    }
}

impl Frames {
    pub fn keep(&mut self, frame: Frame) -> Weak<Frame> {
        self.bytes += frame.bytes();
        while self.bytes > MOST_BYTES
            && let Some(oldest) = self.kept.pop_front()
        {
            self.bytes -= oldest.bytes();
        }
        let frame = Arc::new(frame);
        let kept = Arc::downgrade(&frame);
        self.kept.push_back(frame);
        kept
    }
}
