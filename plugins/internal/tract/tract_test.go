package tract

import (
	"math"
	"testing"

	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/sheet"
)

// The table was computed apart from this package, from de Boer's equations, and rounded.
func TestDeBoerMatchesTheReferenceTable(t *testing.T) {
	file, err := sheet.Read("testdata/deboer.csv", sheet.Names("position"))
	if err != nil || len(file.Rows) != 18 {
		t.Fatal(file, err)
	}
	for _, row := range file.Rows {
		var want [9]float64
		for i := range want {
			if want[i], err = file.Number(row, i); err != nil {
				t.Fatal(err)
			}
		}
		x := Articulation(want[:3])
		for k, hertz := range (DeBoer{}).Formants(x) {
			if math.Abs(hertz-want[3+k]) > 0.5 {
				t.Errorf("%v: F%d is %v Hz, want %v", x, k+1, hertz, want[3+k])
			}
		}
		if v := (DeBoer{}).Vowel(x); math.Abs(v.F1-want[7]) > 0.0006 || math.Abs(v.F2-want[8]) > 0.0006 {
			t.Errorf("%v is heard as %v, want %v", x, v, want[7:])
		}
	}
}

func TestScalesInvert(t *testing.T) {
	for _, hertz := range []float64{100, 250, 300, 4000} {
		if back := Hertz(Bark(hertz)); math.Abs(back-hertz) > 1e-9 {
			t.Errorf("%v Hz comes back as %v", hertz, back)
		}
	}
	if s := (Vowel{7.6, 16}).Sound(); Distance(s, Sound{1, 0.775}) > 1e-12 || s.Vowel().Distance(Vowel{7.6, 16}) > 1e-12 {
		t.Errorf("the far corner is %v, and comes back as %v", s, s.Vowel())
	}
}

func TestALinearTractJustFitsTheUnitSquare(t *testing.T) {
	r := rng.Key(1).Stream()
	for range 200 {
		l := NewLinear(&r)
		o, a, b, c := l.Sound(Articulation{}), l.Sound(Articulation{1, 0}), l.Sound(Articulation{0, 1}), l.Sound(Articulation{1, 1})
		for d := range o {
			if math.Abs(min(o[d], a[d], b[d], c[d])) > 1e-12 || math.Abs(max(o[d], a[d], b[d], c[d])-1) > 1e-12 {
				t.Fatalf("%v takes the corners to %v", l, []Sound{o, a, b, c})
			}
		}
		if area := math.Abs((a[0]-o[0])*(b[1]-o[1]) - (a[1]-o[1])*(b[0]-o[0])); area < 0.5 {
			t.Fatalf("%v covers an area of only %v", l, area)
		}
	}
}
