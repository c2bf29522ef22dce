; A 1K program: it prints ten rows of four spaces, and blackens them knowing each row's length.
COLLAPSED equ 1
        include "program.inc"
        call 0A2Ah              ; CLS
        ld c,10
print:  xor a
        rept 4
        rst 10h
        endm
        ld a,NEWLINE
        rst 10h
        dec c
        jr nz,print
        ld hl,(D_FILE)
        ld b,10
row:    inc hl
        rept 4
        ld (hl),80h
        inc hl
        endm
        djnz row
        ret
        END_PROGRAM
