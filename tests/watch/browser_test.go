package watch

import (
	"context"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/biotope/biotope/internal/installed"
)

var screenshots = flag.String("screenshots", "", "save what the browser shows in this `folder`")

// A tab notes what its pages log and request.
type tab struct {
	t                 *testing.T
	ctx               context.Context
	console, requests output
}

func newTab(t *testing.T) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(installed.Program(t, "chromium", "chromium-browser", "google-chrome")), chromedp.WindowSize(1440, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); closeBrowser() })
	b := &tab{t: t, ctx: ctx}
	b.do(chromedp.EmulateViewport(1440, 860))
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	go func() {
		for message, err := range messages {
			if err == nil {
				fmt.Fprintln(&b.console, message)
			}
		}
	}()
	go func() {
		for event, err := range requests {
			if err == nil {
				fmt.Fprintln(&b.requests, event.Request.URL)
			}
		}
	}()
	return b
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, actions...))
}

func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	must(b.t, err)
	return value
}

func (b *tab) until(condition string) {
	b.t.Helper()
	eventually(b.t, condition, func() bool {
		if log := b.console.String(); log != "" {
			b.t.Fatalf("the console has:\n%s", log)
		}
		return evaluate[bool](b, "Boolean("+condition+")")
	})
}

func (b *tab) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

// reads is the condition that an element has some text in it.
func reads(selector, text string) string {
	return fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text)
}

// painted is the condition that a canvas has at least some pixels of exactly a colour.
func painted(selector string, rgb uint32, pixels int) string {
	return fmt.Sprintf(`(canvas => {
		if (!canvas?.width) return false;
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
		copy.drawImage(canvas, 0, 0);
		const bytes = new DataView(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
		let count = 0;
		for (let i = 0; i < bytes.byteLength; i += 4) count += bytes.getUint32(i) === %d;
		return count >= %d;
	})(document.querySelector(%q))`, rgb<<8|0xff, pixels, selector)
}

const blue, vermilion = 0x0072b2, 0xd55e00

// leave checks that the page was quiet and asked for nothing outside origin, and closes it.
func (b *tab) leave(name, origin string) {
	b.t.Helper()
	if *screenshots != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		must(b.t, err)
		must(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o666))
	}
	b.do(chromedp.Navigate("about:blank"))
	requests := strings.Fields(b.requests.take())
	outside := slices.DeleteFunc(slices.Clone(requests), func(address string) bool {
		return strings.HasPrefix(address, origin) || strings.HasPrefix(address, "data:")
	})
	if log := b.console.take(); log != "" || len(outside) > 0 || len(requests) == 0 {
		b.t.Errorf("%s made %d requests, these outside: %q; its console has:\n%s", name, len(requests), outside, log)
	}
}

func (b *tab) openReport(dir string) (address string) {
	address = (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, "report.html"))}).String()
	b.do(chromedp.Navigate(address))
	return address
}

// The pages share one browser, as starting it is most of the cost.
func TestPagesInABrowser(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	watchForagers(t, b)
	watchMarkup(t, b)
	watchSweep(t, b)
}

func watchForagers(t *testing.T, b *tab) {
	r := serve(t, foragers...)
	b.do(chromedp.Navigate(r.url))
	b.until(reads("#where", "step 1 of 600") + " && " + painted("#scene canvas", vermilion, 2000))
	b.click("#step")
	b.until(reads("#where", "step 2 of") + " && have === 2")

	place := evaluate[[]float64](b, `(([id, x, y], box) => [id, box.x + x, box.y + y])(
		scene.plots[0].agents().next().value, document.querySelector("#scene canvas").getBoundingClientRect())`)
	b.do(chromedp.MouseClickXY(place[1], place[2]))
	b.until(reads("#who", fmt.Sprintf("Agent %g of foragers", place[0])) + " && " + reads("#facts", "fitness") + " && " + painted("#brain canvas", blue, 200))

	b.do(chromedp.SetValue(chromedp.CSS("#speed"), "10"))
	b.until("state.speed === 10")
	b.click("#pause")
	b.until("have > 5")
	b.click("#pause")
	b.until(reads("#state", "paused"))
	held := r.get("/api/state")
	b.until("charted?.includes('paused') && " + painted("#charts canvas", blue, 20))
	// At ten steps a second, a second with no new frame is a pause.
	if step := evaluate[int](b, "state.shown[0].step"); r.get(fmt.Sprint("/api/frame?run=out&have=", step)) != "null" || r.get("/api/state") != held {
		t.Errorf("the run moved on from %s", held)
	}
	r.post("/api/pace", `{"speed": 0}`)
	r.finish(func() {})
	b.until(reads("#state", "done") + " && have === 600")
	b.leave("live", r.url+"/")

	address := b.openReport(r.dir)
	b.until(reads("#step", "step 600") + " && " + painted("#scene canvas", vermilion, 2000) + " && " + reads("#measures svg", "efficiency"))
	last := evaluate[string](b, `document.querySelector("#scene canvas").toDataURL()`)
	b.do(chromedp.SendKeys(chromedp.CSS("#slider"), kb.Home))
	b.until(reads("#step", "step 0"))
	if evaluate[string](b, `document.querySelector("#scene canvas").toDataURL()`) == last {
		t.Error("the first frame looks like the last")
	}
	b.click("#play")
	b.until("slider.value > 0")
	b.leave("report", address)
}

func watchMarkup(t *testing.T, b *tab) {
	r := serve(t, rowScenario(t))
	intact := fmt.Sprintf("!document.querySelector('img') && document.title === %q && %s && %s", markup, reads("h1", markup), reads("#scene figcaption", markup))
	b.do(chromedp.Navigate(r.url))
	b.until(intact)
	b.leave("markup", r.url+"/")
	r.finish(func() {})
	address := b.openReport(r.dir)
	b.until(intact + " && " + reads("#methods", markup) + " && " + reads("#measures svg", "</script></title>"))
	b.leave("markup-report", address)
}

func watchSweep(t *testing.T, b *tab) {
	r := serve(t, sweep(t)...)
	b.do(chromedp.Navigate(r.url))
	b.until(reads("#counts", "3 pending") + " && " + reads("#runs", "paused"))
	b.click("#pause")
	b.until(reads("#counts", "2 done2 failed") + " && " + reads("#runs", "told to fail"))
	b.leave("sweep", r.url+"/")
}
