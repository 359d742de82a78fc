package docs

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/biotope/biotope/core/reference"
	"github.com/biotope/biotope/plugins"
)

var update = flag.Bool("update", false, "rewrite the reference pages")

func TestReference(t *testing.T) {
	for name, page := range reference.Pages(plugins.All()) {
		path := filepath.Join("reference", name)
		if *update {
			if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if stored, err := os.ReadFile(path); err != nil || string(stored) != page {
			t.Errorf("docs/%s is stale; run go generate ./docs", path)
		}
	}
}
