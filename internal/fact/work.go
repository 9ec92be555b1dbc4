package fact

// FixedCommand shows that a workload is started for one command, which starts no agent, whatever its image holds.
type FixedCommand struct {
	Origin
}

// OwnProgram shows that a workload runs a program of an image that is built here and holds no agent. Its names then show none.
type OwnProgram struct {
	Origin
}

// NoEdits shows that an agent is left with no tool that writes files.
type NoEdits struct {
	Origin
}
