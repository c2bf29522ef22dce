; Moving entries on and off the calculator stack and its memories.

; Copies five bytes from HL to DE, advancing both; report 4 if memory is full.
		PINNED move_fp, 19F6h
		call room_for_entry
		ldir
		ret

; Gives report 4 unless one more entry fits. BC = 5; keeps A, DE and HL.
		PIECE room_for_entry
		ld bc,5
		push de
		push hl
		call test_room
		pop hl
		pop de
		ret

		PIECE op_constant
		ld a,b			; for pace: 512 T-states more for each constant
		rrca
		rrca
		rrca
constant_delay:	dec a
		jr nz,constant_delay
		ld hl,constants
		jr push_indexed
op_recall:	ld hl,(MEM)
push_indexed:	call index_by_code

; Pushes the five bytes at HL, and leaves HL past them.
push_number:	ld de,(STKEND)
		call move_fp
		ld (STKEND),de
		ret

		PIECE op_store
		ex de,hl
		ld hl,(MEM)
		call index_by_code
		ex de,hl
		jp move_fp

; Moves HL on by as many entries as the low five bits of B say.
		PIECE index_by_code
		ld a,b
		and 1Fh
		ld c,a
		add a,a
		add a,a
		add a,c
		ld c,a
		ld b,0
		add hl,bc
		ret

		PIECE constants
		db 00h, 00h, 00h, 00h, 00h	; 0
		db 81h, 00h, 00h, 00h, 00h	; 1
		db 80h, 00h, 00h, 00h, 00h	; 1/2
		db 81h, 49h, 0Fh, 0DAh, 0A2h	; pi/2
		db 84h, 20h, 00h, 00h, 00h	; 10
		db 98h, 18h, 96h, 80h, 00h	; 1E7

		PIECE push_pi
		rst 28h
		db c_half_pi, c_end
		inc (hl)
		ret

		PIECE op_swap
		call entry_below

; Exchanges the entry at HL with the next, at DE. Keeps BC, DE and HL.
swap_entries:	push bc
		push de
		push hl
		ld b,5
swap_byte:	ld a,(de)
		ld c,(hl)
		ld (hl),a
		ld a,c
		ld (de),a
		inc hl
		inc de
		djnz swap_byte
		pop hl
		pop de
		pop bc
		ret

; Pushes 0, and returns as `top` does.
		PIECE push_zero
		call room_for_entry
		ld hl,(STKEND)
		and a

; The put routines write an entry at HL, make it the top and return as `top`
; does. This one writes 1 if carry is set, else 0.
put_carry:	sbc a,a
		and 81h
		ld c,0

; Writes the power of two with exponent A and the sign in bit 7 of C.
put_power:	rl c
		ld bc,0
		ld d,b
		ld e,b
		rr e
put_aedcb:	ld (hl),a
		inc hl
		ld (hl),e
		inc hl
		ld (hl),d
		inc hl
		ld (hl),c
		inc hl
		ld (hl),b
		inc hl
		jp op_drop

; Pushes A, E, D, C, B; for a string, DE = address and BC = length. Keeps BC, DE.
		PIECE push_aedcb
push_string:	push bc
		push de
		push bc
		call room_for_entry
		pop bc
		ld hl,(STKEND)
		call put_aedcb
		pop de
		pop bc
		ret
