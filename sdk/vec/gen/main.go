// Command gen writes the AVX2 and AVX-512 kernels of package vec. It is a module of its own, so
// that users of Biotope do not depend on avo. Run it with "go generate ./sdk/vec".
//
// Each family of kernels is named for a file here, and gives three files in the package: the assembly, its
// declarations, and stand-ins that let other architectures compile. A kernel is described once, in
// terms of vectors of unspecified width, and is emitted for each instruction set.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

var families = []struct {
	name string
	emit func(*gen)
}{
	{"curve", curve},
	{"element", element},
	{"inputs", inputs},
	{"layer", layer},
	{"near", near},
	{"product", product},
	{"reduce", reduce},
	{"sparse", sparse},
}

func main() {
	for _, family := range families {
		g := &gen{Context: build.NewContext(), family: family.name}
		g.ConstraintExpr("amd64")
		family.emit(g)
		if err := g.write(); err != nil {
			log.Fatalf("%s: %v", family.name, err)
		}
	}
}

func (g *gen) write() error {
	file, err := g.Result()
	if err != nil {
		return err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	config := printer.Config{Name: "sdk/vec/gen", Pkg: "vec"}
	assembly, err := printer.NewGoAsm(config).Print(file)
	if err != nil {
		return err
	}
	var declared, absent strings.Builder
	fmt.Fprintf(&declared, "// %s\n\npackage vec\n", config.GeneratedWarning())
	fmt.Fprintf(&absent, "// %s\n\n//go:build !amd64\n\npackage vec\n", config.GeneratedWarning())
	for _, fn := range file.Functions() {
		fmt.Fprintf(&declared, "\n//go:noescape\n%s\n", fn.Stub())
		fmt.Fprintf(&absent, "\n%s {\n\tpanic(noVectors)\n}\n", fn.Stub())
	}
	base := filepath.Join("..", g.family)
	return errors.Join(
		os.WriteFile(base+"_amd64.s", assembly, 0o644),
		os.WriteFile(base+"_amd64.go", []byte(declared.String()), 0o644),
		os.WriteFile(base+"_other.go", []byte(absent.String()), 0o644),
	)
}
