// Package sdk is all that a Biotope plugin needs: the four roles and what passes between them.
//
// A plugin is a parameter struct, a constructor, and a type with its role's few methods, joined by
// [NewEnvironment], [NewBrain], [NewEvolution] or [NewAnalysis]. Everything else is a small optional
// interface that the host finds on the type. One step is:
//
//	for _, stage := range environment.Stages() {
//		for _, batch := range schedule.Batches(stage) {
//			environment.Observe(batch, observations)
//			brain.Think(batch, observations, actions)
//			environment.Act(batch, actions)
//		}
//	}
//	environment.Advance(tick)
//	evolution.Select(candidates)
//
// The host never calls one instance from two goroutines, but may run many instances at once.
// Slices passed to a plugin are the host's: do not keep them. A slice that a plugin returns is
// read before the plugin's next call, so the plugin may reuse it.
//
// The SDK imports nothing from core or plugins.
package sdk
