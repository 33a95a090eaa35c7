#!/usr/bin/env bash
# Run the main job from the .deb, which is installed and removed, from the tarball, and through FetchContent.
source scripts/lib/common.sh

! is_installed waybill || fail "The package waybill is installed. Remove it first, since this test would."
need git python3
./dev package
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"; ! is_installed waybill || as_root dpkg --purge waybill' EXIT
cp -r tests/package/{consumer,fetching} "$scratch"
cd "$scratch"

# main_job NAME PREFIX
main_job() {
  "$2/bin/waybill" demo >/dev/null
  cmake -S consumer -B "$1" -G Ninja -DCMAKE_PREFIX_PATH="$2" -DPROGRAM=sending -DCOMPONENT=waybill --log-level=NOTICE
  cmake --build "$1"
  "$1/consumer"
  ls "$2"/share/doc/waybill/notices/{boost,cli11,dragonbox,fast_float,rapidjson,uplot}.txt
}

say "From the tarball"
mkdir unpacked
tar --extract --strip-components=1 --directory unpacked --file "$checkout"/build/packages/*.tar.gz
main_job from-tarball "$scratch/unpacked"

say "From the .deb"
as_root dpkg --install "$checkout"/build/packages/*.deb
main_job from-deb /usr
as_root dpkg --purge waybill

say "Through FetchContent, from the last commit, as shared libraries"
cmake -S fetching -B fetched -G Ninja -DBUILD_SHARED_LIBS=ON --log-level=NOTICE \
  -DREPOSITORY="file://$checkout" -DCOMMIT="$(git -C "$checkout" rev-parse HEAD)"
cmake --build fetched --parallel "$JOBS" --target saving sending
fetched/saving
fetched/sending
python3 "$checkout/tests/structure/exports.py" nm fetched/_deps/waybill-build/src/libwaybill{_json,}.so
say "All three work."
