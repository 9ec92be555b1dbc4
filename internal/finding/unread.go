package finding

// LeavesUnread reports whether a rule says that the settings of a file were not judged.
func (id RuleID) LeavesUnread() bool {
	return id == "input/unreadable" || id == "input/too-large" || id == "input/not-understood" || id == "control/invalid-config" || id == "policy/invalid"
}
