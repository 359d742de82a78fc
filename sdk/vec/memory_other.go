//go:build !linux

package vec

func adviseHuge([]float32) {}
