#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr

load ../common
load report

setup() {
    enter_scratch
    cat >trace.csv <<'END'
frame,batch,time_ns,event,
4,0,18446744073709000001,start_render_pass,width=640, command_buffer_handle=11, 
4,0,18446744073709000101,end_render_pass,drawCount=3, 
4,0,0,start_render_pass,width=1, 
4,0,18446744073709000300,end_render_pass,drawCount=1, 
4,0,18446744073709000400,start_render_pass,width=96, 
4,0,18446744073709002900,end_render_pass,drawCount=20, 
5,0,18446744073709003000,start_render_pass,width=640, command_buffer_handle=12, 
5,0,18446744073709003120,end_render_pass,drawCount=3, 
END
}

@test "details lists timed spans, and a damaged one keeps its index" {
    run -0 --separate-stderr utc-compare details trace.csv --format json
    holds "$output" '[.calls[] | [.frame, .index, .duration.nanoseconds]]
        == [[4, 0, 100], [4, 2, 2500], [5, 0, 120]]'
    holds "$output" '.calls[2].params == {width: "640", command_buffer_handle: "12", drawCount: "3"}'
    holds "$output" '.warnings | length == 1'
    contains "$stderr" trace.csv
    conforms details "$output"
}

@test "details as text shows each span with its params" {
    run -0 --separate-stderr utc-compare details - <trace.csv
    equals "${#lines[@]}" 4
    contains "${lines[2]}" '2  render_pass  2.500 µs  width=96, drawCount=20'
}

@test "details takes a filter, a window and the table flags" {
    run -0 --separate-stderr utc-compare details trace.csv --filter 'drawCount > 10' --format json
    holds "$output" '[.calls[].index] == [2]'
    run -0 --separate-stderr utc-compare details trace.csv --frames 5:5 --format json
    holds "$output" '[.calls[].frame] == [5]'
    run -0 --separate-stderr utc-compare details trace.csv --format csv --no-header --total \
        --columns start,duration,width --sort width,-duration --top 2
    equals "$output" $'18446744073709000400,2500,"96"\n18446744073709003000,120,"640"\nTOTAL,2720,'
    run -0 --separate-stderr utc-compare details trace.csv --group-by width --format csv \
        --columns width,count --no-header
    equals "$output" $'"96",1\n"640",2'
}

@test "details finds a run in the results folder" {
    plant city default 2 '1000:width=1'
    plant cave default 1 '1000:width=2'
    cp trace.csv results/city/trace_city_default_1.csv
    run -0 --separate-stderr utc-compare details --trace-name city --format json
    holds "$output" '.calls | length == 12'
    run -0 --separate-stderr utc-compare details --trace-name city --loop 1 --format json
    holds "$output" '.calls | length == 3'

    run -2 utc-compare details
    contains "$output" cave
    run -2 utc-compare details --trace-name city --loop 7
    contains "$output" 'no loop 7 of city'
}

@test "details says what is wrong with its input" {
    run -2 utc-compare details missing.csv
    contains "$output" missing.csv
    run -2 utc-compare details trace.csv --event-start start_blit
    contains "$output" start_render_pass
    run -2 utc-compare details trace.csv --filter 'drawCont > 1'
    contains "$output" drawCount
    run -2 utc-compare details trace.csv --alias default
    contains "$output" 'give one of them'
    run -2 utc-compare details trace.csv other.csv
    contains "$output" "unexpected 'other.csv'"
    run -2 utc-compare details trace.csv --format html
    contains "$output" 'only a comparison'
}
