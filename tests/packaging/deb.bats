#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# The Debian package.

load packaging

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    if command -v dpkg-shlibdeps >/dev/null; then
        make_built deb
    fi
}

setup() {
    enter_scratch
    need dpkg-shlibdeps
    DEB=$(echo "$BATS_FILE_TMPDIR"/built/utc_*.deb)
}

@test "lintian has no error and no warning" {
    need lintian
    lintian --allow-root --fail-on error,warning "$DEB"
}

@test "it has the tools' version, and depends on what they link and on the loader" {
    equals "utc-gather $(dpkg-deb -f "$DEB" Version)" "$(utc-gather --version)"
    depends=$(dpkg-deb -f "$DEB" Depends)
    for package in libc6 libcsv libgsl libjansson libpng libvulkan1 libxxhash zlib1g; do
        contains "$depends" $package
    done
}

# The package goes into overlays in a mount namespace of its own, so the system never sees it.
@test "once it is installed, one variable turns the layer on, and the tools find it" {
    need vkcube xvfb-run "$LAVAPIPE"
    as_root=()
    [ "$(id -u)" = 0 ] || [ "${CI:-}" != true ] || as_root=(sudo -n)
    "${as_root[@]}" unshare -m true 2>/dev/null || skip "needs root, for a mount namespace"
    mkdir overlay
    run "${as_root[@]}" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME="$PWD" unshare -m sh -euc '
        mount -t tmpfs none overlay
        for top in usr etc var; do
            mkdir overlay/$top overlay/$top.work
            mount -t overlay -o lowerdir=/$top,upperdir=overlay/$top,workdir=overlay/$top.work \
                none /$top || exit 77
        done
        trap "chown -R $1 ." EXIT
        dpkg --no-triggers --install "$0"
        xvfb-run -a -s "-nolisten tcp" sh -euc "
            vkcube --c 3
            ls >unasked
            VK_INSTANCE_LAYERS=VK_LAYER_UTC_trace vkcube --c 20
            utc-gather --alias a --alias b --loops 1 --warmup 0 -- vkcube --c 5"
        utc-compare --format json >report.json
        dpkg --no-triggers --purge utc
        find overlay/usr -type f >left' "$DEB" "$(id -u)"
    [ "$status" != 77 ] || skip "needs overlayfs"
    equals "$status" 0
    lacks "$(<unasked)" .csv
    equals "$(grep -c ,end_render_pass, utc_vkcube_*.csv)" 20
    holds "$(<report.json)" '.events[0].workload == "vkcube"'
    equals "$(<left)" ""
}
