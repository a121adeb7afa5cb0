//! A picture holds no trace of a secret, at any pixel ratio.

use surefoot_browser::{ImageFormat, PageOptions, ScreenshotOptions};
use surefoot_testkit::Site;

use crate::support::{click, open_with};

/// Pictures of the viewport and of the whole of a page that shows `word` in many ways.
async fn pictures(word: &str, secret: &str, pixel_ratio: f64) -> [Vec<u8>; 2] {
    let (start, end) = word.split_at(3);
    let parts = format!(
        "<style>button {{ all: unset }} * {{ font: 14px monospace; scrollbar-width: none }}</style>
        <p>Wrong: {word}</p>
        <p><b>{start}</b>{end}</p><input value={word}><textarea>{word}</textarea>
        <div><template shadowrootmode=open><p>{word}</p></template></div>"
    );
    let html = format!(
        "<div style='height:1500px'></div>{parts}<iframe id=frame height=250></iframe><button>End</button>
        <script>$('frame').src = `http://localhost:${{location.port}}/frame`</script>"
    );
    let mut options = PageOptions::default();
    options.viewport.pixel_ratio = pixel_ratio;
    options.redactor.add(secret);
    let (page, _server) =
        open_with(Site::new().page("/", &html).page("/frame", &parts), options).await;
    click(&page, "End").await;
    let take =
        |full_page| page.screenshot(ScreenshotOptions { full_page, format: ImageFormat::Png });
    [take(false).await.unwrap(), take(true).await.unwrap()]
}

fn size(png: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

#[tokio::test]
async fn pages_that_differ_only_in_their_secret_look_the_same() {
    for ratio in [1.0, 1.5, 2.0] {
        let masked = pictures("hunter22", "hunter22", ratio).await;
        assert!(masked == pictures("W0MBAT!W", "W0MBAT!W", ratio).await, "{ratio}");
        let viewport = PageOptions::default().viewport;
        let scaled = [viewport.width, viewport.height].map(|side| (side as f64 * ratio) as u32);
        assert_eq!(size(&masked[0]), scaled);
        assert!(size(&masked[1])[1] as f64 > 1500.0 * ratio);
    }
}

#[tokio::test]
async fn text_that_is_no_secret_is_not_masked() {
    let [one, other] =
        [pictures("hunter22", "else", 1.0).await, pictures("W0MBAT!W", "else", 1.0).await];
    assert!(one[0] != other[0] && one[1] != other[1]);
}
