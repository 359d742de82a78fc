package host_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/core/host/hosttest"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/serve"
	"github.com/biotope/biotope/sdk/work"
)

// echo does what it sees, or fails at step 3. testdata/probes.py is its twin.
type echo struct{ Fault string }

func (e *echo) Think(b sdk.Batch, observations, actions sdk.Rows) error {
	if e.Fault != "" && b.Step == 3 {
		fmt.Println("last words")
		e.misbehave()
	}
	if e.Fault != "forgetful" {
		copy(actions.Data, observations.Data)
	}
	return nil
}

func (e *echo) Born(sdk.Batch, []agent.Parents) error {
	if e.Fault == "barren" {
		return errors.New("no heir")
	}
	return nil
}

func (e *echo) misbehave() {
	switch e.Fault {
	case "panic":
		panic("on purpose")
	case "exit":
		os.Exit(7)
	case "hang":
		time.Sleep(time.Hour)
	}
}

func (*echo) Export(name string, _ agent.Slot, _ sdk.Rows) (sdk.Rows, error) {
	if name != "pid" {
		return sdk.Rows{}, sdk.ErrNoExport
	}
	return sdk.Rows{Data: []float32{float32(os.Getpid())}, Width: 1}, nil
}

var echoPlugin = sdk.NewBrain(sdk.About{Name: "echo"}, func(s sdk.Setup, p echo) (*echo, error) {
	if p.Fault == "vengeful" {
		s.Roster.OnDeath(func(agent.Slot) { s.Roster.Add(0, agent.Orphan) })
	}
	if p.Fault == "refuse" {
		return nil, param.Invalid("fault", "refused")
	}
	return &p, nil
})

func TestMain(m *testing.M) {
	switch {
	case hosttest.Serving():
		fmt.Print("importing")
		serve.Main(echoPlugin)
	case os.Getenv(bareEchoVariable) != "":
		bareEcho()
	default:
		m.Run()
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mentions(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error should mention %q, and is: %v", part, err)
		}
	}
}

func install(t testing.TB, language string) string {
	if language == "python" {
		return hosttest.PythonFile(t, "echo", "core/host/testdata/probes.py")
	}
	return hosttest.Self(t, "echo")
}

func eachLanguage(t *testing.T, test func(t *testing.T, language string)) {
	for _, language := range []string{"go", "python"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			test(t, language)
		})
	}
}

func open(t testing.TB, options host.Options, folders ...string) *host.Catalog {
	options.Folders = folders
	c := host.NewCatalog(nil, options)
	t.Cleanup(c.Close)
	return c
}

// newWorld returns the setup that the instances of one world share.
func newWorld() sdk.Setup {
	return sdk.Setup{Roster: agent.NewRoster(1), Groups: make([]sdk.Group, 1), Workers: work.NewPool(1)}
}

func tryEcho(t testing.TB, c *host.Catalog, world sdk.Setup, fault string) (*sdk.Instance, error) {
	t.Helper()
	plugin, err := c.Find("echo")
	must(t, err)
	in, err := plugin.Build(world, param.Value{}.With(param.TextValue(fault), "fault"))
	if err == nil {
		t.Cleanup(func() { _ = in.Closer.Close() })
	}
	return in, err
}

func buildEcho(t testing.TB, c *host.Catalog, fault string) *sdk.Instance {
	t.Helper()
	return buildIn(t, c, newWorld(), fault)
}

func buildIn(t testing.TB, c *host.Catalog, world sdk.Setup, fault string) *sdk.Instance {
	t.Helper()
	in, err := tryEcho(t, c, world, fault)
	must(t, err)
	return in
}

func pidOf(t *testing.T, in *sdk.Instance) float32 {
	t.Helper()
	pid, err := in.Exporter.Export("pid", agent.None, sdk.Rows{})
	must(t, err)
	return pid.Data[0]
}

// think has a brain answer some rows, and checks that it echoes them.
func think(in *sdk.Instance, step int64, rows, width int) error {
	seen, done := sdk.Rows{Data: make([]float32, rows*width), Width: width}, sdk.Rows{Data: make([]float32, rows*width), Width: width}
	for i := 0; i < len(seen.Data); i += 1 + i/64 {
		seen.Data[i] = float32(i + 1)
	}
	err := in.Brain.Think(sdk.Batch{Tick: sdk.Tick{Step: step}, Slots: make([]agent.Slot, rows)}, seen, done)
	if err == nil && !slices.Equal(seen.Data, done.Data) {
		return errors.New("the actions are not the observations")
	}
	return err
}

