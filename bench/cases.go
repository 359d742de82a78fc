package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
)

const (
	usualAgents = 200
	usualHidden = 25
	usual       = "usual"
	baseline    = "C baseline"
)

func (b *bench) families(cores int) []family {
	// The numbers of workers beyond one that are worth trying.
	workers := slices.DeleteFunc(slices.Compact([]int{2, min(4, cores), cores}), func(n int) bool { return n < 2 || n > cores })
	return []family{
		b.foraging(), foragingSizes(), foragingWorkers(workers), b.trials(workers), b.lesions(),
		b.vocalStudy(workers), b.vocalSizes(), schelling.family(), flocking.family(), wolfSheep.family(),
		b.interfaces(), recording(), checkpoints(), sweeps(workers), b.commands(),
	}
}

func count(n int, what string) string { return humanize.Comma(int64(n)) + " " + what }

// stepping is the cost of the steps of a run, without its start and end, at some work a step.
func stepping(c command, steps int, work float64) cost {
	c = c.set("record.measures.every", steps)
	idle := c.set("steps", 0)
	return cost{command: c.set("steps", steps), less: &idle, units: float64(steps) * work}
}

// foraging keeps the usual number of cells for each agent.
func foraging(agents, hidden int) command {
	side := math.Round(100 * math.Sqrt(float64(agents)/usualAgents))
	return scenario("benchmarks/foraging").set("agents.foragers.count", agents).
		set("agents.foragers.brain.min_hidden", hidden).set("agents.foragers.brain.max_hidden", hidden).
		set("environment.width", side).set("environment.height", side)
}

func agentSteps(c command, agents, total int) cost { return stepping(c, total/agents, float64(agents)) }

func (b *bench) foraging() family {
	const steps = 100_000
	f, c := family{name: "Foraging", unit: "An agent-step"}, foraging(usualAgents, usualHidden)
	if b.forage != "" {
		hidden := strconv.Itoa(usualHidden)
		f.add(baseline, "", cost{command: command{program: b.forage}.with(strconv.Itoa(steps), "1", hidden, hidden), reported: true})
	}
	f.add(usual, baseline, stepping(c, steps, usualAgents))
	f.add("plain Go", usual, stepping(c.plain(), steps/20, usualAgents))
	mixed := c.set("agents.foragers.brain.min_hidden", 10).set("agents.foragers.brain.max_hidden", 30).set("agents.foragers.brain.resize_chance", 0.01)
	f.add("10 to 30 hidden units, as shipped", usual, stepping(mixed, steps, usualAgents))
	f.add("ctrnn", usual, stepping(c.set("agents.foragers.brain.plugin", "ctrnn"), steps/5, usualAgents))
	return f
}

func foragingSizes() family {
	f := family{name: "Foraging by size", unit: "An agent-step"}
	f.add(usual, "", agentSteps(foraging(usualAgents, usualHidden), usualAgents, 2e6))
	for _, hidden := range []int{8, 100, 256} {
		f.add(count(hidden, "hidden units"), usual, agentSteps(foraging(usualAgents, hidden), usualAgents, 3e7/hidden))
	}
	for _, agents := range []int{20, 2000, 20_000, 100_000} {
		f.add(count(agents, "agents"), usual, agentSteps(foraging(agents, usualHidden), agents, max(2e6, 100*agents)))
	}
	return f
}

// onWorkers adds a case on one worker, and on each number of several.
func (f *family) onWorkers(name string, workers []int, c cost) {
	f.add(name, "", c)
	f.moreWorkers(name, workers, c)
}

func (f *family) moreWorkers(name string, workers []int, c cost) {
	for _, n := range workers {
		if c.command = c.on(n); c.less != nil {
			c.less = new(c.less.on(n))
		}
		f.add(name+", "+count(n, "workers"), name, c)
	}
}

func foragingWorkers(workers []int) family {
	f := family{name: "Foraging by workers", unit: "An agent-step"}
	for _, agents := range []int{20, usualAgents, 2000, 20_000} {
		f.onWorkers(count(agents, "agents"), workers, agentSteps(foraging(agents, usualHidden), agents, max(1e7, 500*agents)))
	}
	return f
}

// analysis is the cost of an analysis of evolved agents, with its tables and figures.
func (b *bench) analysis(name, key string, value int, units float64) cost {
	c := foraging(usualAgents, usualHidden).set("steps", 0).
		set("agents.foragers.from", strconv.Quote(filepath.Join(b.evolvedDir(), "population", "foragers.json")))
	c.evolved = true
	return cost{command: c.set("analysis."+name+"."+key, value), less: &c, units: units}
}

func (b *bench) trials(workers []int) family {
	const pairs, fresh = 72, 1000
	comparison := func(repeats int) cost {
		return b.analysis("comparison", "repeats", repeats, float64(pairs*(usualAgents*repeats+fresh)))
	}
	f := family{name: "Comparison", unit: "A trial"}
	f.add(usual, "", comparison(50))
	f.add("5 repeats", usual, comparison(5))
	f.add("500 repeats", usual, comparison(500))
	f.moreWorkers(usual, workers, comparison(50))
	return f
}

func (b *bench) lesions() family {
	const budget = "50,000 steps of evolution"
	f := family{name: "Lesions", unit: "An agent tested"}
	evolution := stepping(foraging(usualAgents, usualHidden), 10_000, 1./50_000)
	f.add(budget, "", evolution)
	for _, name := range []string{"pil", "shapley"} {
		f.add(name, budget, b.analysis(name, "top", 1, 1))
		f.add(name+", 10 agents", name, b.analysis(name, "top", 10, 10))
	}
	return f
}

func vocal(agents, neurons int) command {
	return scenario("benchmarks/vocal").set("agents.speakers.count", agents).set("agents.speakers.brain.neurons", neurons)
}

func (b *bench) vocalStudy(workers []int) family {
	f, whole := family{name: "Vocal study", unit: "A whole run"}, cost{command: scenario("benchmarks/vocal"), units: 1}
	if b.vocal != "" {
		f.add(baseline, "", cost{command: command{program: b.vocal}.with("1"), units: 1})
	}
	f.add(usual, baseline, whole)
	f.moreWorkers(usual, workers, whole)
	return f
}

// interactions is the cost of some after the first, in which everyone is born.
func interactions(c command, steps int) cost {
	all := stepping(c, steps, 1)
	all.command, all.less = all.set("steps", 1+steps), new(all.set("steps", 1))
	return all
}

// external has the plugin at a path run in a Go process of its own.
func (b *bench) external(c command, path, plugin string) command {
	return c.with("--plugin-dir", b.programs).set(path+".plugin", `"external/`+plugin+`"`)
}

func (b *bench) vocalSizes() family {
	f := family{name: "Vocal study by size", unit: "An early interaction"}
	brief := func(agents, neurons int) command { return vocal(agents, neurons).set("environment.babbles", 5) }
	f.add(usual, "", interactions(brief(20, 500), 500))
	f.add("plain Go", usual, interactions(brief(20, 500).plain(), 100))
	outside := b.external(brief(20, 500), "agents.speakers.brain", "neural-maps")
	f.add("brain in a Go process", usual, interactions(outside, 500))
	f.add("100 neurons", usual, interactions(brief(20, 100), 2000))
	f.add("2,000 neurons", usual, interactions(brief(20, 2000), 100))
	f.add("1 agent", usual, interactions(brief(1, 500), 1000))
	f.add("200 agents", usual, interactions(brief(200, 500), 1000))
	return f
}

// A classic is one of the standard benchmark models.
type classic struct {
	name, unit, scenario string
	steps                int
	small, large         float64        // units of work in a step
	side                 float64        // of the large case
	groups               map[string]int // likewise
}

var (
	schelling = classic{"Schelling", "An agent-step", "schelling", 200, 1000, 8000, 100, map[string]int{"blue": 4000, "orange": 4000}}
	flocking  = classic{"Flocking", "An agent-step", "flocking", 200, 200, 400, 150, map[string]int{"birds": 400}}
	wolfSheep = classic{"Wolves and sheep", "A cell-step", "wolf-sheep", 200, 25 * 25, 100 * 100, 100, map[string]int{"sheep": 1000, "wolves": 500}}
)

