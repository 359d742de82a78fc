package proto

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
)

// A Description is a program's reply to Describe.
type Description struct {
	Plugins []sdk.Info `json:"plugins"`
	Hash    string     `json:"hash,omitempty"`   // of the source, if the executable is only a launcher
	Shares  bool       `json:"shares,omitempty"` // it answers Share
}

// An Order is the argument of Build.
type Order struct {
	Plugin  string      `json:"plugin"`
	Params  param.Value `json:"params"`
	Key     rng.Key     `json:"key"`
	Groups  []sdk.Group `json:"groups,omitempty"`
	Stages  []sdk.Stage `json:"stages,omitempty"`
	Workers int         `json:"workers"`
}

// Built is the reply to Build.
type Built struct {
	Stages []sdk.Stage `json:"stages,omitempty"` // of an environment
	Design sdk.Design  `json:"design,omitzero"`  // of an apparatus
	// The calls with bits are made only where these allow them.
	ObservesBits bool   `json:"observes_bits,omitempty"`
	TakesBits    []bool `json:"takes_bits,omitempty"` // by stage
}

// A Replacement is an sdk.Replacement as four 32-bit integers.
type Replacement struct {
	Parents   agent.Parents
	Replaced  agent.Slot
	Childless int32
}

// Tick appends the step and the key.
func (w *Writer) Tick(t sdk.Tick) {
	w.Word(uint64(t.Step))
	w.Word(uint64(t.Key))
}

// Tick reads the step and the key.
func (r *Reader) Tick() sdk.Tick { return sdk.Tick{Step: int64(r.Word()), Key: rng.Key(r.Word())} }

// Batch appends the tick, the stage and the slots.
func (w *Writer) Batch(b sdk.Batch) {
	w.Tick(b.Tick)
	w.Int(b.Stage)
	Put(w, b.Slots)
}

// Batch reads a batch of the agents on a roster.
func (r *Reader) Batch(roster *agent.Roster) sdk.Batch {
	return sdk.Batch{Tick: r.Tick(), Stage: r.Int(), Slots: Get[agent.Slot](r), Roster: roster}
}

// Rows appends the width and the numbers.
func (w *Writer) Rows(rows sdk.Rows) {
	w.Int(rows.Width)
	Put(w, rows.Data)
}

// ReserveRows appends n rows, to be filled before anything else is appended.
func (w *Writer) ReserveRows(n, width int) sdk.Rows {
	w.Int(width)
	return sdk.Rows{Width: width, Data: Reserve[float32](w, n*width)}
}

// Rows reads rows in place.
func (r *Reader) Rows() sdk.Rows {
	rows := sdk.Rows{Width: r.Int(), Data: Get[float32](r)}
	if rows.Width < 0 || len(rows.Data) != rows.Len()*rows.Width {
		r.Fail(fmt.Errorf("wrong shape: %d numbers do not make rows of %d", len(rows.Data), rows.Width))
		return sdk.Rows{}
	}
	return rows
}

// CopyRows reads rows that outlast the frame.
func (r *Reader) CopyRows() sdk.Rows {
	rows := r.Rows()
	rows.Data = slices.Clone(rows.Data)
	return rows
}

// FillRows reads rows that must have the shape of out. what names them in the error.
func (r *Reader) FillRows(out sdk.Rows, what string) {
	rows := r.Rows()
	if r.err == nil && (len(rows.Data) != len(out.Data) || (rows.Width != out.Width && len(out.Data) > 0)) {
		r.Fail(fmt.Errorf("wrong shape: the %s are %d rows of %d, where %d rows of %d are needed",
			what, rows.Len(), rows.Width, out.Len(), out.Width))
	}
	copy(out.Data, rows.Data)
}

// hold is an sdk.Hold less its direction.
type hold struct {
	unit  int32
	value float32
}

// Lesions appends the holds of each lesion, and then the direction of each hold.
func (w *Writer) Lesions(lesions []sdk.Lesion) {
	holds := make([][]hold, len(lesions))
	var directions [][]float32
	for i, lesion := range lesions {
		for _, h := range lesion {
			holds[i], directions = append(holds[i], hold{int32(h.Unit), h.Value}), append(directions, h.Direction)
		}
	}
	PutLists(w, holds)
	PutLists(w, directions)
}

// Lesions reads lesions that outlast the frame.
func (r *Reader) Lesions() []sdk.Lesion {
	holds, directions := GetLists[[]hold](r), GetLists[[]float32](r)
	lesions := make([]sdk.Lesion, len(holds))
	for i, list := range holds {
		if len(list) > len(directions) {
			r.Fail(errShort)
			return nil
		}
		for j, h := range list {
			lesions[i] = append(lesions[i], sdk.Hold{Unit: int(h.unit), Value: h.value, Direction: directions[j]})
		}
		directions = directions[len(list):]
	}
	return lesions
}

// Block appends a block of trials.
func (w *Writer) Block(b sdk.Block) {
	w.JSON(b.Apparatus)
	w.JSON(b.Subjects)
	w.Rows(b.Conditions)
	w.Lesions(b.Lesions)
	Put(w, b.Trials)
	w.Int(int(b.Record))
}

// Block reads a block of trials that outlasts the frame.
func (r *Reader) Block() sdk.Block {
	var b sdk.Block
	r.JSON(&b.Apparatus)
	r.JSON(&b.Subjects)
	b.Conditions, b.Lesions = r.CopyRows(), r.Lesions()
	b.Trials, b.Record = slices.Clone(Get[sdk.Trial](r)), sdk.Recording(r.Int())
	return b
}

// Outcomes appends the outcomes of a block.
func (w *Writer) Outcomes(o sdk.Outcomes) {
	Put(w, o.Choices)
	Put(w, o.Steps)
	PutLists(w, o.Activity)
}

// Outcomes reads outcomes that outlast the frame.
func (r *Reader) Outcomes() sdk.Outcomes {
	return sdk.Outcomes{
		Choices: slices.Clone(Get[int32](r)), Steps: slices.Clone(Get[int32](r)), Activity: GetLists[[]float32](r),
	}
}
