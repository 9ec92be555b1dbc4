package knowledge

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var (
	// downloadSites hand out packages and take no upload. They are listed by registrable domain.
	downloadSites = words("pythonhosted.org npmmirror.com goproxy.io goproxy.cn maven.org gradle.org anaconda.org anaconda.com jsr.io cpan.org")
	// packageHostLabels start the package hosts of these projects, whose other hosts serve pages.
	packageHostLabels = map[string]string{
		"golang.org": "proxy", "apache.org": "repo", "debian.org": "deb", "ubuntu.com": "archive", "alpinelinux.org": "dl-cdn",
	}
	packageExtensions = words(".whl .crate .gem .nupkg .deb .rpm .apk .conda .jar .pom")
)

// ServesPackages reports whether a host is a public source of packages.
func ServesPackages(host fact.HostPattern) bool {
	label := firstLabel(host)
	if under(host, registries) || under(host, downloadSites) {
		return label != "www" && label != "docs" && label != "blog"
	}
	for domain, first := range packageHostLabels {
		if label == first && strings.HasSuffix(string(host), "."+domain) {
			return true
		}
	}
	return false
}

// IsPackageFile reports whether a URL's path is that of a package, on any host.
func IsPackageFile(path string) bool {
	isArchive := strings.HasSuffix(path, ".tgz") && strings.Contains(path, "/-/") || strings.HasSuffix(path, ".zip") && strings.Contains(path, "/@v/")
	return isArchive || has.AnySuffix(path, packageExtensions...)
}
