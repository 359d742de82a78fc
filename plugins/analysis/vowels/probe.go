package vowels

import (
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/plugins/internal/meanshift"
	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/table"
)

const (
	probes = 100 // random articulations, for relaxation
	// An optimum is sought from this many starts. The key is fixed, so that all runs have the same.
	dispersionStarts, dispersionKey = 12, rng.Key(1)
	// mostDispersed is the largest system whose optimum is sought.
	mostDispersed = 30
)

// probeMaps tests the claims about single maps, on the typical speaker.
func (s *study) probeMaps() {
	sp, r := s.typical, s.Tick().Key.Named("probes").Stream()
	random := make([]tract.Articulation, max(probes, len(sp.motor)))
	for i := range random {
		random[i] = tract.Random(&r)
		clear(random[i][sp.dimensions:])
	}
	sounds := s.sounds(random[:probes], sp.dimensions)
	if ends, ok := s.optional(speech.ExportRelaxPerceptual, sp.slot, tract.Rows(sounds, 2)); ok {
		s.Set("agreement", agreement(sp.field(), sounds, tract.Points[tract.Sound](ends)))
	}
	targets := spread(sp.motor, probes)
	if ends, ok := s.optional(speech.ExportRelaxMotor, sp.slot, tract.Rows(targets, sp.dimensions)); ok {
		s.Set("motor_agreement", agreement(meanshift.New(sp.motor, sp.widths.motor), targets, tract.Points[tract.Articulation](ends)))
	}
	s.Set("map_match", cosine(sp.perceptual, sp.produced, sp.widths.perceptual))
	s.Set("sensitivity", table.Ratio(s.sensitivity(sp.motor), s.sensitivity(random)))
	if sp.size() > 0 {
		centre, direction, _ := sp.transect()
		s.Set("magnet", discrimination(sp.field(), centre, direction, 0))
	}
}

// agreement returns the share of probes whose relaxation ends on the attractor that mean shift finds.
func agreement[P tract.Point](field *meanshift.Field[P], probes, ends []P) float64 {
	var same mean
	for i, end := range ends[:min(len(ends), len(probes))] {
		attractor := field.Climb(probes[i])
		same.count(tract.Distance(field.Attractors[attractor], end) <= tight)
	}
	return same.value()
}

// cosine compares two sets of sounds as densities, smoothed by a Gaussian.
func cosine(a, b []tract.Sound, width float64) float64 {
	product := func(a, b []tract.Sound) (sum float64) {
		field := meanshift.New(a, width)
		for _, x := range b {
			sum += field.Density(x)
		}
		return sum
	}
	return table.Ratio(product(a, b), math.Sqrt(product(a, a)*product(b, b)))
}

// sensitivity returns the median, over articulations, of the Frobenius norm of the tract's Jacobian.
// The median, because F2′ has jumps.
func (s *study) sensitivity(articulations []tract.Articulation) float64 {
	const step = 0.02
	dimensions := s.typical.dimensions
	here, squares := s.sounds(articulations, dimensions), make([]float64, len(articulations))
	for d := range dimensions {
		nudged := slices.Clone(articulations)
		for i := range nudged {
			nudged[i][d] += math.Copysign(step, 0.5-nudged[i][d])
		}
		for i, there := range s.sounds(nudged, dimensions) {
			slope := tract.Distance(here[i], there) / step
			squares[i] += float64(slope * slope)
		}
	}
	return math.Sqrt(stats.Median(squares))
}

// transect returns a speaker's first category, and the direction and distance of its nearest neighbour.
func (sp *speaker) transect() (centre, direction tract.Sound, length float64) {
	centre, others := sp.inventory.sounds[0], sp.inventory.sounds[1:]
	i, length := meanshift.Nearest(others, centre)
	if i < 0 || length == 0 {
		return centre, tract.Sound{1, 0}, 4 * sp.widths.perceptual
	}
	return centre, tract.Sound{(others[i][0] - centre[0]) / length, (others[i][1] - centre[1]) / length}, length
}

// discrimination returns how far apart the population vectors of two close sounds are, over how far
// apart the sounds are. They lie on either side of centre + at·direction.
func discrimination(field *meanshift.Field[tract.Sound], centre, direction tract.Sound, at float64) float64 {
	const half = 0.005
	perceived := func(at float64) tract.Sound {
		return field.Shift(tract.Sound{centre[0] + float64(at*direction[0]), centre[1] + float64(at*direction[1])})
	}
	return tract.Distance(perceived(at-half), perceived(at+half)) / (2 * half)
}

// weighDispersion sets the energy of the run's system beside the best and beside chance.
func (s *study) weighDispersion() {
	n := s.typical.size()
	if n < 2 || n > mostDispersed {
		return
	}
	random, r := make([]float64, 501), dispersionKey.Stream()
	for i := range random {
		random[i] = vowel.Random(n, &r).Energy()
	}
	s.Set("energy", vowel.SystemOf(s.typical.inventory.sounds).Energy())
	s.Set("optimal_energy", vowel.NewDisperser(0).Optimum(n, dispersionStarts, dispersionKey).Energy())
	s.Set("random_energy", stats.Median(random))
}
