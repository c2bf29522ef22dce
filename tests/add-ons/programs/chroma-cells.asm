; Chroma 81 mode 1: each cell has its own colours. The paper counts rows and the ink counts columns.
        include "program.inc"
        MAKE_FONT 3000h, 64
        FILL_SCREEN
        ld a,30h
        ld i,a
        ld hl,display+1+SHOWN
        ld de,24*256
row:    ld b,32
cell:   ld a,b
        neg
        and 0Fh
        or e
        ld (hl),a
        inc hl
        djnz cell
        inc hl
        ld a,e
        add a,10h
        ld e,a
        dec d
        jr nz,row
        ld bc,7FEFh
        ld a,39h                ; colour on, mode 1, bright blue border
        out (c),a
        jr $
        END_PROGRAM
