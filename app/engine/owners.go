package engine

import (
	"path/filepath"
	"strings"

	"github.com/bulkhead-lint/bulkhead/inspectors/owners"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// assignOwners gives each finding in the repository those whom its CODEOWNERS names, which is nil for a stream.
func (o Options) assignOwners(result *finding.Result, named *owners.File) {
	if named == nil || named.Name == "" {
		return
	}
	assign := func(found *finding.Finding) {
		if name := o.inRoot(found.Location.Path); filepath.IsLocal(name) && !strings.HasPrefix(name, ".git/") {
			found.Owners = named.Of(name)
		}
	}
	for i := range result.Findings {
		assign(&result.Findings[i])
	}
	for i := range result.Accepted {
		assign(&result.Accepted[i].Finding)
	}
	if doubt := named.Doubt(); doubt != "" {
		result.Notes = append(result.Notes, secret.Redact("`"+Display(filepath.Join(o.Root, named.Name))+"` "+doubt))
	}
}
