package inventory

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/package-url/packageurl-go"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A source is a package or an image, as far as its spelling says.
type source struct {
	name string
	// version is as written. purl has it only if it names one release, and is empty unless the registry and the name are known.
	version, purl string
}

type patterns struct{ npm, python, pythonRelease, module, repository, commit, image *regexp.Regexp }

var spelling = sync.OnceValue(func() patterns {
	return patterns{
		npm:           regexp.MustCompile(`^((?:@[\w.-]+/)?\w[\w.-]*)(?:@([^/]*))?$`),
		python:        regexp.MustCompile(`^(\w[\w.-]*)(?:\[[^\]]*\])? *([=<>~!@].*)?$`),
		pythonRelease: regexp.MustCompile(`^(?:===?|@) *v?(\d[\w.+!-]*)$`),
		module:        regexp.MustCompile(`^([\w-]+\.[\w./~-]+)@(.+)$`),
		repository:    regexp.MustCompile(`^([\w-]+)/([\w.-]+?)(?:\.git)?(?:/([\w./-]*))?(?:[@#]([^#?]+).*)?$`),
		commit:        regexp.MustCompile(`^[0-9a-f]{40}$`),
		image:         regexp.MustCompile(`^((?:[\w.-]+(?::\d+)?/)?[a-z0-9][a-z0-9._/-]*)(?::([^@]+))?(?:@(sha256:[0-9a-f]{64}))?$`),
	}
})

func purl(kind, name, version, subpath string, qualifiers ...packageurl.Qualifier) string {
	namespace, base := path.Split(name)
	made := packageurl.NewPackageURL(kind, strings.TrimSuffix(namespace, "/"), base, version, qualifiers, subpath)
	if made.Normalize() != nil {
		return ""
	}
	return made.ToString()
}

// oneRelease leaves out a range, a tag and a version with a part missing.
func oneRelease(version string) string {
	if strings.Contains(version, "$") {
		return ""
	}
	return string(fact.ExactRelease(version))
}

// parsePackage reads what a runner, an installer or a setting is given.
func parsePackage(spec string, registry fact.Registry) source {
	for _, mark := range []string{"github:", "://github.com/", "@github.com/", "@github.com:", "git:github.com/"} {
		if _, repository, isOnGitHub := strings.Cut(spec, mark); isOnGitHub {
			return cmp.Or(parseRepository(repository), source{name: spec})
		}
	}
	var parsed source
	switch _, aliased, isAlias := strings.Cut(spec, "npm:"); {
	case isAlias:
		parsed = parseNPM(aliased)
	case registry == fact.NPM:
		parsed = cmp.Or(parseNPM(spec), parseRepository(spec))
	case registry == fact.PyPI:
		parsed = parsePython(spec)
	case registry == fact.GoModules:
		parsed = parseModule(spec)
	case registry == fact.GitHub:
		parsed = parseRepository(spec)
	}
	return cmp.Or(parsed, source{name: spec})
}

func parseNPM(spec string) source {
	parts := spelling().npm.FindStringSubmatch(spec)
	if parts == nil || strings.HasSuffix(spec, ".tgz") {
		return source{}
	}
	release := oneRelease(parts[2])
	return source{parts[1], cmp.Or(release, parts[2]), purl(packageurl.TypeNPM, parts[1], release, "")}
}

func parsePython(spec string) source {
	parts := spelling().python.FindStringSubmatch(spec)
	if parts == nil || strings.Contains(spec, "/") || strings.HasSuffix(spec, ".whl") {
		return source{}
	}
	release := ""
	if exact := spelling().pythonRelease.FindStringSubmatch(parts[2]); exact != nil {
		release = exact[1]
	}
	return source{parts[1], cmp.Or(release, strings.TrimPrefix(parts[2], "@")), purl(packageurl.TypePyPi, parts[1], release, "")}
}

// parseModule takes the module to end before "cmd", since only its registry knows better.
func parseModule(spec string) source {
	parts := spelling().module.FindStringSubmatch(spec)
	if parts == nil {
		return source{}
	}
	module, _, _ := strings.Cut(parts[1], "/cmd/")
	return source{parts[1], parts[2], purl(packageurl.TypeGolang, module, pinnedRef(parts[2]), parts[1][len(module):])}
}

func parseRepository(spec string) source {
	parts := spelling().repository.FindStringSubmatch(spec)
	// The address of a page or a download is no path in the repository.
	if parts == nil || has.Field("archive releases tree blob raw", strings.Split(parts[3], "/")[0]) {
		return source{}
	}
	name := parts[1] + "/" + parts[2]
	return source{path.Join(name, parts[3]), parts[4], purl(packageurl.TypeGithub, name, pinnedRef(parts[4]), parts[3])}
}

// pinnedRef keeps a commit or a whole version. A branch moves, and so does a tag such as "v1".
func pinnedRef(ref string) string {
	if spelling().commit.MatchString(ref) || oneRelease(ref) != "" {
		return ref
	}
	return ""
}

func namesRegistry(image string) bool {
	host, _, hasHost := strings.Cut(image, "/")
	return hasHost && (strings.ContainsAny(host, ".:") || host == "localhost")
}

// parseImage follows the package URL of OCI, whose only version is a digest. A tag is a qualifier.
func parseImage(reference string) source {
	parts := spelling().image.FindStringSubmatch(reference)
	if parts == nil {
		return source{name: reference}
	}
	repository, tag, digest := parts[1], parts[2], parts[3]
	// A bare name may as well be an image that someone built on the machine, so it gets no repository.
	isBare := !strings.Contains(repository, "/")
	if !namesRegistry(repository) {
		repository = "docker.io/" + repository
	}
	if name, onHub := strings.CutPrefix(repository, "docker.io/"); onHub && !strings.Contains(name, "/") {
		repository = "docker.io/library/" + name
	}
	var qualifiers []packageurl.Qualifier
	if !isBare {
		qualifiers = append(qualifiers, packageurl.Qualifier{Key: "repository_url", Value: repository})
	}
	if !strings.ContainsAny(tag, "${[<") {
		qualifiers = append(qualifiers, packageurl.Qualifier{Key: "tag", Value: tag})
	}
	return source{parts[1], strings.Trim(tag+"@"+digest, "@"), purl(packageurl.TypeOCI, path.Base(repository), digest, "", qualifiers...)}
}
