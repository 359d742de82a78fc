package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/host/hosttest"
	"github.com/biotope/biotope/sdk/proto"
)

func repositoryFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(hosttest.Root, name))
	must(t, err)
	return string(text)
}

// The files that the tutorial quotes are the examples and the templates, which other tests run.
func TestTheTutorialQuotesTestedCode(t *testing.T) {
	page, unindent := repositoryFile(t, "docs/plugins.md"), regexp.MustCompile(`(?m)^[ \t]+`)
	snippets := regexp.MustCompile("(?s)<!-- from (\\S+) -->\n```\\w+\n(.*?)```").FindAllStringSubmatch(page, -1)
	if blocks := strings.Count(page, "```") / 2; len(snippets) != blocks || blocks == 0 {
		t.Errorf("%d of %d snippets name their source", len(snippets), blocks)
	}
	for _, s := range snippets {
		if !strings.Contains(unindent.ReplaceAllString(repositoryFile(t, s[1]), ""), unindent.ReplaceAllString(s[2], "")) {
			t.Errorf("%s no longer has:\n%s", s[1], s[2])
		}
	}
}

func TestTheProtocolPageHasEveryOp(t *testing.T) {
	page := repositoryFile(t, "docs/protocol.md")
	for op, name := range proto.Names {
		if row := fmt.Sprintf("| %d | `%s` |", op, name); !strings.Contains(page, row) {
			t.Errorf("there is no row %s", row)
		}
	}
}
