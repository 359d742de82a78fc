package scenario

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

type pondParams struct {
	Width int     `default:"10" min:"3"`
	Rain  float64 `default:"1" live:"true"`
	Frogs int     `default:"0" live:"true"`
}

type pond struct{ sdk.Environment }

func (pond) Reconfigure(sdk.Tick, pondParams) error { return nil }

var catalog = Linked{sdk.NewEnvironment(sdk.About{Name: "pond"},
	func(sdk.Setup, pondParams) (pond, error) { return pond{}, nil },
	sdk.Gauge("depth", "", "", func(pond) float64 { return 0 }),
	sdk.PerAgent("weight", "", "", func(pond, agent.Slot) float64 { return 0 }),
)}

const base = `steps = 1e3
[environment]
plugin = "pond"
[agents.newts]
count = 1_000
[agents.eels]
count = 2
`

func load(text string, sets ...string) (*Scenario, error) {
	src, err := Read(strings.NewReader(text), "s.toml", "")
	for i := 0; err == nil && i < len(sets); i++ {
		src, err = src.Set(sets[i])
	}
	if err != nil {
		return nil, err
	}
	return Resolve(src, catalog)
}

func TestAllFaultsComeAtOnceInOrder(t *testing.T) {
	_, err := load(`steps = 10
schedul = "fixed"
[environment]
plugin = "pond"
width = 0
rain = nan
[agents.newts]
[[expect]]
value = "environment.depth"
min = 1
[[expect]]
value = "environment.dept"
min = 1
[[expect]]
value = "environment.depth"
[[change]]
at = 5
set = { "environment.width" = 4 }
[[stop]]
extinct = "newt"
[record.bodies]
columns = [
  "environment.weight",
  "environment.wieght",
]
`)
	want := `s.toml:2: unknown key "schedul"; did you mean "schedule"?
s.toml:5: environment.width: 0 is too small; the least is 3
s.toml:6: environment.rain: NaN is not a finite number
s.toml:7: agents.newts: "count" is missing. How many agents the group starts with.
s.toml:12: expect[2].value: unknown value "environment.dept"; did you mean "environment.depth"?
s.toml:14: expect[3]: give min, max or both
s.toml:18: change[1].set: environment.width cannot change in mid-run; those of pond that can: environment.rain, environment.frogs
s.toml:20: stop[1].extinct: unknown group "newt"; did you mean "newts"?
s.toml:24: record.bodies.columns: unknown per-agent measure "environment.wieght"; did you mean "environment.weight"?`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"title = “x”":                                  "s.toml:1: this line has curly quotes",
		"\nsteps = 1,5":                                "s.toml:2: this line has a comma in a number",
		"steps = .5":                                   "a digit on each side",
		"steps = 1\rseed = 2\r":                        "carriage return alone",
		"```toml\nsteps = 1":                           "Markdown fence",
		base + "seed = 2":                              `unknown key "seed"; it belongs at the top`,
		base + "[record.Runs]":                         "another table has the name",
		base + "brain = 'mine'":                        "add --plugin-dir",
		"paired = True":                                "lower case",
		"schedule = random":                            "text goes in quotes",
		"steps = 1\nsteps = 2":                         "s.toml:2:",
		"steps = 1\n[environment]\nplugin = 'pnod'":    `s.toml:3: environment: unknown environment plugin "pnod"; did you mean "pond"?`,
		base + "brain = 'pond'":                        `"pond" has the role environment, not brain`,
		base + "[agents.'../x']\ncount = 1":            "cannot be a name",
		base + "[agents.Eels]\ncount = 1":              "only by case",
		base + "[expect]\nvalue = 'x'":                 "write [[expect]]",
		"steps = 1\n[agents.a]\ncount = 1":             "agents need an environment",
		"a" + strings.Repeat(".a", 40) + " = 1":        "nested more than 32 deep",
		strings.Repeat("#", maxFileSize+1):             "at most 256 KiB",
		base + "[[stop]]\nmeasure='environment.depth'": "give below, above or both",
		base + "[[change]]\nat=1\nuntil=9\nset.environment.rain=1\n[[change]]\nat=5\nset.environment.rain=2": "two changes set it at step 5",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide := "\xff\xfe"
	for _, b := range []byte(base) {
		wide += string([]byte{b, 0})
	}
	for _, text := range []string{base, "\ufeff" + base, strings.ReplaceAll(base, "\n", "\r\n"), wide} {
		sc, err := load(text, "environment.rain=2", "title=Wet & wild")
		if err != nil {
			t.Fatal(err)
		}
		if sc.Steps != 1000 || sc.Groups[0].Name != "newts" || sc.Groups[0].Count != 1000 || sc.Title != "Wet & wild" ||
			sc.Environment.Params.String() != "{ width = 10, rain = 2.0, frogs = 0 }" {
			t.Errorf("%q gave %s", text, sc.Resolved)
		}
	}
}

