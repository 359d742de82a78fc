package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/biotope/biotope/internal/installed"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// A recording is a surface that keeps what it is given.
type recording struct {
	lines    map[color.NRGBA][][]vg.Point
	polygons map[color.NRGBA][][]vg.Point
	boxes    map[color.NRGBA][]vg.Rectangle
	centres  []vg.Point
	texts    map[string]vg.Rectangle
	all      []vg.Point
}

func record(panels ...figure.Panel) (*recording, sheet) {
	r := &recording{
		lines: map[color.NRGBA][][]vg.Point{}, polygons: map[color.NRGBA][][]vg.Point{},
		boxes: map[color.NRGBA][]vg.Rectangle{}, texts: map[string]vg.Rectangle{},
	}
	s := layOut(figure.Figure{Panels: panels})
	s.draw(r)
	return r, s
}

func (r *recording) stroke(p pen, lines ...[]vg.Point) {
	r.lines[p.color], r.all = append(r.lines[p.color], lines...), append(r.all, slices.Concat(lines...)...)
}

func (r *recording) fill(c color.NRGBA, polygons ...[]vg.Point) {
	r.polygons[c], r.all = append(r.polygons[c], polygons...), append(r.all, slices.Concat(polygons...)...)
}

func (r *recording) tiles(c color.NRGBA, boxes ...vg.Rectangle) {
	r.boxes[c] = append(r.boxes[c], boxes...)
}

func (r *recording) dots(_ color.NRGBA, _ vg.Length, centres ...vg.Point) {
	r.centres, r.all = append(r.centres, centres...), append(r.all, centres...)
}

func (r *recording) text(t typeface, at vg.Point, line string) {
	x := at.X - t.indent(line)
	r.texts[line], r.all = box(x, at.Y, x+t.width(line), at.Y+0.7*t.size), append(r.all, at)
}

func (r *recording) file() ([]byte, error) { return nil, nil }

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis figure.Axis
		data []float64
		want string
	}{
		{figure.Axis{}, []float64{0, 1.5e6}, "0 500k 1M 1.5M"},
		{figure.Axis{}, []float64{0, 8000}, "0 2000 4000 6000 8000"},
		{figure.Axis{}, []float64{-0.3, 0.41}, "−0.2 0 0.2 0.4"},
		{figure.Axis{}, []float64{1, 2}, "1 2"},
		{figure.Axis{}, []float64{200, 200}, "180 190 200 210 220"},
		{figure.Axis{}, []float64{0, 4e-6}, "0 1e−6 2e−6 3e−6 4e−6"},
		{figure.Axis{}, []float64{1000000, 1000002}, "1000000 1000001 1000002"},
		{figure.Axis{Min: 0, Max: 1}, []float64{5}, "0 0.2 0.4 0.6 0.8 1.0"},
		{figure.Axis{Log: true}, []float64{0, 1, 1e4}, "1 10 100 1000 10k"},
		{figure.Axis{Names: []string{"a", "b"}}, nil, "a b"},
		{figure.Axis{Hidden: true}, []float64{0, 1}, ""},
	} {
		s := newScale(c.axis)
		s.add(true, c.data...)
		s.settle()
		var labels []string
		for _, tick := range s.ticks(100, 20) {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%+v over %v: got %q, want %q", c.axis, c.data, got, c.want)
		}
	}
}

func TestPointsFallWhereTheAxesSay(t *testing.T) {
	r, s := record(figure.Panel{
		X: figure.Axis{Min: 0, Max: 10, Reversed: true}, Y: figure.Axis{Min: 1, Max: 1e4, Log: true}, Square: true,
		Series: []figure.Series{{Mark: figure.Points, X: table.Numbers{2, 11, 5}, Y: table.Numbers{10, 10, -1}}},
	})
	area := s.panels[0].area
	want := area.Min.Add(vg.Point{X: 0.8 * area.Size().X, Y: 0.25 * area.Size().X})
	if len(r.centres) != 1 || !contains(grow(vg.Rectangle{Min: want, Max: want}, 1e-6), r.centres[0]) {
		t.Errorf("drew %v, want only %v", r.centres, want)
	}
}

