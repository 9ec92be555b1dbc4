package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

func nameEntry(about fact.Fact, glob string) entry {
	return entry{about, space.Box{space.NewGlobs(' ', glob).WithExamples("ANY_VARIABLE")}}
}

// outerVariables is what a subject takes from outside. Of a running process's variables only its secrets count.
func outerVariables(subject *fact.Subject) acl {
	var list acl
	for _, variable := range fact.Live[fact.Variable](subject) {
		switch supply := variable.Supply; {
		case supply == fact.Withheld:
			list.denies = append(list.denies, nameEntry(variable, variable.Name))
		case supply == fact.Inherited && variable.Name != fact.AllVariables:
			list.allows = append(list.allows, nameEntry(variable, cmp.Or(variable.From, variable.Name)))
		case supply == fact.Inherited, supply == fact.FromStore, supply == fact.FromFile,
			supply == fact.Literal && subject.Kind == fact.KindHost && strings.Contains(variable.Value, fact.Mask):
			list.allows = append(list.allows, nameEntry(variable, variable.Name))
		}
	}
	return list
}

func declaredVariables(policy *fact.Subject) []entry {
	var entries []entry
	for _, credential := range where(policy, func(credential *fact.Credential) bool { return credential.Variable != "" }) {
		entries = append(entries, nameEntry(credential, credential.Variable))
	}
	return entries
}

func (c *comparison) variables() {
	actual, limit := outerVariables(c.a), outerVariables(c.b)
	limit.allows = append(limit.allows, declaredVariables(c.b)...)
	if !c.bounds(fact.Variables, "any variable") {
		limit.allows = append(limit.allows, nameEntry(&fact.Origin{At: c.b.At}, "*"))
		if open := leftOpen(c.a, fact.Variables); open != nil {
			actual.allows = append(actual.allows, nameEntry(open, "*"))
		}
	}
	for _, found := range actual.beyond(limit) {
		c.report(found, "taking the variable %s from outside")
	}
}

// The axes of a credential, with the fields that state them.
var credentialFields = []fact.Field{fact.FieldPurpose, fact.FieldResources, fact.FieldActions, fact.FieldBranches, fact.FieldDelivery, fact.FieldExpires}

var deliveriesByWeakness = []fact.Delivery{fact.AsBroker, fact.AsCapability, fact.AsSocket, fact.AsFile}

func (c *comparison) credentials() {
	if !c.bounds(fact.Credentials, "any credential") {
		return
	}
	for _, found := range c.authority(c.a).beyond(c.authority(c.b)) {
		credential, _ := found.fact.(*fact.Credential)
		c.exceed(credential.Fields.Or(credentialFields[found.axis], credential), found.limit, found.describe(func(point space.Point) string {
			return "the credential " + code(credential.Name) + []string{
				"", " on " + code(point[1]), " to " + code(point[2]), " on the branch " + code(point[3]),
				" delivered by " + code(string(credential.Delivery)), " " + afterSeconds(point[5]),
			}[found.axis]
		}))
	}
	if c.use == fact.AgainstPolicy {
		c.undeclaredCredentials()
	}
}

// authority compares real tokens by their actions alone, which is all that they share with a policy.
func (c *comparison) authority(subject *fact.Subject) acl {
	var list acl
	for _, credential := range fact.Live[fact.Credential](subject) {
		all := orAll('/', nil)
		box := space.Box{all, all, actionSet(credential.Actions), all, upTo(1), upTo(1)}
		if isPolicy(c.a) {
			box = space.Box{
				purposeSet(credential.Purpose), orAll('/', credential.Resources).WithExamples("any/resource"), box[2],
				orAll('/', credential.Branches).WithExamples("main"),
				upTo(rankIn(deliveriesByWeakness, credential.Delivery)), upTo(c.seconds(credential.Lifetime)),
			}
		}
		// A model key leaves its actions open, and must not vouch for a token of another kind.
		if isPolicy(c.a) || credential.Purpose != fact.ModelInference {
			list.allows = append(list.allows, entry{credential, box})
		}
	}
	return list
}

func purposeSet(purpose fact.Purpose) space.Globs {
	if purpose == fact.SourceControlMutation {
		return space.NewGlobs(' ', string(purpose), string(fact.SourceControlRead))
	}
	return space.NewGlobs(' ', cmp.Or(string(purpose), "*"))
}

func actionSet(actions []string) space.Globs {
	if actions == nil {
		actions = []string{"*"}
	}
	var globs, examples []string
	for _, action := range actions {
		if scope, isWrite := strings.CutSuffix(action, ".write"); isWrite {
			action, examples = scope+".*", append(examples, action)
		} else if action == "*" {
			action = "*.**"
		}
		globs = append(globs, action)
	}
	return space.NewGlobs('.', globs...).WithExamples(append(examples, "contents.write")...)
}

// undeclaredCredentials finds credentials that arrive through a list which the policy leaves open.
func (c *comparison) undeclaredCredentials() {
	isOpen := func(inventory fact.Inventory) bool {
		return missingBoundary(c.b, fact.Execution) != nil || leftOpen(c.b, inventory) != nil
	}
	if isOpen(fact.Variables) {
		named := slices.DeleteFunc(outerVariables(c.a).allows, func(each entry) bool {
			variable, _ := each.fact.(*fact.Variable)
			return !secret.IsCredentialName(variable.Name) && !secret.IsCredentialName(variable.From)
		})
		for _, found := range (acl{allows: named}).beyond(acl{allows: declaredVariables(c.b)}) {
			c.report(found, "the undeclared credential %s")
		}
	}
	if isOpen(fact.Mounts) {
		for _, mount := range fact.Live[fact.Mount](c.a) {
			exposure := knowledge.ClassifyMount(mount)
			isCredential := exposure.Class == knowledge.CredentialMount || exposure.Socket.Class == knowledge.CredentialSocket
			if isCredential && len((acl{allows: []entry{{mount, accessBox(mount.From, fact.Read)}}}).beyond(acl{allows: declaredPaths(c.b)})) > 0 {
				c.exceed(mount, nil, "the undeclared credential "+code(string(mount.From)))
			}
		}
	}
}
