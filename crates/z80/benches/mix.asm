; An endless mix of the work that Z80 programs do, on data that changes every round.

seed    equ 8000h
total   equ 8002h
buffer  equ 8100h               ; 256 random bytes
copy    equ 8200h
sieve   equ 8300h

        org 0
        ld sp,0
        ld hl,0ACE1h
        ld (seed),hl
round:  call fill
        call checksum
        call sort
        call primes
        call products
        call records
        call search
        jr round

; Xorshift. Returns HL, and its high byte in A.
random: ld hl,(seed)
        ld a,h
        rra
        ld a,l
        rra
        xor h
        ld h,a
        ld a,l
        rra
        ld a,h
        rra
        xor l
        ld l,a
        xor h
        ld h,a
        ld (seed),hl
        ret

fill:   ld de,buffer
fill1:  call random
        ld (de),a
        inc e
        jr nz,fill1
        ld hl,buffer
        ld de,copy
        ld bc,256
        ldir
        ret

; CRC-16 of 32 bytes, a bit at a time.
checksum:
        ld de,buffer
        ld hl,(total)
        ld c,32
check1: ld a,(de)
        inc de
        xor h
        ld h,a
        ld b,8
check2: add hl,hl
        jr nc,check3
        ld a,h
        xor 10h
        ld h,a
        ld a,l
        xor 21h
        ld l,a
check3: djnz check2
        dec c
        jp nz,check1
        ld (total),hl
        ret

; Insertion sort of 32 bytes.
sort:   ld hl,copy+1
sort1:  push hl
        ld c,(hl)
sort2:  dec l
        ld a,(hl)
        inc l
        cp c
        jr c,sort3
        ld (hl),a
        dec l
        jr nz,sort2
sort3:  ld (hl),c
        pop hl
        inc l
        bit 5,l
        jr z,sort1
        ret

; The sieve of Eratosthenes, to 255.
primes: ld hl,sieve
        xor a
prime1: ld (hl),a
        inc l
        jr nz,prime1
        ld c,2
prime2: ld l,c
        ld a,(hl)
        or a
        jr nz,prime4
        ld a,c
prime3: add a,c
        jr c,prime4
        ld l,a
        set 0,(hl)
        jr prime3
prime4: inc c
        ld a,c
        cp 128
        jr c,prime2
        ret

; 16-bit products by shift and add.
products:
        ld b,8
prod1:  exx
        call random
        ex de,hl
        ld bc,(total)
        ld hl,0
        ld a,16
prod2:  add hl,hl
        rl e
        rl d
        jr nc,prod3
        add hl,bc
prod3:  dec a
        jr nz,prod2
        sbc hl,de
        ld (total),hl
        exx
        djnz prod1
        ret

; Moves 32 objects of four bytes, with a decimal score.
records:
        ld ix,buffer
        ld iy,total
        ld de,4
        ld b,32
rec1:   ld a,(ix+0)
        add a,(ix+1)
        ld (ix+0),a
        bit 7,(ix+2)
        call nz,score
        dec (ix+3)
        add ix,de
        djnz rec1
        ret
score:  push af
        ld a,(iy+1)
        add a,1
        daa
        ld (iy+1),a
        pop af
        ret

search: ld hl,buffer
        ld bc,128
        ld a,(total)
        cpir
        ret
