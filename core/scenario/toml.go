package scenario

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/biotope/biotope/sdk/param"
)

// maxDepth bounds the nesting of tables and lists.
const maxDepth = 32

// parse reads TOML into a tree in which keys keep their order. where names a line of the text.
func parse(text []byte, where func(line int) string) (param.Value, error) {
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		return param.Value{}, syntaxProblem(text, where, err)
	}
	l := locator{where: where}
	for i, b := range text {
		if b == '\n' {
			l.breaks = append(l.breaks, i)
		}
	}
	return l.convert(document, locate(text), 0)
}

var (
	decimalComma = regexp.MustCompile(`=\s*[-+]?\d+,\d+`)
	barePoint    = regexp.MustCompile(`[=\[,]\s*[-+]?(\.\d|\d+\.(\D|$))`)
	bareWord     = regexp.MustCompile(`=\s*[A-Za-z][\w ./-]*\s*(#.*)?$`)
	capitalBool  = regexp.MustCompile(`=\s*(True|False|TRUE|FALSE)\b`)
)

// syntaxProblem places the parser's error, and names the usual slips of word processors and habit.
func syntaxProblem(text []byte, where func(int) string, err error) error {
	p := param.Problem{Where: where(1), Message: strings.TrimPrefix(err.Error(), "toml: ")}
	at, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return param.Problems{p}
	}
	row, _ := at.Position()
	lines := bytes.Split(text, []byte("\n"))
	p.Where = where(row)
	switch line := bytes.TrimSpace(lines[min(row, len(lines))-1]); {
	case bytes.ContainsRune(line, '\r'):
		p.Message = "the lines end in a carriage return alone; save the file with Unix or Windows line ends"
	case bytes.HasPrefix(line, []byte("```")):
		p.Message = "this line is a Markdown fence; take it out, and the one at the end"
	case bytes.ContainsAny(line, "“”„‘’«»"):
		p.Message = `this line has curly quotes; write straight ones (")`
	case bytes.ContainsAny(line, "\u00a0\u202f\u200b"):
		p.Message = "this line has a non-breaking or invisible space; write a plain one"
	case bytes.ContainsAny(line, "−–"):
		p.Message = "this line has a typographic dash; write a plain minus (-)"
	case decimalComma.Match(line):
		p.Message = "this line has a comma in a number; write a decimal point, not a decimal comma, and _ between thousands"
	case barePoint.Match(line):
		p.Message = "write a digit on each side of a decimal point, as in 0.5"
	case capitalBool.Match(line):
		p.Message = "write true and false in lower case"
	case bareWord.Match(line):
		p.Message += "; text goes in quotes"
	case bytes.ContainsRune(line, '\\'):
		p.Message += `; a path with \ goes in single quotes`
	}
	return param.Problems{p}
}

// A spot is where in the text a key or an item begins, with the spots of what it holds.
type spot struct {
	offset int
	keys   map[string]*spot
	items  []*spot
}

// locate maps out a document that is known to be valid.
func locate(text []byte) *spot {
	var p unstable.Parser
	root := &spot{}
	table := root
	for p.Reset(text); p.NextExpression(); {
		switch e := p.Expression(); e.Kind {
		case unstable.KeyValue:
			table.descend(e).fill(e.Value())
		case unstable.Table:
			table = root.descend(e)
		case unstable.ArrayTable:
			list, key := root.descend(e), e.Key()
			key.Next()
			table = &spot{offset: int(key.Node().Raw.Offset)}
			list.items = append(list.items, table)
		}
	}
	return root
}

// descend follows an expression's dotted key.
func (s *spot) descend(e *unstable.Node) *spot {
	for key := e.Key(); key.Next(); {
		if n := len(s.items); n > 0 {
			s = s.items[n-1]
		}
		name := string(key.Node().Data)
		if s.keys == nil {
			s.keys = map[string]*spot{}
		}
		if s.keys[name] == nil {
			s.keys[name] = &spot{offset: int(key.Node().Raw.Offset)}
		}
		s = s.keys[name]
	}
	return s
}

func (s *spot) fill(value *unstable.Node) {
	for child := value.Children(); child.Next(); {
		if n := child.Node(); value.Kind == unstable.InlineTable {
			s.descend(n).fill(n.Value())
		} else {
			item := &spot{offset: max(s.offset, int(n.Raw.Offset))}
			item.fill(n)
			s.items = append(s.items, item)
		}
	}
}

type locator struct {
	breaks []int // offsets of the line ends
	where  func(line int) string
}

func (l locator) convert(decoded any, at *spot, depth int) (param.Value, error) {
	line, _ := slices.BinarySearch(l.breaks, at.offset)
	v := param.Value{Where: l.where(line + 1)}
	if depth > maxDepth {
		return v, param.Problems{{Where: v.Where, Message: fmt.Sprintf("tables and lists are nested more than %d deep", maxDepth)}}
	}
	var err error
	add := func(decoded any, at *spot) {
		item, failed := l.convert(decoded, at, depth+1)
		v.Items, err = append(v.Items, item), cmp.Or(err, failed)
	}
	switch d := decoded.(type) {
	case bool:
		v.Kind, v.Bool = param.Bool, d
	case int64:
		v.Kind, v.Int = param.Int, d
	case float64:
		v.Kind, v.Float = param.Float, d
	case []any:
		v.Kind = param.List
		for i, item := range d {
			add(item, at.items[i])
		}
	case map[string]any:
		v.Kind = param.Table
		v.Keys = slices.SortedFunc(maps.Keys(d), func(a, b string) int { return at.keys[a].offset - at.keys[b].offset })
		for _, key := range v.Keys {
			add(d[key], at.keys[key])
		}
	default: // a string, a date or a time
		v.Kind, v.Text = param.Text, fmt.Sprint(d)
	}
	return v, err
}

// Format writes a tree as a TOML document.
func Format(tree param.Value) []byte {
	var out bytes.Buffer
	format(&out, tree, "")
	return bytes.TrimLeft(out.Bytes(), "\n")
}

func format(out *bytes.Buffer, table param.Value, prefix string) {
	for i, item := range table.Items {
		if item.Kind != param.Table && !listsTables(item) {
			fmt.Fprintf(out, "%s = %s\n", param.QuoteKey(table.Keys[i]), item)
		}
	}
	for i, item := range table.Items {
		path := prefix + param.QuoteKey(table.Keys[i])
		if item.Kind == param.Table {
			if len(item.Items) == 0 || slices.ContainsFunc(item.Items, func(v param.Value) bool { return v.Kind != param.Table }) {
				fmt.Fprintf(out, "\n[%s]\n", path)
			}
			format(out, item, path+".")
		} else if listsTables(item) {
			for _, entry := range item.Items {
				fmt.Fprintf(out, "\n[[%s]]\n", path)
				format(out, entry, path+".")
			}
		}
	}
}

func listsTables(v param.Value) bool {
	return v.Kind == param.List && len(v.Items) > 0 &&
		!slices.ContainsFunc(v.Items, func(item param.Value) bool { return item.Kind != param.Table })
}

func lineOf(name string) func(int) string {
	return func(line int) string { return name + ":" + strconv.Itoa(line) }
}
