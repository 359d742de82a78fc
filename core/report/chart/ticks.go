package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
)

// A tick is a labelled place on an axis.
type tick struct {
	share float64
	label string
}

const longestName, nameSpacing vg.Length = 110, 11

// ticks returns about as many ticks as there is room for. Names get more, as they can be turned.
func (s *scale) ticks(length, spacing vg.Length) []tick {
	var ticks []tick
	add := func(x float64, label string) {
		if share := s.share(x); share > -1e-9 && share < 1+1e-9 {
			ticks = append(ticks, tick{share, label})
		}
	}
	most := max(float64(length/spacing), 2.5)
	switch {
	case s.Hidden:
	case len(s.Names) > 0:
		stride := int(math.Ceil(float64(len(s.Names)) / max(float64(length/9), 1)))
		for i := 0; i < len(s.Names); i += stride {
			add(float64(i), tickLabel.shorten(s.Names[i], longestName))
		}
	case s.Log && s.hi-s.lo >= 0.8:
		multiples := []float64{1}
		if 3*(s.hi-s.lo) <= most+1 || s.hi-s.lo < 2 {
			multiples = []float64{1, 2, 5}
		}
		stride := math.Ceil((s.hi - s.lo) / most)
		for power := math.Floor(s.lo/stride) * stride; power <= s.hi; power += stride {
			for _, m := range multiples {
				x := m * math.Pow10(int(power))
				add(x, number(x, x, x))
			}
		}
	default:
		lo, hi := s.lo, s.hi
		if s.Log {
			lo, hi = math.Pow(10, lo), math.Pow(10, hi)
		}
		step := roundStep((hi - lo) / most)
		if !s.fractional && !s.Log {
			step = max(step, 1)
		}
		for i := range int(most) + 3 { // the step is at least 1/most of the range
			x := (math.Floor(lo/step) + float64(i)) * step
			add(x, number(x, step, max(-lo, hi)))
		}
	}
	return ticks
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least x.
func roundStep(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	multiples := []float64{1, 2, 5, 10}
	i, _ := slices.BinarySearch(multiples[:3], x/power-1e-9)
	return multiples[i] * power
}

// number writes a multiple of step on an axis that reaches to ±reach: 0.25, 2500, 500k, 1.5M, 2e−6.
func number(x, step, reach float64) string {
	decimals := func(unit float64) int { return max(0, -int(math.Floor(math.Log10(step/unit)+1e-9))) }
	var text string
	switch size := math.Abs(x); {
	case x == 0:
		return "0"
	case reach < 1e-3*(1-1e-9) || reach >= 1e15:
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 12, 64), "e")
		power, _ := strconv.Atoi(exponent)
		text = trimZeros(mantissa) + "e" + strconv.Itoa(power)
	case reach >= 1e4 && size >= 1e3 && step >= size/1e3:
		thousands := int(math.Log10(size)/3 + 1e-9)
		unit := math.Pow10(3 * thousands)
		text = trimZeros(strconv.FormatFloat(x/unit, 'f', decimals(unit)+1, 64)) + " kMGTP"[thousands:thousands+1]
	default:
		text = strconv.FormatFloat(x, 'f', decimals(1), 64)
	}
	return strings.ReplaceAll(text, "-", "−")
}

func trimZeros(decimal string) string {
	return strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
}

func widest(ticks []tick) (width vg.Length) {
	for _, t := range ticks {
		width = max(width, tickLabel.width(t.label))
	}
	return width
}

// crowded reports whether level labels would touch on an axis of that length.
func crowded(ticks []tick, length vg.Length) bool {
	for i := 1; i < len(ticks); i++ {
		room := vg.Length(math.Abs(ticks[i].share-ticks[i-1].share)) * length
		if (tickLabel.width(ticks[i].label)+tickLabel.width(ticks[i-1].label))/2+3 > room {
			return true
		}
	}
	return false
}
