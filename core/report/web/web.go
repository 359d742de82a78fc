// Package web holds what report.html and the live page share: a style sheet, and a script that draws
// the panels of sdk/figure on a canvas. Both are plain files that need no build step.
package web

import (
	"crypto/sha256"
	_ "embed" // for the files
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"strings"

	"github.com/biotope/biotope/core/report/chart"
)

var (
	//go:embed base.css
	style string
	//go:embed panels.js
	renderer string
)

// Assets are the style and the script that stand inside a page.
type Assets struct {
	Style  template.CSS
	Script template.JS
	// Policy is a content security policy under which that script, and no other, may run, and the
	// page may load nothing from another origin.
	Policy string
}

// With returns the shared style and script, each followed by a page's own.
func With(ownStyle, ownScript string) Assets {
	palette, _ := json.Marshal(chart.Colors()) // strings cannot fail
	// A browser hashes a script with plain line ends, whatever the checkout has.
	script := strings.ReplaceAll(fmt.Sprintf("\"use strict\";\nconst palette = %s;\n%s%s", palette, renderer, ownScript), "\r", "")
	hash := sha256.Sum256([]byte(script))
	return Assets{
		Style:  template.CSS(style + ownStyle), //nolint:gosec // compiled in
		Script: template.JS(script),            //nolint:gosec // compiled in
		Policy: fmt.Sprintf("default-src 'none'; script-src 'sha256-%s'; style-src 'unsafe-inline'; img-src data:; media-src data:; connect-src 'self'; base-uri 'none'",
			base64.StdEncoding.EncodeToString(hash[:])),
	}
}
