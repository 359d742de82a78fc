package live

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/biotope/biotope/core/monitor"
	"github.com/biotope/biotope/core/scenario"
)

// The requests go straight to the handler, so no socket is opened.
func TestWhoMayReadAndControl(t *testing.T) {
	local, _ := newGuard("127.0.0.1", net.IPv4(127, 0, 0, 1))
	public, _ := newGuard("lab.example", net.IPv4(192, 0, 2, 1))
	for _, c := range []struct {
		name    string
		guard   guard
		request string
		header  string
		allowed bool
	}{
		{"the page", local, "GET http://127.0.0.1:9464/", "", true},
		{"through a tunnel", local, "GET http://localhost:8000/api/state", "", true},
		{"by IPv6", local, "GET http://[::1]/api/state", "", true},
		{"from a container", local, "GET http://host.docker.internal:9464/metrics", "", true},
		{"a site's name for this server", local, "GET http://site.example:9464/api/state", "", false},
		{"the same, for metrics", public, "GET http://site.example:9464/metrics", "", false},
		{"a site's name that starts as ours", local, "GET http://localhost.example/api/state", "", false},
		{"a neighbour's short name for loopback", local, "GET http://printer:9464/api/state", "", false},
		{"a short name off loopback", public, "GET http://node7:9464/metrics", "", true},
		{"the page's controls", local, "POST http://127.0.0.1:9464/api/pace", "Sec-Fetch-Site: same-origin", true},
		{"a script's", local, "POST http://127.0.0.1:9464/api/pace", "", true},
		{"a form on another site", local, "POST http://127.0.0.1:9464/api/pace", "Sec-Fetch-Site: cross-site", false},
		{"a page on another port", local, "POST http://127.0.0.1:9464/api/pace", "Origin: http://127.0.0.1:8000", false},
		{"a link", local, "GET http://127.0.0.1:9464/api/pace", "", false},
		{"reading off loopback", public, "GET http://lab.example:9464/metrics", "", true},
		{"no token", public, "POST http://lab.example:9464/api/pace", "", false},
		{"no token for a step", public, "POST http://lab.example:9464/api/step", "", false},
		{"a wrong token", public, "POST http://lab.example:9464/api/pace", "Authorization: Bearer guess", false},
		{"the token", public, "POST http://lab.example:9464/api/pace", "Authorization: Bearer " + public.token, true},
	} {
		method, target, _ := strings.Cut(c.request, " ")
		request, response := httptest.NewRequest(method, target, strings.NewReader(`{"paused": true}`)), httptest.NewRecorder()
		if key, value, ok := strings.Cut(c.header, ": "); ok {
			request.Header.Set(key, value)
		}
		board := monitor.NewBoard(&scenario.Scenario{}, 1)
		handler(c.guard, board, prometheus.NewRegistry()).ServeHTTP(response, request)
		if paused := board.Pace.Setting().Paused; (response.Code == http.StatusOK) != c.allowed || paused != (c.allowed && method == http.MethodPost) {
			t.Errorf("%s: status %d, paused %v; want allowed %v", c.name, response.Code, paused, c.allowed)
		}
		if response.Header().Get("Access-Control-Allow-Origin") != "" || strings.Contains(response.Body.String(), public.token) {
			t.Errorf("%s: the response is open to other origins, or holds the token", c.name)
		}
	}
}

func TestABadSpeedChangesNothing(t *testing.T) {
	for _, body := range []string{`{"speed": -1}`, `{"speed": 1e-300, "paused": true}`, `{"speed": "fast"}`, ``} {
		board, response := monitor.NewBoard(&scenario.Scenario{}, 1), httptest.NewRecorder()
		handler(guard{}, board, prometheus.NewRegistry()).ServeHTTP(response, httptest.NewRequest(http.MethodPost, "http://localhost/api/pace", strings.NewReader(body)))
		if response.Code != http.StatusBadRequest || board.Pace.Setting() != (monitor.Setting{}) {
			t.Errorf("%q: status %d, setting %+v", body, response.Code, board.Pace.Setting())
		}
	}
}
