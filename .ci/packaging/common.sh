# shellcheck shell=sh disable=SC2034
# Sourced by the scripts beside it: the app's details, and a folder that is thrown away.
set -eu
umask 022
cd "$(dirname "$0")/../.."
root=$PWD

detail() { sed -n "s/^ *$1 = \"\(.*\)\"/\1/p" FyneApp.toml | grep .; }
name=$(detail Name)
id=$(detail ID)
icon=$(detail Icon)
version=$(detail Version)
arch=$(go env GOARCH)
deb=$root/dist/waybill_${version}_$arch.deb

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
mkdir -p dist

# build_ctl DIR
build_ctl() { CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o "$1/" ./cmd/waybillctl; }

# copy_manual DIR
copy_manual() {
	mkdir -p "$1/docs"
	cp README.md "$1"
	cp assets/fonts/LICENSE.txt "$1/FONT-LICENSE.txt"
	cp -R docs/*.md docs/examples docs/images "$1/docs"
}

# fyne_package OS [VARIABLE=VALUE...] leaves the app in $work/src/cmd/waybill.
# The tool writes into the folder that it builds, so it gets a copy.
fyne_package() {
	target=$1
	shift
	GOBIN=$work go install "$FYNE"
	mkdir "$work/src"
	cp -R go.mod go.sum assets cmd data ui "$work/src"
	(cd "$work/src/cmd/waybill" && env "$@" "$work/fyne" package --target "$target" --release --tags migrated_fynedo,no_animations \
		--name "$name" --app-id "$id" --app-version "$version" --icon "$root/$icon")
}
