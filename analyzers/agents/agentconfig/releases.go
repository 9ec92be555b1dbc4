package agentconfig

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// During runs read, and marks what it adds as holding only for some releases. Linking picks the release.
func (l Layer) During(releases fact.Releases, read func()) {
	for _, added := range l.Subject.Collect(read) {
		date(added, releases)
	}
}

// Arrivals gives the first release that reads each key, where older ones that people still pin pass it over.
type Arrivals map[Key]fact.Release

// Dated runs read, and marks what it takes from each key of a table as holding since that key's arrival.
func (l Layer) Dated(agent fact.AgentName, arrivals Arrivals, read func()) {
	for _, added := range l.Subject.Collect(read) {
		if added.Source().State == fact.Defaulted {
			continue
		}
		steps := added.Source().At.Key.Steps()
		for depth := range slices.Backward(steps) {
			if since, isListed := arrivals[Key(strings.Join(steps[:depth+1], "."))]; isListed {
				date(added, agent.Since(since))
			}
		}
	}
}

// date leaves a secret alone, which is exposed whatever reads the file.
func date(added fact.Fact, releases fact.Releases) {
	if _, isSecret := added.(*fact.Secret); !isSecret && added.Source().Releases == nil {
		added.Source().Releases = &releases
	}
}
