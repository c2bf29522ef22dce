; A WRX picture at `bitmap`: a byte is black where its column and its line have no bit in common,
; and has one pixel at its left otherwise.
        include "program.inc"
        ld hl,bitmap
        ld d,0
fill:   ld a,l
        and 31
        and d
        ld (hl),80h
        jr nz,next
        ld (hl),0FFh
next:   inc hl
        ld a,l
        and 31
        jr nz,fill
        inc d
        ld a,d
        cp 192
        jr nz,fill
        INSTALL_DRIVER

picture: ld b,7                 ; centres the picture
        djnz $
        ld b,0
        ld hl,bitmap
        ld de,32
        ld b,192
        or a
line:   ld a,h                  ; 207 T a line
        ld i,a
        ld a,l
        call cells+SHOWN
        add hl,de
        dec b
        jp nz,line
        END_PICTURE

cells:  ld r,a
        ds 32
        ret nc
        END_PROGRAM
