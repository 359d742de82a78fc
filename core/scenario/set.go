package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/biotope/biotope/sdk/param"
)

// CommandLine is where a value from Set was written.
const CommandLine = "command line"

func onCommandLine(int) string { return CommandLine }

var (
	// entryPath is a path into a list of tables, such as change[1].at. What follows "set." is one key.
	entryPath = regexp.MustCompile(`^(change|stop|expect)\[(\d{1,4})\]\.(?:(set)\.)?(.+)$`)
	// looseNumber is one that people type and TOML does not allow, such as .5 or 007.
	looseNumber = regexp.MustCompile(`^[-+]?[\d.]+$`)
	bracketed   = regexp.MustCompile(`^(\[.*\]|\{.*\})$`)
)

// SplitPath returns the keys of a dotted path. The number of an entry, as in change[1].at, is one of them.
func SplitPath(path string) []string {
	if m := entryPath.FindStringSubmatch(path); m != nil {
		return slices.DeleteFunc(m[1:], func(key string) bool { return key == "" })
	}
	return strings.Split(path, ".")
}

// Entry returns the index of the entry of a list that some keys lead into, and whether they do.
func Entry(keys []string) (int, bool) {
	if len(keys) < 3 || !slices.Contains([]string{"change", "stop", "expect"}, keys[0]) {
		return 0, false
	}
	n, _ := strconv.Atoi(keys[1])
	return n - 1, true
}

// MissingEntry words the complaint that keys lead into an entry that a tree lacks. It is empty if they do not.
func MissingEntry(tree param.Value, keys []string) string {
	entries := len(tree.Get(keys[0]).Items)
	if i, within := Entry(keys); within && (i < 0 || i >= entries) {
		return fmt.Sprintf("the scenario has %d [[%s]], counted from %[2]s[1]", entries, keys[0])
	}
	return ""
}

// ParseValue reads a value that was typed outside a scenario. What is not TOML is text. A number or a
// bool keeps its spelling, as it may turn out to be meant for a title or a path.
func ParseValue(text string) param.Value {
	v := param.Value{Kind: param.Text, Text: text, Where: CommandLine}
	if document, err := parse([]byte("value = "+text), onCommandLine); err == nil && len(document.Items) == 1 {
		if v = document.Items[0]; v.Kind == param.Int || v.Kind == param.Float || v.Kind == param.Bool {
			v.Text = text
		}
	} else if x, err := strconv.ParseFloat(text, 64); err == nil && looseNumber.MatchString(text) {
		v.Kind, v.Float = param.Float, x
	}
	return v
}

// Set applies a command line's KEY=VALUE.
func (s Source) Set(assignment string) (Source, error) {
	path, text, ok := strings.Cut(assignment, "=")
	keys, v := parseKeys(path), ParseValue(text)
	complaint := "write KEY=VALUE, as in agents.NAME.count=50"
	switch {
	case !ok || keys == nil:
	case v.Kind == param.Text && v.Text == text && bracketed.MatchString(text):
		complaint = `a list or table is written in TOML, with its text in quotes; keep them from the shell, as in 'KEY=["a", "b"]'`
	default:
		complaint = MissingEntry(s.Tree, keys) + s.misspeltGroup(keys)
	}
	if complaint != "" {
		return s, param.Problems{{Where: CommandLine, Message: fmt.Sprintf("cannot set %.80q; %s", assignment, complaint)}}
	}
	if written := asWritten(s.Tree, strings.Split(strings.Join(keys, "."), ".")); written != nil {
		keys = written
	}
	return s.With(v, keys...), nil
}

// parseKeys reads a dotted path in which keys may be quoted, or returns nil.
func parseKeys(path string) (keys []string) {
	if entryPath.MatchString(path) {
		path = strings.Replace(strings.Replace(path, "[", ".", 1), "]", "", 1)
	}
	key, err := parse([]byte(path+" = 0"), onCommandLine)
	for ; err == nil && len(key.Keys) == 1; key = key.Items[0] {
		keys = append(keys, key.Keys[0])
	}
	if key.Kind != param.Int {
		return nil
	}
	if _, within := Entry(keys); within && keys[2] == "set" && len(keys) > 3 {
		keys = append(keys[:3:3], strings.Join(keys[3:], "."))
	}
	return keys
}

// misspeltGroup words the complaint that keys would add a group which is all but one that exists.
func (s Source) misspeltGroup(keys []string) string {
	groups := s.Tree.Get("agents").Keys
	if len(keys) < 3 || keys[0] != "agents" || slices.Contains(groups, keys[1]) {
		return ""
	}
	for _, name := range groups {
		if levenshtein.ComputeDistance(name, keys[1]) <= min(2, len(name)/3) {
			return fmt.Sprintf("did you mean the group %q? To add a group, set it whole: 'agents.%s={count = 10}'", name, keys[1])
		}
	}
	return ""
}

// asWritten finds the words of a path in a table, which may hold several as one quoted key, as [sweep]
// does. It returns their keys, or nil.
func asWritten(table param.Value, words []string) []string {
	for i, key := range table.Keys {
		own := strings.Split(key, ".")
		if slices.Equal(own, words) {
			return []string{key}
		} else if len(own) < len(words) && slices.Equal(own, words[:len(own)]) {
			if rest := asWritten(table.Items[i], words[len(own):]); rest != nil {
				return append([]string{key}, rest...)
			}
		}
	}
	return nil
}

// With returns the source with a value at a path of keys. Naming another plugin drops the
// parameters of the one that was there. Keys that lead into a missing entry change nothing.
func (s Source) With(v param.Value, keys ...string) Source {
	if i, within := Entry(keys); within {
		if MissingEntry(s.Tree, keys) != "" {
			return s
		}
		list := s.Tree.Get(keys[0])
		list.Items = slices.Clone(list.Items)
		if keys[2] == "set" {
			list.Items[i] = list.Items[i].With(Flatten(list.Items[i].Get("set"), nil), "set")
		}
		list.Items[i] = list.Items[i].With(v, keys[2:]...)
		v, keys = list, keys[:1]
	}
	for n := 1; n < len(keys); n++ {
		// A plugin given by its bare name becomes a table when it gains a parameter.
		if held := s.Tree.Get(keys[:n]...); held.Kind == param.Text {
			s.Tree = s.Tree.With(param.PluginOf(held).Value(), keys[:n]...)
		}
	}
	last := len(keys) - 1
	if last > 0 && keys[last] == "plugin" && keys[0] != "analysis" && keys[0] != "sweep" && !SamePlugin(s.Tree.Get(keys...).Text, v.Text) {
		groups := s.Tree.Get(keys[:last]...).Get("groups")
		s.Tree = s.Tree.With(param.Value{Kind: param.Table, Where: v.Where}.With(groups, "groups"), keys[:last]...)
	}
	s.Tree = s.Tree.With(v, keys...)
	return s
}

// Flatten turns nested tables into one with dotted keys. whole, if not nil, says which tables are values.
func Flatten(table param.Value, whole func(key string, v param.Value) bool) param.Value {
	flat := param.Value{Kind: param.Table, Where: table.Where}
	var walk func(prefix string, t param.Value)
	walk = func(prefix string, t param.Value) {
		for i, item := range t.Items {
			if key := prefix + t.Keys[i]; item.Kind == param.Table && len(item.Keys) > 0 && (whole == nil || !whole(key, item)) {
				walk(key+".", item)
			} else {
				flat.Keys, flat.Items = append(flat.Keys, key), append(flat.Items, item)
			}
		}
	}
	walk("", table)
	return flat
}
