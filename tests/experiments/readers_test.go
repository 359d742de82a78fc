package experiments

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/internal/installed"
)

// typedTables returns a sweep's table of runs and one run's measures, in a format. Every real
// number in the sweep is whole, which tempts a reader to call it an integer.
func typedTables(t *testing.T, format string) (runs, measures, seed string) {
	t.Helper()
	dir := newRunner(t).run(0, `steps = 2
output.format = "`+format+`"
agents.nobody.count = 1
sweep.zip = { environment.drift = [1, 2], environment.panic = [false, false], environment.label = ["=1+1", "a,\"b\""] }`)
	found, err := filepath.Glob(filepath.Join(dir, "runs", "drift-1*"))
	must(t, err)
	m, err := record.ReadManifest(found[0])
	must(t, err)
	return filepath.Join(dir, "tables", "runs."+format), filepath.Join(found[0], "tables", "measures."+format), strconv.FormatInt(m.Seed, 10)
}

// label is how the first run's label reads: a CSV file guards it from spreadsheets.
var label = map[string]string{"csv": "'=1+1", "parquet": "=1+1"}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(strings.ReplaceAll(string(out), "\r", ""))
}

func TestDuckDBReadsTheRightTypes(t *testing.T) {
	duckdb := installed.Program(t, "duckdb")
	for format := range label {
		runs, measures, seed := typedTables(t, format)
		got := output(t, duckdb, "-noheader", "-list", "-c", `
			select string_agg(column_type, ' ') from (describe select * exclude (error) from '`+runs+`');
			select string_agg(column_type, ' ') from (describe from '`+measures+`');
			select seed, "environment.label" from '`+runs+`' limit 1;
			select "environment.label" from '`+runs+`' offset 1`)
		want := "VARCHAR DOUBLE BOOLEAN VARCHAR BIGINT BIGINT VARCHAR BIGINT DOUBLE DOUBLE\nBIGINT DOUBLE BIGINT\n" + seed + "|" + label[format] + "\na,\"b\""
		if got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestPandasReadsTheRightTypes(t *testing.T) {
	python := installed.Program(t, "python3", "python")
	if exec.Command(python, "-c", "import importlib.util as u; assert u.find_spec('pandas') and u.find_spec('pyarrow')").Run() != nil {
		if os.Getenv("CI") != "" {
			t.Fatal("CI must install pandas and pyarrow")
		}
		t.Skip("pandas and pyarrow are not installed")
	}
	args, want := []string{"-c", `
import sys, pandas
for runs, measures in zip(sys.argv[1::2], sys.argv[2::2]):
    read = pandas.read_csv if runs.endswith(".csv") else pandas.read_parquet
    table = read(runs).drop(columns="error")
    kinds = ["".join(t.kind for t in each.dtypes) for each in (table, read(measures))]
    print(*kinds, table["seed"][0], *table["environment.label"])`}, ""
	for format := range label {
		runs, measures, seed := typedTables(t, format)
		args, want = append(args, runs, measures), want+"OfbOiiOiff ifi "+seed+" "+label[format]+" a,\"b\"\n"
	}
	if got := output(t, python, args...); got != strings.TrimSpace(want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
