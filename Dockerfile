# BUILDER has Go. BASE is Alpine, or any image that has sh and git. Pin both to digests in your own build.
ARG BUILDER=docker.io/library/golang:1.26.8-alpine
ARG BASE=docker.io/library/alpine:3.23

FROM ${BUILDER} AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags='-s -w' -o /bulkhead ./cmd/bulkhead

FROM ${BASE}
LABEL org.opencontainers.image.title="bulkhead" \
      org.opencontainers.image.description="Lint and audit the containment of AI coding agents" \
      org.opencontainers.image.licenses="Apache-2.0"
# There is no safe.directory: bulkhead names the repository to git, which then reads it whoever owns it.
RUN command -v git || apk add --no-cache git
COPY --from=build /bulkhead /usr/local/bin/bulkhead
COPY LICENSE /usr/share/licenses/bulkhead/LICENSE
USER 65532:65532
WORKDIR /src
ENTRYPOINT ["bulkhead"]
