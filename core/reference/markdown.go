package reference

import (
	"fmt"
	"strings"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

const generated = "<!-- Generated from the parameter structs by `go generate ./docs`. -->\n\n"

// Pages returns the reference manual by file name: a page of the scenario's own keys, and one a role.
func Pages(plugins []sdk.Plugin) map[string]string {
	pages := map[string]string{"keys.md": keysPage()}
	for _, role := range sdk.Roles {
		var page strings.Builder
		fmt.Fprintf(&page, "%s# The %s plugins\n\n", generated, role)
		page.WriteString("A default marked *paper* is the published value, and one marked *ours* is a choice made here. " +
			"A *live* key can be changed in mid-run, and an *inherited* one travels with saved agents.\n")
		for _, p := range plugins {
			if p.Role == role {
				pluginSection(&page, p.Info)
			}
		}
		pages[string(role)+".md"] = page.String()
	}
	return pages
}

func pluginSection(page *strings.Builder, info sdk.Info) {
	fmt.Fprintf(page, "\n## %s\n\n%s\n", info.Name, info.Summary)
	if len(info.Interfaces) > 0 {
		fmt.Fprintf(page, "\nOptional interfaces: %s.\n", Interfaces(info))
	}
	for _, citation := range info.Citations {
		fmt.Fprintf(page, "\nAfter %s\n", citation)
	}
	for _, t := range Tables(info) {
		page.WriteString(t.markdown())
	}
}

func keysPage() string {
	page := generated + "# The keys of a scenario\n\nThese are the host's. Each plugin adds its own.\n"
	section := func(title string, s param.Schema) { page += "\n## " + title + "\n" + Parameters(s).markdown() }
	var top, tables param.Schema
	for _, f := range scenario.Keys.Document {
		if f.Type == param.TypeTable {
			tables = append(tables, f)
		} else {
			top = append(top, f)
		}
	}
	section("At the top", top)
	section("`[agents.NAME]`", scenario.Keys.Group)
	section("`[evolution]`", scenario.Keys.Evolution)
	section("`[analysis.NAME]`", scenario.Keys.Analysis)
	section("`[record.NAME]`", scenario.Keys.Record)
	for _, f := range tables {
		if f.List {
			section("`[["+f.Name+"]]`", f.Fields)
		} else {
			section("`["+f.Name+"]`", f.Fields)
		}
	}
	return page
}

func (t Table) markdown() string {
	escape := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)
	text := "\n| " + strings.Join(t[0], " | ") + " |\n" + strings.Repeat("|---", len(t[0])) + "|\n"
	for _, row := range t[1:] {
		text += "| `" + row[0] + "` |"
		for _, cell := range row[1:] {
			text += " " + escape.Replace(cell) + " |"
		}
		text += "\n"
	}
	return text
}
