package watch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"

	"github.com/biotope/biotope/internal/installed"
)

const deploy = "../../deploy/"

func promtool(t *testing.T, input string, args ...string) {
	t.Helper()
	tool := exec.CommandContext(t.Context(), installed.Program(t, "promtool"), args...)
	tool.Stdin = strings.NewReader(input)
	if out, err := tool.CombinedOutput(); err != nil {
		t.Errorf("promtool %s: %v\n%s", args, err, out)
	}
}

func TestShippedConfigurationAndAlerts(t *testing.T) {
	t.Parallel()
	promtool(t, "", "check", "config", deploy+"prometheus/prometheus.yml")
	promtool(t, "", "test", "rules", deploy+"prometheus/alerts_test.yml")
}

// daemon starts a Prometheus or a Pushgateway on a free port of loopback, and returns its address once it is ready.
func daemon(t *testing.T, program string, args ...string) string {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	address := free.Addr().String()
	process := exec.CommandContext(t.Context(), program, append(args, "--web.listen-address="+address)...)
	must(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() }) // it is killed with the test's context
	eventually(t, program+" is ready", func() bool {
		response, err := http.Get("http://" + address + "/-/ready")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return address
}

type model = dashboard.Dashboard //nolint:staticcheck // the classic model is the one shipped

// parseDashboard refuses any field that Grafana's schema does not have, and returns each panel's queries by title.
func parseDashboard(t *testing.T, text []byte) (title string, queries map[string]string) {
	t.Helper()
	cog.NewRuntime().RegisterDataqueryVariant(prometheus.VariantConfig())
	cog.NewRuntime().RegisterPanelcfgVariant(timeseries.VariantConfig())
	cog.NewRuntime().RegisterPanelcfgVariant(stat.VariantConfig())
	// The SDK's strict parser reports success as an empty list of errors, and keeps no panels.
	complaint := func(text []byte) string {
		if err := new(model).UnmarshalJSONStrict(text); err != nil {
			return err.Error()
		}
		return ""
	}
	if complaint(text) != "" || complaint(bytes.Replace(text, []byte(`"legendFormat"`), []byte(`"legend"`), 1)) == "" {
		t.Fatalf("the dashboard is refused, or a misspelt one is not: %s", complaint(text))
	}
	var d model
	must(t, json.Unmarshal(text, &d))
	must(t, d.Validate())
	queries = map[string]string{}
	for _, each := range d.Panels {
		if p := each.Panel; p != nil {
			for _, target := range p.Targets {
				queries[fmt.Sprintf("%s (panel %d)", *p.Title, *p.Id)] = target.(*prometheus.Dataquery).Expr
			}
		}
	}
	return *d.Title, queries
}

// studies are the shipped dashboards' scenarios, cut down to a moment.
var studies = map[string][]string{
	"foraging": {
		"steps=300", "agents.foragers.count=40", "analysis.comparison.every=100", "analysis.comparison.repeats=2", "analysis.comparison.fresh_repeats=20",
		"analysis.pil.tuning_repeats=2", "analysis.pil.repeats=2", "analysis.pil.search_rounds=0", "analysis.pil.set_size=1", "analysis.pil.fresh_repeats=1",
	},
	"vowels": {"steps=60"},
}

func TestShippedDashboardsAreCurrent(t *testing.T) {
	t.Parallel()
	for name := range studies {
		file := "grafana/dashboards/" + name + ".json"
		shipped, err := os.ReadFile(deploy + file)
		must(t, err)
		if strings.ReplaceAll(string(shipped), "\r", "") != succeed(t, "dashboard", name) {
			t.Errorf("a dashboard is stale; run: runner dashboard %s > deploy/%s", name, file)
		}
	}
}

func TestEveryPanelGetsDataFromPrometheus(t *testing.T) {
	t.Parallel()
	server, gateway := installed.Program(t, "prometheus"), installed.Program(t, "prometheus-pushgateway", "pushgateway")
	gateway = daemon(t, gateway, "--persistence.file=")

	runners, dashboards := map[string]*runner{}, map[string][]byte{}
	for name, sets := range studies {
		args := []string{name, "--replicates", "1", "--workers", "1"}
		for _, set := range sets {
			args = append(args, "--set", set)
		}
		text, err := os.ReadFile(deploy + "grafana/dashboards/" + name + ".json")
		must(t, err)
		runners[name], dashboards[name] = serve(t, args...), text
	}
	row := rowScenario(t)
	runners["row"], dashboards["row"] = serve(t, row), []byte(succeed(t, "dashboard", row))

	var targets []string
	for _, r := range runners {
		targets = append(targets, strings.TrimPrefix(r.url, "http://"))
	}
	shipped, err := os.ReadFile(deploy + "prometheus/prometheus.yml")
	must(t, err)
	rules, err := filepath.Abs(deploy + "prometheus/alerts.yml")
	must(t, err)
	config := filepath.Join(t.TempDir(), "prometheus.yml")
	local := strings.NewReplacer("127.0.0.1:9464", strings.Join(targets, `", "`), "127.0.0.1:9091", gateway, "alerts.yml", rules, "scrape_interval: 5s", "scrape_interval: 400ms")
	must(t, os.WriteFile(config, []byte(local.Replace(string(shipped))), 0o666))
	server = daemon(t, server, "--config.file="+config, "--storage.tsdb.path="+t.TempDir())
	answers := func(query string) bool {
		var answer struct {
			Data struct{ Result []json.RawMessage }
		}
		must(t, json.Unmarshal([]byte(fetch(t, http.MethodGet, "http://"+server+"/api/v1/query?query="+url.QueryEscape(query), "")), &answer))
		return len(answer.Data.Result) > 0
	}

	// This run is over before any scrape, and is known only through the gateway.
	succeed(t, "run", row, "--out", filepath.Join(t.TempDir(), "pushed"), "--push", "http://"+gateway)
	for _, r := range runners {
		r.finish(func() {})
		promtool(t, r.get("/metrics"), "check", "metrics")
	}
	eventually(t, "each runner has been scraped twice since its end", func() bool {
		time.Sleep(300 * time.Millisecond)
		return answers(`count(sum_over_time(biotope_runs{state="done"}[1m]) >= 2) == 4`)
	})
	if !answers(`biotope_environment_acts_total{job="biotope",run="pushed"} == 50`) {
		t.Error("the pushed run's last value did not arrive")
	}

	for name, text := range dashboards {
		title, queries := parseDashboard(t, text)
		if len(queries) < 10 || (name == "row" && title != markup) {
			t.Errorf("%s has %d queries and the title %q", name, len(queries), title)
		}
		grafana := strings.NewReplacer("$instance", strings.TrimPrefix(runners[name].url, "http://"), "$run", ".*", "$__rate_interval", "1m")
		for panel, query := range queries {
			if want := !strings.HasPrefix(panel, "environment.nothing"); answers(grafana.Replace(query)) != want {
				t.Errorf("%s: %s should have data: %v\n%s", name, panel, want, query)
			}
		}
	}
}
