/* The parts of utc-gather that no workload can reach: the order of runs, quoting, sysfs, the
 * kernel's log and odd traces. */
#include <string.h>

#include "gather/base/words.h"
#include "gather/host/kernel_log.h"
#include "gather/plan/schedule.h"
#include "gather/run/scan.h"
#include "tests/unit/scratch.h"
#include "tests/unit/unit.h"

enum { MOST_ALIASES = 7 };

static void each_block_gives_every_alias_every_place(void **state)
{
    (void)state;
    for (size_t aliases = 1; aliases <= MOST_ALIASES; aliases++) {
        for (uint32_t block = 0; block < 20; block++) {
            bool taken[MOST_ALIASES][MOST_ALIASES] = {0};
            for (uint32_t row = 0; row < aliases; row++) {
                size_t order[MOST_ALIASES], seen = 0;
                schedule_order(3, "w", block * (uint32_t)aliases + row, aliases, order);
                for (size_t place = 0; place < aliases; place++) {
                    assert_false(taken[order[place]][place]);
                    taken[order[place]][place] = true;
                    seen |= 1u << order[place];
                }
                assert_int_equal(seen, (1u << aliases) - 1);
            }
        }
    }
}

/* One bit for each loop of two aliases: who goes first. */
static uint64_t leaders(uint64_t seed, const char *workload)
{
    uint64_t bits = 0;
    for (uint32_t loop = 0; loop < 64; loop++) {
        size_t order[2];
        schedule_order(seed, workload, loop, 2, order);
        bits = bits << 1 | order[0];
    }
    return bits;
}

static void the_order_follows_the_seed_and_is_no_fixed_pattern(void **state)
{
    (void)state;
    uint64_t bits = leaders(0, "w");
    assert_int_equal(bits, leaders(0, "w"));
    assert_int_not_equal(bits, leaders(1, "w"));
    assert_int_not_equal(bits, leaders(0, "v"));
    for (int period = 2; period <= 16; period += 2)
        assert_int_not_equal(bits >> period, bits & UINT64_MAX >> period);
}

static void words_split_as_a_shell_would_and_expand_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"  a\tb\n", "a|b"},
        {"'a b' \"c d\" e\\ f", "a b|c d|e f"},
        {"a'b'\"c\" '' x", "abc||x"},
        {"'a\\b' \"a\\b\" \"\\\"\\\\\\$\"", "a\\b|a\\b|\"\\$"},
        {"a \\\n b\\\nc", "a|bc"},
        {"$HOME ~ * `x`; y", "$HOME|~|*|`x`;|y"},
        {"'a", NULL},
        {"\"a\\", NULL},
        {"a\\", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct strings words = {0}, again = {0};
        assert_int_equal(words_split(&words, cases[i][0]), cases[i][1] != NULL);
        char *joined = strings_join(&words, "|"), *quoted = words_quote(&words);
        if (cases[i][1])
            assert_string_equal(joined, cases[i][1]);
        assert_true(words_split(&again, quoted) && strings_equal(&words, &again));
        free(quoted);
        free(joined);
        strings_finish(&again);
        strings_finish(&words);
    }
}

#define GPU(frame, context) #frame ",0,9,end_compute,shaders=1, ctx=" #context "\n"
#define CPU(frame) #frame ",0,9,end_cpu_submit,\n"
#define DEVICE(events) "0,0,0,device,events=" events ", \n"
#define HEADER "frame,batch,time_ns,event,\n"