func TestBatchesOfAnySizePass(t *testing.T) {
	eachLanguage(t, func(t *testing.T, language string) {
		var log bytes.Buffer
		c := open(t, host.Options{Log: &log}, install(t, language))
		world := newWorld()
		in := buildIn(t, c, world, "")
		for _, size := range [][2]int{{3, 5}, {2, 0}, {25, 1 << 20}, {1, 1}} { // the third is over 100 MB
			must(t, think(in, 1, size[0], size[1]))
		}
		if _, err := in.Exporter.Export("nothing", agent.None, sdk.Rows{}); !errors.Is(err, sdk.ErrNoExport) {
			t.Errorf("a missing export gave %v", err)
		}
		_, err := tryEcho(t, c, world, "refuse")
		if problem, _ := errors.AsType[param.Problem](err); problem != (param.Problem{Path: "fault", Message: "refused"}) {
			t.Errorf("a refusal came back as %#v", err)
		}
		if err := c.DescribeWithToken(t.Context(), "guess"); status.Code(err) != codes.Unauthenticated {
			t.Errorf("a call with a wrong token gave %v", err)
		}
		must(t, in.Closer.Close())
		if c.Close(); !strings.Contains(log.String(), "biotope-plugin-echo: importing\n") {
			t.Errorf("the log lacks what the program printed: %q", &log)
		}
	})
}

func TestWindowsTransport(t *testing.T) {
	eachLanguage(t, func(t *testing.T, language string) {
		must(t, think(buildEcho(t, open(t, host.Options{}.Portable(), install(t, language)), ""), 1, 5, 1<<18))
	})
}

func TestSteadyCallsAllocateNothing(t *testing.T) {
	in := buildEcho(t, open(t, host.Options{}, install(t, "go")), "")
	b, rows := sdk.Batch{Slots: make([]agent.Slot, 10)}, sdk.Rows{Data: make([]float32, 40), Width: 4}
	if n := testing.AllocsPerRun(200, func() { must(t, in.Brain.Think(b, rows, rows)) }); n > 0 {
		t.Errorf("a call allocates %v times", n)
	}
}

func TestFaultsAreExplained(t *testing.T) {
	eachLanguage(t, func(t *testing.T, language string) {
		faults := [][]string{
			{"panic", "on purpose", "misbehave"},
			{"exit", "its process ended (exit status 7)"},
		}
		if language == "python" {
			faults[0] = append(faults[0], "Traceback (most recent call last)", "in think", "RuntimeError")
			faults = append(faults, []string{"shape", "the actions are 5 rows of 2, where 2 rows of 5 are needed"}, []string{"ask", "EOFError"})
		}
		// One catalog serves them all, so the program is also started again after it has died.
		c := open(t, host.Options{}, install(t, language))

		world := newWorld()
		barren := buildIn(t, c, world, "barren")
		born := sdk.Batch{Tick: sdk.Tick{Step: 1}, Slots: []agent.Slot{world.Roster.Add(0, agent.Orphan)}}
		must(t, barren.Nursery.Born(born, []agent.Parents{agent.Orphan}))
		for range 2 { // a caller may overlook the first
			mentions(t, think(barren, 1, 1, 1), "no heir")
		}
		vengeful := buildIn(t, c, world, "vengeful")
		world.Roster.Kill(born.Slots[0])
		mentions(t, think(vengeful, 1, 1, 1), "spawned or killed on hearing")
		_, _ = barren.Closer.Close(), vengeful.Closer.Close() // they have failed already

		for _, fault := range faults {
			in := buildEcho(t, c, fault[0])
			must(t, think(in, 2, 2, 5))
			mentions(t, think(in, 3, 2, 5), append(fault[1:], "last words")...)
			must(t, in.Closer.Close())
		}
		must(t, buildEcho(t, c, "").Closer.Close())
		c.SetTimeout(2 * time.Second)
		mentions(t, think(buildEcho(t, c, "hang"), 3, 2, 5), "no answer to think in 2s", "misbehave", "last words")
	})
}

func TestLongTemporaryFolder(t *testing.T) {
	folder, long := install(t, "go"), filepath.Join(t.TempDir(), strings.Repeat("long", 50))
	must(t, os.Mkdir(long, 0o777))
	t.Setenv("TMPDIR", long)
	must(t, think(buildEcho(t, open(t, host.Options{}, folder), ""), 1, 2, 2))

	t.Setenv("TMPDIR", "/no/such/folder")
	_, err := open(t, host.Options{}, folder).Find("echo")
	mentions(t, err, "/no/such/folder")
}

func TestEachWorldHasAProcessToItself(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	c, world := open(t, host.Options{}, install(t, "go")), newWorld()
	first, second, doomed := buildIn(t, c, world, ""), buildIn(t, c, world, ""), buildEcho(t, c, "exit")
	if pidOf(t, first) != pidOf(t, second) {
		t.Error("one world has two processes")
	}
	mentions(t, think(doomed, 3, 1, 1), "exit status 7")
	must(t, think(first, 3, 1, 1))
	must(t, doomed.Closer.Close())

	next := buildEcho(t, c, "")
	idle := pidOf(t, next)
	must(t, next.Closer.Close())
	if pidOf(t, buildEcho(t, c, "")) != idle || c.Running() != 2 {
		t.Errorf("an idle process should go to the next world; there are %d", c.Running())
	}
	for range 3 {
		buildEcho(t, c, "")
	}
	if c.Running() != 4 {
		t.Errorf("five worlds have %d processes on 2 cores", c.Running())
	}
}

