//! The computer's own screen, keyboard and mouse.

use std::fmt::Display;

use enigo::{Button, Coordinate, Enigo, Key, Keyboard, Mouse, Settings};
use g2048_env::Direction;

use self::camera::Camera;
use crate::{Picture, Screen, ScreenError};

fn failed(cause: impl Display) -> ScreenError {
    ScreenError::Desktop(cause.to_string())
}

/// The X11 screen, or on Windows and macOS the main display. Keys go to whichever window has the
/// focus.
pub struct Desktop {
    camera: Camera,
    hands: Enigo,
    /// The pointer's units to a pixel of the last picture.
    pointer_scale: f32,
}

impl Desktop {
    /// Connects to the display.
    pub fn open() -> Result<Desktop, ScreenError> {
        let camera = Camera::open()?;
        let hands = Enigo::new(&Settings::default()).map_err(failed)?;
        Ok(Desktop { camera, hands, pointer_scale: 1.0 })
    }
}

impl Screen for Desktop {
    fn capture(&mut self) -> Result<Picture, ScreenError> {
        let picture = self.camera.capture()?;
        // On a scaled display, only the pointer's own width of it tells its units. X11 points in pixels.
        if cfg!(any(windows, target_os = "macos")) {
            let (width, _) = self.hands.main_display().map_err(failed)?;
            self.pointer_scale = width as f32 / picture.width() as f32;
        }
        Ok(picture)
    }

    fn press(&mut self, direction: Direction) -> Result<(), ScreenError> {
        let key =
            [Key::UpArrow, Key::RightArrow, Key::DownArrow, Key::LeftArrow][direction.index()];
        self.hands.key(key, enigo::Direction::Click).map_err(failed)
    }

    fn press_new_game(&mut self) -> Result<(), ScreenError> {
        self.hands.key(Key::Unicode('n'), enigo::Direction::Click).map_err(failed)
    }

    fn click(&mut self, x: f32, y: f32) -> Result<(), ScreenError> {
        let [x, y] = [x, y].map(|pixels| (pixels * self.pointer_scale) as i32);
        self.hands.move_mouse(x, y, Coordinate::Abs).map_err(failed)?;
        self.hands.button(Button::Left, enigo::Direction::Click).map_err(failed)
    }
}

#[cfg(not(any(windows, target_os = "macos")))]
mod camera {
    use x11rb::connection::Connection;
    use x11rb::image::{Image, PixelLayout};
    use x11rb::protocol::xproto::ConnectionExt;
    use x11rb::rust_connection::RustConnection;

    use super::failed;
    use crate::{Picture, ScreenError};

    pub struct Camera {
        connection: RustConnection,
        root: u32,
        layout: PixelLayout,
    }

    impl Camera {
        pub fn open() -> Result<Camera, ScreenError> {
            let (connection, number) = x11rb::connect(None)
                .map_err(|cause| failed(format!("it needs an X11 display: {cause}")))?;
            let screen = &connection.setup().roots[number];
            let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
            let visual = visuals.find(|visual| visual.visual_id == screen.root_visual);
            let layout = visual.and_then(|&visual| PixelLayout::from_visual_type(visual).ok());
            let layout = layout.ok_or_else(|| failed("the display is not in true colour"))?;
            Ok(Camera { root: screen.root, connection, layout })
        }

        pub fn capture(&mut self) -> Result<Picture, ScreenError> {
            let size = self.connection.get_geometry(self.root).map_err(failed)?;
            let size = size.reply().map_err(failed)?;
            let (image, _) = Image::get(&self.connection, self.root, 0, 0, size.width, size.height)
                .map_err(failed)?;
            let pixel = |x: u32, y: u32| {
                let (red, green, blue) = self.layout.decode(image.get_pixel(x as u16, y as u16));
                image::Rgb([red, green, blue].map(|channel| (channel >> 8) as u8))
            };
            Ok(Picture(image::RgbImage::from_fn(size.width.into(), size.height.into(), pixel)))
        }
    }
}

#[cfg(any(windows, target_os = "macos"))]
mod camera {
    use xcap::Monitor;

    use super::failed;
    use crate::{Picture, ScreenError};

    pub struct Camera {
        monitor: Monitor,
    }

    impl Camera {
        pub fn open() -> Result<Camera, ScreenError> {
            Ok(Camera { monitor: Monitor::from_point(0, 0).map_err(failed)? })
        }

        pub fn capture(&mut self) -> Result<Picture, ScreenError> {
            let image = self.monitor.capture_image().map_err(failed)?;
            Ok(Picture(image::DynamicImage::from(image).into_rgb8()))
        }
    }
}
