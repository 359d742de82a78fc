package plugintest

import (
	"slices"

	"github.com/biotope/biotope/sdk"
)

// observe has the environment fill some rows, by way of bits if that is the manner.
func (w *world) observe(b sdk.Batch, rows sdk.Rows) error {
	if !w.bits || w.in.BitObserver == nil {
		return w.in.Observer.Observe(b, rows)
	}
	words := make([]uint64, len(b.Slots))
	err := w.in.BitObserver.ObserveBits(b, words)
	for i := range rows.Data {
		rows.Data[i] = float32(words[i/rows.Width] >> (i % rows.Width) & 1)
	}
	return err
}

// respond has the brain think, on bits if that is the manner and the observations allow it.
func (w *world) respond(b sdk.Batch, observations, actions sdk.Rows) error {
	if !w.bits || w.in.BitThinker == nil || !w.in.BitThinker.TakesBits(b.Stage) || observations.Width > 64 ||
		slices.ContainsFunc(observations.Data, func(x float32) bool { return x != 0 && x != 1 }) {
		return w.in.Brain.Think(b, observations, actions)
	}
	words := make([]uint64, len(b.Slots))
	for i, x := range observations.Data {
		words[i/observations.Width] |= uint64(x) << (i % observations.Width)
	}
	return w.in.BitThinker.ThinkBits(b, words, actions)
}

// roundToBits makes noise into observations that can pass as bits.
func roundToBits(noise sdk.Rows) {
	for i, x := range noise.Data {
		if noise.Data[i] = 0; x > 0.5 {
			noise.Data[i] = 1
		}
	}
}
