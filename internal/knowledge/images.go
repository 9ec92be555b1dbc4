package knowledge

import (
	"slices"
	"strings"
)

// officialImages are the images without a publisher in their name on which others are commonly built, or that run beside an agent.
const officialImages = `alpine amazonlinux almalinux archlinux bash buildpack-deps busybox centos debian fedora oraclelinux rockylinux ubuntu
	amazoncorretto clojure dart eclipse-temurin elixir erlang gcc golang gradle haskell julia maven node openjdk perl php python r-base ruby rust swift
	caddy docker haproxy httpd mariadb memcached mongo mysql nginx postgres rabbitmq redis registry tomcat traefik`

// IsPublishedImage reports whether an image's name, without its tag, is a registry's rather than that of a local build.
func IsPublishedImage(repository string) bool {
	return strings.Contains(repository, "/") || slices.Contains(words(officialImages), repository)
}

// FirstUID is the uid of the ordinary user that some official images have.
const FirstUID = "1000"

// FirstUserOf returns that user's name.
func FirstUserOf(reference string) (name string, isKnown bool) {
	repository, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(reference, "docker.io/"), "library/"), ":")
	return repository, repository == "node" || repository == "ubuntu"
}
