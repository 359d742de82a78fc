package sdk

// A BitObserver is an environment whose observations are, in every stage, at most 64 numbers that are each
// 0 or 1. It can hand a [BitThinker] a word for each member in place of a row, which is quicker. The host
// does so only where both set About.Bits, so the results must be those of rows.
type BitObserver interface {
	Observer
	// ObserveBits sets bit j of bits[i] to number j of member i's row, and the higher bits to 0.
	ObserveBits(b Batch, bits []uint64) error
}

// A BitThinker is a brain that can take observations as a [BitObserver] gives them.
type BitThinker interface {
	Brain
	// TakesBits reports whether ThinkBits can serve a stage. The host asks once.
	TakesBits(stage int) bool
	// ThinkBits does what Think does with the same observations as rows.
	ThinkBits(b Batch, bits []uint64, actions Rows) error
}
