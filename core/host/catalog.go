// Package host runs plugins that are programs of their own, and makes each look like a linked one:
// an sdk.Plugin whose instances are proxies. docs/protocol.md describes what passes between them.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
)

// Prefix begins the file name of every plugin program.
const Prefix = "biotope-plugin-"

// DefaultTimeout is the longest that a call may take, other than an analysis, unless Options say otherwise.
const DefaultTimeout = 10 * time.Minute

// Options say where programs are and how they are run.
type Options struct {
	Folders []string  // searched in order, but not their subfolders
	Log     io.Writer // gets warnings, and whatever programs print
	// Timeout is the longest that any call may take. If it is 0, analyses may take any time, and
	// other calls DefaultTimeout.
	Timeout time.Duration

	portable bool // use Windows's transport on any system: TLS, and no shared memory
}

// Folders returns where to look for programs: the folders given, then those of BIOTOPE_PLUGIN_PATH,
// then biotope/plugins in the user's configuration folder.
func Folders(given []string) []string {
	// Unlike in PATH, an empty entry does not stand for the current folder.
	folders := slices.DeleteFunc(slices.Concat(given, filepath.SplitList(os.Getenv("BIOTOPE_PLUGIN_PATH"))),
		func(folder string) bool { return folder == "" })
	if config, err := os.UserConfigDir(); err == nil {
		folders = append(folders, filepath.Join(config, "biotope", "plugins"))
	}
	return folders
}

// A Catalog is the linked plugins, and then those of the programs in some folders.
// Any number of goroutines may use it.
type Catalog struct {
	linked   scenario.Linked
	options  Options
	search   sync.Mutex
	programs []*program
	warned   map[string]bool
}

var _ scenario.Catalog = (*Catalog)(nil)

// NewCatalog lists the programs in the folders, and starts none of them. Of two with one name, it takes the first.
func NewCatalog(linked []sdk.Plugin, options Options) *Catalog {
	options.Log = &lockedWriter{to: cmp.Or(options.Log, io.Discard)}
	c := &Catalog{linked: linked, options: options, warned: map[string]bool{}}
	for _, folder := range options.Folders {
		entries, err := os.ReadDir(folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			c.warn(fmt.Sprintf("cannot look for plugins: %v", err))
		}
		for _, entry := range entries {
			c.consider(filepath.Join(folder, entry.Name()))
		}
	}
	return c
}

func (c *Catalog) consider(path string) {
	file := filepath.Base(path)
	if !strings.HasPrefix(file, Prefix) {
		return
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(file, Prefix), ".")
	if (executable(info) || file == Prefix+name) && !slices.ContainsFunc(c.programs, func(p *program) bool { return p.name == name }) {
		c.programs = append(c.programs, newProgram(name, path, &c.options))
	}
}

// Find implements scenario.Catalog. It asks the program that is named after the plugin first, and
// starts others only if that one lacks it.
func (c *Catalog) Find(name string) (sdk.Plugin, error) {
	if plugin, err := c.linked.Find(name); err == nil {
		return plugin, nil
	}
	c.search.Lock()
	defer c.search.Unlock()
	namesake, _, _ := strings.Cut(strings.Replace(name, "external/", "builtin/", 1), "/")
	var others []*program
	for _, p := range c.programs {
		if p.name != namesake {
			others = append(others, p)
			continue
		}
		plugins, err := p.plugins()
		if err != nil {
			return sdk.Plugin{}, err
		}
		if plugin, err := plugins.Find(name); err == nil {
			return plugin, nil
		}
	}
	for _, p := range others {
		if plugin, err := c.offers(p, name).Find(name); err == nil {
			return plugin, nil
		}
	}
	return sdk.Plugin{}, scenario.ErrNoPlugin
}

// All implements scenario.Catalog. It starts every program, and warns of those that do not answer.
func (c *Catalog) All() []sdk.Plugin {
	c.search.Lock()
	defer c.search.Unlock()
	all := slices.Clone(c.linked)
	for _, p := range c.programs {
		for _, plugin := range c.offers(p, "") {
			if _, err := all.Find(plugin.Name); err == nil {
				c.warn(fmt.Sprintf("%s has a plugin %q, but that name is taken; rename it", p.path, plugin.Name))
				continue
			}
			all = append(all, plugin)
		}
	}
	return all
}

// offers returns a program's plugins, or none if it is broken. A program that is started only to
// be asked is stopped again, unless it has the wanted plugin.
func (c *Catalog) offers(p *program, wanted string) scenario.Linked {
	first := !p.asked
	plugins, err := p.plugins()
	if err != nil {
		c.warn(err.Error())
	}
	if _, err := plugins.Find(wanted); err != nil && first {
		p.crew.stop()
	}
	return plugins
}

func (c *Catalog) warn(text string) {
	if !c.warned[text] {
		c.warned[text] = true
		fmt.Fprintln(c.options.Log, "warning:", text)
	}
}

// Close ends every program.
func (c *Catalog) Close() {
	for _, p := range c.programs {
		p.crew.stop()
	}
}