// Trials at the end of a long run want further processes, and the plugin may have been edited since.
func TestAnEditDoesNotEndARun(t *testing.T) {
	var log bytes.Buffer
	folder := install(t, "go")
	c := open(t, host.Options{Log: &log}, folder)
	old := pidOf(t, buildEcho(t, c, ""))
	hosttest.Script(t, folder, "echo", `exec "$self" # edited`)
	if pidOf(t, buildEcho(t, c, "")) != old {
		t.Error("the new code is in use")
	}
	if c.Close(); !strings.Contains(log.String(), "it has changed since this run began") {
		t.Errorf("there is no warning in %q", &log)
	}
}

func TestAnOutputThatIsNotWrittenIsNaN(t *testing.T) {
	in := buildEcho(t, open(t, host.Options{}, install(t, "go")), "forgetful")
	rows := sdk.Rows{Data: make([]float32, 7), Width: 7}
	must(t, in.Brain.Think(sdk.Batch{Slots: []agent.Slot{0}}, rows, rows))
	if slices.ContainsFunc(rows.Data, func(x float32) bool { return !math.IsNaN(float64(x)) }) {
		t.Errorf("the actions are %v", rows.Data)
	}
}

func TestPythonSDK(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), hosttest.Python(t), "-B", "-m", "unittest", "discover", "-s", "../tests")
	cmd.Dir = filepath.Join(hosttest.Root, "sdk", "python", "src")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestProgramsThatDoNotStart(t *testing.T) {
	for script, want := range map[string]string{
		`echo '1|99|unix|/nowhere|grpc'; cat`:  "it speaks version 99 of the plugin protocol, and this runner version 1",
		`echo 'no module named x' >&2; exit 3`: "(exit status 3)\nthe end of what biotope-plugin-x printed:\n    no module named x",
		`exec sleep 60`:                        "it was not ready in 500ms",
	} {
		_, err := open(t, host.Options{Timeout: time.Second / 2}, hosttest.Script(t, t.TempDir(), "x", script)).Find("x")
		mentions(t, err, want)
	}
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, host.Prefix+"x"), nil, 0o666))
	_, err := open(t, host.Options{}, folder).Find("x")
	mentions(t, err, "it must be an executable")
}

func TestOnlyNeededProgramsStart(t *testing.T) {
	folder := install(t, "go")
	started := filepath.Join(folder, "started")
	hosttest.Script(t, folder, "another", "touch '"+started+"'")
	must(t, os.Mkdir(filepath.Join(folder, "below"), 0o777))
	hosttest.Script(t, filepath.Join(folder, "below"), "deep", "exit 1")
	var log bytes.Buffer
	c := host.NewCatalog([]sdk.Plugin{{Info: sdk.Info{About: sdk.About{Name: "linked"}}}}, host.Options{Folders: []string{folder}, Log: &log})
	defer c.Close()
	if _, err := c.Find("linked"); err != nil || c.Running() > 0 {
		t.Errorf("finding a linked plugin started %d programs: %v", c.Running(), err)
	}
	plugin, err := c.Find("echo")
	must(t, err)
	if _, err := os.Stat(started); err == nil {
		t.Error("a program was started that is not needed")
	}
	script, err := os.ReadFile(plugin.Program)
	if must(t, err); plugin.Hash != record.Hash(script) {
		t.Errorf("the hash is %q", plugin.Hash)
	}
	if _, err := c.Find("deep"); !errors.Is(err, scenario.ErrNoPlugin) {
		t.Errorf("a program in a subfolder gave %v", err)
	}
	if c.Close(); strings.Count(log.String(), "warning: cannot start") != 1 || len(c.All()) != 2 {
		t.Errorf("a broken program should give one warning, and hide no other: %s", &log)
	}

	hosttest.Script(t, folder, "echo", `exec "$self" # edited`)
	_, err = tryEcho(t, c, newWorld(), "")
	mentions(t, err, "it has changed since this run began")
}

func TestTheCurrentFolderIsNeverImplied(t *testing.T) {
	separator := string(os.PathListSeparator)
	t.Setenv("BIOTOPE_PLUGIN_PATH", separator+"b"+separator+separator)
	config, err := os.UserConfigDir()
	must(t, err)
	if got, want := host.Folders([]string{"a"}), []string{"a", "b", filepath.Join(config, "biotope", "plugins")}; !slices.Equal(got, want) {
		t.Errorf("the folders are %q, and should be %q", got, want)
	}
}