func TestALongLineKeepsItsSpikeAndItsGap(t *testing.T) {
	line := figure.Series{Mark: figure.Line}
	for i := range 100_000 {
		line.Add(float64(i), 0)
	}
	line.Y[12_345], line.Y[50_000] = 1, table.Missing
	r, s := record(figure.Panel{Y: figure.Axis{Min: -1, Max: 1}, Series: []figure.Series{line}})
	parts := r.lines[hues[0]]
	if len(parts) != 2 || len(parts[0])+len(parts[1]) > 3000 {
		t.Fatalf("%d parts with %d points, want 2 with under 3000", len(parts), len(slices.Concat(parts...)))
	}
	if !slices.ContainsFunc(parts[0], func(p vg.Point) bool { return p.Y > s.panels[0].area.Max.Y-1e-6 }) {
		t.Error("the spike is lost")
	}
}

func TestBarsStandSideBySideFromZero(t *testing.T) {
	r, _ := record(figure.Panel{Series: []figure.Series{
		{Mark: figure.Bars, X: table.Numbers{0}, Y: table.Numbers{100}}, {Mark: figure.Bars, X: table.Numbers{0}, Y: table.Numbers{50}},
	}})
	first, second := r.polygons[hues[0]][0], r.polygons[hues[1]][0]
	if ratio := (first[2].Y - first[0].Y) / (second[2].Y - second[0].Y); math.Abs(float64(ratio)-2) > 1e-9 || first[2].X > second[0].X {
		t.Errorf("bars of 100 and 50 are %v and %v", first, second)
	}
}

func TestCellsRunFromTheLeastY(t *testing.T) {
	r, s := record(figure.Panel{Cells: &figure.Cells{Width: 2, Values: table.Numbers{0, 3, 0, 0}, Scale: figure.Categorical}})
	area := s.panels[0].area
	lowerRight := area.Min.Add(vg.Point{X: 0.75 * area.Size().X, Y: 0.25 * area.Size().Y})
	if got := r.boxes[hues[2]]; len(r.boxes) != 1 || len(got) != 1 || !contains(got[0], lowerRight) || got[0].Size().X > 0.51*area.Size().X {
		t.Errorf("drew %v in %v", r.boxes, area)
	}
}

func TestFineStripesAreDrawnAsTheirMean(t *testing.T) {
	r, _ := record(figure.Panel{Cells: &figure.Cells{Width: 2 * finest, Values: slices.Repeat(table.Numbers{0, 1}, finest)}})
	// Each shade has one tile in the colour bar.
	if middle, least := len(r.boxes[sequential[shades/2]]), len(r.boxes[sequential[0]]); middle != 2 || least != 1 {
		t.Errorf("%d tiles are of the middle shade, and %d of the least", middle, least)
	}
}

func TestALogAxisOfNumbersThatBarelyDifferHasTicks(t *testing.T) {
	for _, ys := range []table.Numbers{{1, math.Nextafter(1, 0)}, {1, math.Nextafter(1, 2)}} {
		_, s := record(figure.Panel{Y: figure.Axis{Log: true}, Series: []figure.Series{{Mark: figure.Points, X: table.Numbers{0, 1}, Y: ys}}})
		if ticks := s.panels[0].yTicks; !slices.ContainsFunc(ticks, func(t tick) bool { return t.label == "1" }) {
			t.Errorf("%v: the ticks are %v", ys, ticks)
		}
	}
}

func TestLabelsAvoidEachOtherAndLegendsTheData(t *testing.T) {
	crowd := figure.Series{Mark: figure.Points, Name: "crowd"}
	for i := range 12 {
		crowd.Add(0.5+float64(i)/1000, 0.5)
		crowd.Labels = append(crowd.Labels, fmt.Sprint("h", i))
	}
	unit := figure.Axis{Max: 1}
	r, s := record(figure.Panel{X: unit, Y: unit, Series: []figure.Series{crowd}})
	if key, ok := r.texts["crowd"]; !ok || key.Min.Y < s.panels[0].area.Max.Y {
		t.Errorf("the legend is at %v, and the data in %v", key, s.panels[0].area)
	}
	for i, a := range crowd.Labels {
		if _, ok := r.texts[a]; !ok {
			t.Errorf("%s is not drawn", a)
		}
		for _, b := range crowd.Labels[:i] {
			if _, overlap := intersect(r.texts[a], r.texts[b]); overlap {
				t.Errorf("%s covers %s", a, b)
			}
		}
	}
}

