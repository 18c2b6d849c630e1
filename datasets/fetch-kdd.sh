#!/usr/bin/env bash
# Downloads the 10 percent subset of KDD Cup 1999 (2 MB) into the layout that GLC_DATA has.
set -euo pipefail

# The copy that scikit-learn's fetch_kddcup99 uses, and its checksum.
default_url=https://ndownloader.figshare.com/files/5976042
sha256=8045aca0d84e70e622d1148d7df782496f6333bf6eb979a1b0837c42a9fd9561

fail() {
    printf 'fetch-kdd: %s\n' "$*" >&2
    exit 1
}

checksum() {
    { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; } <"$1" |
        cut -d ' ' -f 1
}

folder=${1:-${GLC_DATA:-}}
url=${2:-$default_url}
if [[ -z $folder || $folder == -* || $# -gt 2 ]]; then
    printf '%s\n' "usage: $0 FOLDER [URL]" \
        "Saves FOLDER/streams/kddcup.data_10_percent.gz. FOLDER defaults to \$GLC_DATA." \
        "URL names another copy of the same file." >&2
    exit 2
fi

target=$folder/streams/kddcup.data_10_percent.gz
if [[ ! -f $target || $(checksum "$target") != "$sha256" ]]; then
    command -v curl >/dev/null || fail "curl is needed; on Debian: apt-get install curl"
    mkdir -p "$folder/streams"
    partial=$target.$$.part
    trap 'rm -f "$partial"' EXIT
    curl --fail --location --silent --show-error --output "$partial" --url "$url" ||
        fail "could not download $url"
    found=$(checksum "$partial")
    [[ $found == "$sha256" ]] || fail "$url has SHA-256 $found, expected $sha256; nothing was saved"
    mv "$partial" "$target"
fi
printf '%s has the right checksum. For the tests and benchmarks:\n  export GLC_DATA=%q\n' \
    "$target" "$(cd "$folder" && pwd)"
