package population

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/biotope/biotope/sdk/param"
)

var agents = []Agent{{3, []byte("abc")}, {8, []byte("def")}}

func written(t testing.TB) string {
	var out bytes.Buffer
	err := Write(&out, Header{Group: "g", Brain: param.Plugin{Name: "b"}, NextID: 9}, func(yield func(Agent, error) bool) {
		_ = yield(agents[0], nil) && yield(agents[1], nil)
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRead(t *testing.T) {
	text := written(t)
	for _, same := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff" + text} {
		if f, err := Read(strings.NewReader(same)); err != nil || !reflect.DeepEqual(f.Agents, agents) {
			t.Errorf("%q: got %+v, %v", same, f, err)
		}
	}
	for damaged, want := range map[string]string{
		text[:len(text)/2]:                                   "is damaged",
		strings.Replace(text, "YWJj", "YWJk", 1):             "do not match its checksum",
		strings.Replace(text, `"id":8`, `"id":3`, 1):         "the id 3 is out of order",
		strings.Replace(text, `"format":1`, `"format":2`, 1): "has format 2",
		`{"environment.efficiency": 5}`:                      "is no file of saved agents",
	} {
		if _, err := Read(strings.NewReader(damaged)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", damaged, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(written(f))
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := Read(strings.NewReader(text)); err == nil && len(file.Agents) > 0 && !reflect.DeepEqual(file.Agents, agents) {
			t.Errorf("other agents passed the checksum: %+v", file.Agents)
		}
	})
}
