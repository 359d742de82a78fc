package vowel

import (
	"cmp"
	"slices"

	"github.com/biotope/biotope/sdk/table"
)

// A Survey counts vowel systems by structure. Its size follows the number of structures, not of systems.
type Survey struct {
	Name    string
	Tallies []Tally
	Corners int // systems with all three corner vowels
}

// A Tally is how many systems have a structure.
type Tally struct {
	Class   Class
	Systems int
}

// Add counts a system.
func (s *Survey) Add(system System) {
	class, corners := system.Classify()
	if corners {
		s.Corners++
	}
	if i := slices.IndexFunc(s.Tallies, func(t Tally) bool { return t.Class == class }); i >= 0 {
		s.Tallies[i].Systems++
	} else {
		s.Tallies = append(s.Tallies, Tally{class, 1})
	}
}

func (s *Survey) count(counts func(Class) bool) (n float64) {
	for _, t := range s.Tallies {
		if counts(t.Class) {
			n += float64(t.Systems)
		}
	}
	return n
}

// Total returns the number of systems.
func (s *Survey) Total() float64 { return s.count(func(Class) bool { return true }) }

// Share returns the share of systems whose structure passes a test, or table.Missing if there are none.
func (s *Survey) Share(counts func(Class) bool) float64 {
	return table.Ratio(s.count(counts), s.Total())
}

// ShareOfClass returns the share of systems with one structure.
func (s *Survey) ShareOfClass(c Class) float64 { return s.Share(func(d Class) bool { return d == c }) }

// ShareOfSize returns the share of systems with n vowels.
func (s *Survey) ShareOfSize(n int) float64 {
	return s.Share(func(c Class) bool { return c.Size() == n })
}

// Largest returns the size of the largest system.
func (s *Survey) Largest() (n int) {
	for _, t := range s.Tallies {
		n = max(n, t.Class.Size())
	}
	return n
}

// ModalSize returns the commonest size, and the least of those that tie.
func (s *Survey) ModalSize() (mode int) {
	for n := range s.Largest() + 1 {
		if s.ShareOfSize(n) > s.ShareOfSize(mode) {
			mode = n
		}
	}
	return mode
}

// Ranked returns the structures, the commonest first.
func (s *Survey) Ranked() []Tally {
	return slices.SortedFunc(slices.Values(s.Tallies), func(a, b Tally) int {
		return cmp.Or(cmp.Compare(b.Systems, a.Systems), cmp.Compare(a.Class.String(), b.Class.String()))
	})
}

// Commonest returns the commonest structure of n vowels, and whether there is one.
func (s *Survey) Commonest(n int) (Class, bool) {
	for _, t := range s.Ranked() {
		if t.Class.Size() == n {
			return t.Class, true
		}
	}
	return Class{}, false
}

// Overlap returns Σ min(pᵢ, qᵢ) over sizes, and over structures. They are table.Missing if a survey is empty.
func (s *Survey) Overlap(other *Survey) (sizes, structures float64) {
	if s.Total() == 0 || other.Total() == 0 {
		return table.Missing, table.Missing
	}
	for n := range s.Largest() + 1 {
		sizes += min(s.ShareOfSize(n), other.ShareOfSize(n))
	}
	for _, t := range s.Ranked() {
		structures += min(s.ShareOfClass(t.Class), other.ShareOfClass(t.Class))
	}
	return sizes, structures
}
