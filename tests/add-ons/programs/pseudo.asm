; Pseudo hi-res from the font, which every ROM has.
page    equ 1Eh
        include "pseudo.inc"
