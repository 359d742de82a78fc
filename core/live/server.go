// Package live serves a board of runs over HTTP: the live page, what it reads and controls, and /metrics.
package live

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/biotope/biotope/core/monitor"
)

// A Server serves one board until it is closed.
type Server struct {
	// URL is that of the page. Off loopback, its fragment holds the token that the controls need.
	URL  string
	http *http.Server
}

// Listen starts serving at HOST:PORT. With no host it binds loopback; port 0 picks a free one.
func Listen(address string, board *monitor.Board, metrics prometheus.Gatherer) (*Server, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || notPort != nil {
		return nil, errors.New("give a port up to 65535, such as 9464, or an address with one, such as 0.0.0.0:9464")
	}
	host = cmp.Or(host, "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or 0 for any free one", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	g, host := newGuard(host, bound.IP)
	s := &Server{
		URL: "http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port)) + "/",
		http: &http.Server{
			Handler:     handler(g, board, metrics),
			ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		},
	}
	if g.token != "" {
		s.URL += "#token=" + g.token
	}
	go s.http.Serve(listener) //nolint:errcheck // it ends with Close
	return s, nil
}

// Close stops serving at once.
func (s *Server) Close() error { return s.http.Close() }

func handler(g guard, board *monitor.Board, metrics prometheus.Gatherer) http.Handler {
	a, mux := api{board, g}, http.NewServeMux()
	mux.HandleFunc("GET /{$}", a.page)
	mux.HandleFunc("GET /api/state", a.state)
	mux.HandleFunc("GET /api/charts", a.charts)
	mux.HandleFunc("GET /api/frame", a.frame)
	mux.HandleFunc("POST /api/pace", g.control(a.pace))
	mux.HandleFunc("POST /api/step", g.control(a.step))
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{DisableCompression: true}))
	return g.protect(mux)
}

// A guard keeps other web sites, and off loopback other people, from what they should not reach.
type guard struct {
	name  string // that the server was told it has
	token string // empty on loopback
}

// newGuard also returns the host under which to advertise a server that was asked to bind host.
func newGuard(host string, bound net.IP) (guard, string) {
	if bound.IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	g := guard{name: strings.ToLower(host)}
	if !bound.IsLoopback() {
		g.token = rand.Text()
	}
	return g, host
}

// ours reports whether no web site could own a Host header's name. A site that points its own name at
// this server (DNS rebinding) passes the browser's same-origin rule, and is stopped only here.
func (g guard) ours(header string) bool {
	name, _, err := net.SplitHostPort(header)
	if err != nil {
		name = strings.Trim(header, "[]")
	}
	name = strings.ToLower(name)
	_, notAddress := netip.ParseAddr(name)
	// Whoever shares the network can answer for a name without a dot, so on loopback only localhost is ours.
	short := name == "localhost" || (g.token != "" && !strings.Contains(name, "."))
	return notAddress == nil || name == g.name || short || strings.HasSuffix(name, ".internal")
}

func (g guard) protect(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Cache-Control", "no-store")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("X-Frame-Options", "DENY")
		if !g.ours(r.Host) {
			http.Error(w, "this server does not go by that name; use its IP address, or give the name to --listen", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (g guard) mayControl(r *http.Request) bool {
	return g.token == "" || subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+g.token)) == 1
}

func (g guard) control(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !g.mayControl(r) {
			http.Error(w, "the controls need the token in the address that the runner printed", http.StatusForbidden)
			return
		}
		next(w, r)
	}
}
