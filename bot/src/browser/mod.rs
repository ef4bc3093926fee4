//! A page in a browser, as a screen. No script is run in it, and its elements are never looked at.

mod devtools;
mod pipes;
mod process;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use g2048_env::Direction;
use serde_json::json;

use self::devtools::{DevTools, failed};
use self::process::Process;
use crate::{Picture, Screen, ScreenError};

/// At this rate, a move's animations end within one frame of the display.
const FAST_FORWARD: u32 = 100;

/// How to show a page.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BrowserOptions {
    /// Opens a window.
    pub visible: bool,
    /// Makes the browser run the page's CSS animations a hundred times as fast.
    pub fast_forward: bool,
    /// Of the window, in CSS pixels.
    pub width: u32,
    /// Of the window, in CSS pixels.
    pub height: u32,
}

impl Default for BrowserOptions {
    fn default() -> BrowserOptions {
        BrowserOptions { visible: false, fast_forward: true, width: 800, height: 1000 }
    }
}

/// The browser that the variable `CHROMIUM` names, or else the installed Chromium or Chrome. Dropping
/// this closes it.
///
/// ```no_run
/// use g2048_bot::{Browser, BrowserOptions, Screen};
///
/// let mut browser = Browser::open("file:///srv/2048/index.html", &BrowserOptions::default(), &|| false)?;
/// std::fs::write("page.png", browser.capture()?.png())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Browser<'a> {
    tools: DevTools<'a>,
    process: Process,
    picture_width: u32,
}

impl<'a> Browser<'a> {
    /// Starts a browser with an empty profile, and goes to a page. Once `is_cancelled` says so, it
    /// gives up any wait for the page.
    pub fn open(
        url: &str,
        options: &BrowserOptions,
        is_cancelled: &'a dyn Fn() -> bool,
    ) -> Result<Browser<'a>, ScreenError> {
        let (mut tools, ends) = DevTools::new(is_cancelled).map_err(failed)?;
        let process = Process::start(options, ends)?;
        tools.attach().map_err(|error| process.explain(error))?;
        let mut browser = Browser { tools, process, picture_width: options.width };
        let tools = &mut browser.tools;
        // A scroll bar is in the picture but not in the page's width, and would skew clicks.
        tools.call("Emulation.setScrollbarsHidden", json!({"hidden": true}))?;
        let refused = |cause: &str| ScreenError::Page { url: url.to_owned(), cause: cause.into() };
        match tools.call("Page.navigate", json!({"url": url})) {
            Ok(answer) => {
                answer["errorText"].as_str().map_or(Ok(()), |cause| Err(refused(cause)))?
            }
            Err(ScreenError::Browser(cause)) => return Err(refused(&cause)),
            Err(error) => return Err(error),
        }
        if options.fast_forward {
            tools.call("Animation.setPlaybackRate", json!({"playbackRate": FAST_FORWARD}))?;
        }
        Ok(browser)
    }
}

impl Browser<'_> {
    /// Takes a key's name, that of its place, and its number.
    fn press_key(&mut self, key: &str, place: &str, number: u8) -> Result<(), ScreenError> {
        let event = |kind| json!({"type": kind, "key": key, "code": place, "windowsVirtualKeyCode": number});
        self.tools.send("Input.dispatchKeyEvent", event("rawKeyDown"))?;
        self.tools.call("Input.dispatchKeyEvent", event("keyUp")).map(drop)
    }
}

impl Screen for Browser<'_> {
    fn capture(&mut self) -> Result<Picture, ScreenError> {
        let wish = json!({"format": "png", "optimizeForSpeed": true});
        let answer = self.tools.call("Page.captureScreenshot", wish)?;
        let file = BASE64_STANDARD.decode(answer["data"].as_str().unwrap_or_default());
        let picture = Picture::decode(&file.map_err(failed)?).map_err(failed)?;
        self.picture_width = picture.width();
        Ok(picture)
    }

    fn press(&mut self, direction: Direction) -> Result<(), ScreenError> {
        let (key, code) = match direction {
            Direction::Up => ("ArrowUp", 38),
            Direction::Right => ("ArrowRight", 39),
            Direction::Down => ("ArrowDown", 40),
            Direction::Left => ("ArrowLeft", 37),
        };
        self.press_key(key, key, code)
    }

    fn press_new_game(&mut self) -> Result<(), ScreenError> {
        self.press_key("n", "KeyN", 78)
    }

    fn click(&mut self, x: f32, y: f32) -> Result<(), ScreenError> {
        // Pictures are in the display's pixels, and clicks in the page's.
        let metrics = self.tools.call("Page.getLayoutMetrics", json!({}))?;
        let width = metrics["cssVisualViewport"]["clientWidth"].as_f64();
        let scale = width.map_or(1.0, |width| width as f32 / self.picture_width as f32);
        for kind in ["mousePressed", "mouseReleased"] {
            let (x, y) = (x * scale, y * scale);
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.tools.call("Input.dispatchMouseEvent", event)?;
        }
        Ok(())
    }
}

impl Drop for Browser<'_> {
    fn drop(&mut self) {
        self.tools.close();
        self.process.await_exit();
    }
}
