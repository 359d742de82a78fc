// Package scaffold writes a new plugin's project: its source, a test, a scenario and a way to run it.
package scaffold

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

//go:embed templates
var templates embed.FS

// A Project is a plugin to be written.
type Project struct {
	Folder   string // its last element is the plugin's name
	Role     sdk.Role
	Language string // "go" or "python"
	SDK      string // a checkout of Biotope, or empty for the installed SDK
	Version  string // of Biotope, for a Go project without SDK
	Python   string // the interpreter, or empty for the first on PATH
}

// A file is one that is to be written, from a template or else from its text.
type file struct {
	name, template, text string
	executable           bool
}

var goodName = regexp.MustCompile(`^[a-z]([a-z0-9_-]{0,62}[a-z0-9])?$`)

// Name returns the plugin's name.
func (p Project) Name() string { return filepath.Base(p.Folder) }

// Write makes the project's folder, which must not exist, and returns advice on what to do next.
// If it fails it leaves nothing.
func (p Project) Write(ctx context.Context) (next string, err error) {
	if err := p.check(); err != nil {
		return "", err
	}
	languageFiles := p.goFiles
	if p.Language == "python" {
		languageFiles = p.pythonFiles
	}
	files, err := languageFiles(ctx)
	if err != nil {
		return "", err
	}
	if err := os.Mkdir(p.Folder, 0o777); errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists already; choose another name", p.Folder)
	} else if err != nil {
		return "", err
	}
	err = p.writeFiles(append(files, file{name: "scenario.toml", template: "scenario/" + string(p.Role)}, file{name: "README.md", template: p.Language + "/README"}))
	if err == nil && p.Language == "go" && p.SDK == "" {
		err = p.fetchModule(ctx)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(p.Folder))
	}
	return p.render(p.Language + "/next")
}

// check refuses bad settings, and makes SDK absolute.
func (p *Project) check() (err error) {
	switch {
	case !goodName.MatchString(p.Name()):
		return fmt.Errorf("%q cannot name a plugin; start with a letter, and use lower-case letters, digits, '-' and '_'", p.Name())
	case !slices.Contains(sdk.Roles, p.Role):
		var roles []string
		for _, role := range sdk.Roles {
			roles = append(roles, string(role))
		}
		return errors.New(param.Unknown("role", string(p.Role), roles))
	case p.Language != "go" && p.Language != "python":
		return errors.New(param.Unknown("language", p.Language, []string{"go", "python"}))
	case p.SDK == "":
		return nil
	}
	if _, err := os.Stat(filepath.Join(p.SDK, "sdk", "serve")); err != nil {
		return fmt.Errorf("--sdk %s is not a checkout of Biotope; give the folder that holds its go.mod", p.SDK)
	}
	p.SDK, err = filepath.Abs(p.SDK)
	return err
}

func (p Project) writeFiles(files []file) (err error) {
	for _, f := range files {
		if f.template != "" {
			if f.text, err = p.render(f.template); err != nil {
				return err
			}
		}
		path, mode := filepath.Join(p.Folder, f.name), fs.FileMode(0o666)
		if f.executable {
			mode = 0o777
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(f.text), mode)); err != nil {
			return err
		}
	}
	return nil
}

func (p Project) render(name string) (string, error) {
	t, err := template.New(filepath.Base(name)+".tmpl").Delims("<<", ">>").Funcs(template.FuncMap{"quote": quote}).ParseFS(templates, "templates/"+name+".tmpl")
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	err = t.Execute(&text, p)
	return text.String(), err
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// quote makes text one word to a POSIX shell.
func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
