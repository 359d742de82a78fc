package record

import (
	"bytes"
	"io"
	"math"
	"os"
	"strconv"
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
		name := TableFile("t")
		must(t, f.WriteBytes(name, text))
		must(t, f.Pack(name))
		in, err := OpenGrowing(f.Dir, name)
		must(t, err)
		got, err := io.ReadAll(in)
		must(t, err)
		if _, err := os.Stat(f.Path(name)); err == nil || !bytes.Equal(got, text) {
			t.Fatalf("got\n%s\nwant\n%s", got, text)
		}
	})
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
