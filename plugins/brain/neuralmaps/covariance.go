package neuralmaps

import (
	"math/bits"

	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/vec"
)

// A covariance is a matrix of Hebbian weights, and the running means of activity on either side.
type covariance struct {
	weights   vec.Matrix
	pre, post []float32
	samples   int // learnt from so far
}

// blank returns n × n weights of zero, in the memory of c if it has any.
func (c covariance) blank(n int) covariance {
	if clear(c.weights.Data); c.weights.Data == nil {
		c.weights = vec.NewMatrix(n, n)
	}
	return covariance{weights: c.weights, pre: vec.Make(n), post: vec.Make(n)}
}

// learn applies the covariance rule to the vocalisation on the bench. For the nth sample ever,
//
//	ρ = max(1/n, least rate),  dP = P − P̄,  P̄ += ρ·dP,  and the same for M
//	W ← decay·W + Σₜ dPₜ·dMₜᵀ
//
// pre and post have the activity at each key, and a last row for the mean so far. Every dPₜ is a
// mixture of the rows of pre, and dMₜ the same mixture of those of post. With the mixtures as the rows
// of D, the sum is preᵀ·(DᵀD·post). Unlike dP, pre is nearly all zeros, which are skipped.
func (c *covariance) learn(b *bench, pre, post vec.Matrix) {
	last := len(b.keys)
	copy(pre.Row(last), c.pre)
	copy(post.Row(last), c.post)

	deviation, mean := c.mixtures(b)
	gram, terms := view(b.gram, pre.Rows, deviation.Cols), view(b.terms, pre.Rows, post.Cols)
	vec.AddOuter(gram, 0, deviation.Columns(0, pre.Rows), deviation)
	vec.Mul(terms, gram.Columns(0, pre.Rows), post)
	weights := view(c.weights, pre.Cols, post.Cols)
	for i, keys := range b.keysByTile(pre) {
		vec.AddOuterRows(weights.Slice(i*tile, (i+1)*tile), b.Decay, pre.Columns(i*tile, (i+1)*tile), terms, keys)
	}
	remix(c.pre, mean, pre)
	remix(c.post, mean, post)
}

// mixtures runs the running mean on shares of the keys instead of on activity. It returns the shares
// of each sample's deviation, and those of the mean at the end.
func (c *covariance) mixtures(b *bench) (deviation, mean vec.Matrix) {
	last := len(b.keys)
	deviation, mean = view(b.deviation, b.samples.Len(), vec.Pad(last+1)), b.mean.Columns(0, vec.Pad(last+1))
	shares := mean.Row(0)
	clear(shares)
	shares[last] = 1
	for t := range deviation.Rows {
		c.samples++
		copy(deviation.Row(t), b.mix.Row(t))
		vec.AddScaled(deviation.Row(t), shares, -1)
		vec.AddScaled(shares, deviation.Row(t), max(1/float32(c.samples), b.MeanRate))
	}
	return deviation, mean.Columns(0, last+1)
}

// remix sets means to a mixture of rows.
func remix(means []float32, shares, rows vec.Matrix) {
	// The mean of a silent neuron would sink into the denormal numbers, which are very slow.
	const least = 1e-12
	means = means[:rows.Cols]
	vec.Mul(vec.Matrix{Data: means, Rows: 1, Cols: len(means), Stride: len(means)}, shares, rows)
	for i, mean := range means {
		if mean < least {
			means[i] = least
		}
	}
}

// keysByTile lists, for each tile of columns, the rows in which one of them is active, and the last row.
func (b *bench) keysByTile(activity vec.Matrix) [][]int32 {
	lists, active, last := b.lists[:activity.Cols/tile], b.bits[:words(activity.Cols)], activity.Rows-1
	for i := range lists {
		lists[i] = lists[i][:0]
	}
	for k := range last {
		vec.AtLeast(active, activity.Row(k), b.Tolerance)
		for w, word := range active {
			// One bit for each four.
			for word = (word | word>>1 | word>>2 | word>>3) & 0x1111111111111111; word != 0; word &= word - 1 {
				i := (64*w + bits.TrailingZeros64(word)) / tile
				lists[i] = append(lists[i], int32(k))
			}
		}
	}
	for i := range lists {
		lists[i] = append(lists[i], int32(last))
	}
	return lists
}

// state saves or restores the means, and the rows of weights that are in use.
func (c *covariance) state(a *state.Archive, rows int) {
	state.Value(a, &c.samples)
	state.Fixed(a, c.pre)
	state.Fixed(a, c.post)
	state.Fixed(a, c.weights.Data[:rows*c.weights.Stride])
}
