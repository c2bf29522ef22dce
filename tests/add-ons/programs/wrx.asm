; WRX from the 16K RAM pack.
bitmap  equ 6000h
        include "wrx.inc"
