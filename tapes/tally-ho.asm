; The REM in line 1 of tally-ho.bas: the three things that the game needs and BASIC cannot do.
;
; - It defines the characters that the ZX81 lacks.
; - It queues letters, so that none is lost while BASIC is busy with the one before.
; - It makes BASIC wait while SPACE is down, which BASIC would otherwise take for BREAK.
;
; The last two need a turn in every frame, so it puts its own display driver in IX.
; build.sh assembles it into the listing.

D_FILE          equ 400Ch
LAST_K          equ 4025h
FRAMES          equ 4034h

; Entry points that the built-in firmware shares with Sinclair's ROM.
SEND_VSYNC      equ 0220h       ; and scan the keyboard, and start the top margin
ROM_DRIVER      equ 0281h
BOTTOM_MARGIN   equ 0292h
LEAVE_DRIVER    equ 02A4h
DRAW_ROWS       equ 02B5h
DECODE_KEY      equ 07BDh

ROM_FONT        equ 1E00h
UDG_FONT        equ 3000h
LETTER_A        equ 38
QUEUE_SIZE      equ 32

        org 16514
        jr begin                ; USR 16514
        jr next_letter          ; USR 16516 waits for a letter and gives its code
        jr forget_letters       ; USR 16518
                                ; USR 16520 gives the ROM its display and font back
        ld a,ROM_FONT/256
        ld i,a
        call top_margin
        ld ix,ROM_DRIVER
        ret

next_letter:
        ld hl,taken
        ld a,(given)
        cp (hl)
        jr z,next_letter
        call next_slot
        ld c,(hl)
        ret

forget_letters:
        ld a,(given)
        ld (taken),a
        ret

begin:  call forget_letters
        call top_margin
        ld ix,driver
        ld hl,ROM_FONT
        ld de,UDG_FONT
        ld bc,512
        ldir
        ld hl,shapes
shape:  ld de,UDG_FONT
        ld e,(hl)
        inc hl
        ld c,8
        ldir
        ld a,(hl)
        and a
        jr nz,shape
        ; With no RAM there, the stock shapes will do.
        dec hl
        dec de
        ld a,(de)
        cp (hl)
        ret nz
        ld a,UDG_FONT/256
        ld i,a
        ret

; Returns just after VSYNC, when the picture is the next thing that IX is wanted for.
top_margin:
        ld hl,FRAMES
        ld a,(hl)
same:   cp (hl)
        jr z,same
        ret

; Steps the count at HL on, and returns its place in the queue in HL, with B=0.
next_slot:
        ld a,(hl)
        inc a
        and QUEUE_SIZE-1
        ld (hl),a
        ld c,a
        ld b,0
        ld hl,queue
        add hl,bc
        ret

driver: ld hl,(D_FILE)
        set 7,h
        ld bc,25*256+1          ; the display file's first NEWLINE is a row of one scan line
        ld a,i                  ; 9 T, which with the next makes that line exactly 207 T
        ld a,0FBh               ; R at its start
        call DRAW_ROWS
        call BOTTOM_MARGIN
        call SEND_VSYNC
        ld ix,driver
        call queue_letter
        ; The frames that pass during a wait must not each start another.
        ld hl,waiting
        bit 0,(hl)
        jr nz,leave
        inc (hl)
space:  ld a,7Fh
        in a,(0FEh)
        rra
        jr nc,space
        dec (hl)
leave:  jp LEAVE_DRIVER

queue_letter:
        ld bc,(LAST_K)
        ld hl,(keys)
        ld (keys),bc
        ; Letting go of SHIFT first must not turn a symbol into its letter.
        res 0,h
        ld d,b
        res 0,d
        ld e,c
        and a
        sbc hl,de
        ret z
        inc e
        ret z                   ; no key
        call DECODE_KEY
        ret nc                  ; several keys
        ld a,(hl)
        ld e,a
        sub LETTER_A
        cp 26
        ret nc
        ld hl,given
        call next_slot
        ld (hl),e
        ret

keys:   dw 0FFFFh
waiting:
        db 0
given:  db 0
taken:  db 0
queue:  ds QUEUE_SIZE

; Each is the offset of a code's pattern, then eight rows. The codes are chosen so that a screen
; shown as text, in their stock shapes, still reads well.
shapes: db 4*8,  00h,00h,00h,00h,00h,00h,00h,7Eh         ; _ on the lower left quarter block
        db 5*8,  18h,18h,18h,18h,18h,18h,18h,18h         ; | on the left half block
        db 1*8,  00h,18h,18h,08h,10h,00h,00h,00h         ; ' on the upper left quarter block
        db 27*8, 00h,18h,18h,18h,18h,00h,18h,00h         ; ! on the full stop
        db 24*8, 01h,02h,04h,08h,10h,20h,40h,80h         ; / redrawn to match the next
        db 6*8,  7Fh,0BFh,0DFh,0EFh,0F7h,0FBh,0FDh,0FEh  ; \ on the inverse of the rising diagonal
        db 0
