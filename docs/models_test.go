package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestModelSnippetsComeFromTheirFiles(t *testing.T) {
	page, err := os.ReadFile("models.md")
	if err != nil {
		t.Fatal(err)
	}
	snippets := regexp.MustCompile("(?s)<!-- from (\\S+) -->\n```go\n(.*?)\n```").FindAllStringSubmatch(string(page), -1)
	if len(snippets) == 0 || len(snippets) != strings.Count(string(page), "```go") {
		t.Error("each block of Go must follow a comment <!-- from FILE -->")
	}
	for _, snippet := range snippets {
		if source, err := os.ReadFile(filepath.Join("..", snippet[1])); err != nil || !strings.Contains(string(source), snippet[2]) {
			t.Errorf("%s no longer has this snippet:\n%s", snippet[1], snippet[2])
		}
	}
}
