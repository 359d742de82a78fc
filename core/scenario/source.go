package scenario

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/biotope/biotope/sdk/param"
)

// maxFileSize bounds a scenario file, in bytes.
const maxFileSize = 256 << 10

// commandLine is where a value from Set was written.
const commandLine = "command line"

// A Source is a scenario as written: parsed, but not yet checked.
type Source struct {
	Name string // the file's name, for messages
	Dir  string // what its relative paths start from
	Tree param.Value
}

// Open reads a scenario file.
func Open(path string) (Source, error) {
	f, err := os.Open(path)
	if err != nil {
		return Source{}, err
	}
	defer f.Close()
	return Read(f, path, filepath.Dir(path))
}

// Read parses a scenario in UTF-8, or in UTF-16 with a byte order mark.
func Read(r io.Reader, name, dir string) (Source, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > maxFileSize {
		return Source{}, param.Problems{{Where: name, Message: fmt.Sprintf("a scenario may have at most %d KiB", maxFileSize>>10)}}
	}
	tree, err := parse(text, lineOf(name))
	tree.Where = name
	return Source{name, dir, tree}, err
}

// Set applies a command line's KEY=VALUE. A value that is not TOML is taken as text.
func (s Source) Set(assignment string) (Source, error) {
	path, text, ok := strings.Cut(assignment, "=")
	where := func(int) string { return commandLine }
	key, err := parse([]byte(path+" = 0"), where)
	if !ok || err != nil || len(key.Keys) != 1 {
		return s, param.Problems{{Where: commandLine, Message: fmt.Sprintf("cannot set %.80q; write KEY=VALUE, as in agents.foragers.count=50", assignment)}}
	}
	var keys []string
	for ; key.Kind == param.Table; key = key.Items[0] {
		keys = append(keys, key.Keys[0])
	}
	value := param.Value{Kind: param.Text, Text: text, Where: commandLine}
	if document, err := parse([]byte("value = "+text), where); err == nil && len(document.Items) == 1 {
		value = document.Items[0]
	}
	return s.With(value, keys...), nil
}

// With returns the source with a value at a path of keys. Naming another plugin drops the
// parameters of the one that was there.
func (s Source) With(v param.Value, keys ...string) Source {
	for n := 1; n < len(keys); n++ {
		// A plugin given by its bare name becomes a table when it gains a parameter.
		if held := s.Tree.Get(keys[:n]...); held.Kind == param.Text {
			s.Tree = s.Tree.With(param.PluginOf(held).Value(), keys[:n]...)
		}
	}
	if last := len(keys) - 1; last > 0 && keys[last] == "plugin" && keys[0] != "analysis" {
		// The same plugin served from another process, as PREFIX/NAME, has the same parameters.
		held := s.Tree.Get(keys...).Text
		if filepath.Base(held) != filepath.Base(v.Text) {
			groups := s.Tree.Get(keys[:last]...).Get("groups")
			s.Tree = s.Tree.With(param.Value{Kind: param.Table, Where: v.Where}.With(groups, "groups"), keys[:last]...)
		}
	}
	s.Tree = s.Tree.With(v, keys...)
	return s
}
