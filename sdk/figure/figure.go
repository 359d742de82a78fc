// Package figure describes pictures as data. Plugins describe; the host draws, in the report, on
// the live page and as PDF or PNG. It imports only sdk/table.
package figure

import "github.com/biotope/biotope/sdk/table"

// A Figure is one or more panels under one title. The figure "effects" of the analysis
// "comparison" is written to figures/comparison.effects.svg.
type Figure struct {
	Name    string  `json:"name"`
	Title   string  `json:"title"`
	Caption string  `json:"caption,omitempty"`
	Columns int     `json:"columns,omitempty"` // panels to a row; the host chooses when it is 0
	Panels  []Panel `json:"panels"`
}

// A Panel is one pair of axes. Its cells are drawn first, then its rules, then each series in order.
type Panel struct {
	Title  string   `json:"title,omitempty"`
	X      Axis     `json:"x,omitzero"`
	Y      Axis     `json:"y,omitzero"`
	Square bool     `json:"square,omitempty"` // as wide as high, for maps
	Cells  *Cells   `json:"cells,omitempty"`
	Rules  []Rule   `json:"rules,omitempty"`
	Series []Series `json:"series,omitempty"`
}

// An Axis fits the data, unless Min is below Max.
type Axis struct {
	Label    string   `json:"label,omitempty"`
	Min      float64  `json:"min,omitempty"`
	Max      float64  `json:"max,omitempty"`
	Names    []string `json:"names,omitempty"` // categories at 0, 1, 2, …
	Log      bool     `json:"log,omitempty"`
	Reversed bool     `json:"reversed,omitempty"`
	Hidden   bool     `json:"hidden,omitempty"` // no ticks
}

// Mark is how a series is drawn.
type Mark string

// The marks.
const (
	Line   Mark = "line"   // Low and High make a band
	Points Mark = "points" // Low and High make error bars; DX and DY give each a heading
	Bars   Mark = "bars"   // from 0; several series stand side by side; Low and High make error bars
	Arrows Mark = "arrows" // from (X, Y) by (DX, DY)
	Edges  Mark = "edges"  // arrows with no head
	Text   Mark = "text"   // Labels alone, centred on (X, Y)
)

// A Series is a set of marks at (X[i], Y[i]). Its other slices are empty, or as long as X.
type Series struct {
	Mark   Mark          `json:"mark"`
	Name   string        `json:"name,omitempty"` // in the legend, if not empty
	X      table.Numbers `json:"x"`
	Y      table.Numbers `json:"y"`
	Low    table.Numbers `json:"low,omitempty"`
	High   table.Numbers `json:"high,omitempty"`
	DX     table.Numbers `json:"dx,omitempty"`
	DY     table.Numbers `json:"dy,omitempty"`
	Labels []string      `json:"labels,omitempty"`
	IDs    []uint64      `json:"ids,omitempty"` // in a scene, the agents that a click inspects
	Color  Color         `json:"color,omitempty"`
	Weight Weight        `json:"weight,omitempty"`
}

// A Color is a place in the host's palette: 1, 2, 3, …
type Color int

// Colours outside the palette's order.
const (
	Auto Color = 0 // by the series' place in its panel
	Grey Color = -1
	Ink  Color = -2 // the colour of text
)

// Weight is how much a series stands out.
type Weight int

// The weights.
const (
	Faint  Weight = -1 // small and translucent, for clouds of many marks
	Normal Weight = 0
	Bold   Weight = 1
)

// A Rule is a dashed reference line, such as the level of chance.
type Rule struct {
	At       float64 `json:"at"`
	Vertical bool    `json:"vertical,omitempty"`
	Label    string  `json:"label,omitempty"`
}

// Scale is how the values of cells become colours.
type Scale string

// The scales.
const (
	Sequential  Scale = ""            // light to dark
	Diverging   Scale = "diverging"   // two hues about the middle of the range
	Categorical Scale = "categorical" // each value is a Color; 0 is blank
)

// Cells are a grid of values, row by row from the least y. They cover [X0, X1] × [Y0, Y1], or, if
// those are all 0, the cell in column i and row j is centred on (i, j).
type Cells struct {
	Width  int           `json:"width"`
	Values table.Numbers `json:"values"`
	Label  string        `json:"label,omitempty"` // of the colour bar
	Scale  Scale         `json:"scale,omitempty"`
	Min    float64       `json:"min,omitempty"` // the colours fit the data, unless Min is below Max
	Max    float64       `json:"max,omitempty"`
	X0     float64       `json:"x0,omitempty"`
	X1     float64       `json:"x1,omitempty"`
	Y0     float64       `json:"y0,omitempty"`
	Y1     float64       `json:"y1,omitempty"`
}

// Add appends a mark at (x, y).
func (s *Series) Add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }
