package scenario

import "github.com/biotope/biotope/sdk/param"

// Settings are the plain keys at the top of a scenario.
type Settings struct {
	Title       string     `help:"The heading of the report."`
	Description string     `help:"A paragraph on what the scenario is for."`
	Seed        int64      `default:"1" min:"0" help:"The source of all randomness."`
	Steps       int64      `required:"true" min:"0" max:"1e15" help:"How many steps to run."`
	Replicates  int        `default:"1" min:"1" max:"1000000" help:"How many runs to make of each condition, each with its own seed."`
	Paired      bool       `help:"Give every condition of a sweep the same seeds."`
	Schedule    string     `default:"random" choices:"random,fixed,simultaneous,by-group" help:"Who acts when: one at a time in a fresh order, one at a time from the oldest, all on the same view of the world, or group after group in a fresh order."`
	From        param.Path `help:"A run folder whose last checkpoint this run branches from."`
	Output      Output     `help:"What the run folder holds."`
}

// Output is the table [output].
type Output struct {
	Format            string  `default:"csv" choices:"csv,parquet" help:"The format of tables."`
	Scenes            int     `default:"24" min:"0" max:"1000" help:"How many frames the report's replay has."`
	CheckpointSeconds float64 `default:"300" min:"0" unit:"s" help:"Time between checkpoints; 0 for none by time."`
	FinalCheckpoint   bool    `default:"true" help:"Keep a checkpoint of the end, to extend, branch or analyse the run later."`
}

// document is the keys of a whole scenario. Those of the type Value depend on its plugins.
type document struct {
	Settings
	Environment param.Value  `help:"The environment: its plugin and parameters."`
	Agents      param.Value  `help:"The groups of agents, by name."`
	Evolution   param.Value  `help:"One evolution over several groups."`
	Analysis    param.Value  `help:"The analyses, by name, in the order that they run."`
	Record      param.Value  `help:"The tables to record, by name."`
	Stop        []stopKeys   `help:"Conditions that end the run early."`
	Change      []changeKeys `help:"Changes of parameters in mid-run."`
	Expect      []Expect     `help:"What the run should show."`
	Sweep       param.Value  `help:"Parameters to vary across runs."`
}

type groupKeys struct {
	Count     int         `required:"true" min:"0" max:"1e9" help:"How many agents the group starts with."`
	From      param.Path  `help:"A saved population or agent to start from."`
	Brain     param.Value `help:"The brain: its plugin and parameters."`
	Evolution param.Value `help:"The evolution: its plugin and parameters."`
}

type evolutionKeys struct {
	Groups []string `help:"The groups that compete; all of them if empty."`
}

type analysisKeys struct {
	Group string  `help:"The group to study; all agents if empty."`
	Every int64   `min:"0" unit:"steps" help:"Also run at every multiple of this step, from 0; 0 for never."`
	At    []int64 `min:"0" unit:"steps" help:"Also run after these steps."`
}

type recordKeys struct {
	Every    int64    `min:"0" unit:"steps" help:"The interval; 0 for each step up to 1,000, each tenth up to 10,000, and so on."`
	Measures []string `help:"The measures, for a table with a row a step; all of them if neither this nor columns is given."`
	Columns  []string `help:"The per-agent measures, for a table with a row an agent and a step."`
	Group    string   `help:"The group whose columns are recorded; all agents if empty."`
}

type stopKeys struct {
	Measure string      `help:"The measure to watch after every step."`
	Below   param.Value `help:"Stop when the measure is below this."`
	Above   param.Value `help:"Stop when the measure is above this."`
	Extinct string      `help:"Stop when this group has died out."`
	Seconds float64     `min:"0" unit:"s" help:"Stop after this much time on the clock; 0 for no limit."`
}

type changeKeys struct {
	At    int64       `required:"true" min:"1" unit:"steps" help:"The first step with the new values, or the start of a ramp."`
	Until int64       `min:"0" unit:"steps" help:"The step at which a ramp reaches the new values; 0 for no ramp."`
	Set   param.Value `required:"true" help:"The new values, by dotted path."`
}

// An Expect states what a run should show.
type Expect struct {
	Value  string      `required:"true" help:"A name in summary.json."`
	Min    param.Value `help:"The least that meets the expectation."`
	Max    param.Value `help:"The most that meets the expectation."`
	When   param.Value `help:"In a sweep, the swept values of the runs that it is about, by dotted path; all runs if left out."`
	Claim  string      `help:"The published result in words, shown beside this run's."`
	Source string      `help:"Where the claim comes from."`
}

// Keys are the schemas of the parts of a scenario that no plugin defines.
var Keys = struct{ Document, Group, Evolution, Analysis, Record param.Schema }{
	param.SchemaOf[document](), param.SchemaOf[groupKeys](), param.SchemaOf[evolutionKeys](),
	param.SchemaOf[analysisKeys](), param.SchemaOf[recordKeys](),
}