// family has the model's two standard sizes, and ten times the larger's area and agents.
func (m classic) family() family {
	f := family{name: m.name, unit: m.unit}
	repeated := func(c command, work float64, repeats int) cost {
		steps := stepping(c, m.steps, work)
		steps.repeats = repeats
		return steps
	}
	large := scenario("benchmarks/" + m.scenario + "-large")
	f.add("large", "", repeated(large, m.large, 3))
	f.add("small", "large", repeated(scenario("benchmarks/"+m.scenario+"-small"), m.small, 10))
	f.add("plain Go", "large", repeated(large.plain(), m.large, 3))
	side := math.Round(m.side * math.Sqrt(10))
	large = large.set("environment.width", side).set("environment.height", side)
	for group, n := range m.groups {
		large = large.set("agents."+group+".count", 10*n)
	}
	f.add("ten times large", "large", repeated(large, 10*m.large, 1))
	return f
}

func (b *bench) interfaces() family {
	f := family{name: "Plugins", unit: "An agent-step"}
	for _, agents := range []int{20, usualAgents, 2000} {
		c, name := foraging(agents, usualHidden), "rnn, "+count(agents, "agents")
		f.add(name, "", agentSteps(c, agents, 2e6))
		outside := b.external(c, "agents.foragers.brain", "rnn")
		f.add(name+", in a Go process", name, agentSteps(outside, agents, min(2e6, 5000*agents)))
		outside = b.external(c, "environment", "forage-torus")
		f.add(name+", torus in a Go process", name, agentSteps(outside, agents, min(2e6, 5000*agents)))
		if b.python != "" {
			name = "random, " + count(agents, "agents")
			f.add(name, "", agentSteps(c.set("agents.foragers.brain", `{ plugin = "random" }`), agents, 2e6))
			outside = c.with("--plugin-dir", b.dir).set("agents.foragers.brain", `{ plugin = "python-random" }`)
			f.add(name+", in Python", name, stepping(outside, 1000, float64(agents)))
		}
	}
	return f
}

func recording() family {
	const columns, rows = 7, 1e6 // with the step, the id and the group
	f := family{name: "Recording", unit: "A value"}
	for _, format := range []string{"csv", "parquet"} {
		for _, agents := range []int{usualAgents, 20, 2000} {
			c := foraging(agents, 1).set("steps", rows/agents).set("output.format", format)
			recorded := c.set("record.bodies.every", 1).
				set("record.bodies.columns", `["environment.x", "environment.y", "environment.heading", "environment.fitness"]`)
			name, against := format+", "+count(agents, "agents"), format
			if agents == usualAgents {
				name, against = format, ""
			}
			f.add(name, against, cost{command: recorded, less: &c, units: rows * columns})
		}
	}
	return f
}

func checkpoints() family {
	f := family{name: "Checkpoints", unit: "An agent saved"}
	for _, agents := range []int{usualAgents, 2000, 20_000} {
		c := foraging(agents, usualHidden).set("steps", 1)
		f.add(count(agents, "agents"), "", cost{
			command: c.set("output.final_checkpoint", true), less: &c, units: float64(agents), repeats: 4000 / agents,
		})
	}
	return f
}

func sweeps(workers []int) family {
	sweep := func(runs int) cost {
		c := scenario("benchmarks/schelling-small").set("sweep", `{ "environment.threshold" = [2, 3] }`)
		return cost{command: c.set("replicates", runs/2), units: float64(runs)}
	}
	f := family{name: "Sweeps", unit: "A small Schelling run"}
	f.add("100 runs", "", sweep(100))
	f.add("10 runs", "100 runs", sweep(10))
	f.add("1,000 runs", "100 runs", sweep(1000))
	f.moreWorkers("1,000 runs", workers, sweep(1000))
	return f
}

func (b *bench) commands() family {
	f := family{name: "Commands", unit: "A call"}
	f.add("version", "", cost{command: command{}.with("version"), units: 1, repeats: 10})
	f.add("validate foraging", "", cost{command: command{}.with("validate", "foraging"), units: 1, repeats: 10})
	f.add("run of no steps", "", cost{command: scenario("benchmarks/foraging").set("steps", 0), units: 1, repeats: 3})
	for _, format := range []string{"svg", "png", "pdf"} {
		f.add(fmt.Sprint("report on comparison, ", format), "", cost{command: command{evolved: true}.with("report", b.evolvedDir(), "--format", format), units: 1})
	}
	return f
}
