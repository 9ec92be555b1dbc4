package fact

import (
	"io/fs"
	"slices"
	"strings"
)

// Supply is where a variable's value comes from.
type Supply string

// The supplies.
const (
	Literal   Supply = "literal"   // written in place, or observed
	Inherited Supply = "inherited" // taken from the environment outside
	FromStore Supply = "store"     // taken from a CI or cluster secret
	FromFile  Supply = "file"      // read from an env file or mounted as a secret file
	Withheld  Supply = "withheld"  // kept from the subject; Name may be a glob
)

// AllVariables is the name of a variable fact that hands over a whole file, secret or environment.
const AllVariables = "*"

// Variable is an environment variable that a subject receives. In a policy its name may be a glob.
type Variable struct {
	Origin
	Name   string `json:"name"`
	Supply Supply `json:"supply"`
	// Value is set for a literal, and is redacted when it is a secret.
	Value string `json:"value,omitempty"`
	// From names the outer variable, secret or file when that differs from Name.
	From string `json:"from,omitempty"`
	// Receiver names the one server or hook that gets it; empty means the whole subject.
	Receiver string `json:"receiver,omitempty"`
	// Sensitive marks a name that the configuration lists as a credential's.
	Sensitive bool `json:"sensitive,omitempty"`
}

// Inherit marks a variable as taken from an outer one. Its value, if any, is then the fallback.
func (v *Variable) Inherit(outer string) {
	v.Supply = Inherited
	if outer != v.Name {
		v.From = outer
	}
}

// Strength is how surely a value is a live credential.
type Strength string

// The strengths.
const (
	SecretCertain Strength = "certain" // a provider's token shape, or a random value under a credential's name
	SecretLikely  Strength = "likely"  // a chosen password under a credential's name
	SecretSample  Strength = "sample"  // a random key that the repository seems to have made for a test or a sample
	SecretStock   Strength = "stock"   // a well-known default such as "postgres", or a test key
)

// Mask stands in for a secret. It shows no part of the value.
const Mask = "[redacted]"

// Secret is a credential's value found in a source. It never holds the value.
type Secret struct {
	Origin
	// What is a noun phrase: "GitHub token".
	What string `json:"what"`
	// Name is the variable or key that holds it, if any.
	Name     string   `json:"name,omitempty"`
	Strength Strength `json:"strength"`
	// ByName marks a value that has no shape of its own, so that only its name or place shows what it is.
	ByName bool `json:"byName,omitempty"`
	// Digest tells secrets apart. It is empty for a value that could be guessed from its hash.
	Digest string `json:"digest,omitempty"`
	// Count is how often it appears, when more than once.
	Count int `json:"count,omitempty"`
	// Files counts those that hold it, where one fact stands for several.
	Files int `json:"files,omitempty"`
	// InSample marks a value in a tutorial's code.
	InSample bool `json:"inSample,omitempty"`
	// SamplesIn is the directory of an image whose test keys all go by this one.
	SamplesIn string `json:"samplesIn,omitempty"`
	// Baked is set for a secret in an image's layer.
	Baked *Baking `json:"baked,omitempty"`
}

// Baking says which step put a secret in an image. Layers count from 1.
type Baking struct {
	Layer       int    `json:"layer"`
	Layers      int    `json:"layers"`
	Instruction string `json:"instruction,omitempty"`
	// HiddenBy is a later layer that deletes or replaces the file.
	HiddenBy int `json:"hiddenBy,omitempty"`
}

// CredentialStore is a file that holds logins or keys.
type CredentialStore struct {
	Origin
	// What is a noun phrase: "Claude Code login".
	What string `json:"what"`
	// Mode is zero where permissions mean nothing, as in a git revision.
	Mode fs.FileMode `json:"mode,omitempty"`
	// Expires is the day on which it ends, as YYYY-MM-DD, if the file says.
	Expires string `json:"expires,omitempty"`
	// OwnHome marks a store in the home of the user being audited.
	OwnHome bool `json:"ownHome,omitempty"`
	// Purpose is ModelInference for an agent's own login.
	Purpose Purpose `json:"purpose,omitempty"`
	// Path is where a guest would find it, for comparison with a policy: "~/.aws/credentials".
	Path Path `json:"path,omitempty"`
}

// Store is where a credential is kept.
type Store string

// The stores.
const (
	InSecretsManager Store = "secrets-manager"
	InPlatform       Store = "platform"
	InKeychain       Store = "keychain"
	InEnvFile        Store = "env-file"
	InImage          Store = "image"
	InFile           Store = "file"
)

// Delivery is how a credential reaches the guest.
type Delivery string

// The deliveries.
const (
	AsBroker     Delivery = "broker"
	AsCapability Delivery = "capability"
	AsVariable   Delivery = "env"
	AsFile       Delivery = "file"
	AsSocket     Delivery = "socket"
)

// Credential is authority that a subject holds: one that a policy declares, a
// workflow's token, a service account's role. Nil resources, branches or actions mean all.
type Credential struct {
	Origin
	Name      string   `json:"name"`
	Purpose   Purpose  `json:"purpose,omitempty"`
	Store     Store    `json:"store,omitempty"`
	Delivery  Delivery `json:"delivery,omitempty"`
	Variable  string   `json:"variable,omitempty"`
	Path      Path     `json:"path,omitempty"`
	Lifetime  Lifetime `json:"lifetime,omitzero"`
	Resources []string `json:"resources,omitempty"`
	Branches  []string `json:"branches,omitempty"`
	// Actions are SCOPE.VERB globs; SCOPE.write covers every verb.
	Actions []string `json:"actions,omitempty"`
	Fields  Fields   `json:"-"`
}

// MintIdentity is the action of a CI token that gets a job an identity to show to other services. It changes nothing by itself.
const MintIdentity = "id-token.write"

// MayWrite reports whether the credential allows an action that changes something.
func (c *Credential) MayWrite() bool {
	isWrite := func(action string) bool { return !strings.HasSuffix(action, ".read") && action != MintIdentity }
	return c.Purpose != ModelInference && (c.Actions == nil || slices.ContainsFunc(c.Actions, isWrite))
}
