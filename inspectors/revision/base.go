package revision

import (
	"cmp"
	"fmt"
	"strings"
)

// A Base is what a change is compared with.
type Base struct {
	// Tip is the commit that the user named. Both ids are empty before the first commit.
	Tip ObjectID
	// Fork is where the change left it: the merge base, or else Tip.
	Fork ObjectID
	// Merging is the other parent of a merge that is being committed, when Fork does not stand for both.
	Merging ObjectID
	// IsUnrelated says that git knows of no merge base.
	IsUnrelated bool
}

// Base resolves a revision as git spells it. A range stands for its left side, if it ends at HEAD.
func (r *Repository) Base(spelt string) (Base, error) {
	head := r.resolve("HEAD")
	if spelt == "HEAD" {
		return Base{Tip: head, Fork: head, Merging: r.resolve("MERGE_HEAD")}, r.checkHead(head)
	}
	tip := r.resolve(spelt)
	if left, right, isRange := strings.Cut(spelt, ".."); tip == "" && isRange {
		if end := r.resolve(cmp.Or(strings.TrimPrefix(right, "."), "HEAD")); end != head {
			return Base{}, fmt.Errorf("the range %s does not end at HEAD; check its right side out first", spelt)
		}
		tip = r.resolve(cmp.Or(left, "HEAD"))
	}
	if tip == "" {
		return Base{}, fmt.Errorf("cannot find the revision %s (a shallow clone may lack it)", spelt)
	}
	words := []string{"merge-base", string(tip), string(head)}
	// While a merge is being committed, the change already holds what it brings in.
	if merging := r.resolve("MERGE_HEAD"); merging != "" {
		words = append(words, string(merging))
	}
	fork, _ := r.answer(words...) // it fails where there is none
	return Base{Tip: tip, Fork: cmp.Or(ObjectID(fork), tip), IsUnrelated: fork == ""}, nil
}

// checkHead tells a branch that has no commit yet from one whose commit is lost.
func (r *Repository) checkHead(head ObjectID) error {
	if head != "" {
		return nil
	}
	if named, _ := r.answer("rev-parse", "--quiet", "--verify", "HEAD"); named != "" {
		return fmt.Errorf("cannot read the commit %s, which HEAD names", named)
	}
	return nil
}

// resolve returns the commit that a revision names, or "".
func (r *Repository) resolve(spelt string) ObjectID {
	if strings.HasPrefix(spelt, "-") {
		return ""
	}
	// The suffix would become a part of a search such as ":/fix", so it goes on the answer.
	id, err := r.answer("rev-parse", "--quiet", "--verify", spelt)
	if err != nil || !isObjectID(id) {
		return ""
	}
	id, _ = r.answer("rev-parse", "--quiet", "--verify", id+"^{commit}")
	return ObjectID(id)
}
