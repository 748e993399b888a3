# Writes seeds for trace.c into the folder: each is several runs of many small frames. A seed draws
# its passes, how its frames vary, what B changes and what is damaged.

function chance(share) { return rand() < share }
function below(count) { return int(rand() * count) }

function row(event, params) {
    if (!chance(damage))
        printf "%d,%d,%d,%s,%s\n", frameless ? 0 : frame, batch, now, event, params >file
}

function pass(i, factor) {
    now += below(20)
    row("start_" kind[i], form[i] (shaders[i] ? "shaders=" (shaders[i] + (swaps && frame > 5)) ", " : "") \
        (counts && i == 0 ? "label=f" frame ", " : ""))
    now += int(cost[i] * factor * (1 + noise * rand()) * (chance(hitches) ? 6 : 1))
    row("end_" kind[i], moves ? "drawCount=" int(1 + frame * pace) ", " : "")
}

function run(in_b,    i, k, drift) {
    now = 1000
    pace = in_b && stretches ? 0.7 : 1
    drift = 1 + noise * rand() + chance(0.1) * noise * 20
    for (frame = 0; frame < frames / pace - below(2) * uneven * 4; frame++) {
        batch = 0
        if (turns)
            row("turn")
        if (labels)
            row("start_label", "str=all, ")
        for (k = 0; k < passes + (in_b && adds); k++) {
            i = in_b && reorders && k < passes ? passes - 1 - k : k
            batch += chance(0.1)
            if (chance(damage))
                row("unmeasured", "kind=" kind[i] ", ")
            else if (!(i == 1 && (live ? chance(0.4) : replay && frame % 3)))
                pass(i, drift * (in_b && i % 2 == 0 ? change : 1) * (moves ? 1 + frame * pace / 4 : 1))
        }
        if (labels)
            row("end_label")
        now += below(300)
    }
}

BEGIN {
    split("render_pass compute compute transfer", kinds)
    for (seed = 1; seed <= 120; seed++) {
        srand(seed)
        file = folder "/" seed
        passes = 1 + below(chance(0.2) ? 8 : 3)
        runs = 2 + below(9)
        frames = 2 + int((40 + below(220)) / passes / runs)
        for (i = 0; i <= passes; i++) {
            kind[i] = kinds[1 + below(4)]
            cost[i] = 100 + below(900)
            shaders[i] = below(3) * 10
            form[i] = (chance(0.4) ? "width=" 1 + below(3) ", " : "") \
                (chance(0.3) ? "label=p" below(3) ", " : "") (chance(0.1) ? "queue=1, " : "")
        }
        live = chance(0.3); replay = chance(0.3); moves = chance(0.3); frameless = chance(0.1)
        labels = chance(0.2); counts = chance(0.1); swaps = chance(0.2); turns = chance(0.1)
        adds = chance(0.2); reorders = chance(0.2); stretches = chance(0.2); uneven = chance(0.2)
        damage = chance(0.3) * 0.02; hitches = chance(0.2) * 0.05
        noise = chance(0.9) * 0.05; change = chance(0.7) ? 0.5 + rand() : 1
        for (loop = 0; loop < runs; loop++) {
            printf "%s", loop ? "\f" : "" >file
            run(loop % 2)
        }
        close(file)
    }
}
