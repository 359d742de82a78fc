package experiment

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Shard is every Nth run of an experiment. The zero Shard is all of them. It is also a flag's value.
type Shard struct{ index, count int }

// Given reports whether the shard has been set.
func (s Shard) Given() bool { return s.count > 0 }

// Set reads "I/N". Shard N is shard 0, so that launchers may count from either 0 or 1.
func (s *Shard) Set(text string) error {
	i, n, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(i)
	count, badCount := strconv.Atoi(n)
	if badIndex != nil || badCount != nil || count < 1 || count > MaxRuns || index < 0 || index > count {
		return errors.New("write I/N for the Ith of N shards, with I from 1 to N or from 0 to N-1")
	}
	s.index, s.count = index%count, count
	return nil
}

func (s Shard) String() string {
	if !s.Given() {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

// Type names the flag's value in help.
func (Shard) Type() string { return "I/N" }
