// Package docs is the manual. Its tests keep the pages true: they run the commands and scenarios in
// them, and compare the reference pages with the parameter structs.
package docs

//go:generate go test -run TestReference -update
