# Reads pasmo's symbols from the measuring pass (see src/pieces.asm) and writes
# an address for each movable piece. Fails if pinned pieces overlap or the rest
# do not fit.

function hex(text,    i, value) {
    for (i = 1; i < length(text); i++)
        value = value * 16 + index("0123456789ABCDEF", substr(text, i, 1)) - 1
    return value
}

function fail(message) {
    print "firmware: " message > "/dev/stderr"
    exit 1
}

# Fills a gap as fully as possible (subset sum), preferring large pieces so that
# small ones remain for later gaps. Returns the bytes left over.
function fill(start, room,    last, i, piece, total) {
    split("", last)
    last[0] = -1
    for (i = 0; i < movable && !(room in last); i++) {
        piece = by_size[i]
        if (piece in placed) continue
        for (total = room; total >= size[piece]; total--)
            if (!(total in last) && (total - size[piece]) in last) last[total] = piece
    }
    for (total = room; !(total in last); total--) {}
    for (room -= total; total > 0; total -= size[piece]) {
        piece = last[total]
        placed[piece] = 1
        printf "place_of_%s equ %d\n", name[piece], start
        start += size[piece]
    }
    return room
}

sub(/^order_of_/, "", $1) { name[hex($3)] = $1; pieces++ }
sub(/^size_before_/, "", $1) { size_before[$1] = hex($3) }
sub(/^pin_of_/, "", $1) { pin[$1] = hex($3) }

END {
    ROM_SIZE = 8192
    movable = gaps = 0
    for (piece = 0; piece < pieces - 1; piece++) {
        size[piece] = size_before[name[piece + 1]]
        if (name[piece] in pin) {
            for (at = pin[name[piece]]; at < pin[name[piece]] + size[piece]; at++) {
                if (at in owner) fail(owner[at] " and " name[piece] " overlap")
                owner[at] = name[piece]
            }
        } else {
            for (i = movable++; i > 0 && size[by_size[i - 1]] < size[piece]; i--)
                by_size[i] = by_size[i - 1]
            by_size[i] = piece
        }
    }
    for (at = 0; at < ROM_SIZE; at++) {
        if (at in owner) continue
        if (at == 0 || (at - 1) in owner) gap_start[gaps++] = at
        gap_size[gaps - 1]++
    }
    for (room = 1; room <= ROM_SIZE; room++)
        for (gap = 0; gap < gaps; gap++)
            if (gap_size[gap] == room) spare += fill(gap_start[gap], room)
    for (i = 0; i < movable; i++)
        if (!(by_size[i] in placed)) missing += size[by_size[i]]
    if (missing) fail(missing " bytes of code do not fit; the gaps have " spare " left")
    print "firmware: " spare " bytes spare" > "/dev/stderr"
}
