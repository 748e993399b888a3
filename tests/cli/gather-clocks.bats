#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
# Clocks, throttling and energy, with a made-up sysfs and a made-up NVML.

load gather

# put FILE TEXT: by rename, so that no reader finds it empty.
put() {
    mkdir -p "$(dirname "$1")"
    echo "$2" >"$1.new"
    mv "$1.new" "$1"
}

# work ARGUMENTS...: gathers a workload that runs $BEFORE, works for a while, and runs $DURING meanwhile.
work() {
    export -f put
    UTC_SYSFS=$PWD/sys THEN='sleep 0.2; eval "${DURING:-}"; sleep 0.2; touch "$trace"' \
        gather --name w --no-turns --no-inspect "$@" -- bash -c 'eval "${BEFORE:-}"; exec "$0"' "$FAKE"
}

@test "each driver's sysfs gives the clock, throttling and energy of the GPU that ran" {
    local drm=sys/class/drm
    put $drm/card0/device/vendor 0x1002
    put $drm/card0/device/hwmon/hwmon3/freq1_input 2400000000
    put $drm/card0/device/hwmon/hwmon3/temp1_input 61500
    put $drm/card0/device/hwmon/hwmon3/power1_average 90000000
    printf '\170\0\1\3%108s\1\0\0\0\20\0\0\0' '' >$drm/card0/device/gpu_metrics
    put $drm/card1/device/vendor 0x8086
    put $drm/card1/device/device 0x46a6
    put $drm/card1/gt_act_freq_mhz 1300
    put $drm/card1/gt/gt0/throttle_reason_status 1
    put $drm/card1/gt/gt0/throttle_reason_pl1 1
    put $drm/card1/gt/gt0/throttle_reason_thermal 0
    put $drm/card2/device/vendor 0x8086
    put $drm/card2/device/device 0xe20b
    put $drm/card2/device/tile0/gt0/freq0/act_freq 2850
    put $drm/card2/device/tile0/gt0/freq0/throttle/reason_thermal 1
    put sys/class/devfreq/13000000.mali/cur_freq 800000000
    work --alias amd --alias i915 --alias xe --alias mali --env 'amd:DEVICE=vendor_id=0x1002, ' \
        --env 'i915:DEVICE=vendor_id=0x8086, device_id=0x46a6, ' \
        --env 'xe:DEVICE=vendor_id=0x8086, device_id=0xe20b, ' --env 'mali:DEVICE=vendor_id=0x13b5, '
    equals "$(jq -r '[.alias, .gpu.clock.hertz / 1e6, .gpu.throttle_reasons[]] | join(" ")' results/w/*.json)" \
        $'amd 2400 power\ni915 1300 pl1\nmali 800\nxe 2850 thermal'
    record_holds results/w/w_amd_0.json '.sensors[1].mean.celsius == 61.5 and .gpu.energy_per_frame.nanojoules > 0'
    record_holds results/w/w_xe_0.json '.gpu.energy_per_frame.nanojoules == null'
}

@test "other clocks and throttling stand with the headline, and energy is a metric" {
    export LD_LIBRARY_PATH=$BUILD/tests/nvml FAKE_NVML=$PWD/gpu DEVICE='vendor_id=0x10de, device_id=0x2684, '
    work --loops 3 --alias a --alias b --env 'a:BEFORE=put gpu "2500 1 50"' --env 'b:BEFORE=put gpu "1800 0x20 400"'
    record_holds results/w/w_a_0.json '.gpu.throttled.percent == 0'
    run -2 --separate-stderr utc-compare --max-regression 3
    contains "$(head -n 4 <<<"$output")" "2500 MHz for a and 1800 MHz for b"
    contains "$(head -n 4 <<<"$output")" "throttled (thermal) for 100% of b's time"
    lacks "$output" "as fast as"
    holds "$(utc-compare --format json)" '.workloads[0].energy.change.percent > 100'
}

@test "a run is made again while the clock ramps, but not for ever" {
    export clock=sys/class/devfreq/gpu/cur_freq DURING='put $clock 900000000'
    put $clock 200000000
    run -0 work --loops 2
    contains "$output" "clock was still rising during w"
    equals "$(wc -l <calls)" 3
    record_holds results/w/w_default_0.json '.gpu.clock.hertz == 9e8 and (.gpu.clock_ramped | not)'

    rm -r calls results
    BEFORE='put $clock 200000000' work --loops 1 --alias a --alias b
    equals "$(wc -l <calls)" 3
    contains "$(utc-compare 2>&1)" "clock was still rising in 1 of a's runs"
}
