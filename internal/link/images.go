package link

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A recipe is what one Dockerfile of the target leaves in its image.
type recipe struct {
	user   *fact.User
	agents []*fact.AgentUse
	// isJoined is set once it holds what its own base gives it.
	isJoined bool
}

// localImages are the images that the target builds.
type localImages struct {
	// files holds the Dockerfile for each reference that a build gives.
	files   map[string]string
	recipes map[string]*recipe
	fileOf  func(fact.Position) string
}

// joinLocalImages gives a workload the user and the agents of an image that it
// runs or is built on, where another file of the target builds that image.
func joinLocalImages(subjects []*fact.Subject, fileOf func(fact.Position) string) localImages {
	images := localImages{files: map[string]string{}, recipes: map[string]*recipe{}, fileOf: fileOf}
	for _, subject := range subjects {
		images.add(subject)
	}
	for _, subject := range subjects {
		for _, user := range fact.All[fact.User](subject) {
			images.inherit(subject, user)
		}
	}
	return images
}

func (l localImages) add(subject *fact.Subject) {
	for build := range fact.Of[fact.ImageBuild](subject) {
		for _, reference := range build.References {
			if build.Stage == "" {
				l.files[withoutDefaults(reference)] = build.Dockerfile
			}
		}
	}
	for user := range fact.Of[fact.User](subject) {
		name := l.fileOf(user.At)
		isFrom := func(image *fact.Image) bool { return image.Base && image.At.Path == user.At.Path }
		if l.recipes[name] == nil && slices.ContainsFunc(fact.All[fact.Image](subject), isFrom) {
			stated := *user
			l.recipes[name] = &recipe{user: &stated, agents: slices.DeleteFunc(fact.All[fact.AgentUse](subject), func(use *fact.AgentUse) bool { return use.ByName || use.At.Path != user.At.Path })}
		}
	}
}

func withoutDefaults(reference string) string {
	return strings.TrimSuffix(strings.TrimPrefix(reference, "localhost/"), ":latest")
}

// find returns the recipe of the image that a user comes from. With no build in sight, an
// image that nobody publishes is taken for the Dockerfile next door that ends as its name does.
func (l localImages) find(user *fact.User) *recipe {
	reference := withoutDefaults(user.Of)
	if name, isBuilt := l.files[reference]; isBuilt {
		return l.recipes[name]
	}
	repository, tag, _ := strings.Cut(reference, ":")
	if knowledge.IsPublishedImage(repository) {
		return nil
	}
	dir := path.Dir(l.fileOf(user.At))
	if len(user.Via) > 0 {
		dir = path.Dir(l.fileOf(user.Via[0].Position))
	}
	for _, word := range []string{tag, repository[strings.LastIndexAny(repository, "-_")+1:]} {
		for _, form := range []string{"Dockerfile.*", "Dockerfile-*", "*.Dockerfile", "Containerfile.*", "*/Dockerfile", "../*/Dockerfile"} {
			if found := l.recipes[path.Join(dir, strings.Replace(form, "*", word, 1))]; found != nil && word != "" {
				return found
			}
		}
	}
	return nil
}

// base returns the recipe of the image that a user comes from, with all that it inherits itself.
func (l localImages) base(user *fact.User) *recipe {
	if user.Of == "" {
		return nil
	}
	built := l.find(user)
	if built == nil || built.user.At == user.At {
		return nil
	}
	if !built.isJoined {
		built.isJoined = true
		if further := l.base(built.user); further != nil {
			built.user.Name, built.user.State, built.agents = further.user.Name, further.user.State, append(built.agents, further.agents...)
		}
		built.agents = distinct.By(built.agents, func(use *fact.AgentUse) fact.AgentName { return use.Agent })
	}
	return built
}

func (l localImages) inherit(subject *fact.Subject, user *fact.User) {
	built := l.base(user)
	if built == nil {
		return
	}
	for _, use := range built.agents {
		origin := fact.DefaultedAt(user.At)
		origin.Via = []fact.Related{{Position: use.At, Label: "the image holds the agent"}}
		subject.Add(&fact.AgentUse{Origin: origin, Agent: use.Agent, Release: use.Release})
	}
	if built.user.State != fact.Unresolved {
		user.Name = built.user.Name
	}
}
