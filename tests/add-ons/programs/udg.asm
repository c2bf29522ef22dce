; 64 characters in RAM at 8-16K.
        include "program.inc"
        MAKE_FONT 3000h, 64
        FILL_SCREEN
        ld a,30h
        ld i,a
        jr $
        END_PROGRAM
