; 128 characters on the Quicksilva board, with I left at the ROM's font.
        include "program.inc"
        MAKE_FONT 8400h, 128
        FILL_SCREEN
        jr $
        END_PROGRAM
