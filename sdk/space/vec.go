package space

import "math"

// A Vec is a point or a displacement in the plane. Its methods give the same bits on every CPU.
type Vec struct{ X, Y float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v − w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns k·v.
func (v Vec) Scale(k float64) Vec { return Vec{float64(k * v.X), float64(k * v.Y)} }

// Dot returns v·w.
func (v Vec) Dot(w Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// Len returns |v|.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v/|v|, or v if it has no length.
func (v Vec) Unit() Vec {
	if length := v.Len(); length > 0 {
		return Vec{v.X / length, v.Y / length}
	}
	return v
}
