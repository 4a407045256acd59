// Package drift plays scenarios on the newest release of each agent, under each setting that changes its screen, and
// prints what agentwatch misreads. The scenario says what is true. It needs the build tag "drift": run `make drift`.
package drift
