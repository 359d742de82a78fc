package chart

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// gallery uses every field of package figure.
func gallery() figure.Figure {
	random := rand.New(rand.NewPCG(1, 2))
	rising := figure.Series{Mark: figure.Line, Name: "rnn"}
	falling := figure.Series{Mark: figure.Line, Name: "ctrnn", Weight: figure.Bold}
	for step := 0.0; step <= 1.5e6; step += 500 {
		y := 6*(1-math.Exp(-step/4e5)) + random.NormFloat64()/10
		rising.Add(step, y)
		rising.Low, rising.High = append(rising.Low, y-0.7), append(rising.High, y+0.7)
		if falling.Add(step, 4*math.Exp(-step/9e5)); step > 7e5 && step < 8e5 {
			falling.Y[len(falling.Y)-1] = table.Missing
		}
	}
	cloud := figure.Series{Mark: figure.Points, Weight: figure.Faint, Name: "neurons"}
	for i := range 3000 {
		cloud.Add(9+float64(i%3)*2.5+random.NormFloat64()/2, 3+float64(i%3%2)*4+random.NormFloat64()/2)
	}
	units := figure.Series{Mark: figure.Points}
	for i := range 25 {
		units.Add(random.NormFloat64()/4, random.NormFloat64()/4)
		units.Labels = append(units.Labels, fmt.Sprint("h", i))
	}
	heat := &figure.Cells{Width: 5, Label: "interaction", Scale: figure.Diverging, Min: -1, Max: 1}
	numbers := figure.Series{Mark: figure.Text}
	for i := range 20 {
		heat.Values = append(heat.Values, math.Sin(float64(i)))
		numbers.Add(float64(i%5), float64(i/5))
		numbers.Labels = append(numbers.Labels, fmt.Sprintf("%.2f", heat.Values[i]))
	}
	heat.Values[7], numbers.Labels[7] = table.Missing, ""
	food := &figure.Cells{Width: 40, X1: 40, Y1: 40, Label: "food"}
	for range 1600 {
		food.Values = append(food.Values, float64(random.IntN(10)*random.IntN(2)))
	}
	field := figure.Series{Mark: figure.Arrows, Color: figure.Ink}
	for i := range 49 {
		x, y := float64(i%7)-3, float64(i/7)-3
		field.Add(x, y)
		field.DX, field.DY = append(field.DX, -y/4), append(field.DY, x/4)
	}
	n := func(xs ...float64) table.Numbers { return xs }
	return figure.Figure{Name: "gallery", Title: "Every mark: R⁺ against R⁻, β, R², ≥, → and <b>&amp;</b>", Caption: "A caption.", Panels: []figure.Panel{
		{
			Title: "Lines", X: figure.Axis{Label: "step"}, Y: figure.Axis{Label: "efficiency"}, Series: []figure.Series{rising, falling},
			Rules: []figure.Rule{{At: 5e5, Vertical: true, Label: "density = 0.4"}, {At: 1, Label: "chance"}},
		},
		{Title: "Bars", X: figure.Axis{Names: []string{"random-position", "thermometer", "one-hot", "gaussian"}}, Y: figure.Axis{Label: "accuracy"}, Series: []figure.Series{
			{Mark: figure.Bars, Name: "ours", X: n(0, 1, 2, 3), Y: n(.8, .9, .6, .7), Low: n(.7, .85, .5, .6), High: n(.9, .95, .7, .8), Labels: []string{"", "*", "", "**"}},
			{Mark: figure.Bars, Name: "paper", X: n(0, 1, 2, 3), Y: n(.7, .8, -.1, .5), Color: figure.Grey},
		}},
		{Title: "Logarithms", X: figure.Axis{Log: true, Label: "agents"}, Y: figure.Axis{Log: true, Label: "seconds"}, Series: []figure.Series{
			{Mark: figure.Points, X: n(10, 1e3, 1e5, 0), Y: n(1e-4, .02, 3, 1), Low: n(-1, .01, 2, 1), High: n(3e-4, .05, 6, 1)},
		}},
		{Title: "Vowels", Square: true, X: figure.Axis{Label: "F2 (Bark)", Reversed: true}, Y: figure.Axis{Label: "F1 (Bark)", Reversed: true}, Series: []figure.Series{
			cloud, {Mark: figure.Text, Color: figure.Ink, X: n(14, 9, 11.5, 11.5, 11.6, 13, 10), Y: n(4.5, 4.5, 5, 4, 4, 6, 6), Labels: []string{"ɪ", "ʊ", "ɐ̹", "ɨ̞", "ə", "ɛ", "ɔ"}},
		}},
		{Title: "Labels", Square: true, Series: []figure.Series{units}, Rules: []figure.Rule{{}, {Vertical: true}}},
		{Title: "Heat map", Square: true, Cells: heat, Y: figure.Axis{Names: []string{"a", "b", "c", "d"}, Reversed: true}, Series: []figure.Series{numbers}},
		{Title: "World", Square: true, Cells: food, X: figure.Axis{Hidden: true}, Y: figure.Axis{Hidden: true}, Series: []figure.Series{
			{Mark: figure.Points, Color: 2, Weight: figure.Bold, X: n(5, 20, 30), Y: n(5, 30, 12), DX: n(1, 0, -1), DY: n(0, 1, 0)},
		}},
		{Title: "Field", Square: true, Cells: &figure.Cells{Width: 2, Values: n(0, 6, 5, 0), Scale: figure.Categorical, X0: -4, X1: 4, Y0: -4, Y1: 4}, Series: []figure.Series{
			field, {Mark: figure.Edges, Color: 2, X: n(-9), Y: n(0.5), DX: n(20), DY: n(0)},
		}, X: figure.Axis{Min: -4, Max: 4}},
		{Title: "Nothing"},
	}}
}
