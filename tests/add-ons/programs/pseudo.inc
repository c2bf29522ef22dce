; Pseudo hi-res: a short VSYNC on each line holds the row counter at 0, so every line has codes of
; its own, and shows the first byte of each one's pattern at I = `page`.
        include "program.inc"
lines   equ 6000h
        ld hl,lines
        ld d,192
fill:   ld b,32
cell:   ld a,b                  ; the four codes whose top rows are the block graphics' quarters
        add a,d
        and 3
        ld (hl),a
        inc hl
        djnz cell
        ld (hl),0D0h            ; RET NC
        inc hl
        dec d
        jr nz,fill
        INSTALL_DRIVER

picture: ld b,6                 ; centres the picture
        djnz $
        nop
        ld a,page
        ld i,a
        ld hl,lines+SHOWN
        ld de,33
        ld b,192
        or a
line:   in a,(0FEh)             ; 207 T a line
        out (0FFh),a
        call show
        add hl,de
        dec b
        jp nz,line
        END_PICTURE

show:   jp (hl)
        END_PROGRAM
