package recurrent

import (
	"unsafe"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

// A short row is copied in one instruction, where copy would make a call.
type short [4]float32

func shorts(rows sdk.Rows) []short {
	return unsafe.Slice((*short)(unsafe.Pointer(unsafe.SliceData(rows.Data))), len(rows.Data)/len(short{}))
}

// gather sets row k of some to row picks[k] of all.
func gather[Index agent.Slot | uint64](some, all sdk.Rows, picks []Index) {
	if all.Width != len(short{}) {
		for k, pick := range picks {
			copy(some.Row(k), all.Row(int(pick)))
		}
		return
	}
	to, from := shorts(some)[:len(picks)], shorts(all)
	for k, pick := range picks {
		to[k] = from[pick]
	}
}

// scatter copies the other way.
func scatter(all, some sdk.Rows, picks []agent.Slot) {
	if all.Width != len(short{}) {
		for k, pick := range picks {
			copy(all.Row(int(pick)), some.Row(k))
		}
		return
	}
	to, from := shorts(all), shorts(some)[:len(picks)]
	for k, pick := range picks {
		to[pick] = from[k]
	}
}
