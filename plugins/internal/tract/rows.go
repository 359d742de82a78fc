package tract

import "github.com/biotope/biotope/sdk"

// Read makes a point from a port's numbers. Those it lacks are 0.
func Read[P Point](row []float32) (p P) {
	for d := range min(len(row), len(p)) {
		p[d] = float64(row[d])
	}
	return p
}

// Write fills a port's numbers from the first of a point's.
func Write[P Point](row []float32, p P) {
	for d := range row {
		row[d] = float32(p[d])
	}
}

// Points reads a point from each row.
func Points[P Point](rows sdk.Rows) []P {
	points := make([]P, rows.Len())
	for i := range points {
		points[i] = Read[P](rows.Row(i))
	}
	return points
}

// Rows writes a row of the given width for each point.
func Rows[P Point](points []P, width int) sdk.Rows {
	rows := sdk.Rows{Data: make([]float32, len(points)*width), Width: width}
	for i, p := range points {
		Write(rows.Row(i), p)
	}
	return rows
}
