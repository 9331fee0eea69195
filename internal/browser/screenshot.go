package browser

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/pilothouse-dev/pilothouse/internal/cdp"
)

const (
	// maxPicturePixels bounds each side in real pixels, whatever the display's density.
	maxPicturePixels = 1280
	pictureQuality   = 70
)

// Screenshot returns the viewport as a JPEG.
func (s *Session) Screenshot(ctx context.Context) ([]byte, error) {
	return onCurrentTab(ctx, s, func(t *tab) ([]byte, error) {
		density, err := onDocument(ctx, t, func(d *document) (float64, error) { return call[float64](ctx, d, "pixelRatio", nil) })
		if err != nil {
			return nil, err
		}
		metrics, err := await(ctx, t, cdp.Send(t.session, page.GetLayoutMetrics, cdp.None{}), answerLimit)
		if err != nil {
			return nil, err
		}
		params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(pictureQuality)), OptimizeForSpeed: new(true)}
		view := metrics.CSSVisualViewport
		if scale := maxPicturePixels / (max(view.ClientWidth, view.ClientHeight) * density); scale < 1 {
			params.Clip = &page.Viewport{X: view.PageX, Y: view.PageY, Width: view.ClientWidth, Height: view.ClientHeight, Scale: scale}
		}
		picture, err := await(ctx, t, cdp.Send(t.session, page.CaptureScreenshot, params), answerLimit)
		return picture.Data, err
	})
}
