# Turns JSON into a line for each value, such as "passes.3.verdict hurt".

function path() { return prefix[depth] (in_array[depth] ? items[depth]++ : key) }

{
    for (rest = $0; match(rest, /"([^"\\]|\\.)*":?|[][{}]|[-+.0-9A-Za-z]+/);) {
        token = substr(rest, RSTART, RLENGTH)
        rest = substr(rest, RSTART + RLENGTH)
        if (token == "{" || token == "[") {
            inner = depth ? path() "." : ""
            prefix[++depth] = inner
            in_array[depth] = token == "["
            items[depth] = 0
        } else if (token == "}" || token == "]") {
            depth--
        } else if (token ~ /:$/) {
            key = substr(token, 2, length(token) - 3)
        } else {
            gsub(/^"|"$/, "", token)
            print path(), token
        }
    }
}
