package fact

// Protection is the way in which a fact takes something from an agent.
type Protection int

// The ways to protect.
const (
	NoProtection Protection = iota
	// Denial refuses single things, and so holds whatever else is set.
	Denial
	// Enforcement speaks for a whole boundary or tool, which other settings may undo.
	Enforcement
)

// ProtectionOf says whether a fact protects, and how.
func ProtectionOf(stated Fact) Protection {
	denies, enforces := false, false
	switch stated := stated.(type) {
	case *Safeguard:
		enforces = stated.On
	case *ToolPath:
		enforces = stated.Enforcer != ByNothing
	case *CommandRule:
		denies = stated.Effect == Deny || stated.Effect == Ask
	case *PathRule:
		denies = stated.Effect != Allow
	case *ToolRule:
		denies = stated.Effect != Allow
	case *Destination:
		denies = stated.Effect != Allow
	case *Variable:
		denies = stated.Supply == Withheld
	}
	switch {
	case enforces:
		return Enforcement
	case denies:
		return Denial
	}
	return NoProtection
}