static void frames_are_counted_and_cut_at_two(void **state)
{
    (void)state;
    static const struct {
        const char *kept, *dropped;
        uint64_t whole_frames;
    } cases[] = {
        {GPU(5, 0) GPU(6, 0), GPU(7, 0), 2},
        {GPU(4294967295, 0) GPU(4294967296, 0), GPU(4294967297, 0), 2},
        {GPU(18446744073709551614, 0) GPU(18446744073709551615, 0), "", 1},
        /* Devices side by side, and one after another. */
        {GPU(0, 0) GPU(0, 1) GPU(1, 0) GPU(1, 1), GPU(2, 1) GPU(2, 0), 2},
        {GPU(0, 0) GPU(0, 1), GPU(1, 1) GPU(0, 2), 3},
        {DEVICE("compute") GPU(0, 0) DEVICE("compute") GPU(0, 0), DEVICE("compute") GPU(0, 0), 2},
        {HEADER GPU(0, 0) HEADER GPU(0, 0), GPU(1, 0) HEADER GPU(0, 0), 3},
        /* The CPU's rows count only where there are no others. */
        {DEVICE("compute+cpu_submit") CPU(0) CPU(1) GPU(0, 0), CPU(2) CPU(3), 0},
        {DEVICE("cpu_record+cpu_submit") CPU(0) CPU(1), CPU(2) CPU(3), 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = xasprintf("%s%s", cases[i].kept, cases[i].dropped);
        scratch_write("trace", text);
        struct scan scan = {.path = xstrdup("trace")};
        scan_update(&scan);
        assert_int_equal(scan.whole_frames, cases[i].whole_frames);
        assert_true(scan_keep_frames(&scan, 2));
        FILE *file = fopen("trace", "r");
        assert_non_null(file);
        text[fread(text, 1, strlen(text), file)] = '\0';
        assert_string_equal(text, cases[i].kept);
        fclose(file);
        scan_finish(&scan);
        free(text);
    }
}

static void the_kernels_gpu_faults_are_told_from_its_other_lines(void **state)
{
    (void)state;
    static const char *const faults[] = {
        "amdgpu 0000:03:00.0: amdgpu: ring gfx_0.0.0 timeout, but soft recovered",
        "[drm:amdgpu_job_timedout] *ERROR* ring gfx timeout, signaled seq=5, emitted seq=7",
        "amdgpu 0000:03:00.0: amdgpu: [gfxhub] page fault (src_id:0 ring:24 vmid:3 pasid:32770)",
        "[drm:gfx_v10_0_priv_reg_irq [amdgpu]] *ERROR* Illegal register access in command stream",
        "i915 0000:00:02.0: [drm] GPU HANG: ecode 12:1:85dffffb, in vkcube [901]",
        "i915 0000:00:02.0: [drm] Resetting rcs0 for preemption time out",
        "Fence expiration time out i915-0000:00:02.0:vkcube[901]:2a!",
        "xe 0000:00:02.0: [drm] GT0: Engine reset: engine_class=rcs, logical_mask: 0x1, guc_id=2",
        "xe 0000:00:02.0: [drm] GT0: Timedout job: seqno=9, lrc_seqno=9, guc_id=2, flags=0x0",
        "nouveau 0000:01:00.0: gsp: mmu fault queued",
        "nouveau 0000:01:00.0: fifo:000000:0005:0028:[vkcube[901]] errored - disabling channel",
        "nouveau 0000:01:00.0: vkcube[901]: channel 40 killed!",
        "nouveau 0000:01:00.0: fifo: fault 00 [VIRT_READ] at 0000000000001000 engine 40 [gr]",
        "NVRM: Xid (PCI:0000:01:00): 31, pid=901, name=vkcube, MMU Fault",
        "*** gpu fault: ttbr0=0000000101c2a000 iova=0000000100000000 dir=READ type=TRANSLATION",
        "msm_dpu ae01000.mdp: [drm:recover_worker [msm]] *ERROR* 6.3.5.0: hangcheck recover!",
        "adreno 3d00000.gpu: CP | opcode error | possible opcode=0x00000000",
        "panfrost ff9a0000.gpu: js fault, js=0, status=DATA_INVALID_FAULT, head=0x1, tail=0x1",
        "panfrost ff9a0000.gpu: gpu sched timeout, js=1, config=0x7301, status=0x8",
        "panthor fb000000.gpu: [drm] CSG slot 0 progress timeout",
        "panthor fb000000.gpu: [drm] CSG slot 0 CS slot: 1\\x0aCS_FATAL.EXCEPTION_TYPE: 0x48",
        "panthor fb000000.gpu: [drm] job timeout",
        "panthor fb000000.gpu: [drm] *ERROR* Unhandled Page fault in AS1 at VA 0x0",
        "v3d fec00000.v3d: [drm:v3d_reset [v3d]] *ERROR* Resetting GPU for hang.",
        "v3d fec00000.v3d: MMU error from client L2T (0) at 0x1000, pte invalid",
        "powervr fd00000.gpu: Job timeout",
        "asahi 206400000.gpu: ** GPU timeout nya~!!!!! **",
    };
    static const char *const others[] = {
        "6,1,1,-;Hangcheck: starting hangcheck timer 0.9.1 (tick is 180 seconds).",
        "6,1,1,-;usb 1-1: reset high-speed USB device number 2 using xhci_hcd",
        "4,1,1,-;nvme nvme0: I/O tag 5 QID 2 timeout, reset controller",
        "3,1,1,-;e1000e 0000:00:1f.6 eno1: Detected Hardware Unit Hang:",
        "3,1,1,-;rocket fdab0000.npu: NPU job timeout",
        "6,1,1,-;vkcube[901]: segfault at 0 ip 0000000000401000 sp 00007ffc00000000 error 4",
        "6,1,1,-;amdgpu 0000:03:00.0: amdgpu: ring gfx_0.0.0 uses VM inv eng 0 on hub 0",
        "3,1,1,-;i915 0000:00:02.0: [drm] *ERROR* CPU pipe A FIFO underrun",
        "6,1,1,-;panfrost ff9a0000.gpu: clock rate = 500000000",
        "14,1,1,-;[IGT] starting the test of a GPU hang",
    };
    scratch_write("log", "");
    setenv(KERNEL_LOG_VARIABLE, "log", 1);
    struct kernel_log log;
    kernel_log_init(&log);
    FILE *file = fopen("log", "a");
    assert_non_null(file);
    setlinebuf(file);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        fprintf(file, "%s\n", others[i]);
        if (kernel_log_update(&log))
            fail_msg("taken for a fault: %s", others[i]);
    }
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        fprintf(file, "3,1,1,-;%s\n", faults[i]);
        if (kernel_log_update(&log) != i + 1)
            fail_msg("missed: %s", faults[i]);
    }
    fclose(file);
    kernel_log_finish(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_gives_every_alias_every_place),
        cmocka_unit_test(the_order_follows_the_seed_and_is_no_fixed_pattern),
        cmocka_unit_test(words_split_as_a_shell_would_and_expand_nothing),
        scratch_test(frames_are_counted_and_cut_at_two),
        scratch_test(the_kernels_gpu_faults_are_told_from_its_other_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
