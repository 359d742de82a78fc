package cli

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/biotope/biotope/core/record"
)

func newColumns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// show prints a finished folder's headline results. Under check, a missed expectation is an error.
func (a *app) show(f *record.Findings, dir string, check bool) error {
	out := newColumns(a.out)
	if f.Title != "" {
		fmt.Fprintf(out, "%s\n\n", printable(f.Title))
	}
	for _, h := range f.Values {
		if h.Value != nil {
			fmt.Fprintf(out, "  %s\t%s\t%s\n", h.Name, number(h.Value), printable(h.Unit))
		}
	}
	missed := 0
	if len(f.Verdicts) > 0 {
		fmt.Fprint(out, "\n  Expected of\tFound\tExpected\t\tClaim\n")
	}
	for _, v := range f.Verdicts {
		claim := v.Claim
		if v.Source != "" {
			claim = strings.TrimSpace(claim + " (" + v.Source + ")")
		}
		fmt.Fprintf(out, "  %s\t%s\t%s\t%s\t%s\n", v.Name, number(v.Value), v.Expected, v.Outcome, printable(claim))
		if v.Outcome == record.Missed {
			missed++
		}
	}
	for _, note := range f.Notes {
		fmt.Fprintf(out, "\n%s\n", printable(note))
	}
	fmt.Fprintf(out, "\nReport: %s\n", filepath.Join(dir, record.ReportFile))
	if err := out.Flush(); err != nil {
		return failed(err)
	}
	if check && missed > 0 {
		return exitError{fmt.Errorf("%d of %d expectations were missed", missed, len(f.Verdicts)), exitMissed}
	}
	return nil
}

func number(x *float64) string {
	switch {
	case x == nil:
		return "none"
	case math.Abs(*x) >= 1000 && math.Abs(*x) < 1e15:
		return strconv.FormatFloat(*x, 'f', 0, 64)
	}
	return strconv.FormatFloat(*x, 'g', 4, 64)
}

// printable keeps a user's text from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}
