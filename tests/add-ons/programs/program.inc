; Wraps machine code as a .p file that starts itself: 1 REM holds the code, and 2 RAND USR calls it.
; A program includes this, begins at `start`, and ends with END_PROGRAM.

D_FILE  equ 400Ch
SHOWN   equ 8000h               ; added to an address, makes the ULA show the bytes there
NEWLINE equ 76h

        org 4009h
        db 0                    ; VERSN
        dw 0, display, display+1, variables, 0, edit_line, 0, 0, edit_line, edit_line
        db 0
        dw 405Dh                ; MEM
        db 0, 2, 0, 0, 0FFh, 0FFh, 0, 55
        dw line_2               ; NXTLIN
        ds 4038h-$
        db 0BCh, 33, 24         ; PR_CC and S_POSN
        db 40h                  ; CDFLAG: SLOW
        ds 32
        db NEWLINE
        ds 407Dh-$
        db 0, 1
        dw line_2-$-2
        db 0EAh
start:

; Makes `picture` the display driver, and idles.
INSTALL_DRIVER macro
        ld hl,4034h             ; FRAMES changes in the top margin, when IX is free to change
        ld a,(hl)
wait:   cp (hl)
        jr z,wait
        ld ix,picture
        jr $
        endm

; Ends a driver's picture: the bottom margin, VSYNC and the top margin are the ROM's.
END_PICTURE macro
        ld a,1Eh
        ld i,a
        call 0292h
        call 0220h
        ld ix,picture
        jp 02A4h
        endm

; Shows all 64 characters and then their inverses, again and again.
FILL_SCREEN macro
        local row, cell, put
        ld hl,display+1
        ld de,24*256
row:    ld b,32
cell:   ld a,e
        and 3Fh
        bit 6,e
        jr z,put
        or 80h
put:    ld (hl),a
        inc hl
        inc e
        djnz cell
        inc hl
        dec d
        jr nz,row
        endm

; Makes `count` characters at `font`: each is a corner, around its own number in binary.
MAKE_FONT macro font, count
        local glyph
        ld hl,font+8            ; the space stays blank
        ld a,1
glyph:  ld (hl),0FEh
        rept 6
        inc hl
        ld (hl),80h
        endm
        dec hl
        dec hl
        ld (hl),a
        dec hl
        ld (hl),a
        ld de,5
        add hl,de
        inc a
        cp count
        jr nz,glyph
        endm

END_PROGRAM macro
        db NEWLINE
line_2: db 0, 2
        dw display-$-2
        db 0F9h, 0D4h, 0C5h, 0Bh, 1Dh, 22h, 21h, 1Dh, 20h, 0Bh, NEWLINE ; RAND USR VAL "16514"
display: db NEWLINE
        rept 24
        if !defined COLLAPSED
        ds 32
        endif
        db NEWLINE
        endm
variables: db 80h
edit_line:
        endm
