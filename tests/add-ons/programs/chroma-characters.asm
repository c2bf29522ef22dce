; Chroma 81 mode 0: each pixel row of each character has its own colours.
        include "program.inc"
        MAKE_FONT 3000h, 64
        FILL_SCREEN
        ld a,30h
        ld i,a
        ld hl,0C000h
colour: ld a,l                  ; ink from the row, on black, blue, red or magenta paper
        and 7
        or 8
        ld b,a
        ld a,h
        rrca
        rrca
        rrca
        rrca
        and 30h
        or b
        ld (hl),a
        inc hl
        bit 2,h
        jr z,colour
        ld bc,7FEFh
        ld a,24h                ; colour on, mode 0, green border
        out (c),a
        jr $
        END_PROGRAM
