package record

import (
	"bytes"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRowsSpellTheirTypes(t *testing.T) {
	got := Row{}.Int(-3).Real(2).Real(0.1).Real(1e21).Real(2.5e-7).Real(math.NaN()).Text("=1+1").Text(`a,"b"`).End()
	if want := `-3,2.0,0.1,1e+21,2.5e-07,,'=1+1,"a,""b"""`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A checkpoint holds a table's length in bytes, so a packed table must come back exactly.
func TestAPackedTableComesBackByteForByte(t *testing.T) {
	f := &Folder{Dir: t.TempDir(), Parquet: true}
	f.Hurry(time.Hour)
	reals := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), 0, 3, -1e15, 1e15, 1e-5}))
	rapid.Check(t, func(t *rapid.T) {
		text := append(Header("step", "id", "group", "z", "a.count"), '\n')
		for i := range rapid.IntRange(0, 5).Draw(t, "rows") * rapid.SampledFrom([]int{1, 70}).Draw(t, "times") {
			group := rapid.SampledFrom([]string{"sheep", "-x", "12", "1e3"}).Draw(t, "group")
			text = append(Row(text).Int(int64(i)).Int(math.MaxInt64).Text(group).Real(reals.Draw(t, "z")).Int(7).End(), '\n')
		}
		packAndUnpack(t, f, text)
	})
}

// Its columns fill several row groups, and one outgrows its dictionary.
func TestALongPackedTableComesBackByteForByte(t *testing.T) {
	f := &Folder{Dir: t.TempDir(), Parquet: true}
	text := append(Header("step", "group", "x", "z"), '\n')
	for i := range rowGroupRows + 100*batchRows {
		z := []float64{float64(i) / 7, -float64(i), math.NaN(), 1e15 - 1, 2.05}[i%5]
		text = append(Row(text).Int(int64(i/100-3)).Text([]string{"sheep", "sheep", "wolves"}[i%3]).Real(float64(i%9)).Real(z).End(), '\n')
	}
	packAndUnpack(t, f, text)
}

func packAndUnpack(t rapid.TB, f *Folder, text []byte) {
	t.Helper()
	name := TableFile("t")
	must(t, f.WriteBytes(name, text))
	must(t, f.Pack(name))
	in, err := OpenGrowing(f.Dir, name)
	must(t, err)
	got, err := io.ReadAll(in)
	must(t, err)
	if _, err := os.Stat(f.Path(name)); err == nil || !bytes.Equal(got, text) {
		t.Fatalf("got\n%.2000s\nwant\n%.2000s", got, text)
	}
}

func TestADamagedTableIsNotPacked(t *testing.T) {
	f, name := &Folder{Dir: t.TempDir(), Parquet: true}, TableFile("t")
	for row, want := range map[string]string{
		"2":       "row 2: wrong number of fields",
		"2,1.0,":  "row 2: wrong number of fields",
		"2.0,1.0": `row 2: strconv.ParseInt: parsing "2.0"`,
		"2,1.0x":  `row 2: strconv.ParseFloat: parsing "1.0x"`,
	} {
		must(t, f.WriteBytes(name, []byte("step,x\n1,0.5\n"+row+"\n")))
		if err := f.Pack(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", row, err, want)
		}
		_, err := os.Stat(f.Path(name))
		must(t, err)
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	f := &Folder{Dir: t.TempDir()}
	must(t, f.WriteBytes("a", []byte("old")))
	err := f.Write("a", func(w io.Writer) error {
		_, _ = io.WriteString(w, "ne")
		return strconv.ErrRange
	})
	entries, _ := os.ReadDir(f.Dir)
	if text, _ := os.ReadFile(f.Path("a")); err == nil || string(text) != "old" || len(entries) != 1 {
		t.Errorf("the error is %v, and the folder has %q among %d files", err, text, len(entries))
	}
}
