package metrics

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/push"
)

const pushEvery, pushTimeout = 10 * time.Second, 5 * time.Second

// Push sends metrics to the Pushgateway at a URL every ten seconds, and once more when the function
// that it returns is called. They go under job="biotope" and instance="HOST-PID", so that the tasks of
// a cluster do not overwrite each other. A gateway that is down costs one warning, and never the run.
func Push(gateway string, metrics prometheus.Gatherer, warn func(string)) (stop func(), err error) {
	address, err := url.Parse(gateway)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Host == "" {
		return nil, errors.New("give the Pushgateway's URL, such as http://localhost:9091")
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	// The credentials are kept out of the URL, which errors quote.
	user := address.User
	address.User = nil
	pusher := push.New(address.String(), "biotope").Gatherer(metrics).
		Grouping("instance", fmt.Sprintf("%s-%d", host, os.Getpid())).Client(&http.Client{Timeout: pushTimeout})
	if password, ok := user.Password(); ok {
		pusher.BasicAuth(user.Username(), password)
	}
	quit, gone := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(gone)
		for tick, last, failing := time.Tick(pushEvery), false, false; !last; {
			select {
			case <-tick:
			case <-quit:
				last = true
			}
			err := pusher.Push()
			if err != nil && (last || !failing) {
				warn(fmt.Sprintf("the metrics were not pushed: %v", err))
			}
			failing = err != nil
		}
	}()
	return func() { close(quit); <-gone }, nil
}
