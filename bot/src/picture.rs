//! Screenshots, and the limits on those that come from files.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage};

/// An 8K screen has 33 million.
const MAX_PIXELS: u64 = 50_000_000;
const MAX_BYTES: u64 = 100_000_000;

/// A file that holds no usable picture.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum PictureError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a PNG or JPEG image")]
    Format,
    #[error("the image is damaged: {0}")]
    Damaged(String),
    #[error("the file is larger than the limit of {} MB", MAX_BYTES / 1_000_000)]
    TooLong,
    #[error("the image is {0}x{1}, above the limit of {max} million pixels", max = MAX_PIXELS / 1_000_000)]
    TooLarge(u32, u32),
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> PictureError {
        PictureError::Damaged(error.to_string().trim_end().to_owned())
    }
}

/// A screenshot.
///
/// ```
/// use g2048_bot::{Picture, ReadError, Scene};
///
/// let white = Picture::from_rgb(40, 30, vec![255; 40 * 30 * 3]).expect("three bytes a pixel");
/// assert!(Picture::decode(&white.png())? == white);
/// assert_eq!(Scene::new(&white).reading(), Err(ReadError::NoBoard));
/// # Ok::<(), g2048_bot::PictureError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Picture(pub(crate) RgbImage);

impl Picture {
    /// Reads a PNG or JPEG file, whatever its name ends in.
    pub fn open(path: &Path) -> Result<Picture, PictureError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(PictureError::TooLong);
        }
        Picture::decode(&bytes)
    }

    /// Reads PNG or JPEG data. The size is checked before any pixel is unpacked.
    pub fn decode(bytes: &[u8]) -> Result<Picture, PictureError> {
        let format = match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
            _ => return Err(PictureError::Format),
        };
        let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
        let (width, height) = decoder.dimensions();
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(PictureError::TooLarge(width, height));
        }
        if format == ImageFormat::Jpeg && is_cut_short(bytes) {
            return Err(PictureError::Damaged("the file is cut short".to_owned()));
        }
        Ok(Picture(DynamicImage::from_decoder(decoder)?.into_rgb8()))
    }

    /// A picture from red, green and blue bytes, row by row, if there are enough of them.
    pub fn from_rgb(width: u32, height: u32, bytes: Vec<u8>) -> Option<Picture> {
        RgbImage::from_raw(width, height, bytes).filter(|_| width > 0 && height > 0).map(Picture)
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        self.0.write_to(&mut file, ImageFormat::Png).expect("memory takes any picture");
        file.into_inner()
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }
}

/// The JPEG decoder fills missing data with grey, so the end marker is looked for here: it follows
/// the start of the last scan.
fn is_cut_short(jpeg: &[u8]) -> bool {
    let last = |marker: u8| jpeg.windows(2).rposition(|pair| pair == [0xFF, marker]);
    last(0xD9) <= last(0xDA)
}
