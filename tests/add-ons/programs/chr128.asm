; 128 characters in RAM at 8-16K, chosen by an odd I.
        include "program.inc"
        MAKE_FONT 3000h, 128
        FILL_SCREEN
        ld a,31h
        ld i,a
        jr $
        END_PROGRAM
