; Pseudo hi-res from the ROM's code, as the games have it.
page    equ 0Ch
        include "pseudo.inc"