func TestAnyNumbersStayOnTheSheet(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3), rapid.SampledFrom([]float64{0, 1, table.Missing, math.Inf(1), 1e-310, 1e299, -1e299}))
	axis := rapid.Custom(func(t *rapid.T) figure.Axis {
		return figure.Axis{
			Min: value.Draw(t, "min"), Max: value.Draw(t, "max"), Log: rapid.Bool().Draw(t, "log"), Reversed: rapid.Bool().Draw(t, "reversed"),
			Names: rapid.SampledFrom([][]string{nil, nil, {"a", ""}}).Draw(t, "names"),
		}
	})
	marks := rapid.SampledFrom([]figure.Mark{figure.Line, figure.Points, figure.Bars, figure.Arrows, figure.Edges, figure.Text})
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 4).Draw(t, "n")
		column := func() table.Numbers { return rapid.SliceOfN(value, n, n).Draw(t, "column") }
		p := figure.Panel{
			X: axis.Draw(t, "x"), Y: axis.Draw(t, "y"), Rules: []figure.Rule{{At: value.Draw(t, "rule"), Vertical: n%2 == 0, Label: "rule"}},
			Series: []figure.Series{{
				Mark: marks.Draw(t, "mark"), X: column(), Y: column(), Low: column(), High: column(), DX: column(), DY: column(),
				Labels: slices.Repeat([]string{"label"}, n), Color: figure.Color(rapid.IntRange(-3, 20).Draw(t, "color")),
			}},
		}
		if rapid.Bool().Draw(t, "cells") {
			scale := rapid.SampledFrom([]figure.Scale{figure.Sequential, figure.Diverging, figure.Categorical}).Draw(t, "scale")
			p.Cells = &figure.Cells{Width: 1, Values: column(), Scale: scale, Label: "bar", X1: value.Draw(t, "x1"), Y1: value.Draw(t, "y1")}
		}
		r, s := record(p)
		for _, point := range r.all {
			if !contains(vg.Rectangle{Max: s.size}, point) {
				t.Fatalf("%v is off a sheet of %v", point, s.size)
			}
		}
	})
}

func TestMalformedFiguresAreRefused(t *testing.T) {
	for want, p := range map[string]figure.Panel{
		`unknown mark "pie"`:            {Series: []figure.Series{{Mark: "pie"}}},
		"X has 1 entries":               {Series: []figure.Series{{Mark: figure.Line, X: table.Numbers{1}}}},
		"3 cells do not make rows of 2": {Cells: &figure.Cells{Width: 2, Values: table.Numbers{1, 2, 3}}},
	} {
		if _, err := Draw(figure.Figure{Panels: []figure.Panel{p}}, SVG); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func drawn(t testing.TB, f figure.Figure, format Format) []byte {
	t.Helper()
	file, err := Draw(f, format)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestSVGKeepsTextAsText(t *testing.T) {
	f := gallery()
	f.Caption = "</svg><script>\x00\xff"
	var parsed struct {
		Texts   []string `xml:"text"`
		Scripts []string `xml:"script"`
	}
	if err := xml.Unmarshal(drawn(t, f, SVG), &parsed); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(parsed.Texts, f.Title) || !slices.Contains(parsed.Texts, "ɨ̞") || len(parsed.Scripts) > 0 {
		t.Errorf("parsed %q", parsed)
	}
}

func TestSVGOfACloudIsSmall(t *testing.T) {
	if size := len(drawn(t, figure.Figure{Panels: gallery().Panels[3:4]}, SVG)); size > 3000*15 {
		t.Errorf("3000 points take %d bytes", size)
	}
}

func TestPDFKeepsPhoneticSymbols(t *testing.T) {
	extract := exec.CommandContext(t.Context(), installed.Program(t, "pdftotext"), "-", "-")
	extract.Stdin = bytes.NewReader(drawn(t, gallery(), PDF))
	text, err := extract.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"ə", "ʊ", "R²", "1.5M", "<b>&amp;</b>"} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the PDF's text lacks %q", want)
		}
	}
}

func TestPNGShowsTheCells(t *testing.T) {
	cells := &figure.Cells{Width: 1, Values: table.Numbers{2}, Scale: figure.Categorical}
	picture, err := png.Decode(bytes.NewReader(drawn(t, figure.Figure{Panels: []figure.Panel{{Cells: cells}}}, PNG)))
	if err != nil {
		t.Fatal(err)
	}
	centre := picture.Bounds().Max.Div(2)
	if got := color.NRGBAModel.Convert(picture.At(centre.X, centre.Y)); got != (color.NRGBA{R: 0xd5, G: 0x5e, A: 255}) {
		t.Errorf("the centre is %v, want vermilion", got)
	}
}

func BenchmarkGallery(b *testing.B) {
	f := gallery()
	for b.Loop() {
		drawn(b, f, SVG)
	}
}
