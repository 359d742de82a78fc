//go:build unix && !linux

package proto

import "os"

func anonymousFile() (*os.File, error) {
	f, err := os.CreateTemp("", "biotope")
	if err != nil {
		return nil, err
	}
	return f, os.Remove(f.Name())
}
