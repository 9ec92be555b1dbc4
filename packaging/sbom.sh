#!/usr/bin/env bash
# Writes the bill of materials of a build: sbom.sh PROGRAM VERSION DOCUMENT.
set -euo pipefail

# Syft stamps a document with the time and a random number, both of which CycloneDX lets us leave out.
SYFT_CHECK_FOR_APP_UPDATE=false SYFT_FILE_METADATA_SELECTION=none \
  syft scan --quiet "file:$1" --source-name bulkhead --source-version "$2" --output cyclonedx-json |
  jq 'del(.serialNumber, .metadata.timestamp)' >"$3"
