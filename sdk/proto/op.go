// Package proto is the protocol between the host and a plugin in another process, as
// docs/protocol.md describes it. It is for core/host and sdk/serve; plugins have no use for it.
package proto

import "fmt"

// Version is raised with any change to the protocol that an older peer would misread.
const Version = 1

// An Op is the first word of a message.
type Op int64

// Replies.
const (
	OK Op = iota + 1
	Fail
)

// Notes, which ride in another message's frame and get no reply.
const (
	Events Op = iota + 10
	Roster
	Born
)

// Calls from the host.
const (
	Describe Op = iota + 20
	Memory
	Share
	Build
	Flush
	Close
	Measure
	Save
	Restore
	Reconfigure
	Export
	Scene
	Enter
	Observe
	Act
	Advance
	Pick
	Footprints
	Begin
	Choices
	Think
	Encode
	Decode
	Units
	Read
	Clamp
	Select
	Analyze
	Summarize
	ObserveBits
	ThinkBits
)

// Calls from an analysis, while the host waits for Analyze or Summarize.
const (
	LabColumn Op = iota + 60
	LabExport
	LabEarlier
	LabHistory
	LabSubjects
	LabLoad
	LabDesign
	LabUnits
	LabRun
	LabResult
)

// Names has each op's name in messages and in the documentation.
var Names = map[Op]string{
	OK: "ok", Fail: "fail", Events: "events", Roster: "roster", Born: "born",
	Describe: "describe", Memory: "memory", Share: "share", Build: "build", Flush: "flush", Close: "close",
	Measure: "measure", Save: "save", Restore: "restore", Reconfigure: "reconfigure", Export: "export", Scene: "scene",
	Enter: "enter", Observe: "observe", Act: "act", Advance: "advance", Pick: "pick", Footprints: "footprints",
	Begin: "begin", Choices: "choices",
	Think: "think", Encode: "encode", Decode: "decode", Units: "units", Read: "read", Clamp: "clamp",
	Select: "select", Analyze: "analyze", Summarize: "summarize", ObserveBits: "observe_bits", ThinkBits: "think_bits",
	LabColumn: "lab_column", LabExport: "lab_export", LabEarlier: "lab_earlier", LabHistory: "lab_history",
	LabSubjects: "lab_subjects", LabLoad: "lab_load", LabDesign: "lab_design", LabUnits: "lab_units",
	LabRun: "lab_run", LabResult: "lab_result",
}

// IsNote reports whether the op rides in another message's frame.
func (op Op) IsNote() bool { return Events <= op && op < Describe }

func (op Op) String() string {
	if name, ok := Names[op]; ok {
		return name
	}
	return fmt.Sprintf("op %d", int64(op))
}
