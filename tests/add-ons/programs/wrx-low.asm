; WRX from RAM at 8-16K, where the same I could mean characters.
bitmap  equ 2000h
        include "wrx.inc"
