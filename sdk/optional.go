package sdk

import (
	"errors"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
)

// An Exporter is an environment or a brain that offers analyses named arrays and pure functions.
// The names and their shapes are a contract between those plugins, stated in their READMEs.
type Exporter interface {
	// Export returns the array of that name, or applies the function of that name to the rows of in.
	// s is the agent that it is about, or agent.None. It must not change the run, and the host keeps the
	// result. For a name that it does not have, it returns ErrNoExport.
	Export(name string, s agent.Slot, in Rows) (Rows, error)
}

// ErrNoExport says that a plugin has no export of the name asked for.
var ErrNoExport = errors.New("no such export")

// A Scener is an environment or a brain that can be watched, live and in the report's replay.
type Scener interface {
	// Scene pictures the present state in fresh panels. It must not change the run.
	Scene() ([]figure.Panel, error)
}

// A Reconfigurer is a plugin with parameters that are tagged live. P is its parameter struct.
type Reconfigurer[P any] interface {
	// Reconfigure adopts new parameters before the step t, or refuses them as the constructor would.
	// Only live ones differ, and at least one does.
	Reconfigure(t Tick, p P) error
}

// A Sizer is a parameter struct that can say how much memory its plugin will need, so that a
// scenario too big for the machine is refused before anything is built. An instance may be one too, if
// it knows better, as a brain does once it has its ports; it is asked before any agent is born.
type Sizer interface {
	// Memory returns an estimate in bytes, for that many agents.
	Memory(agents int) float64
}
