package vowel

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/param"
)

func spell(symbols string) (s System) {
	for symbol := range strings.FieldsSeq(symbols) {
		s = append(s, Symbols()[symbol])
	}
	return s
}

func TestTextbookSystemsHaveTheirStructures(t *testing.T) {
	for _, c := range []struct {
		vowels, class   string
		corners, paired bool
	}{
		{"i a u", "F1C0B1L1", true, true},
		{"i e a u", "F2C0B1L1", true, false},
		{"i e a o u", "F2C0B2L1", true, true},
		{"i ɛ a ɔ u", "F2C0B2L1", true, true},
		{"i e ə a o u", "F2C1B2L1", true, true},
		{"i e ɛ a ɔ o u", "F3C0B3L1", true, true},
		{"ɨ ə a", "F0C2B0L1", false, false},
		{"a", "F0C1B0L0", false, false},
		{"", "F0C0B0L0", false, false},
	} {
		if class, corners := spell(c.vowels).Classify(); class.String() != c.class || corners != c.corners || class.Paired() != c.paired {
			t.Errorf("[%s] is %s, corners %v, paired %v; want %+v", c.vowels, class, corners, class.Paired(), c)
		}
	}
}

func TestStructureIsRelative(t *testing.T) {
	s := spell("i e a o u")
	for i, v := range s {
		s[i] = tract.Vowel{F1: 4.5 + 0.7*(v.F1-4.5), F2: 11.5 + 0.7*(v.F2-11.5)}
	}
	if class, _ := s.Classify(); class.String() != "F2C0B2L1" {
		t.Errorf("a shrunken i e a o u is %s", class)
	}
}

// The stored counts came from Classify. The figures here are from another program, run on the same inventories.
func TestUPSIDSummary(t *testing.T) {
	u := UPSID()
	for i, want := range []float64{23, 36, 122, 92, 75, 28, 38} {
		if got := math.Round(451 * u.ShareOfSize(3+i)); got != want {
			t.Errorf("%v languages have %d vowels, want %v", got, 3+i, want)
		}
	}
	for i, want := range []struct {
		class string
		share float64
	}{{"F1C0B1L1", 0.051}, {"F2C0B1L1", 0.038}, {"F2C0B2L1", 0.235}, {"F2C1B2L1", 0.133}, {"F3C0B3L1", 0.078}} {
		if got, _ := u.Commonest(3 + i); got.String() != want.class || math.Abs(u.ShareOfClass(got)-want.share) > 0.0005 {
			t.Errorf("the commonest of %d is %s at %v, want %v", 3+i, got, u.ShareOfClass(got), want)
		}
	}
	if u.Total() != 451 || u.ModalSize() != 5 {
		t.Errorf("%v languages, with a mode of %d", u.Total(), u.ModalSize())
	}
}

func TestOverlap(t *testing.T) {
	var a, b Survey
	for _, vowels := range []string{"i a u", "i a u", "i a u", "i e a o u"} {
		a.Add(spell(vowels))
	}
	b.Add(spell("ɨ ə a"))
	b.Add(spell("i e a o u"))
	if sizes, structures := a.Overlap(&b); sizes != 0.75 || structures != 0.25 {
		t.Errorf("the overlaps are %v and %v, want 0.75 and 0.25", sizes, structures)
	}
}

func TestEnergyAndItsOptimum(t *testing.T) {
	// The squared distances are 4, 0.3·100 and their sum.
	if got, want := (System{{F1: 2, F2: 5}, {F1: 4, F2: 5}, {F1: 2, F2: 15}}).Energy(), 1./4+1./30+1./34; math.Abs(got-want) > 1e-12 {
		t.Errorf("the energy is %v, want %v", got, want)
	}
	d := NewDisperser(0)
	least := math.Inf(1)
	for i, a := range d.vowels {
		for _, b := range d.vowels[:i] {
			least = min(least, repulsion(a, b))
		}
	}
	if got := d.Optimum(2, 10, 1).Energy(); got != least {
		t.Errorf("the best pair has the energy %v, but a full search finds %v", got, least)
	}
	free, costly := d.Optimum(3, 10, 1), NewDisperser(1).Optimum(3, 10, 1)
	if free.String() != "i a u" || costly.Energy() < 1.5*free.Energy() {
		t.Errorf("three vowels are [%s], and with effort [%s]", free, costly)
	}
}

func TestUsersLanguages(t *testing.T) {
	write := func(text string) param.Path {
		if text == "" {
			return ""
		}
		path := filepath.Join(t.TempDir(), "mine.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return param.Path(path)
	}
	const header = "symbol,height,backness,rounded\n"
	want := &Survey{Name: "mine.csv", Corners: 2, Tallies: []Tally{{Class{1, 0, 1, 1}, 1}, {Class{2, 0, 2, 1}, 1}}}
	for _, c := range []struct{ inventories, qualities, complaint string }{
		{"language,vowels\nA,i a u\nB,i e̞ a o̞ u\n", "", ""},
		{"\ufeffField notes;\r\n\r\nVowels;Language\r\ni  a u u;A\r\n;\r\n i e a o u ;B\r\n", "", ""},
		{"vowels\nI\u0304 a u\n\u012a e a o u\n", header + "\u012a,6,0,0\n", ""},
		{"language,vowels\nA,i a u\nB,iau\n", "", `:3: unknown vowel "iau"`},
		{"language,vowels\nA,\n", "", ":2: a language needs from 1 to 100 vowels"},
		{"language,vowels\n", "", "no languages"},
		{"language,phones\nA,i\n", "", "vowels"},
		{"vowels\ni\n", header + "i,7,0,0\n", ":2: height is 7"},
		{"vowels\ni\n", header + "i,6,0,0\ni,5,0,0\n", "defined on line 2 too"},
		{"", header, "inventories, which is not set"},
	} {
		got, err := Languages{write(c.inventories), write(c.qualities)}.Survey()
		if c.complaint == "" && !reflect.DeepEqual(got, want) || c.complaint != "" && (err == nil || !strings.Contains(err.Error(), c.complaint)) {
			t.Errorf("%q gives %v and the error %v", c, got, err)
		}
	}
}
