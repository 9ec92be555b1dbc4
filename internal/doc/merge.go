package doc

// With returns a copy of a node that has other children.
func (n *Node) With(children []*Node) *Node {
	changed := *n
	changed.Children = children
	return &changed
}

// Under returns a copy of a node that stands where another did, under its key.
func (n *Node) Under(place *Node) *Node {
	moved := *n
	if moved.Key = place.Key; moved.KeyAt.Path == "" && place.Key != "" {
		moved.KeyAt = n.At
	}
	return &moved
}

// Merged lays one value over another, and changes neither. Mappings merge by key, and anything else is replaced.
func Merged(base, over *Node) *Node {
	if over == nil {
		return base
	}
	if !base.Is(Map) || !over.Is(Map) {
		return over
	}
	members, places := append([]*Node{}, base.Children...), make(map[string]int, len(base.Children))
	for i, member := range members {
		places[member.Key] = i
	}
	for _, member := range over.Children {
		if i, isShared := places[member.Key]; isShared {
			members[i] = Merged(members[i], member)
		} else {
			members = append(members, member)
		}
	}
	return over.With(members)
}