func TestSet(t *testing.T) {
	const text = base + `
[[change]]
at = 5
set = { "environment.rain" = 9 }
[sweep]
"environment.width" = [4]
environment.frogs = [1]`
	for set, want := range map[string]string{
		"title=2024":                         `title = "2024"`,
		"title=1.50":                         `title = "1.50"`,
		"title='[draft]'":                    `title = "[draft]"`,
		"environment.rain=.5":                "rain = 0.5",
		"seed=007":                           "seed = 7,",
		"change[1].at=7":                     "at = 7,",
		"change[1].set.environment.rain=2":   `set = { "environment.rain" = 2 }`,
		`change[1].set."environment.rain"=2`: `set = { "environment.rain" = 2 }`,
		"sweep.environment.width=[5]":        `sweep = { "environment.width" = [5], environment = { frogs = [1] } }`,
		`sweep."environment.frogs"=[2]`:      `sweep = { "environment.width" = [4], environment = { frogs = [2] } }`,
		"agents.toads.count=3":               "toads = { count = 3",
		"agents.newt.count=3":                `did you mean the group "newts"?`,
		"change[2].at=7":                     "the scenario has 1 [[change]]",
		"record.a.measures=[a,b]":            "with its text in quotes",
	} {
		sc, err := load(text, set)
		got := fmt.Sprint(err)
		if err == nil {
			got = sc.Resolved.String()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", set, got, want)
		}
	}
}

func TestRamps(t *testing.T) {
	sc, err := load(base + `
[[change]]
at = 20
set = { "environment.rain" = 9 }
[[change]]
at = 10
until = 14
set = { "environment.rain" = 3, "environment.frogs" = 3 }`)
	if err != nil {
		t.Fatal(err)
	}
	for step, want := range map[int64][2]float64{9: {1, 0}, 10: {1, 0}, 11: {1.5, 1}, 13: {2.5, 2}, 14: {3, 3}, 19: {3, 3}, 20: {9, 3}} {
		p := sc.ParamsAt(*sc.Environment, step)
		if got := [2]float64{p.Get("rain").Float, float64(p.Get("frogs").Int)}; got != want {
			t.Errorf("step %d: got %v, want %v", step, got, want)
		}
	}
}

func TestDefaultSamplingThinsOut(t *testing.T) {
	rows := 0
	for step := range int64(1_000_001) {
		if (Record{}).Due(step) {
			rows++
		}
	}
	if rows != 1001+3*900 {
		t.Errorf("a million steps give %d rows", rows)
	}
}

// Whatever resolves must be written out as a scenario that resolves to the same.
func FuzzResolve(f *testing.F) {
	f.Add(base, "agents.eels.count=5")
	f.Add(base+"[[change]]\nat=1\nset={'environment.rain'=1e-7}\n[[expect]]\nvalue='agents.eels.count'\nmax=3", `title="a\"\n\u007f<"`)
	f.Add(base+"[record]\n[[stop]]\nseconds=3\n[sweep]\n'a.b'=[[1],{c=2}]", "environment=pond")
	f.Fuzz(func(t *testing.T, text, set string) {
		if strings.Contains(text+set, "from") {
			t.Skip("it would read files")
		}
		sc, err := load(text, set)
		if err != nil {
			return
		}
		first := Format(sc.Resolved)
		again, err := load(string(first))
		if err != nil || !bytes.Equal(first, Format(again.Resolved)) {
			t.Errorf("%s\ndoes not resolve to itself: %v", first, err)
		}
	})
}
