package space_test

import (
	"fmt"

	"github.com/biotope/biotope/sdk/space"
)

func ExampleField() {
	grid, err := space.NewGrid(5, 5, space.Torus)
	if err != nil {
		panic(err)
	}
	scent := space.NewField(grid.VonNeumann(1))
	nest := grid.Cell(0, 0)
	scent.Values[nest] = 8
	scent.Diffuse(0.5)
	west := grid.Step(nest, 4) // across the wrap
	fmt.Println(scent.Values[nest], scent.Values[west])
	// Output: 4 1
}
